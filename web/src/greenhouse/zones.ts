import type { Reading, Zone } from '../api/types';
import { dotted, MINUTE, range } from '../i18n/format';
import { byMetric } from '../i18n/metrics';
import { crops, growthStages } from '../i18n/terms';
import { language } from '../state/preferences';
import type { Option } from '../ui/fields';

export const STALE_AFTER = 90 * MINUTE;
export const SIMULATED_DEVICE = 'simulated';
/** The zone of an advisory that is about no one zone. */
export const WHOLE_FARM = '_farm';
export const DERIVED_METRICS = ['vpd', 'dew_point'];

/** The first name in the user's language, as in the server's answers. */
export function zoneName({ id, names }: Pick<Zone, 'id' | 'names'>): string {
  const wantsKorean = language.get() === 'ko';
  return names.find((name) => /\p{Script=Hangul}/u.test(name) === wantsKorean) ?? names[0] ?? id;
}

export function zoneNameIn(zones: Zone[], id: string): string {
  return zoneName(zones.find((zone) => zone.id === id) ?? { id, names: [] });
}

export function zoneOptions(zones: Zone[]): Option[] {
  return zones.map((zone) => [zone.id, zoneName(zone)]);
}

export function zoneCrop({ crop, variety, stage }: Zone): string {
  return dotted(crop && crops.name(crop), variety, stage && growthStages.name(stage));
}

export function isStale({ time }: Reading): boolean {
  return Date.now() - Date.parse(time) > STALE_AFTER;
}

/** The probes of each metric, the newest first. */
export function probesByMetric(readings: Reading[]): [Reading, ...Reading[]][] {
  const groups = new Map<string, [Reading, ...Reading[]]>();
  for (const reading of [...readings].sort((a, b) => Date.parse(b.time) - Date.parse(a.time))) {
    const group = groups.get(reading.metric);
    if (group) group.push(reading);
    else groups.set(reading.metric, [reading]);
  }
  return [...groups.values()].sort(([a], [b]) => byMetric(a.metric, b.metric));
}

export function isSound(reading: Reading): boolean {
  return !isStale(reading) && !reading.flag;
}

/** From the lowest to the highest of one metric's readings. */
export function spread(readings: Reading[]): string {
  const values = readings.map(({ value }) => value);
  return range(Math.min(...values), Math.max(...values), readings[0]?.unit ?? null);
}

/** Its first two values, or its crop. */
export function zoneGlance(zone: Zone): string {
  const values = probesByMetric(zone.series.filter(isSound)).slice(0, 2).map(spread);
  return dotted(...values) || zoneCrop(zone) || '–';
}

/** A node behind a gateway, such as `gw/7`, has its settings under the gateway's name. */
export function senderOf({ device }: Pick<Reading, 'device'>): string {
  return device.replace(/\/.*/s, '');
}
