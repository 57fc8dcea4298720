import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Device, Zone } from '../api/types';
import { SensorDialog } from '../setup/SensorDialog';
import { words as setupWords } from '../setup/words';
import { useSession } from '../state/session';
import type { Resource } from '../state/useResource';
import { Button } from '../ui/Button';
import { Confirm } from '../ui/Dialog';
import { Card } from '../ui/layout';
import { Empty, Loaded } from '../ui/states';
import { DeviceDetails } from './DeviceDetails';
import { DeviceForm } from './DeviceForm';
import { DeviceRow } from './DeviceRow';
import { keyOf, unconfirmed } from './devices';
import { words } from './words';

interface Props {
  devices: Resource<Device[]>;
  zones: Zone[];
}

export function Devices({ devices, zones }: Props): JSX.Element {
  const { api, canWrite, isAdmin } = useSession();
  const [opened, setOpened] = useState<Device>();
  const [isConnecting, setIsConnecting] = useState(false);
  const [doomed, setDoomed] = useState<Device>();
  // A dialog follows what the device sends while it is open.
  const shown = opened && (devices.data?.find((one) => keyOf(one) === keyOf(opened)) ?? opened);
  const close = (): void => setOpened(undefined);
  const forget = async ({ zone, id }: Device): Promise<void> => {
    if (zone) await api.forgetDevice(zone, id);
  };
  const card = (some: Device[], title: string, hint?: string): JSX.Element | false =>
    some.length > 0 && (
      <Card title={title} hint={hint}>
        <ul class="rows">
          {some.map((device) => (
            <DeviceRow
              key={keyOf(device)}
              device={device}
              zones={zones}
              onOpen={() => setOpened(device)}
              onForget={() => setDoomed(device)}
            />
          ))}
        </ul>
      </Card>
    );
  return (
    <>
      <Loaded resource={devices}>
        {(all) => (
          <>
            {all.length === 0 && (
              <div class="card">
                <Empty icon="system" title={words.none} hint={words.noneHint} />
              </div>
            )}
            {card(unconfirmed(all), words.unconfirmed, words.unconfirmedHint)}
            {card(
              all.filter((device) => device.is_confirmed),
              words.confirmed,
            )}
          </>
        )}
      </Loaded>
      {isAdmin && zones.length > 0 && (
        <div class="cluster">
          <Button icon="plus" onClick={() => setIsConnecting(true)}>
            {setupWords.connectSensor}
          </Button>
        </div>
      )}
      {isConnecting && <SensorDialog zones={zones} onClose={() => setIsConnecting(false)} />}
      {shown &&
        (canWrite ? (
          <DeviceForm device={shown} zones={zones} onChange={devices.catchUp} onClose={close} />
        ) : (
          <DeviceDetails device={shown} onClose={close} />
        ))}
      {doomed && (
        <Confirm
          title={words.forgetTitle}
          message={`${words.forgetMessage(doomed.id)} ${doomed.topic ? words.forgetTopic : ''}`}
          verb={words.forget}
          onConfirm={() => forget(doomed).then(devices.catchUp)}
          onClose={() => setDoomed(undefined)}
        />
      )}
    </>
  );
}
