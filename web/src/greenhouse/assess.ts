// Which of a metric's probes speaks for the zone.

import type { Band, Guard, Period, Reading } from '../api/types';
import { judge, shownBands, type Verdict } from '../chart/bands';
import { DAY, HOUR } from '../i18n/format';
import { isCompound } from '../rules/describe';
import { isStale } from './zones';

/** A probe that reports every two hours is often stale, and may still know of a frost. */
const DANGER_LASTS = 5 * HOUR;

export type Condition = Verdict | 'too_cold' | 'too_hot';
export type Fault = 'stale' | NonNullable<Reading['flag']>;

export interface Assessed extends Reading {
  condition?: Condition;
  fault?: Fault;
}

export interface Limits {
  bands: Band[];
  guards: Guard[];
  period: Period;
}

const SEVERITY: Record<Condition, number> = {
  within: 0,
  high: 1,
  low: 1,
  favours_disease: 2,
  harmful: 3,
  too_cold: 4,
  too_hot: 4,
};

function age({ time }: Reading): number {
  return Date.now() - Date.parse(time);
}

function guardOf(id: string, metric: string, { guards }: Limits): Guard | undefined {
  return guards.find((guard) => guard.id === id && guard.metric === metric && !isCompound(guard));
}

function conditionOf({ metric, value }: Reading, limits: Limits): Condition | undefined {
  const [frost, heat] = ['guard-frost', 'guard-heat'].map((id) => guardOf(id, metric, limits));
  if (frost?.enabled !== false && value < (frost?.below ?? -Infinity)) return 'too_cold';
  if (heat?.enabled !== false && value > (heat?.above ?? Infinity)) return 'too_hot';
  return judge(shownBands(limits.bands, metric), value, limits.period);
}

function assess(reading: Reading, limits: Limits): Assessed {
  const fault = isStale(reading) ? 'stale' : (reading.flag ?? undefined);
  const condition = reading.flag ? undefined : conditionOf(reading, limits);
  const isDanger = SEVERITY[condition ?? 'within'] >= SEVERITY.harmful;
  const holds = !fault || (isDanger && age(reading) <= DANGER_LASTS);
  return { ...reading, fault, condition: holds ? condition : undefined };
}

/** A fault may outrank a probe that is fine, but never one that is not. */
function rank({ condition, fault }: Assessed): number {
  if (!fault) return SEVERITY[condition ?? 'within'];
  if (condition) return 0.5;
  return fault === 'stale' ? -2 : -1;
}

/** How far inside the nearest limit a value is. The recommended range comes before the guards. */
function margin({ metric, value, fault }: Assessed, limits: Limits): number {
  if (fault) return 0;
  const optimal = shownBands(limits.bands, metric).find(
    ({ meaning, period }) => meaning === 'optimal' && (period ?? limits.period) === limits.period,
  );
  const low = optimal?.min ?? guardOf('guard-frost', metric, limits)?.below ?? -Infinity;
  const high = optimal?.max ?? guardOf('guard-heat', metric, limits)?.above ?? Infinity;
  return Math.min(value - low, high - value, Number.MAX_VALUE);
}

/** Probes that nothing tells apart keep their order. */
export function worstFirst(probes: Reading[], limits: Limits): Assessed[] {
  return probes
    .map((reading) => assess(reading, limits))
    .sort((a, b) => rank(b) - rank(a) || margin(a, limits) - margin(b, limits));
}

/** An old log, or a probe that was taken down long ago, is no fault of today. */
export function isFaulty(probe: Assessed): boolean {
  return probe.fault !== undefined && age(probe) <= DAY;
}
