import type { Product, ProductSettings, StatedInterval } from '../api/types';
import { cropId, crops } from '../i18n/terms';
import { commaList, optionalNumber } from '../ui/fields';

export interface CropRow {
  crop: string;
  days: string;
}

export interface Draft {
  aliases: string;
  days: string;
  hours: string;
  byCrop: CropRow[];
  label: string | null;
}

export function draftOf(product?: Product): Draft {
  return {
    aliases: product?.aliases.join(', ') ?? '',
    days: String(product?.harvest_interval_days ?? ''),
    hours: String(product?.reentry_hours ?? ''),
    byCrop: Object.entries(product?.by_crop ?? {}).map(([crop, days]) => ({
      crop: crops.name(crop),
      days: String(days),
    })),
    label: product?.label ?? null,
  };
}

export function settingsOf(draft: Draft): ProductSettings {
  // A crop that is there twice keeps its longer interval, which is the last.
  const byCrop = draft.byCrop
    .map(({ crop, days }): [string, number] => [cropId(crop) ?? '', Number(days)])
    .sort(([, a], [, b]) => a - b);
  return {
    aliases: commaList(draft.aliases),
    harvest_interval_days: optionalNumber(draft.days),
    reentry_hours: optionalNumber(draft.hours),
    by_crop: Object.fromEntries(byCrop),
    label: draft.label,
  };
}

/** An interval that the label gives for some crops must not become the one for all. */
export function withStated(draft: Draft, stated: StatedInterval): Draft {
  const days = String(stated.harvest_interval_days ?? '');
  const rows = days ? stated.crops.map((crop) => ({ crop: crops.name(crop), days })) : [];
  const kept = draft.byCrop.filter((old) => rows.every(({ crop }) => crop !== old.crop));
  return {
    ...draft,
    days: days && rows.length === 0 ? days : draft.days,
    hours: String(stated.reentry_hours ?? draft.hours),
    byCrop: [...kept, ...rows],
    label: stated.source.document,
  };
}

export function hasStated(draft: Draft, stated: StatedInterval): boolean {
  const { days, hours, byCrop } = withStated(draft, stated);
  const isThere = (row: CropRow): boolean =>
    draft.byCrop.some((old) => old.crop === row.crop && old.days === row.days);
  return days === draft.days && hours === draft.hours && byCrop.every(isThere);
}
