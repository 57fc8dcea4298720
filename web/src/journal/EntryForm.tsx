import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Logged, Work, Zone } from '../api/types';
import { zoneNameIn, zoneOptions } from '../greenhouse/zones';
import { common } from '../i18n/common';
import { useSession } from '../state/session';
import { useAction } from '../state/useAction';
import { useResource } from '../state/useResource';
import { Button } from '../ui/Button';
import { Dialog } from '../ui/Dialog';
import { Form, type Option, optionsOf, Select, TextField } from '../ui/fields';
import { Failure } from '../ui/states';
import { toast } from '../ui/toasts';
import { instantOf, timeZoneOf, wallTime } from './clock';
import { draftOf, fieldsOf, valuesOf } from './draft';
import { PhotoField } from './PhotoField';
import { kinds, words } from './words';
import { WorkFields } from './WorkFields';

interface Props {
  /** Left out for a new entry. */
  entry?: Logged;
  /** What a new entry starts from. */
  filter: { zone: string; kind: string };
  zones: Zone[];
  onChange: () => Promise<void>;
  onClose: () => void;
}

export function EntryForm({ entry, filter, zones, onChange, onClose }: Props): JSX.Element {
  const { api } = useSession();
  // Of several zones none is preset: a spray in the wrong one leaves the right one without a hold.
  const onlyZone = zones.length === 1 ? zones[0]?.id : undefined;
  const [zone, setZone] = useState(entry?.zone ?? onlyZone ?? filter.zone);
  const [kind, setKind] = useState(entry?.kind ?? ((filter.kind || 'spray') as Work));
  const [typedTime, setTypedTime] = useState<string>();
  const [draft, setDraft] = useState(draftOf(entry));
  const [photo, setPhoto] = useState('');
  const products = useResource(() => api.products(), []);
  const saving = useAction();
  const fields = fieldsOf(kind, entry);
  const timeZone = timeZoneOf(zones, zone || (zones[0]?.id ?? ''));
  const time = (): string => entry?.time ?? new Date().toISOString();
  const unlisted: Option[] = zones.some(({ id }) => id === zone)
    ? []
    : [[zone, zone ? zoneNameIn(zones, zone) : words.choose]];
  const save = async (): Promise<void> => {
    await api.saveEntry(entry?.id, {
      zone,
      kind,
      // The server's clock says when "now" is, since a phone's may be wrong.
      time: typedTime ? instantOf(typedTime, timeZone) : entry?.time,
      ...valuesOf(draft, fields),
      photo: photo.split(',')[1],
    });
    toast(words.saved);
    await onChange();
    onClose();
  };
  return (
    <Dialog title={entry ? words.correctEntry : words.add} onClose={onClose}>
      <Form onSubmit={() => saving.run(save)}>
        <div class="field-pair">
          <Select
            label={words.zone}
            required
            options={[...unlisted, ...zoneOptions(zones)]}
            value={zone}
            onValue={setZone}
          />
          <Select
            label={words.kind}
            options={optionsOf(kinds)}
            value={kind}
            onValue={(id) => setKind(id as Work)}
          />
        </div>
        <TextField
          label={words.time}
          hint={timeZone}
          type="datetime-local"
          required
          value={typedTime ?? wallTime(Date.parse(time()), timeZone)}
          onValue={setTypedTime}
        />
        <WorkFields
          kind={kind}
          fields={fields}
          draft={draft}
          products={products.data}
          onChange={(field, text) => setDraft((old) => ({ ...old, [field]: text }))}
        />
        <PhotoField value={photo} hasStored={entry?.has_photo ?? false} onValue={setPhoto} />
        <Failure error={saving.error} />
        <div class="actions">
          <Button type="submit" tone="primary" isBusy={saving.isBusy}>
            {common.save}
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}
