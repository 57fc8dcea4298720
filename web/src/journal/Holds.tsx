import type { JSX } from 'preact';
import type { Hold, Zone } from '../api/types';
import { dateTime } from '../i18n/format';
import { href } from '../state/route';
import { Icon } from '../ui/Icon';
import { words } from './words';

function headline({ kind, until }: Hold, timeZone: string): string {
  if (!until) return kind === 'harvest' ? words.pickingUnknown : words.enteringUnknown;
  const time = dateTime(until, timeZone);
  return kind === 'harvest' ? words.noPicking(time) : words.noEntering(time);
}

/** Why a zone may not be picked or entered. */
export function Holds({ zone }: { zone: Zone }): JSX.Element | null {
  const timeZone = zone.timezone ?? 'UTC';
  if (zone.holds.length === 0) return null;
  return (
    <ul class="stack tight" aria-label={words.holds}>
      {zone.holds.map((hold) => (
        <li
          key={`${hold.kind} ${hold.entry}`}
          class={`notice ${hold.until ? 'danger' : 'warning'}`}
        >
          <Icon name={hold.until ? 'clock' : 'warning'} />
          <div class="grow entry">
            <strong>{headline(hold, timeZone)}</strong>
            <p class="small">
              {words.applied(hold.product, dateTime(hold.sprayed, timeZone))}
              {!hold.until && (
                <>
                  {` ${words.checkLabel} `}
                  <a href={href('journal', { part: 'products' })}>{words.toProducts}</a>
                </>
              )}
            </p>
          </div>
        </li>
      ))}
    </ul>
  );
}
