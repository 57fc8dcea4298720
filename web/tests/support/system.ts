import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const STOP_GRACE_MS = 30_000;

export interface System {
  url: string;
  mqtt: string;
  stop: () => Promise<void>;
}

/** Starts the real system on free ports, with a data folder of its own. */
export async function startSystem(): Promise<System> {
  const binary = process.env.SMARTFARM_BINARY;
  if (!binary) throw new Error('set SMARTFARM_BINARY to the path of the smartfarm program');
  const folder = await mkdtemp(join(tmpdir(), 'smartfarm-web-'));
  const ports = ['--listen', '--nats-listen', '--mqtt-listen'].flatMap((flag) => [
    flag,
    '127.0.0.1:0',
  ]);
  const child = spawn(binary, ['up', '--models', 'small', '--data-dir', folder, ...ports], {
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  let log = '';
  child.stderr.on('data', (chunk: Buffer) => (log = (log + chunk.toString()).slice(-4000)));
  await once(child, 'spawn');
  const exited = once(child, 'exit');
  // Covers a run that is cut short before it can call `stop`.
  process.once('exit', () => child.kill());

  const stop = async (): Promise<void> => {
    child.kill();
    const impatience = setTimeout(() => child.kill('SIGKILL'), STOP_GRACE_MS);
    await exited;
    clearTimeout(impatience);
    await rm(folder, { recursive: true, force: true, maxRetries: 5 });
  };
  while (child.exitCode === null && child.signalCode === null) {
    const endpoints = await readFile(join(folder, 'endpoints.json'), 'utf8')
      .then((text) => JSON.parse(text) as { http: string; mqtt: string })
      .catch(() => null);
    if (endpoints) return { url: endpoints.http, mqtt: endpoints.mqtt, stop };
    await sleep(200);
  }
  await stop();
  throw new Error(`the system stopped before it was ready:\n${log}`);
}
