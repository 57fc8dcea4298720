import type { ChannelKind, Recipient, Wishes } from '../api/types';
import { dotted } from '../i18n/format';
import { language } from '../state/preferences';
import { leastSeverities, weekdays, words } from './words';

export const USUAL_BRIEF = '07:00';

/** A program has no use for a morning brief. */
export function usualBrief(channel: ChannelKind): string | null {
  return channel === 'webhook' ? null : USUAL_BRIEF;
}

export function newWishes(channel: ChannelKind): Wishes {
  return {
    language: language.get(),
    zones: [],
    least_severity: 'warning',
    quiet_hours: null,
    timezone: Intl.DateTimeFormat().resolvedOptions().timeZone,
    repeat_minutes: 15,
    escalate_to: null,
    escalate_after_minutes: 15,
    escalations_only: false,
    brief_at: usualBrief(channel),
    report_on: null,
  };
}

/** Without the channel and the health. */
export function wishesOf(recipient: Recipient): Wishes {
  const fields = Object.keys(newWishes(recipient.channel)) as (keyof Wishes)[];
  return Object.fromEntries(fields.map((field) => [field, recipient[field]])) as Wishes;
}

export function describeWishes(wishes: Wishes, zoneName: (id: string) => string): string {
  const { quiet_hours: quiet, brief_at: brief, report_on: report, escalate_to: second } = wishes;
  return dotted(
    wishes.escalations_only ? words.escalationsOnly : leastSeverities.name(wishes.least_severity),
    wishes.zones.map(zoneName).join(', '),
    quiet && words.quiet(quiet.from, quiet.to),
    brief && words.briefed(brief),
    report && words.reported(weekdays.name(report)),
    second && words.escalates(second),
  );
}
