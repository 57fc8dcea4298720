import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { ID_PATTERN } from '../api/farm';
import type { Zone } from '../api/types';
import { common } from '../i18n/common';
import { crops, growthStages } from '../i18n/terms';
import { navigate } from '../state/route';
import { useSession } from '../state/session';
import { useAction } from '../state/useAction';
import { Button } from '../ui/Button';
import { Confirm, Dialog } from '../ui/Dialog';
import { Form, optionsOf, Select, TextField } from '../ui/fields';
import { Failure } from '../ui/states';
import { toast } from '../ui/toasts';
import { AreaField } from './AreaField';
import type { Field } from './draft';
import { useZoneEditor } from './useZoneEditor';
import { dateOrders, words } from './words';
import { ZoneConflict } from './ZoneConflict';
import { zoneName } from './zones';

interface Props {
  /** Left out for a new zone. */
  zone?: Zone;
  takenIds?: string[];
  onChange?: () => Promise<void>;
  onSaved?: (id: string) => void;
  onClose: () => void;
}

export function ZoneForm({ zone, takenIds = [], onChange, onSaved, onClose }: Props): JSX.Element {
  const { api } = useSession();
  const [id, setId] = useState(zone?.id ?? '');
  const { draft, setDraft, ...editor } = useZoneEditor(zone);
  const [isDeleting, setIsDeleting] = useState(false);
  const [isKeepingLess, setIsKeepingLess] = useState(false);
  const saving = useAction();
  const isTaken = takenIds.includes(id) && !saving.isBusy;
  const bind = (name: Field): { value: string; onValue: (text: string) => void } => ({
    value: draft[name],
    onValue: (text) => setDraft((old) => ({ ...old, [name]: text })),
  });
  const save = async (): Promise<void> => {
    if (!(await editor.save(id))) return;
    toast(words.zoneSaved);
    await onChange?.();
    onSaved?.(id);
    onClose();
  };
  const submit = (): void => (editor.deletesReadings ? setIsKeepingLess(true) : saving.run(save));
  const remove = async (): Promise<void> => {
    await api.deleteZone(id);
    navigate('greenhouse');
    await onChange?.();
    onClose();
  };
  const degrees = { type: 'number', step: 'any', required: !!(draft.latitude || draft.longitude) };

  if (zone && isDeleting) {
    return (
      <Confirm
        title={words.deleteZone}
        message={words.deleteZoneMessage(zoneName(zone))}
        onConfirm={remove}
        onClose={() => setIsDeleting(false)}
      />
    );
  }
  return (
    <Dialog title={zone ? words.editZone : words.addZone} subtitle={zone?.id} onClose={onClose}>
      <Form onSubmit={submit}>
        {!zone && (
          <TextField
            label={words.id}
            hint={isTaken ? words.idTaken : words.idHint}
            aria-invalid={isTaken}
            pattern={ID_PATTERN}
            autocapitalize="none"
            required
            value={id}
            onValue={setId}
          />
        )}
        <TextField label={words.names} hint={words.namesHint} {...bind('names')} />
        <div class="field-pair">
          <TextField label={words.crop} suggestions={crops.ids.map(crops.name)} {...bind('crop')} />
          <Select
            label={words.stage}
            options={[['', common.none], ...optionsOf(growthStages, draft.stage)]}
            {...bind('stage')}
          />
        </div>
        <div class="field-pair">
          <TextField label={words.variety} {...bind('variety')} />
          <TextField label={words.planted} type="date" {...bind('planted')} />
        </div>
        <AreaField {...bind('area')} />
        <TextField
          label={words.timezone}
          hint={zone ? words.timezoneHint : words.newTimezoneHint}
          suggestions={Intl.supportedValuesOf('timeZone')}
          {...bind('timezone')}
        />
        <div class="stack tight">
          <div class="field-pair">
            <TextField
              label={words.latitude}
              min={-90}
              max={90}
              {...degrees}
              {...bind('latitude')}
            />
            <TextField
              label={words.longitude}
              min={-180}
              max={180}
              {...degrees}
              {...bind('longitude')}
            />
          </div>
          <p class="muted small">{words.placeHint}</p>
        </div>
        <details>
          <summary>{common.more}</summary>
          <div class="stack">
            <Select
              label={words.language}
              options={[
                ['', common.none],
                ['ko', '한국어'],
                ['en', 'English'],
              ]}
              {...bind('language')}
            />
            <TextField
              label={words.silentAfter}
              hint={words.silentAfterHint}
              type="number"
              min={0}
              placeholder={words.automatic}
              {...bind('silentAfter')}
            />
            <TextField label={words.retired} hint={words.retiredHint} {...bind('retired')} />
            <Select
              label={words.dateOrder}
              options={[['', words.automatic], ...optionsOf(dateOrders)]}
              {...bind('dateOrder')}
            />
            <TextField
              label={words.keepDays}
              hint={words.keepDaysHint}
              type="number"
              min={0}
              {...bind('keepDays')}
            />
          </div>
        </details>
        {editor.conflict && <ZoneConflict conflict={editor.conflict} />}
        <Failure error={saving.error} />
        <div class="actions">
          {zone && (
            <Button icon="trash" onClick={() => setIsDeleting(true)}>
              {words.deleteZone}
            </Button>
          )}
          <Button type="submit" tone="primary" disabled={isTaken} isBusy={saving.isBusy}>
            {common.save}
          </Button>
        </div>
      </Form>
      {isKeepingLess && (
        <Confirm
          title={words.keepLess}
          message={words.keepLessMessage(Number(draft.keepDays))}
          verb={words.saveAndDelete}
          onConfirm={() => Promise.resolve(saving.run(save))}
          onClose={() => setIsKeepingLess(false)}
        />
      )}
    </Dialog>
  );
}
