// What the browser keeps for whoever is signed in. It is erased as soon as the token changes, so
// the next user of a shared phone finds none of it.

import { token } from '../api/http';
import { type Store, store } from './store';

const PREFIX = 'smartfarm.personal.';
const OWNER = 'smartfarm.owner';

/** Changes with the token, so that an answer which comes after a sign-out is not stored. */
let signIn = { owner: owner() };

/** Tells tokens apart without giving one away. `crypto.subtle` is missing over plain HTTP. */
export function owner(secret = token.get()): string {
  let hash = 0xcbf29ce484222325n;
  for (const character of secret)
    hash = BigInt.asUintN(64, (hash ^ BigInt(character.charCodeAt(0))) * 0x100000001b3n);
  return hash.toString(36);
}

/** A browser may refuse storage altogether, or be full. */
function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

const keys = (prefix: string): string[] =>
  Object.keys(localStorage).filter((key) => key.startsWith(prefix));

function followToken(): void {
  if (signIn.owner !== owner()) signIn = { owner: owner() };
  attempt(() => {
    if (localStorage.getItem(OWNER) === owner()) return;
    keys(PREFIX).forEach((key) => localStorage.removeItem(key));
    localStorage.setItem(OWNER, owner());
  });
}

token.subscribe(followToken);
followToken();

/** Call it before the token is set, if that token's holder is the present user. */
export function handOverTo(secret: string): void {
  signIn.owner = owner(secret);
  attempt(() => localStorage.setItem(OWNER, signIn.owner));
}

/** Serves the sign-in during which it was made. After that it is empty, and takes nothing. */
export class PersonalStorage {
  private readonly signIn = signIn;

  names(prefix: string): string[] {
    return this.use(() => keys(PREFIX + prefix).map((key) => key.slice(PREFIX.length))) ?? [];
  }

  read(name: string): string {
    return this.use(() => localStorage.getItem(PREFIX + name)) ?? '';
  }

  /** The empty string removes it. Returns whether that worked. */
  write(name: string, value: string): boolean {
    const isWritten = this.use(() => {
      if (value) localStorage.setItem(PREFIX + name, value);
      else localStorage.removeItem(PREFIX + name);
      return true;
    });
    return isWritten ?? false;
  }

  store(name: string): Store<string> {
    const kept = store(this.read(name));
    kept.subscribe(() => this.write(name, kept.get()));
    return kept;
  }

  private use<T>(work: () => T): T | undefined {
    // Another tab may have changed the token without this one having heard yet.
    const isOurs = (): boolean =>
      this.signIn === signIn && localStorage.getItem(OWNER) === signIn.owner;
    return attempt(() => (isOurs() ? work() : undefined));
  }
}
