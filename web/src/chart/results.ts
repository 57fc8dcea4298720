import type { Cell, QueryResult, Zone } from '../api/types';
import { zoneNameIn } from '../greenhouse/zones';
import { dotted, locale } from '../i18n/format';
import { metricName } from '../i18n/metrics';
import { timeZoneOf } from '../journal/clock';
import { aggregates } from './words';

/** Fewer figures are as quickly read in the answer's words. */
const FEWEST_CHARTED = 3;

/** The results worth a chart, in sets that can share a scale. */
export function chartable(results: QueryResult[]): QueryResult[][] {
  const units = [...new Set(results.map(({ unit }) => unit))];
  const hasGroups = results.some(({ groups }) => groups.length > 1);
  if (!hasGroups && results.length < FEWEST_CHARTED) return [];
  return units
    .map((unit) => results.filter((result) => result.unit === unit))
    .filter((set) => cellsOf(set).filter(({ value }) => value != null).length > 1);
}

export function cellsOf(results: QueryResult[]): Cell[] {
  return results.flatMap((result) => (result.groups.length > 0 ? result.groups : [result]));
}

export function daysOf({ from, to }: Cell, timeZone: string): string {
  const format = new Intl.DateTimeFormat(locale(), { month: 'short', day: 'numeric', timeZone });
  // A window ends just before `to`.
  return format.formatRange(Date.parse(from), Math.max(Date.parse(from), Date.parse(to) - 1));
}

/** What all have in common is the title, and what differs names each. */
export function namesOf(results: QueryResult[], zones: Zone[]): { title: string; names: string[] } {
  const all = results.map((result) => [
    zoneNameIn(zones, result.zone),
    metricName(result.metric),
    aggregates.name(result.aggregate),
    daysOf(result, timeZoneOf(zones, result.zone)),
  ]);
  const isShared = (part: string, at: number): boolean => all.every((own) => own[at] === part);
  return {
    title: dotted(...(all[0] ?? []).filter(isShared)),
    names: all.map((parts) => dotted(...parts.filter((part, at) => !isShared(part, at)))),
  };
}

export type Scale = (value: number) => { start: string; length: string };

/** Where a bar lies, in percent. Bars start at zero, so that their lengths can be compared. */
export function scaleOf(cells: Cell[]): Scale {
  const values = cells.map(({ value }) => value ?? 0);
  const [low, high] = [Math.min(0, ...values), Math.max(0, ...values)];
  const share = (length: number): string => `${(100 * length) / (high - low || 1)}%`;
  return (value) => ({ start: share(Math.min(0, value) - low), length: share(Math.abs(value)) });
}
