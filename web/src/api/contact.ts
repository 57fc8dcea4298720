import { store } from '../state/store';
import { announceChange } from './changes';

/** Nothing at all, or a proxy that speaks for a server that does not. */
const UNANSWERED = [0, 502];

/** When the server last answered, if it has failed to since. */
export const silentSince = store<number | undefined>(undefined);

let lastAnswer = Date.now();

/** Notes how a request ended. One that hung while others were answered is no outage. */
export function noteContact(status: number, sent: number): void {
  if (UNANSWERED.includes(status)) {
    if (sent >= lastAnswer) silentSince.set(lastAnswer);
    return;
  }
  lastAnswer = Date.now();
  if (silentSince.get() === undefined) return;
  silentSince.set(undefined);
  announceChange();
}
