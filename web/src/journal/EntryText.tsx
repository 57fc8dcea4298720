import type { ComponentChildren, JSX } from 'preact';
import type { Logged, Zone } from '../api/types';
import { zoneNameIn } from '../greenhouse/zones';
import { dateTime, dotted } from '../i18n/format';
import { timeZoneOf } from './clock';
import { entryDetails, entryTitle } from './describe';

interface Props {
  entry: Logged;
  zones: Zone[];
  badge?: string | false;
  children?: ComponentChildren;
}

export function entryPlace({ zone, time }: Logged, zones: Zone[]): string {
  return dotted(dateTime(time, timeZoneOf(zones, zone)), zoneNameIn(zones, zone));
}

export function EntryText({ entry, zones, badge, children }: Props): JSX.Element {
  const details = entryDetails(entry);
  return (
    <div class="grow entry">
      <p class="cluster">
        <strong>{entryTitle(entry)}</strong>
        {badge && <span class="badge">{badge}</span>}
      </p>
      <p class="muted small">{entryPlace(entry, zones)}</p>
      {details && <p>{details}</p>}
      {entry.note && <p class="entry-note">{entry.note}</p>}
      {children}
    </div>
  );
}
