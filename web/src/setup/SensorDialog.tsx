import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { ID_PATTERN } from '../api/farm';
import type { Zone } from '../api/types';
import { senderOf, zoneOptions } from '../greenhouse/zones';
import { useSession } from '../state/session';
import { useAction } from '../state/useAction';
import { Button } from '../ui/Button';
import { Dialog } from '../ui/Dialog';
import { Select, TextField } from '../ui/fields';
import { Failure } from '../ui/states';
import { AddressField, plainAddress } from './AddressField';
import { DialogStep } from './DialogStep';
import { OwnTokenFirst } from './OwnTokenFirst';
import { type Sensor, SensorSettings } from './SensorSettings';
import { words } from './words';

interface Props {
  zones: Zone[];
  onClose: () => void;
}

export function SensorDialog({ zones, onClose }: Props): JSX.Element {
  const [isLocal, setIsLocal] = useState(false);
  const [sensor, setSensor] = useState<Sensor>();
  const form = <SensorForm zones={zones} onMade={setSensor} />;
  const local = <Button onClick={() => setIsLocal(true)}>{words.withoutToken}</Button>;
  return (
    <Dialog size="wide" title={words.connectSensor} onClose={onClose}>
      {sensor ? (
        <SensorSettings sensor={sensor} onDone={onClose} />
      ) : isLocal ? (
        form
      ) : (
        <OwnTokenFirst otherwise={local}>{form}</OwnTokenFirst>
      )}
    </Dialog>
  );
}

function SensorForm(props: { zones: Zone[]; onMade: (sensor: Sensor) => void }): JSX.Element {
  const { zones, onMade } = props;
  const { api, open } = useSession();
  const taken = zones.flatMap(({ series, held }) => [...series, ...held].map(senderOf));
  const [zone, setZone] = useState(zones[0]?.id ?? '');
  const [name, setName] = useState(() => freeName(taken));
  const [address, setAddress] = useState(location.origin);
  const action = useAction();
  const make = async (): Promise<void> => {
    const place = { zone, name, address: plainAddress(address) };
    onMade({ ...place, issued: open ? undefined : await api.createToken('sensor', name) });
  };
  return (
    <DialogStep onSubmit={() => action.run(make)}>
      <Select label={words.zone} options={zoneOptions(zones)} value={zone} onValue={setZone} />
      <TextField
        label={words.sensorName}
        hint={words.sensorNameHint}
        pattern={ID_PATTERN}
        autocapitalize="none"
        required
        value={name}
        onValue={setName}
      />
      {!open && <AddressField value={address} onValue={setAddress} />}
      <Failure error={action.error} />
      <div class="actions">
        <Button type="submit" tone="primary" isBusy={action.isBusy}>
          {words.showSettings}
        </Button>
      </div>
    </DialogStep>
  );
}

function freeName(taken: string[]): string {
  let count = 1;
  while (taken.includes(`sensor-${count}`)) count++;
  return `sensor-${count}`;
}
