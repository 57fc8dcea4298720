import type { Device, DeviceColumn, Mapping, Zone } from '../api/types';
import { dotted, number, quantity } from '../i18n/format';
import { byMetric, IGNORE, metricName, metricUnit, unitsOf } from '../i18n/metrics';
import { words } from './words';

const MOST_AT_A_GLANCE = 4;

/** By column. Undefined takes a stored mapping back, so that the server detects it again. */
export type Changes = Map<string, Mapping | undefined>;

/** Two zones may each have a device of one id, and one with a topic may change its zone. */
export function keyOf({ id, zone, topic }: Device): string {
  return JSON.stringify([id, topic, topic ? null : zone]);
}

export function unconfirmed(devices: Device[]): Device[] {
  return devices.filter((device) => !device.is_confirmed);
}

/** What someone chose for its columns, which leaves out the server's proposals. */
export function storedMappings(
  { id }: Pick<Device, 'id'>,
  zone: Zone | undefined,
): Map<string, Mapping> {
  return new Map(Object.entries(zone?.devices?.[id]?.columns ?? {}));
}

export function withChanges(
  stored: Map<string, Mapping>,
  changes: Changes,
): Record<string, Mapping> {
  const merged = new Map(stored);
  for (const [name, mapping] of changes) {
    if (mapping) merged.set(name, mapping);
    else merged.delete(name);
  }
  return Object.fromEntries(merged);
}

/** A column in °F is still in °F when it turns out to be the soil's and not the air's. */
export function keepingUnit(mapping: Mapping, unit: string | null | undefined): Mapping {
  const converts = unit && unitsOf(mapping.metric).slice(1).includes(unit);
  return converts ? { unit, ...mapping } : mapping;
}

export function latestValue({ value, metric, unit, looks_like: doubt }: DeviceColumn): string {
  if (value == null) return '–';
  // A unit that is in doubt is not stated.
  if (doubt && doubt !== 'outside') return number(value, 2);
  return quantity(value, metricUnit(metric ?? '') ?? unit);
}

export function meaning({ metric }: DeviceColumn): string {
  if (!metric) return words.ownName;
  return metric === IGNORE ? words.ignored : metricName(metric);
}

/** The first few values that are kept, the standard metrics first. */
export function glance({ columns }: Device): string {
  const kept = [
    ...columns
      .filter(({ metric }) => metric && metric !== IGNORE)
      .sort((a, b) => byMetric(a.metric ?? '', b.metric ?? '')),
    ...columns.filter(({ metric }) => !metric),
  ];
  const shown = kept
    .slice(0, MOST_AT_A_GLANCE)
    .map((one) => `${one.metric ? metricName(one.metric) : one.name} ${latestValue(one)}`);
  return dotted(...shown, kept.length > shown.length && words.others(kept.length - shown.length));
}
