import type { Logged, NewEntry, Work } from '../api/types';
import { optionalNumber } from '../ui/fields';

const TEXTS = ['product', 'target', 'unit', 'operator', 'note'] as const;
export const INTERVALS = ['harvest_interval_days', 'reentry_hours'] as const;
const FIGURES = ['dilution', 'volume_l', 'amount', ...INTERVALS] as const;

export type Field = (typeof TEXTS | typeof FIGURES)[number];
export type Draft = Record<Field, string>;

const MIX: Field[] = ['product', 'dilution', 'volume_l', 'amount', 'unit', ...INTERVALS];
const BY_KIND: Record<Work, Field[]> = {
  spray: [...MIX, 'target'],
  feed: MIX,
  scouting: ['target'],
  harvest: ['amount', 'unit'],
  planting: ['product', 'amount', 'unit'],
};

export function draftOf(entry?: Logged): Draft {
  const fields = [...TEXTS, ...FIGURES].map((field) => [field, String(entry?.[field] ?? '')]);
  return Object.fromEntries(fields) as Draft;
}

/** Also those that the entry has from elsewhere, so that a correction never loses one. */
export function fieldsOf(kind: Work, entry?: Logged): Field[] {
  const given = [...TEXTS, ...FIGURES].filter((own) => entry?.kind === kind && entry[own] != null);
  return [...BY_KIND[kind], ...given, 'operator', 'note'];
}

/** What was typed for another kind of work is left out. */
export function valuesOf(draft: Draft, fields: Field[]): Pick<NewEntry, Field> {
  const typed = (field: Field): string => (fields.includes(field) ? draft[field].trim() : '');
  return Object.fromEntries([
    ...TEXTS.map((field) => [field, typed(field) || null]),
    ...FIGURES.map((field) => [field, optionalNumber(typed(field))]),
  ]) as Pick<NewEntry, Field>;
}
