import type { HeldColumn, Mapping, Mappings } from '../api/types';
import { metricUnit } from '../i18n/metrics';
import { words } from './words';

type Doubt = HeldColumn['looks_like'];

export interface Choice {
  label: string;
  mapping: Mapping;
}

/** The server matches headers whatever their case and punctuation. */
export function isSameHeader(a: string, b: string): boolean {
  const plain = (text: string): string =>
    text
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]+/gu, ' ')
      .trim();
  return plain(a) === plain(b);
}

/** The spelling under which `columns` hold a header, or would. */
export function keyIn(columns: Mappings, header: string): string {
  return Object.keys(columns).find((own) => isSameHeader(own, header)) ?? header;
}

export function questionAbout(column: string, doubt: Doubt): string {
  return doubt === 'outside' ? words.whereIs(column) : words.whichUnit(column);
}

/** What the column looks like comes first. */
export function choicesFor(metric: string, doubt: Doubt): Choice[] {
  if (doubt === 'outside') {
    return [
      { label: words.outside, mapping: { metric: `outside_${metric}` } },
      { label: words.inside, mapping: { metric } },
    ];
  }
  const standard = metricUnit(metric) ?? '';
  return [
    { label: doubt === 'ratio' ? words.fraction : doubt, mapping: { metric, unit: doubt } },
    { label: standard, mapping: { metric, unit: standard } },
  ];
}
