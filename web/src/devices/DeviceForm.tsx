import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Device, Mapping, Zone } from '../api/types';
import { words as zoneWords } from '../greenhouse/words';
import { ZoneForm } from '../greenhouse/ZoneForm';
import { zoneOptions } from '../greenhouse/zones';
import { common } from '../i18n/common';
import { useSession } from '../state/session';
import { useAction } from '../state/useAction';
import { Button } from '../ui/Button';
import { Dialog } from '../ui/Dialog';
import { Form, type Option, Select } from '../ui/fields';
import { Failure } from '../ui/states';
import { toast } from '../ui/toasts';
import { DeviceColumnRow } from './DeviceColumnRow';
import { type Changes, storedMappings, withChanges } from './devices';
import { LastMessage } from './LastMessage';
import { words } from './words';

interface Props {
  device: Device;
  zones: Zone[];
  onChange: () => Promise<void>;
  onClose: () => void;
}

export function DeviceForm({ device, zones, onChange, onClose }: Props): JSX.Element {
  const { api } = useSession();
  const { id, topic } = device;
  const [zone, setZone] = useState(device.zone ?? '');
  const [changes, setChanges] = useState<Changes>(new Map());
  const [isAddingZone, setIsAddingZone] = useState(false);
  const saving = useAction();
  const home = zones.find((one) => one.id === device.zone);
  const stored = storedMappings(device, home);
  const map = (name: string, mapping?: Mapping): void => {
    const next = new Map(changes).set(name, mapping);
    if (!mapping && !stored.has(name)) next.delete(name);
    setChanges(next);
  };
  const save = async (): Promise<void> => {
    // The zone on the screen may not yet hold what was saved a moment ago.
    const now = device.zone ? await api.zone(device.zone) : undefined;
    const columns = withChanges(storedMappings(device, now), changes);
    await api.saveDevice(zone, id, { topic, columns });
    toast(words.saved);
    await onChange();
    onClose();
  };

  if (isAddingZone) {
    return (
      <ZoneForm
        takenIds={zones.map((one) => one.id)}
        onSaved={setZone}
        onClose={() => setIsAddingZone(false)}
      />
    );
  }
  const unchosen: Option[] = device.zone ? [] : [['', words.chooseZone]];
  return (
    <Dialog size="wide" title={id} subtitle={topic ?? undefined} onClose={onClose}>
      <Form onSubmit={() => saving.run(save)}>
        {topic && (
          <div class="stack tight">
            <div class="device-zone">
              <Select
                label={words.zone}
                required
                options={[...unchosen, ...zoneOptions(zones)]}
                value={zone}
                onValue={setZone}
              />
              <Button icon="plus" onClick={() => setIsAddingZone(true)}>
                {zoneWords.addZone}
              </Button>
            </div>
            {!device.zone && <p class="muted small">{words.zoneHint}</p>}
          </div>
        )}
        <LastMessage device={device} />
        <div>
          <h3>{words.columns}</h3>
          <p class="muted small">
            {device.columns.length > 0 ? words.columnsHint : words.noColumns}
          </p>
        </div>
        <ul class="rows">
          {device.columns.map((column) => (
            <DeviceColumnRow
              key={column.name}
              column={column}
              stored={stored.get(column.name)}
              changes={changes}
              onMap={(mapping) => map(column.name, mapping)}
            />
          ))}
        </ul>
        <Failure error={saving.error} />
        <div class="actions">
          <Button type="submit" tone="primary" isBusy={saving.isBusy}>
            {device.is_confirmed ? common.save : words.confirm}
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}
