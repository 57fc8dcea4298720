import type { Rule } from '../api/types';
import { dotted, duration, quantity, range } from '../i18n/format';
import { metricName, metricUnit, periods } from '../i18n/metrics';
import { language } from '../state/preferences';
import { words } from './words';

/** It joins conditions or adds up hours, so one value cannot break it. */
export function isCompound({ also, within_hours: hours }: Rule): boolean {
  return Boolean(also?.length) || hours != null;
}

export function ruleTitle({ metric, above, below, also = [] }: Rule): string {
  const unit = metricUnit(metric);
  const limits = [
    below !== null && words.isBelow(quantity(below, unit)),
    above !== null && words.isAbove(quantity(above, unit)),
  ];
  const title = `${metricName(metric)} ${limits.filter(Boolean).join(words.or)}`;
  const clauses = also.map(
    (one) => `${metricName(one.metric)} ${range(one.min, one.max, metricUnit(one.metric))}`,
  );
  return clauses.length > 0 ? words.together(title, clauses) : title;
}

export function ruleTiming({ period, duration_minutes, within_hours: hours }: Rule): string {
  const length = duration(duration_minutes);
  return dotted(
    period ? periods.name(period) : words.always,
    hours ? words.addingUp(length, duration(hours * 60)) : words.lasting(length),
  );
}

/** The translations count only while the note is one of them. */
export function ruleNote({ note, notes = {} }: Rule): string | null {
  if (!note) return null;
  return Object.values(notes).includes(note) ? (notes[language.get()] ?? note) : note;
}

export function withUnit(label: string, unit: string | null): string {
  return unit ? `${label} (${unit})` : label;
}
