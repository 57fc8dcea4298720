import type { JSX } from 'preact';
import type { Device, Zone } from '../api/types';
import { zoneNameIn } from '../greenhouse/zones';
import { common } from '../i18n/common';
import { ago, dotted } from '../i18n/format';
import { useSession } from '../state/session';
import { Button } from '../ui/Button';
import { glance } from './devices';
import { words } from './words';

interface Props {
  device: Device;
  zones: Zone[];
  onOpen: () => void;
  onForget: () => void;
}

export function DeviceRow({ device, zones, onOpen, onForget }: Props): JSX.Element {
  const { canWrite } = useSession();
  const { id, zone, is_confirmed: isConfirmed } = device;
  const place = zone ? zoneNameIn(zones, zone) : words.noZone;
  const verb = !canWrite ? words.details : isConfirmed ? common.edit : words.review;
  return (
    <li class="device">
      <div class="grow">
        <p class="cluster">
          <strong>{id}</strong>
          <span class={zone ? 'badge' : 'badge warning'}>{place}</span>
          {device.columns.some((column) => column.looks_like) && (
            <span class="badge warning">{words.hasDoubt}</span>
          )}
        </p>
        <p class="small">{glance(device)}</p>
        <p class="muted small">{dotted(words.heard(ago(device.last_seen)), device.topic)}</p>
        {device.problem && <p class="failing small">{words.problem}</p>}
      </div>
      <div class="cluster">
        <Button aria-label={`${verb}: ${id}, ${place}`} onClick={onOpen}>
          {verb}
        </Button>
        {canWrite && isConfirmed && (
          <Button
            tone="quiet"
            icon="trash"
            label={`${words.forget}: ${id}, ${place}`}
            onClick={onForget}
          />
        )}
      </div>
    </li>
  );
}
