// What the server would refuse of a rule, so that the form does not offer it.

import type { Rule } from '../api/types';
import { words } from './words';

export const MOST_RULES = 100;
export const LONGEST_NOTE = 500;

/** These are sums over a day, and a rule watches values as they come. */
const DAILY_METRICS = ['daily_light_integral', 'growing_degree_days'];

export function isWatchable(metric: string): boolean {
  return !DAILY_METRICS.includes(metric);
}

/** What is wrong between its fields. Each field's own bounds are the browser's to check. */
export function faultOf(rule: Rule): string | undefined {
  const { above, below, hysteresis, duration_minutes: minutes, within_hours: hours } = rule;
  const room = above !== null && below !== null ? above - below : Infinity;
  if (room <= 0) return words.limitsCross;
  if (room <= 2 * hysteresis) return words.marginTooWide;
  if (hours != null && (minutes < 1 || minutes >= hours * 60)) return words.cannotAddUp;
  if (rule.also?.some(({ min, max }) => min !== null && max !== null && min > max))
    return words.clauseCrosses;
}
