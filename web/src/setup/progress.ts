import type { Device, FarmStatus, Recipient } from '../api/types';
import type { Session } from '../state/session';

/** What a farm has of the things that its first steps add, besides its zones. */
export interface Progress {
  documents: FarmStatus['documents'];
  /** Those that send to a zone. Logs and simulated readings are none. */
  sensors: Device[];
  recipients: Recipient[];
}

export async function loadProgress({ api }: Session): Promise<Progress> {
  const [{ documents }, devices, recipients] = await Promise.all([
    api.status(),
    api.devices(),
    api.recipients(),
  ]);
  const sensors = devices.filter(({ zone, columns }) => zone && columns.length > 0);
  return { documents, sensors, recipients };
}
