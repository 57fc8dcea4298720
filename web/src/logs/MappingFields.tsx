import type { JSX } from 'preact';
import type { Mapping } from '../api/types';
import { IGNORE, metricName, metricUnit, STANDARD_METRICS, unitsOf } from '../i18n/metrics';
import { type Option, Select } from '../ui/fields';
import { words } from './words';

const METRICS = [
  ...STANDARD_METRICS,
  ...STANDARD_METRICS.map((metric) => `outside_${metric}`),
  ...STANDARD_METRICS.map((metric) => `${metric}_setpoint`),
];

interface Props {
  name: string;
  metric: string | null;
  unit: string | null;
  /** Whether someone chose its meaning, rather than the server. */
  isMapped: boolean;
  onMap: (mapping: Mapping | undefined) => void;
}

/** What a column of a log or of a device means, and its unit. */
export function MappingFields({ name, metric, unit, isMapped, onMap }: Props): JSX.Element {
  const standard = metric && metricUnit(metric) ? metric : '';
  const value = metric === IGNORE ? IGNORE : standard;
  const options: Option[] = [
    [IGNORE, words.ignore],
    ...[...new Set([standard, ...METRICS])]
      .filter(Boolean)
      .map((id): Option => [id, metricName(id)]),
  ];
  if (isMapped) options.unshift(['', words.asDetected]);
  else if (!value) options.unshift(['', words.ownName]);
  const units = [...new Set([unit ?? '', ...unitsOf(standard)])].filter(Boolean);
  return (
    <div class="mapping">
      <Select
        label={words.metricOf(name)}
        hidesLabel
        value={value}
        options={options}
        onValue={(metric) => onMap(metric ? { metric } : undefined)}
      />
      {standard && (
        <Select
          label={words.unitOf(name)}
          hidesLabel
          value={units[0] ?? ''}
          options={units.map((one) => [one, one])}
          onValue={(unit) => onMap({ metric: standard, unit })}
        />
      )}
    </div>
  );
}
