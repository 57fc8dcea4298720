import type { JSX } from 'preact';
import type { DeviceColumn, Mapping } from '../api/types';
import { choicesFor, questionAbout } from '../greenhouse/held';
import { words as zoneWords } from '../greenhouse/words';
import { MappingFields } from '../logs/MappingFields';
import { Segmented } from '../ui/fields';
import { Notice } from '../ui/states';
import { type Changes, keepingUnit, latestValue } from './devices';
import { words } from './words';

interface Props {
  column: DeviceColumn;
  /** What was chosen and saved earlier. Without it the column's metric is a proposal. */
  stored: Mapping | undefined;
  changes: Changes;
  onMap: (mapping: Mapping | undefined) => void;
}

export function DeviceColumnRow({ column, stored, changes, onMap }: Props): JSX.Element {
  const { name, metric, looks_like: doubt } = column;
  const isChanged = changes.has(name);
  const chosen = changes.get(name);
  const saved = stored && (stored.unit || stored.metric !== metric) ? stored : column;
  const shown = isChanged ? chosen : saved;
  const choices = metric && doubt ? choicesFor(metric, doubt) : [];
  const answer = choices.find(
    ({ mapping }) =>
      mapping.metric === chosen?.metric && (!mapping.unit || mapping.unit === chosen.unit),
  );
  const choose = (mapping?: Mapping): void => onMap(mapping && keepingUnit(mapping, shown?.unit));
  return (
    <li>
      <div class="grow">
        <strong>{name}</strong>
        <p class="muted small">
          {(isChanged ? words.latestBefore : words.latest)(latestValue(column))}
        </p>
      </div>
      <MappingFields
        name={name}
        metric={shown?.metric ?? null}
        unit={shown?.unit ?? null}
        isMapped={Boolean(stored) || (isChanged && metric !== null)}
        onMap={choose}
      />
      {doubt && choices.length > 0 && (
        <Notice tone="warning">
          <div class="stack tight">
            <strong>{questionAbout(name, doubt)}</strong>
            <p class="small">{zoneWords.heldHint}</p>
            <Segmented
              label={questionAbout(name, doubt)}
              value={answer?.mapping}
              options={choices.map(({ mapping, label }) => [mapping, label])}
              onValue={choose}
            />
          </div>
        </Notice>
      )}
    </li>
  );
}
