// The open citation is an entry in the browser's history. So Back closes it, and Forward or a
// reload opens it again.

import { owner } from '../state/personal';
import { useSession } from '../state/session';
import { store, useStore } from '../state/store';
import type { Citation } from './citation';

interface Opened {
  citation: Citation;
  farm: string;
  owner: string;
}

const inHistory = (): Opened | undefined => (history.state as { opened?: Opened } | null)?.opened;

const opened = store(inHistory());
let isClosing = false;

addEventListener('popstate', () => {
  isClosing = false;
  opened.set(inHistory());
});

export function openCitation(farm: string, citation: Citation): void {
  history.pushState({ opened: { citation, farm, owner: owner() } satisfies Opened }, '');
  isClosing = false;
  opened.set(inHistory());
}

export function closeCitation(): void {
  // Going back takes a moment, in which a second press must not leave the view.
  if (isClosing) return;
  isClosing = true;
  if (inHistory()) history.back();
  else opened.set(undefined);
}

/** The browser's history outlasts a sign-out and a change of farm, but its citations do not. */
export function useOpenCitation(): Citation | undefined {
  const { api } = useSession();
  const now = useStore(opened);
  return now?.farm === api.farm && now.owner === owner() ? now.citation : undefined;
}
