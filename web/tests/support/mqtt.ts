import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { System } from './system';

/** Publishes on the system's embedded broker, as a gateway would. */
export async function publish({ mqtt }: System, topic: string, message: object): Promise<void> {
  const { hostname, port } = new URL(mqtt);
  const flags = ['-h', hostname, '-p', port, '-q', '1', '-t', topic, '-m', JSON.stringify(message)];
  await promisify(execFile)('mosquitto_pub', flags);
}
