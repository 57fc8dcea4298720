import type { JSX } from 'preact';
import type { QueryResult, Zone } from '../api/types';
import { dotted, quantity } from '../i18n/format';
import { timeZoneOf } from '../journal/clock';
import { Columns } from './Columns';
import { cellsOf, namesOf, scaleOf } from './results';

interface Props {
  /** All in one unit. */
  results: QueryResult[];
  zones: Zone[];
}

/** An answer's figures on one scale. */
export function ResultsChart({ results, zones }: Props): JSX.Element {
  const { title, names } = namesOf(results, zones);
  const scale = scaleOf(cellsOf(results));
  return (
    <figure class="result-chart stack tight">
      <figcaption class="muted small">{title}</figcaption>
      {results.map((result, index) => {
        const { start, length } = scale(result.value ?? 0);
        const isGrouped = result.groups.length > 0;
        return (
          <div>
            <p class="result-line small">
              <span>{names[index]}</span>
              {!isGrouped && <strong>{quantity(result.value ?? null, result.unit)}</strong>}
            </p>
            {isGrouped ? (
              <Columns
                name={dotted(names[index], title)}
                result={result}
                scale={scale}
                timeZone={timeZoneOf(zones, result.zone)}
              />
            ) : (
              <div class="result-bar">
                {result.value != null && <span style={{ left: start, width: length }} />}
              </div>
            )}
          </div>
        );
      })}
    </figure>
  );
}
