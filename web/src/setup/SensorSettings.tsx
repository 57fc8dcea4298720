import type { JSX } from 'preact';
import type { NewToken } from '../api/types';
import { glance } from '../devices/devices';
import { LastMessage } from '../devices/LastMessage';
import { common } from '../i18n/common';
import { useSession } from '../state/session';
import { useResource } from '../state/useResource';
import { words as tokenWords } from '../system/words';
import { Button } from '../ui/Button';
import { CopyField } from '../ui/CopyField';
import { Failure, Loading, Notice } from '../ui/states';
import { DialogStep } from './DialogStep';
import { words } from './words';

const EXAMPLE = '{"air_temperature": 21.5}';

export interface Sensor {
  zone: string;
  name: string;
  address: string;
  /** Left out on a system that needs no token. */
  issued?: NewToken;
}

interface Props {
  sensor: Sensor;
  onDone: () => void;
}

/** What to enter in a sensor, and what it then sends. */
export function SensorSettings({ sensor, onDone }: Props): JSX.Element {
  const { api } = useSession();
  const { zone, name, address, issued } = sensor;
  const url = `${address}/v1/farms/${api.farm}/readings/${zone}?device=${name}`;
  const header = issued ? `-H 'Authorization: Bearer ${issued.token}' ` : '';
  return (
    <DialogStep onSubmit={onDone}>
      <CopyField label={words.httpAddress} value={url} />
      {issued && (
        <>
          <CopyField label={words.sensorToken} value={issued.token} />
          <Notice tone="warning">{tokenWords.shownOnce}</Notice>
        </>
      )}
      <details>
        <summary>{words.byMqtt}</summary>
        <div class="stack">
          <p class="muted small">{words.mqttHint}</p>
          <CopyField
            label={words.topic}
            value={`greenhouse/${api.farm}/${zone}/readings/${name}`}
          />
          {issued && <CopyField label={words.mqttUser} value={`${issued.id}-mqtt`} />}
        </div>
      </details>
      <details>
        <summary>{words.tryIt}</summary>
        <div class="stack">
          <CopyField label={words.command} value={`curl ${header}-d '${EXAMPLE}' '${url}'`} />
          {address.startsWith('https:') && <p class="muted small">{words.certificateHint}</p>}
        </div>
      </details>
      <FirstReading sensor={sensor} />
      <div class="actions">
        <Button type="submit" tone="primary">
          {common.done}
        </Button>
      </div>
    </DialogStep>
  );
}

function FirstReading({ sensor }: { sensor: Sensor }): JSX.Element {
  const { api } = useSession();
  const { data, error } = useResource(() => api.devices(), [], { refresh: 2000 });
  const device = data?.find(({ id, zone }) => id === sensor.name && zone === sensor.zone);
  return (
    <div class="stack tight" aria-live="polite">
      <Failure error={error} />
      {!device ? (
        <Loading label={words.waiting} />
      ) : device.problem || device.columns.length === 0 ? (
        <LastMessage device={device} />
      ) : (
        <Notice tone="good">
          <strong>{words.arrived}</strong>
          <p>{glance(device)}</p>
        </Notice>
      )}
    </div>
  );
}
