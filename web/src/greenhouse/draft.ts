import type { Zone, ZoneSettings } from '../api/types';
import { cropId, crops } from '../i18n/terms';
import { wallTime } from '../journal/clock';
import { language } from '../state/preferences';
import { commaList, optionalNumber } from '../ui/fields';

const FIELDS = [
  'names',
  'crop',
  'stage',
  'variety',
  'planted',
  'area',
  'timezone',
  'latitude',
  'longitude',
  'language',
  'silentAfter',
  'retired',
  'dateOrder',
  'keepDays',
] as const;

/** Each is also the key of its label in `words`. */
export type Field = (typeof FIELDS)[number];
/** A zone's settings as they are typed. */
export type Draft = Record<Field, string>;

/** What somebody else did to a field while the form was open. */
export interface Change {
  field: Field;
  before: string;
  after: string;
  /** The user typed something else there, which stays. */
  isOverruled: boolean;
}

/** The API also takes an instant, which a date field would show as empty. */
function plantingDay(zone?: Zone): string {
  const planted = zone?.planted ?? '';
  const isInstant = /T.*(Z|[+-]\d\d:\d\d)$/.test(planted);
  const local = isInstant ? wallTime(Date.parse(planted), zone?.timezone ?? 'UTC') : planted;
  return local.slice(0, 10);
}

export function draftOf(zone?: Zone): Draft {
  return {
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
    dateOrder: zone?.date_order ?? '',
    keepDays: String(zone?.keep_days ?? ''),
  };
}

/** What the form has no field for stays as `base` has it. */
export function settingsOf(draft: Draft, base?: Zone): ZoneSettings {
  return {
    columns: {},
    ...base,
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
    date_order: (draft.dateOrder || null) as Zone['date_order'],
    keep_days: optionalNumber(draft.keepDays),
  };
}

/** Whether saving would let readings expire that `base` keeps. */
export function keepsLess(draft: Draft, base?: Zone): boolean {
  return (optionalNumber(draft.keepDays) ?? Infinity) < (base?.keep_days ?? Infinity);
}

export function changesBetween(base: Zone, now: Zone, typed: Draft): Change[] {
  const [old, theirs] = [draftOf(base), draftOf(now)];
  return FIELDS.filter((field) => ![old[field], typed[field]].includes(theirs[field])).map(
    (field) => ({
      field,
      before: old[field],
      after: theirs[field],
      isOverruled: typed[field] !== old[field],
    }),
  );
}

/** Takes over the changes to those fields that the user has left alone. */
export function merged(typed: Draft, changes: Change[]): Draft {
  const draft = { ...typed };
  for (const { field, before, after } of changes) if (draft[field] === before) draft[field] = after;
  return draft;
}
