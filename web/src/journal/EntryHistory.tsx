import type { JSX } from 'preact';
import type { Logged, Zone } from '../api/types';
import { dateTime } from '../i18n/format';
import { useSession } from '../state/session';
import { useResource } from '../state/useResource';
import { Dialog } from '../ui/Dialog';
import { Loaded } from '../ui/states';
import { timeZoneOf } from './clock';
import { EntryText } from './EntryText';
import { words } from './words';

interface Props {
  entry: Logged;
  zones: Zone[];
  onClose: () => void;
}

export function EntryHistory({ entry, zones, onClose }: Props): JSX.Element {
  const { api } = useSession();
  const states = useResource(() => api.entryHistory(entry.id), []);
  return (
    <Dialog title={words.history} onClose={onClose}>
      <Loaded resource={states}>
        {(all) => (
          <ul class="rows">
            {[...all]
              .sort((a, b) => Date.parse(b.written) - Date.parse(a.written))
              .map((state, index) => (
                <li>
                  <EntryText entry={state} zones={zones} badge={index === 0 && words.current}>
                    <p class="muted small">
                      {words.written(dateTime(state.written, timeZoneOf(zones, state.zone)))}
                    </p>
                  </EntryText>
                </li>
              ))}
          </ul>
        )}
      </Loaded>
    </Dialog>
  );
}
