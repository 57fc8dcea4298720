import type { JSX } from 'preact';
import type { Advisory, Zone } from '../api/types';
import { dateTime, dotted } from '../i18n/format';
import { advisoryText } from '../i18n/messages/explain';
import { metricName } from '../i18n/metrics';
import { severities } from '../i18n/terms';
import { guardHints, guardNames } from '../rules/words';
import { SourceLink } from '../sources/SourceLink';
import { href } from '../state/route';
import { Icon } from '../ui/Icon';
import { SEVERITY_TONES, SeverityBadge, severityOf } from '../ui/SeverityBadge';
import { AdvisoryAnswer } from './AdvisoryAnswer';
import { words } from './words';
import { WHOLE_FARM, zoneNameIn } from './zones';

function subjectOf({ zone, rule, metric }: Advisory): string {
  if (zone === WHOLE_FARM) return words.delivery;
  if (rule === null) return words.sensorCheck;
  // Such a guard watches more than the metric that its chart shows.
  return guardHints.ids.includes(rule) ? guardNames.name(rule) : metricName(metric);
}

function gravity(advisory: Advisory): number {
  return severities.ids.indexOf(severityOf(advisory));
}

interface OpenProps {
  zones: Zone[];
}

export function OpenAdvisories({
  advisories,
  ...rest
}: OpenProps & { advisories: Advisory[] }): JSX.Element {
  return (
    <section class="stack tight" aria-label={words.advisories} aria-live="polite">
      {advisories.length === 0 && (
        <p class="all-clear">
          <Icon name="check" />
          {words.allClear}
        </p>
      )}
      {[...advisories]
        .sort((a, b) => gravity(b) - gravity(a))
        .map((advisory) => (
          <OpenAdvisory key={advisory.id} advisory={advisory} {...rest} />
        ))}
    </section>
  );
}

function OpenAdvisory({ advisory, zones }: OpenProps & { advisory: Advisory }): JSX.Element {
  const { zone, metric, action } = advisory;
  const severity = severityOf(advisory);
  const isOfFarm = zone === WHOLE_FARM;
  const timeZone = isOfFarm ? undefined : (zones.find(({ id }) => id === zone)?.timezone ?? 'UTC');
  return (
    <div class={`notice advisory ${SEVERITY_TONES[severity]}`}>
      <Icon name="bell" />
      <div class="grow stack tight">
        <p class="cluster">
          <SeverityBadge severity={severity} />
          <a href={isOfFarm ? href('alarms') : href('greenhouse', { zone, metric })}>
            {dotted(isOfFarm ? words.wholeFarm : zoneNameIn(zones, zone), subjectOf(advisory))}
          </a>
          <span class="small">{words.since(dateTime(advisory.since, timeZone))}</span>
        </p>
        <p>{advisoryText(advisory.message)}</p>
        {action && (
          <p>
            <strong>{words.whatToDo}</strong> {action}
          </p>
        )}
        {advisory.sources.length > 0 && (
          <div class="cluster">
            {advisory.sources.map((source) => (
              <SourceLink source={source} />
            ))}
          </div>
        )}
        <AdvisoryAnswer advisory={advisory} timeZone={timeZone} />
      </div>
    </div>
  );
}

export function PastAdvisories({
  advisories,
  timeZone,
}: {
  advisories: Advisory[];
  /** By default the browser's. */
  timeZone?: string;
}): JSX.Element | null {
  const past = advisories.filter(({ state }) => state === 'cleared');
  if (past.length === 0) return null;
  return (
    <details class="card">
      <summary>
        {words.pastAdvisories} ({past.length})
      </summary>
      <ul class="rows">
        {past.map((advisory) => (
          <li key={advisory.id}>
            <div class="grow">
              <strong>{subjectOf(advisory)}</strong>
              {advisory.opened_as && <p>{advisoryText(advisory.opened_as)}</p>}
              <p class="muted">{advisory.message}</p>
              <p class="muted small">
                {dateTime(advisory.since, timeZone)} – {dateTime(advisory.time, timeZone)}
              </p>
            </div>
            <span class="badge good">{words.cleared}</span>
          </li>
        ))}
      </ul>
    </details>
  );
}
