import type { Zone } from '../api/types';
import { DAY } from '../i18n/format';

export function timeZoneOf(zones: Zone[], id: string): string {
  return zones.find((zone) => zone.id === id)?.timezone ?? 'UTC';
}

/** What a clock there shows, as a `datetime-local` field writes it. */
export function wallTime(time: number, timeZone: string): string {
  // Swedish dates are ISO 8601 with a space.
  return new Date(time).toLocaleString('sv-SE', { timeZone }).replace(' ', 'T').slice(0, 16);
}

/** Where the clocks change it takes the later of two readings, so that no hold ends early. */
export function instantOf(wall: string, timeZone: string): string {
  const asUtc = (text: string): number => Date.parse(`${text}Z`);
  const guess = asUtc(wall);
  const candidates = [guess - DAY, guess + DAY].map(
    (near) => guess - (asUtc(wallTime(near, timeZone)) - near),
  );
  const exact = candidates.filter((time) => wallTime(time, timeZone) === wall);
  return new Date(Math.max(...(exact.length > 0 ? exact : candidates))).toISOString();
}
