import type { JSX } from 'preact';
import { silentSince } from '../api/contact';
import { dateTime } from '../i18n/format';
import { useStore } from '../state/store';
import { Icon } from '../ui/Icon';
import { words } from './words';

/** Stands over every view while the server is silent, since old values would pass for present. */
export function Outage(): JSX.Element {
  const since = useStore(silentSince);
  return (
    <div class="outage" aria-live="assertive">
      {since !== undefined && (
        <p>
          <Icon name="warning" />
          {words.outage(dateTime(since))}
        </p>
      )}
    </div>
  );
}
