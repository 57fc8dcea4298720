import type { JSX } from 'preact';
import type { Device } from '../api/types';
import { href } from '../state/route';
import { Notice } from '../ui/states';
import { unconfirmed } from './devices';
import { words } from './words';

/** Tells a grower who is looking at the zones that a device waits. */
export function NewDevices({ devices }: { devices: Device[] }): JSX.Element {
  const waiting = unconfirmed(devices);
  const unplaced = waiting.filter(({ zone }) => !zone).length;
  return (
    <div class="live-slot" role="status">
      {waiting.length > 0 && (
        <Notice>
          <a class="new-devices" href={href('greenhouse', { part: 'devices' })}>
            {words.waiting(waiting.length)}
          </a>
          {unplaced > 0 && <p class="small">{words.unplaced(unplaced)}</p>}
        </Notice>
      )}
    </div>
  );
}
