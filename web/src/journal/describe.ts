import type { Logged } from '../api/types';
import { dotted, number } from '../i18n/format';
import { words as productWords } from '../products/words';
import { kinds, words } from './words';

export function entryTitle({ kind, product }: Logged): string {
  return dotted(kinds.name(kind), product);
}

export function entryDetails(entry: Logged): string {
  const { dilution, volume_l: litres, amount, unit } = entry;
  const { harvest_interval_days: days, reentry_hours: hours } = entry;
  return dotted(
    entry.target,
    dilution != null && words.dilution(number(dilution, 3)),
    litres != null && `${number(litres, 3)}\u00a0L`,
    amount != null && `${number(amount, 3)}\u00a0${unit ?? ''}`,
    days != null && productWords.harvestInterval(productWords.days(days)),
    hours != null && productWords.reentry(productWords.hours(hours)),
    entry.operator,
  );
}
