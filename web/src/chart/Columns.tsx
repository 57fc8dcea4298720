import type { JSX } from 'preact';
import type { Cell, QueryResult } from '../api/types';
import { figure, quantity, range } from '../i18n/format';
import { daysOf, type Scale } from './results';
import { words } from './words';

/** More figures would not fit side by side on a phone. */
const MOST_NUMBERED = 8;

interface Props {
  name: string;
  result: QueryResult;
  scale: Scale;
  timeZone: string;
}

/** One result by day, week or month. A stretch without readings is a gap. */
export function Columns({ name, result: { groups, unit }, scale, timeZone }: Props): JSX.Element {
  const values = groups.flatMap(({ value }) => value ?? []);
  const spread = values.length > 0 ? range(Math.min(...values), Math.max(...values), unit) : '–';
  const when = (cell?: Cell): string => (cell ? daysOf(cell, timeZone) : '');
  return (
    <div role="img" aria-label={words.chartOf(name, spread)}>
      <div class="result-columns">
        {groups.map((cell) => {
          const { start, length } = scale(cell.value ?? 0);
          return (
            <div title={`${when(cell)}: ${quantity(cell.value ?? null, unit)}`}>
              {cell.value != null && <span style={{ bottom: start, height: length }} />}
            </div>
          );
        })}
      </div>
      {groups.length <= MOST_NUMBERED && (
        <p class="result-figures">
          {groups.map(({ value }) => (
            <span>{value == null ? '–' : figure(value, unit)}</span>
          ))}
        </p>
      )}
      <p class="result-line muted small">
        <span>{when(groups[0])}</span>
        <strong>{spread}</strong>
        <span>{when(groups[groups.length - 1])}</span>
      </p>
    </div>
  );
}
