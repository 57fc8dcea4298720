// This browser's subscription to a farm's messages.

import type { Channel } from '../api/types';
import { persistedStore } from '../state/store';

export type Obstacle = 'insecure' | 'not_installed' | 'unsupported' | 'refused' | 'no_service';

const storedId = persistedStore('device');

// An iPad calls itself a Mac.
const isIos = /iPhone|iPad|Macintosh/.test(navigator.userAgent) && navigator.maxTouchPoints > 1;

/** Its name among the recipients, which stays when it subscribes again. */
export function deviceId(): string {
  const kind = isIos || /Android/.test(navigator.userAgent) ? 'phone' : 'computer';
  if (!storedId.get()) storedId.set(`${kind}-${Math.random().toString(36).slice(2, 7)}`);
  return storedId.get();
}

function obstacle(): Obstacle | undefined {
  if (!isSecureContext) return 'insecure';
  if ('serviceWorker' in navigator && 'PushManager' in window && 'Notification' in window) return;
  return isIos ? 'not_installed' : 'unsupported';
}

/** A registration holds one subscription, and each farm has its own key. */
async function register(farm: string): Promise<PushManager> {
  const made = await navigator.serviceWorker.register('/sw.js', { scope: `/push/${farm}/` });
  const worker = made.installing ?? made.waiting;
  // `serviceWorker.ready` waits for one whose scope holds this page.
  while (!made.active && worker && worker.state !== 'redundant') {
    await new Promise((changed) => worker.addEventListener('statechange', changed, { once: true }));
  }
  return made.pushManager;
}

/** It must be called at once after a press, or Safari does not ask for the permission. */
export async function subscribe(
  farm: string,
  publicKey: () => Promise<string>,
): Promise<Channel | Obstacle> {
  const lack = obstacle();
  if (lack) return lack;
  if ((await Notification.requestPermission()) !== 'granted') return 'refused';
  const [manager, applicationServerKey] = await Promise.all([register(farm), publicKey()]);
  try {
    // The old one may have ended without the browser's knowing, or be for another key.
    await (await manager.getSubscription())?.unsubscribe();
    const made = await manager.subscribe({ userVisibleOnly: true, applicationServerKey });
    const { endpoint, keys } = made.toJSON();
    return { channel: 'web_push', url: endpoint, keys: keys as Channel['keys'] };
  } catch {
    return 'no_service';
  }
}
