import { store } from '../state/store';

/** The server finishes some changes in the background, as when it reads a zone's history again. */
const ECHOES_MS = [50, 1000, 3000];

/** Counts up whenever what was loaded earlier may be out of date. `useResource` follows it. */
export const changes = store(0);

let timers: number[] = [];

export function announceChange(): void {
  timers.forEach(clearTimeout);
  timers = ECHOES_MS.map((delay) => window.setTimeout(() => changes.set(changes.get() + 1), delay));
}
