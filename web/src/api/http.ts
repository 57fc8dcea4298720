import { persistedStore, store } from '../state/store';
import { announceChange } from './changes';
import { noteContact } from './contact';
import type { Problem } from './types';

const MOST_RETRIES = 3;
const LONGEST_WAIT_SECONDS = 30;

/** How many milliseconds the server may stay silent before a request is given up. */
export const PATIENCE = { usual: 20_000, slow: 120_000, file: 600_000 };

export const token = persistedStore('token');
/** Set when the server stops accepting us, as after a token is revoked. */
export const isRefused = store(false);

/** Status 0 means that the server could not be reached, or did not answer in time. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    detail = '',
  ) {
    super(detail);
  }
}

export function problem(status: number, body: string): ApiError {
  try {
    return new ApiError(status, (JSON.parse(body) as Partial<Problem>).detail);
  } catch {
    return new ApiError(status);
  }
}

export function authorization(secret = token.get()): Record<string, string> {
  return secret ? { authorization: `Bearer ${secret}` } : {};
}

/** Waits as long as a 429 asks, and says whether to send the request again. */
export async function backOff(
  status: number,
  retryAfter: string | null,
  attempt: number,
): Promise<boolean> {
  const seconds = Number(retryAfter) || 1;
  if (status !== 429 || attempt >= MOST_RETRIES || seconds > LONGEST_WAIT_SECONDS) return false;
  await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
  return true;
}

export interface Sending {
  method?: string;
  body?: Blob | object;
  signal?: AbortSignal;
  secret?: string;
  /** The change is refused with 412 unless it is made to this revision. */
  revision?: string;
  patience?: number;
  /** For a POST that only asks, after which no view has to be loaded again. */
  changesNothing?: boolean;
}

function patienceFor({ method, body, patience }: Sending): number {
  if (body instanceof Blob) return PATIENCE.file;
  return patience ?? (method ? PATIENCE.slow : PATIENCE.usual);
}

/** It is aborted when late, since a browser keeps only a few connections to one server. */
async function fetchInTime(
  path: string,
  request: RequestInit,
  sending: Sending,
): Promise<Response> {
  const controller = new AbortController();
  const abort = (): void => controller.abort();
  const timer = setTimeout(abort, patienceFor(sending));
  if (sending.signal?.aborted) abort();
  sending.signal?.addEventListener('abort', abort, { once: true });
  const sent = Date.now();
  const response = await fetch(path, { ...request, signal: controller.signal }).catch(() => null);
  clearTimeout(timer);
  if (!sending.signal?.aborted) noteContact(response?.status ?? 0, sent);
  if (!response) throw new ApiError(0);
  return response;
}

/** A reply's body as it arrives. It may take any time, as long as it does not stall. */
export async function* chunksOf(response: Response): AsyncGenerator<Uint8Array<ArrayBuffer>> {
  const reader = response.body?.getReader();
  while (reader) {
    let timer: number | undefined;
    const stalled = new Promise<null>((resolve) => {
      // An answer's stream sends a sign of life every 15 seconds.
      timer = window.setTimeout(() => resolve(null), 2 * PATIENCE.usual);
    });
    const chunk = await Promise.race([reader.read().catch(() => null), stalled]);
    clearTimeout(timer);
    if (!chunk) {
      reader.cancel().catch(() => null);
      throw new ApiError(0);
    }
    if (chunk.done) return;
    yield chunk.value;
  }
}

async function bodyOf(response: Response): Promise<Blob> {
  const chunks = [];
  for await (const chunk of chunksOf(response)) chunks.push(chunk);
  return new Blob(chunks, { type: response.headers.get('content-type') ?? '' });
}

export async function send(path: string, sending: Sending = {}): Promise<Response> {
  const { method, body, revision, changesNothing, secret = token.get() } = sending;
  const isJson = body !== undefined && !(body instanceof Blob);
  const headers = {
    ...authorization(secret),
    ...(isJson && { 'content-type': 'application/json' }),
    ...(revision && { 'if-match': revision }),
  };
  const request = { method, headers, body: isJson ? JSON.stringify(body) : body };
  for (let attempt = 0; ; attempt++) {
    const response = await fetchInTime(path, request, sending);
    if (response.ok && method && !changesNothing) announceChange();
    if (response.ok) return response;
    if (await backOff(response.status, response.headers.get('retry-after'), attempt)) continue;
    // A late refusal of a token that we no longer use says nothing about the present one.
    if (response.status === 401 && secret === token.get()) isRefused.set(true);
    throw problem(response.status, await (await bodyOf(response)).text());
  }
}

export async function json<T>(path: string, sending?: Sending): Promise<T> {
  return JSON.parse(await (await blob(path, sending)).text()) as T;
}

export async function blob(path: string, sending?: Sending): Promise<Blob> {
  return bodyOf(await send(path, sending));
}

export function query(fields: Record<string, string | number | null | undefined>): string {
  const given = Object.entries(fields).filter(([, value]) => value != null && value !== '');
  const text = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return text && `?${text}`;
}
