import { useEffect, useRef, useState } from 'preact/hooks';
import { ApiError } from '../api/http';
import { useSession } from '../state/session';
import { canRecord, record, type Recording } from './recording';

/** Each has its message in `words`. */
export type Obstacle = 'insecure' | 'denied' | 'noMicrophone' | 'silence' | 'unavailable';

type State =
  | { step: 'idle'; obstacle?: Obstacle; error?: unknown }
  | { step: 'opening' | 'transcribing' }
  | { step: 'listening'; recording: Recording };

export interface Dictation {
  state: State;
  start: () => void;
  /** Throws away what was said. */
  cancel: () => void;
}

function failed(error: unknown): State {
  if (error instanceof DOMException)
    return { step: 'idle', obstacle: error.name === 'NotAllowedError' ? 'denied' : 'noMicrophone' };
  // The server always gives its cause, but a proxy in front of it does not.
  if (error instanceof ApiError && error.status === 503 && !error.message)
    return { step: 'idle', obstacle: 'unavailable' };
  return { step: 'idle', error };
}

/** Records one question and has the server write it down. Leaving the view cancels it. */
export function useDictation(onHeard: (text: string) => void): Dictation {
  const { api } = useSession();
  const [state, setState] = useState<State>({ step: 'idle' });
  const running = useRef<AbortController>();
  useEffect(() => () => running.current?.abort(), []);

  const listen = async (signal: AbortSignal): Promise<string> => {
    setState({ step: 'opening' });
    const recording = await record();
    signal.addEventListener('abort', recording.stop);
    if (signal.aborted) recording.stop();
    else setState({ step: 'listening', recording });
    const clip = await recording.clip;
    if (!clip || signal.aborted) return '';
    setState({ step: 'transcribing' });
    return (await api.transcribe(clip, signal)).text.trim();
  };
  const start = (): void => {
    if (!canRecord()) return setState({ step: 'idle', obstacle: 'insecure' });
    running.current?.abort();
    const { signal } = (running.current = new AbortController());
    listen(signal).then(
      (text) => {
        if (signal.aborted) return;
        setState({ step: 'idle', obstacle: text ? undefined : 'silence' });
        if (text) onHeard(text);
      },
      (error: unknown) => signal.aborted || setState(failed(error)),
    );
  };
  const cancel = (): void => {
    running.current?.abort();
    setState({ step: 'idle' });
  };
  return { state, start, cancel };
}
