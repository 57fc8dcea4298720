// A log's columns are mapped under its logger's name, so that name decides what a mapping reaches.

import type { Device, Zone } from '../api/types';
import { isSameHeader } from '../greenhouse/held';
import { senderOf, SIMULATED_DEVICE } from '../greenhouse/zones';

const LONGEST_STEM = 24;

export interface Log {
  file: File;
  /** Of its bytes. It ends the name that is suggested for its logger, which is so found again. */
  mark: string;
}

export interface Logger {
  id: string;
  /** It also sends readings by itself, so an import must leave its mapping alone. */
  isLive: boolean;
  columns: string[];
}

export async function logOf(file: File): Promise<Log> {
  // FNV-1a, since `crypto.subtle` is missing over plain HTTP.
  let hash = 0x811c9dc5;
  for (const byte of new Uint8Array(await file.arrayBuffer()))
    hash = Math.imul(hash ^ byte, 0x01000193);
  return { file, mark: (hash >>> 0).toString(36).padStart(7, '0') };
}

export function suggestedName({ file, mark }: Log): string {
  const words = file.name
    .toLowerCase()
    .replace(/\.\w+$/, '')
    .match(/[a-z0-9]+/g) ?? ['log'];
  return `${words.join('-').slice(0, LONGEST_STEM)}-${mark}`;
}

/** Every name that the zone has readings or settings under. */
export function loggersOf(zone: Zone, devices: Device[]): Logger[] {
  const probes = [...zone.series, ...zone.held];
  const sending = devices.filter((device) => device.zone === zone.id).map(({ id }) => id);
  // The list of devices leaves out the last two kinds.
  const live = [...sending, ...zone.retired_devices, SIMULATED_DEVICE];
  const ids = new Set([...probes.map(senderOf), ...Object.keys(zone.devices ?? {}), ...sending]);
  return [...ids]
    .sort()
    .map((id) => ({
      id,
      isLive: live.includes(id),
      columns: probes.filter((probe) => senderOf(probe) === id).map(({ column }) => column),
    }));
}

/** The logger that this very file was imported under before. */
export function earlierLogger({ mark }: Log, loggers: Logger[]): Logger | undefined {
  return loggers.find(({ id, isLive }) => !isLive && id.endsWith(`-${mark}`));
}

/** Whether only the grower can tell a new logger from one whose logs have the same columns. */
export function hasLookalike(headers: string[], loggers: Logger[]): boolean {
  const isShared = (column: string): boolean => headers.some((one) => isSameHeader(one, column));
  return loggers.some(({ isLive, columns }) => !isLive && columns.some(isShared));
}
