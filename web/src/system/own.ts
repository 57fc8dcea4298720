import { token } from '../api/http';
import type { Token } from '../api/types';

/** Whether this browser is signed in with it. A token's text starts with its id. */
export function isOwn({ id }: Token): boolean {
  return token.get().startsWith(`sf_${id}_`);
}

export function tokenName({ id, name }: Token): string {
  return name || id;
}
