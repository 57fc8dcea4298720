import { language } from '../state/preferences';
import { pick } from './bilingual';

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** The browser's regional form of the chosen language, if it has one. */
export function locale(): string {
  const regional = navigator.languages.find((tag) =>
    new RegExp(`^${language.get()}-[A-Z]{2}$`).test(tag),
  );
  return regional ?? language.get();
}

export function number(value: number, maximumFractionDigits = 0): string {
  return value.toLocaleString(locale(), { maximumFractionDigits });
}

/** A count with its English noun. */
export function counted(count: number, one: string, many = `${one}s`): string {
  return `${number(count)} ${count === 1 ? one : many}`;
}

const DECIMALS: Record<string, number> = {
  ppm: 0,
  lx: 0,
  'W/m²': 0,
  'µmol/m²/s': 0,
  '°C': 1,
  '%': 1,
};

/** As many as the unit deserves. */
export function decimalsOf(unit: string | null): number {
  return DECIMALS[unit ?? ''] ?? 2;
}

export function figure(value: number, unit: string | null): string {
  return number(value, decimalsOf(unit));
}

export function unitSuffix(unit: string | null): string {
  if (!unit || unit === 'pH') return '';
  return unit === '%' ? unit : `\u00a0${unit}`;
}

export function quantity(value: number | null, unit: string | null): string {
  return value === null ? '–' : figure(value, unit) + unitSuffix(unit);
}

export function range(min: number | null, max: number | null, unit: string | null): string {
  const [low, high] = [quantity(min, unit), quantity(max, unit)];
  if (min === null) return max === null ? '–' : pick([`${high} or less`, `${high} 이하`]);
  if (max === null) return pick([`${low} or more`, `${low} 이상`]);
  return low === high ? low : figure(min, unit) + pick(['–', '~']) + high;
}

export function dateTime(time: string | number, timeZone?: string): string {
  const date = new Date(time);
  const year = date.getFullYear() === new Date().getFullYear() ? undefined : 'numeric';
  return date.toLocaleString(locale(), {
    year,
    month: 'short',
    day: 'numeric',
    hour: '2-digit',
    minute: '2-digit',
    hourCycle: 'h23',
    timeZone,
  });
}

export function ago(time: string): string {
  const age = Date.now() - Date.parse(time);
  if (age < MINUTE) return pick(['just now', '방금']);
  const relative = new Intl.RelativeTimeFormat(locale(), { style: 'short' });
  if (age < HOUR) return relative.format(-Math.floor(age / MINUTE), 'minute');
  if (age < 2 * DAY) return relative.format(-Math.floor(age / HOUR), 'hour');
  if (age < 60 * DAY) return relative.format(-Math.floor(age / DAY), 'day');
  if (age < 730 * DAY) return relative.format(-Math.floor(age / (30 * DAY)), 'month');
  return relative.format(-Math.floor(age / (365 * DAY)), 'year');
}

export function duration(totalMinutes: number): string {
  const [hours, minutes] = [
    Math.floor(Math.round(totalMinutes) / 60),
    Math.round(totalMinutes) % 60,
  ];
  const parts = [
    hours > 0 && `${number(hours)}${pick(['\u00a0h', '시간'])}`,
    (minutes > 0 || hours === 0) && `${minutes}${pick(['\u00a0min', '분'])}`,
  ];
  return parts.filter(Boolean).join(' ');
}

export function fileSize(bytes: number): string {
  return bytes < 1e6 ? `${number(Math.ceil(bytes / 1e3))} kB` : `${number(bytes / 1e6, 1)} MB`;
}

/** Joins the details that are there into one line. */
export function dotted(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join(' · ');
}
