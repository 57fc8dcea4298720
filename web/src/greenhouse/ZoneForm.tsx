import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { ID_PATTERN } from '../api/farm';
import type { Zone } from '../api/types';
import { common } from '../i18n/common';
import { cropId, crops, growthStages } from '../i18n/terms';
import { wallTime } from '../journal/clock';
import { language } from '../state/preferences';
import { useSession } from '../state/session';
import { useAction } from '../state/useAction';
import { Button } from '../ui/Button';
import { Confirm, Dialog } from '../ui/Dialog';
import { commaList, Form, optionalNumber, optionsOf, Select, TextField } from '../ui/fields';
import { Failure } from '../ui/states';
import { toast } from '../ui/toasts';
import { AreaField } from './AreaField';
import { words } from './words';
import { zoneName } from './zones';

interface Props {
  /** Left out for a new zone. */
  zone?: Zone;
  takenIds?: string[];
  onChange: (id: string) => void;
  onClose: () => void;
}

/** The API also takes an instant, which a date field would show as empty. */
function plantingDay(zone?: Zone): string {
  const planted = zone?.planted ?? '';
  const isInstant = /T.*(Z|[+-]\d\d:\d\d)$/.test(planted);
  const local = isInstant ? wallTime(Date.parse(planted), zone?.timezone ?? 'UTC') : planted;
  return local.slice(0, 10);
}

export function ZoneForm({ zone, takenIds = [], onChange, onClose }: Props): JSX.Element {
  const { api } = useSession();
  const [draft, setDraft] = useState({
    id: zone?.id ?? '',
    names: zone?.names.join(', ') ?? '',
    crop: crops.name(zone?.crop ?? ''),
    stage: zone?.stage ?? '',
    variety: zone?.variety ?? '',
    planted: plantingDay(zone),
    area: String(zone?.area_m2 ?? ''),
    timezone: zone ? (zone.timezone ?? '') : Intl.DateTimeFormat().resolvedOptions().timeZone,
    latitude: String(zone?.latitude ?? ''),
    longitude: String(zone?.longitude ?? ''),
    language: zone ? (zone.language ?? '') : language.get(),
    silentAfter: String(zone?.silent_after_minutes ?? ''),
    retired: zone?.retired_devices.join(', ') ?? '',
  });
  const [isDeleting, setIsDeleting] = useState(false);
  const saving = useAction();
  const isTaken = takenIds.includes(draft.id) && !saving.isBusy;
  const bind = (name: keyof typeof draft): { value: string; onValue: (text: string) => void } => ({
    value: draft[name],
    onValue: (text) => setDraft((old) => ({ ...old, [name]: text })),
  });
  const finish = (): void => {
    onChange(draft.id);
    onClose();
  };
  const save = async (): Promise<void> => {
    await api.saveZone(draft.id, {
      columns: {},
      date_order: null,
      ...zone,
      names: commaList(draft.names),
      crop: cropId(draft.crop),
      stage: draft.stage || null,
      variety: draft.variety.trim() || null,
      planted: draft.planted || null,
      area_m2: optionalNumber(draft.area),
      timezone: draft.timezone.trim() || null,
      latitude: optionalNumber(draft.latitude),
      longitude: optionalNumber(draft.longitude),
      language: (draft.language || null) as Zone['language'],
      silent_after_minutes: optionalNumber(draft.silentAfter),
      retired_devices: commaList(draft.retired),
    });
    toast(words.zoneSaved);
    finish();
  };
  const degrees = { type: 'number', step: 'any', required: !!(draft.latitude || draft.longitude) };

  if (zone && isDeleting) {
    return (
      <Confirm
        title={words.deleteZone}
        message={words.deleteZoneMessage(zoneName(zone))}
        onConfirm={() => api.deleteZone(zone.id).then(finish)}
        onClose={() => setIsDeleting(false)}
      />
    );
  }
  return (
    <Dialog title={zone ? words.editZone : words.addZone} subtitle={zone?.id} onClose={onClose}>
      <Form onSubmit={() => saving.run(save)}>
        {!zone && (
          <TextField
            label={words.id}
            hint={isTaken ? words.idTaken : words.idHint}
            aria-invalid={isTaken}
            pattern={ID_PATTERN}
            autocapitalize="none"
            required
            {...bind('id')}
          />
        )}
        <TextField label={words.names} hint={words.namesHint} {...bind('names')} />
        <div class="field-pair">
          <TextField label={words.crop} suggestions={crops.ids.map(crops.name)} {...bind('crop')} />
          <Select
            label={words.stage}
            options={[['', common.none], ...optionsOf(growthStages, zone?.stage ?? '')]}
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
          </div>
        </details>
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
    </Dialog>
  );
}
