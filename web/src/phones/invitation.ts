// A QR code's link holds a token in its fragment, which a browser sends to no server.

import { href } from '../state/route';
import { store } from '../state/store';

const PATH = '#/join/';

/** The token of the link that opened the app, until it is used or declined. */
export const invitation = store('');

export function invitationLink(address: string, farm: string, secret: string): string {
  return `${address}/?farm=${farm}${PATH}${secret}`;
}

export function tokenIn(link: string): string | undefined {
  return link.trim().split(PATH)[1];
}

/** In the address, it would be there for Back, a bookmark or a shared link. */
function takeFromAddress(): void {
  const secret = tokenIn(location.hash);
  if (secret === undefined) return;
  history.replaceState(null, '', href('today'));
  invitation.set(secret);
}

addEventListener('hashchange', takeFromAddress);
takeFromAddress();
