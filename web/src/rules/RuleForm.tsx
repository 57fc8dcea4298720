import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Period, Rule, Severity, Trial, Zone } from '../api/types';
import { common } from '../i18n/common';
import { metricName, metricUnit, periods, STANDARD_METRICS } from '../i18n/metrics';
import { severities } from '../i18n/terms';
import { SourceLink } from '../sources/SourceLink';
import { useSession } from '../state/session';
import { useAction } from '../state/useAction';
import { Button } from '../ui/Button';
import { Dialog } from '../ui/Dialog';
import { Form, optionalNumber, optionsOf, Select, TextField } from '../ui/fields';
import { severityOf } from '../ui/SeverityBadge';
import { Failure, Notice } from '../ui/states';
import { clauseOf, Clauses, draftOf } from './Clauses';
import { ruleNote, withUnit } from './describe';
import { faultOf, isWatchable, LONGEST_NOTE } from './faults';
import { TrialResult } from './TrialResult';
import { guardNames, words } from './words';

const LONGEST_MINUTES = 7 * 24 * 60;

export function newRule(metric = 'air_temperature'): Rule {
  return {
    id: `own-${Date.now().toString(36)}`,
    metric,
    above: null,
    below: null,
    period: null,
    duration_minutes: 30,
    hysteresis: 0,
    cool_down_minutes: 60,
    note: null,
    sources: [],
  };
}

interface Props {
  zone: Zone;
  rule: Rule;
  metrics?: string[];
  onSave: (rule: Rule) => Promise<void>;
  onClose: () => void;
}

export function RuleForm({ zone, rule, metrics = [], onSave, onClose }: Props): JSX.Element {
  const { api, canWrite } = useSession();
  const [draft, setDraft] = useState({
    metric: rule.metric,
    above: String(rule.above ?? ''),
    below: String(rule.below ?? ''),
    period: String(rule.period ?? ''),
    also: (rule.also ?? []).map(draftOf),
    within: String(rule.within_hours ?? ''),
    severity: String(severityOf(rule)),
    duration: String(rule.duration_minutes),
    hysteresis: String(rule.hysteresis),
    coolDown: String(rule.cool_down_minutes),
    note: ruleNote(rule) ?? '',
  });
  const [tried, setTried] = useState<{ draft: object; trial: Trial }>();
  const action = useAction();
  const bind = (
    name: Exclude<keyof typeof draft, 'also'>,
  ): { value: string; onValue: (text: string) => void } => ({
    value: draft[name],
    onValue: (text) => setDraft((old) => ({ ...old, [name]: text })),
  });
  const limits = {
    metric: draft.metric,
    above: optionalNumber(draft.above),
    below: optionalNumber(draft.below),
    period: (draft.period || null) as Period | null,
  };
  const also = draft.also.map(clauseOf);
  const hasOwnClauses =
    JSON.stringify(also.map(draftOf)) !== JSON.stringify((rule.also ?? []).map(draftOf));
  // A manual is credited only with the limits that it states, and its note goes with it.
  const leavesManual =
    rule.sources.length > 0 &&
    (hasOwnClauses ||
      (['metric', 'above', 'below', 'period'] as const).some((key) => limits[key] !== rule[key]));
  const note = leavesManual && draft.note === ruleNote(rule) ? '' : draft.note;
  const keepsNote = note === ruleNote(rule);
  const edited: Rule = {
    id: rule.id,
    enabled: rule.enabled,
    ...limits,
    also,
    duration_minutes: Number(draft.duration),
    within_hours: optionalNumber(draft.within),
    severity: draft.severity as Severity,
    hysteresis: Number(draft.hysteresis),
    cool_down_minutes: Number(draft.coolDown),
    note: keepsNote ? rule.note : note.trim() || null,
    notes: keepsNote ? rule.notes : undefined,
    sources: leavesManual ? [] : rule.sources,
  };
  const isGuard = guardNames.ids.includes(rule.id);
  const fault = faultOf(edited);
  const isSound = Boolean(draft.above || draft.below) && !fault;
  const unit = metricUnit(draft.metric);
  const choices = [...new Set([rule.metric, ...metrics, ...STANDARD_METRICS])].filter(isWatchable);
  const tryOut = async (): Promise<void> =>
    setTried({ draft, trial: await api.trial(zone.id, edited) });
  const minutes = { type: 'number', min: 0, max: LONGEST_MINUTES, required: true };

  return (
    <Dialog
      title={!canWrite ? words.try : (rule.above ?? rule.below) === null ? words.add : words.edit}
      subtitle={isGuard ? guardNames.name(rule.id) : undefined}
      onClose={onClose}
    >
      <Form onSubmit={() => action.run(canWrite ? () => onSave(edited).then(onClose) : tryOut)}>
        {!isGuard && (
          <Select
            label={words.metric}
            options={choices.map((metric) => [metric, metricName(metric)])}
            {...bind('metric')}
          />
        )}
        <div class="field-pair">
          {(['below', 'above'] as const)
            .filter((side) => !isGuard || rule[side] !== null)
            .map((side) => (
              <TextField
                key={side}
                label={withUnit(words[side], unit)}
                type="number"
                step="any"
                {...bind(side)}
              />
            ))}
          {!isGuard && (
            <Select
              label={words.period}
              options={[['', words.always], ...optionsOf(periods)]}
              {...bind('period')}
            />
          )}
          <TextField label={words.duration} {...minutes} {...bind('duration')} />
        </div>
        {!isGuard && (
          <>
            <Clauses
              clauses={draft.also}
              metrics={choices.filter((metric) => metric !== draft.metric)}
              onChange={(clauses) => setDraft((old) => ({ ...old, also: clauses }))}
            />
            <div class="stack tight">
              <Select
                label={words.severity}
                options={optionsOf(severities)}
                {...bind('severity')}
              />
              <p class="muted small">{words.severityHint}</p>
            </div>
          </>
        )}
        <details>
          <summary>{common.more}</summary>
          <div class="stack">
            {!isGuard && (
              <TextField
                label={words.within}
                hint={words.withinHint}
                type="number"
                min={1}
                max={LONGEST_MINUTES / 60}
                {...bind('within')}
              />
            )}
            <TextField
              label={withUnit(words.hysteresis, unit)}
              hint={words.hysteresisHint}
              type="number"
              step="any"
              min={0}
              {...bind('hysteresis')}
            />
            <TextField label={words.coolDown} {...minutes} {...bind('coolDown')} />
            <TextField label={words.note} maxLength={LONGEST_NOTE} {...bind('note')} value={note} />
          </div>
        </details>
        {edited.sources[0] && (
          <blockquote>
            <p>{edited.sources[0].text}</p>
            <SourceLink source={edited.sources[0]} />
          </blockquote>
        )}
        {leavesManual && <p class="muted small">{words.ownLimit}</p>}
        <div role="status" class="live-slot">
          {fault && <Notice tone="warning">{fault}</Notice>}
          {tried?.draft === draft && (
            <TrialResult trial={tried.trial} unit={unit} timeZone={zone.timezone ?? 'UTC'} />
          )}
        </div>
        <Failure error={action.error} />
        <div class="actions">
          <Button
            icon="clock"
            disabled={!isSound}
            isBusy={action.isBusy}
            onClick={(event) => event.currentTarget.form?.reportValidity() && action.run(tryOut)}
          >
            {words.try}
          </Button>
          {canWrite && (
            <Button type="submit" tone="primary" disabled={!isSound}>
              {common.save}
            </Button>
          )}
        </div>
      </Form>
    </Dialog>
  );
}
