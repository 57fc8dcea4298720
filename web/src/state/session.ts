import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import { FarmApi, ID_PATTERN } from '../api/farm';
import { ApiError, isRefused, json, token } from '../api/http';
import type { Access } from '../api/types';
import { handOverTo } from './personal';
import { navigateToFarm } from './route';
import { persistedStore, store } from './store';

export interface Session extends Access {
  api: FarmApi;
  canWrite: boolean;
  isAdmin: boolean;
}

export type Connection =
  | { state: 'connecting' | 'signed-out' }
  | { state: 'failed'; error: unknown }
  | { state: 'ready'; session: Session };

export const connection = store<Connection>({ state: 'connecting' });
export const SessionContext = createContext<Session | null>(null);

const lastFarm = persistedStore('farm');

let isClosingSystem = false;

isRefused.subscribe(() => {
  if (!isClosingSystem) connection.set({ state: 'signed-out' });
});

token.followOtherTabs(() => void startOver());

addEventListener('popstate', () => {
  const now = connection.get();
  if (now.state !== 'ready') return;
  if (linkedFarm() && linkedFarm() !== now.session.api.farm) void startOver();
  else nameInAddress(now.session.api.farm);
});

function linkedFarm(): string {
  return new URLSearchParams(location.search).get('farm') ?? '';
}

/** Then a reload, a copied link and Back all lead to the farm that was on the screen. */
function nameInAddress(farm: string): void {
  history.replaceState(history.state, '', `?farm=${farm}${location.hash}`);
}

export function useSession(): Session {
  const session = useContext(SessionContext);
  if (!session) throw new Error('useSession needs a SessionContext');
  return session;
}

export async function connect(): Promise<void> {
  const secret = token.get();
  try {
    const access = await json<Access>('/v1/access');
    const farm = await chooseFarm(access);
    // A late reply must not undo a sign-out.
    if (secret !== token.get()) return;
    nameInAddress(farm);
    const isAdmin = access.role === 'admin';
    const canWrite = isAdmin || access.role === 'write';
    const session = { ...access, api: new FarmApi(farm), canWrite, isAdmin };
    connection.set({ state: 'ready', session });
  } catch (error) {
    if (secret !== token.get()) return;
    if (!(error instanceof ApiError && error.status === 401)) {
      connection.set({ state: 'failed', error });
    } else if (token.get()) {
      // The token is dead, but a system that has been set up anew needs none.
      token.set('');
      await connect();
    }
  }
}

async function chooseFarm({ farms, open }: Access): Promise<string> {
  const isAllowed = (farm: string): boolean =>
    new RegExp(`^${ID_PATTERN}$`).test(farm) && (open || farms.includes(farm));
  if (isAllowed(linkedFarm())) lastFarm.set(linkedFarm());
  if (isAllowed(lastFarm.get())) return lastFarm.get();
  const other = farms.find((farm) => farm !== 'default');
  if (!other) return 'default';
  return farms.includes('default') && (await isInUse(new FarmApi('default'))) ? 'default' : other;
}

async function isInUse(api: FarmApi): Promise<boolean> {
  const [page, zones] = await Promise.all([api.documents('', null, 1), api.zones()]);
  return page.documents.length + zones.length > 0;
}

export function switchFarm(farm: string): Promise<void> {
  navigateToFarm(farm);
  return startOver();
}

/** Keeps the token only if the server accepts it. */
export async function signIn(secret: string): Promise<void> {
  // Anything else could not even be sent in a header.
  if (!/^[!-~]+$/.test(secret)) throw new ApiError(401);
  await json<Access>('/v1/access', { secret });
  token.set(secret);
  await connect();
}

/** Makes a system's first token and signs in with it. A poll refused meanwhile is no news. */
export async function closeSystemWith(makeToken: () => Promise<string>): Promise<string> {
  isClosingSystem = true;
  try {
    const secret = await makeToken();
    handOverTo(secret);
    token.set(secret);
    // Nothing is asked of the server here, since a failure would take the token off the screen.
    const now = connection.get();
    if (now.state === 'ready') {
      const farms = [now.session.api.farm];
      connection.set({ state: 'ready', session: { ...now.session, farms, open: false } });
    }
    return secret;
  } finally {
    isClosingSystem = false;
  }
}

export function signOut(): Promise<void> {
  token.set('');
  return startOver();
}

/** Takes the session off the screen at once, without waiting for the server. */
function startOver(): Promise<void> {
  connection.set({ state: 'connecting' });
  return connect();
}

/** Makes state that belongs to one farm and one sign-in, and outlives a change of view. */
export function perFarm<T>(create: (api: FarmApi) => T): () => T {
  const made = new WeakMap<FarmApi, T>();
  return () => {
    const { api } = useSession();
    const value = made.get(api) ?? create(api);
    made.set(api, value);
    return value;
  };
}
