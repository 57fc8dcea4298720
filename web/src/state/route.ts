import { query } from '../api/http';
import type { ReplyLink } from '../api/replies';
import { store } from './store';

export const VIEWS = [
  'today',
  'ask',
  'greenhouse',
  'journal',
  'alarms',
  'library',
  'graph',
  'system',
] as const;
export type View = (typeof VIEWS)[number];

export interface Route {
  view: View;
  params: URLSearchParams;
  /** The page that a message links to, which is shown in place of any view. */
  reply?: ReplyLink;
}

function current(): Route {
  const [path, search] = location.hash.split('?');
  const view = VIEWS.find((name) => path === `#/${name}`) ?? 'today';
  const [, page, farm = '', ticket = ''] = path?.split('/') ?? [];
  const reply = page === 'reply' ? { farm, ticket } : undefined;
  return { view, params: new URLSearchParams(search), reply };
}

export const route = store(current());
addEventListener('hashchange', () => route.set(current()));
// Going back to another farm changes more than the hash, which some browsers do not report.
addEventListener('popstate', () => route.set(current()));

export function href(view: View, params: Record<string, string> = {}): string {
  return `#/${view}${query(params)}`;
}

/** What the view showed of the farm before, such as a zone, is left behind. */
export function navigateToFarm(farm: string): void {
  history.pushState(null, '', query({ farm }) + href(route.get().view));
  route.set(current());
}

export function navigate(view: View, params?: Record<string, string>): void {
  location.hash = href(view, params);
}
