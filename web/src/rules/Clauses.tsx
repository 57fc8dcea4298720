import type { JSX } from 'preact';
import type { Clause } from '../api/types';
import { metricName, metricUnit } from '../i18n/metrics';
import { Button } from '../ui/Button';
import { optionalNumber, Select, TextField } from '../ui/fields';
import { withUnit } from './describe';
import { words } from './words';

const MOST_CLAUSES = 4;

/** As it is typed. */
export type ClauseDraft = Record<keyof Clause, string>;

export function draftOf({ metric, min, max }: Clause): ClauseDraft {
  return { metric, min: String(min ?? ''), max: String(max ?? '') };
}

export function clauseOf({ metric, min, max }: ClauseDraft): Clause {
  return { metric, min: optionalNumber(min), max: optionalNumber(max) };
}

interface Props {
  clauses: ClauseDraft[];
  /** To choose from. A new condition starts with the first. */
  metrics: string[];
  onChange: (clauses: ClauseDraft[]) => void;
}

/** What else must be so for a rule to be broken. */
export function Clauses({ clauses, metrics, onChange }: Props): JSX.Element {
  const fields = (clause: ClauseDraft, index: number): JSX.Element => {
    const change = (field: keyof ClauseDraft) => (text: string) =>
      onChange(clauses.map((one) => (one === clause ? { ...one, [field]: text } : one)));
    return (
      <div key={index} class="stack tight" role="group" aria-label={words.clause(index + 1)}>
        <div class="clause-metric">
          <Select
            label={words.onlyWhile}
            options={[...new Set([...metrics, clause.metric])].map((id) => [id, metricName(id)])}
            value={clause.metric}
            onValue={change('metric')}
          />
          <Button
            tone="quiet"
            icon="trash"
            label={words.removeClause}
            onClick={() => onChange(clauses.filter((one) => one !== clause))}
          />
        </div>
        <div class="field-pair">
          {(['min', 'max'] as const).map((end) => (
            <TextField
              key={end}
              label={withUnit(words[end], metricUnit(clause.metric))}
              type="number"
              step="any"
              required={!clause.min && !clause.max}
              value={clause[end]}
              onValue={change(end)}
            />
          ))}
        </div>
      </div>
    );
  };
  const add = (): void => onChange([...clauses, { metric: metrics[0] ?? '', min: '', max: '' }]);
  return (
    <>
      {clauses.map(fields)}
      {clauses.length < MOST_CLAUSES && (
        <Button tone="quiet" icon="plus" onClick={add}>
          {words.addClause}
        </Button>
      )}
    </>
  );
}
