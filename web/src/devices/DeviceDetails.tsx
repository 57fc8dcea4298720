import type { JSX } from 'preact';
import type { Device } from '../api/types';
import { dotted } from '../i18n/format';
import { Dialog } from '../ui/Dialog';
import { latestValue, meaning } from './devices';
import { LastMessage } from './LastMessage';
import { words } from './words';

interface Props {
  device: Device;
  onClose: () => void;
}

/** For a token that may only read. */
export function DeviceDetails({ device, onClose }: Props): JSX.Element {
  return (
    <Dialog size="wide" title={device.id} subtitle={device.topic ?? undefined} onClose={onClose}>
      <LastMessage device={device} />
      <h3>{words.columns}</h3>
      {device.columns.length === 0 && <p class="muted small">{words.noColumns}</p>}
      <ul class="rows">
        {device.columns.map((column) => (
          <li key={column.name}>
            <strong class="grow">{column.name}</strong>
            {dotted(meaning(column), latestValue(column))}
          </li>
        ))}
      </ul>
    </Dialog>
  );
}
