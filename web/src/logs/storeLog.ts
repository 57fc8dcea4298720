import type { FarmApi } from '../api/farm';
import { ApiError } from '../api/http';
import type { LogColumn, Receipt } from '../api/types';
import { type Changes, storedMappings, withChanges } from '../devices/devices';
import { isSameHeader } from '../greenhouse/held';

/** A preview maps all columns of one header alike, but a logger knows the second as `Temp #2`. */
export function withRepeats(changes: Changes, columns: LogColumn[]): Changes {
  const all = new Map(changes);
  for (const [key, mapping] of changes) {
    const count = columns.filter(({ header }) => isSameHeader(header, key)).length;
    for (let repeat = 2; repeat <= count; repeat++) all.set(`${key} #${repeat}`, mapping);
  }
  return all;
}

/** Gives the logger its mapping, and then its log. A log that is refused changes nothing. */
export async function storeLog(
  api: FarmApi,
  zone: string,
  logger: string,
  file: File,
  changes: Changes,
): Promise<Receipt> {
  if (changes.size === 0) return api.importLog(zone, file, logger);
  const now = await api.zone(zone);
  const before = now.devices?.[logger];
  const columns = withChanges(storedMappings({ id: logger }, now), changes);
  await api.saveDevice(zone, logger, { topic: before?.topic ?? null, columns });
  try {
    return await api.importLog(zone, file, logger);
  } catch (error) {
    // After any other failure the log may be stored, and then needs its mapping.
    const isRefused = error instanceof ApiError && error.status >= 400 && error.status < 500;
    if (isRefused)
      await (before ? api.saveDevice(zone, logger, before) : api.forgetDevice(zone, logger));
    throw error;
  }
}
