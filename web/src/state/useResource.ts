import { useEffect, useRef, useState } from 'preact/hooks';
import { changes } from '../api/changes';
import { ApiError } from '../api/http';

const POLL_MS = 10_000;
const RETRY_MS = 5000;

export interface Resource<T> {
  /** Stays while a reload is under way or has failed. */
  data: T | undefined;
  error: unknown;
  reload: () => void;
  /**
   * Reloads, and ends once that has brought data or an error. A dialog that saves waits for it
   * before it closes, or it could be opened again with the old record.
   */
  catchUp: () => Promise<void>;
}

interface Options<T> {
  /** Milliseconds between polls, if not the usual. A hidden tab does not poll. */
  refresh?: number | ((data: T | undefined) => number);
  /** Shows the last key's data until the new key's arrives. */
  keepsPrevious?: boolean;
  /** It cannot change under its key, so it is loaded again only if the server failed to give it. */
  isFixed?: boolean;
}

function isPassing(error: unknown): boolean {
  return error instanceof ApiError && (error.status === 0 || error.status >= 500);
}

function nextPoll<T>({ refresh, isFixed }: Options<T>, data?: T, error?: unknown): number | null {
  const usual = (typeof refresh === 'function' ? refresh(data) : refresh) || POLL_MS;
  if (isPassing(error)) return Math.min(usual, RETRY_MS);
  return isFixed ? null : usual;
}

/**
 * Follows the server. It loads again when `key` changes, after every change that the app makes,
 * after an outage, and at each poll for the changes of others.
 */
export function useResource<T>(
  load: () => Promise<T>,
  key: unknown[],
  options: Options<T> = {},
): Resource<T> {
  const id = JSON.stringify(key);
  const [result, setResult] = useState<{ id: string; data?: T; error?: unknown }>({ id });
  const [round, setRound] = useState(0);
  const waiting = useRef<(() => void)[]>([]);
  const latest = useRef({ load, options });
  latest.current = { load, options };

  useEffect(() => {
    let isCurrent = true;
    let isLoading = false;
    let isDue = false;
    let isFinal = false;
    let timer: number | undefined;
    const runIfDue = (): void => {
      if (isCurrent && isDue && !isFinal && !isLoading && !document.hidden) void run();
    };
    // A load that is under way may have been answered before the change, so another follows it.
    const outdate = (): void => {
      isDue = true;
      runIfDue();
    };
    const run = async (): Promise<void> => {
      const { load, options } = latest.current;
      const served = waiting.current.length;
      clearTimeout(timer);
      [isLoading, isDue] = [true, false];
      let delay: number | null;
      try {
        const data = await load();
        if (!isCurrent) return;
        setResult({ id, data });
        delay = nextPoll(options, data);
      } catch (error) {
        if (!isCurrent) return;
        setResult((old) => ({ id, error, data: old.id === id ? old.data : undefined }));
        delay = nextPoll(options, undefined, error);
      }
      waiting.current.splice(0, served).forEach((resolve) => resolve());
      [isLoading, isFinal] = [false, delay === null];
      if (delay !== null) timer = window.setTimeout(outdate, delay);
      runIfDue();
    };
    const unsubscribe = changes.subscribe(outdate);
    document.addEventListener('visibilitychange', runIfDue);
    void run();
    return () => {
      isCurrent = false;
      clearTimeout(timer);
      unsubscribe();
      document.removeEventListener('visibilitychange', runIfDue);
    };
  }, [id, round]);

  const reload = (): void => setRound((count) => count + 1);
  const isFresh = result.id === id;
  return {
    data: isFresh || options.keepsPrevious ? result.data : undefined,
    error: isFresh ? result.error : undefined,
    reload,
    catchUp: () => {
      reload();
      return new Promise((resolve) => waiting.current.push(resolve));
    },
  };
}
