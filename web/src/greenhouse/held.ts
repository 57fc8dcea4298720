import type { HeldColumn, Mapping, Zone } from '../api/types';
import { metricUnit } from '../i18n/metrics';
import { words } from './words';

type Doubt = HeldColumn['looks_like'];

interface Choice {
  label: string;
  mapping: Mapping;
}

export interface Answer extends Choice {
  header: string;
}

/** The server matches headers whatever their case and punctuation. */
function isSameHeader(a: string, b: string): boolean {
  const plain = (text: string): string =>
    text
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]+/gu, ' ')
      .trim();
  return plain(a) === plain(b);
}

/** The spelling under which a zone's `columns` hold a header, or would. */
export function keyIn(columns: Record<string, Mapping>, header: string): string {
  return Object.keys(columns).find((own) => isSameHeader(own, header)) ?? header;
}

/** A header that a log repeats is listed as `Temp #2`, but mapped as `Temp`. */
function headerOf({ device, column }: HeldColumn, zone: Zone): string {
  const first = column.replace(/ #\d+$/, '');
  const probes = [...zone.series, ...zone.held];
  return probes.some((one) => one.device === device && one.column === first) ? first : column;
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

export function answersFor(held: HeldColumn, zone: Zone): Answer[] {
  const key = keyIn(zone.columns, headerOf(held, zone));
  return choicesFor(held.metric, held.looks_like).map(({ label, mapping }) => ({
    label,
    header: key,
    mapping: { ...zone.columns[key], ...mapping },
  }));
}

/** A mapping holds for the whole zone, so an answer would also change how these are read. */
export function devicesAlsoAffected(held: HeldColumn, zone: Zone): string[] {
  const header = headerOf(held, zone);
  const namesakes = zone.series.filter(({ column }) => isSameHeader(column, header));
  return [...new Set(namesakes.map(({ device }) => device))];
}
