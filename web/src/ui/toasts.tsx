import type { JSX } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { common, explainError } from '../i18n/common';
import { store, useStore } from '../state/store';
import { useAction } from '../state/useAction';
import { Button } from './Button';
import { Icon } from './Icon';

const SHOWN_MS = 4000;
const UNDOABLE_MS = 15_000;

interface Toast {
  id: number;
  text: string;
  /** Shows a toast of its own when it has worked. */
  undo?: () => Promise<void>;
}

const shown = store<Toast | null>(null);
let count = 0;
let timer: number | undefined;

/** Confirms that something was done. Failures are shown where they happen, and stay. */
export function toast(text: string, undo?: Toast['undo']): void {
  shown.set({ id: ++count, text, undo });
  clearTimeout(timer);
  timer = window.setTimeout(() => shown.set(null), undo ? UNDOABLE_MS : SHOWN_MS);
}

export function Toasts(): JSX.Element {
  const current = useStore(shown);
  // What was said to one sign-in or farm is not for the next.
  useLayoutEffect(() => shown.set(null), []);
  return (
    <div class="toasts" role="status">
      {current && <Message key={current.id} {...current} />}
    </div>
  );
}

function Message({ text, undo }: Toast): JSX.Element {
  const { error, isBusy, run } = useAction();
  const onUndo = (work: () => Promise<void>): void => {
    // It must still be there if it fails.
    clearTimeout(timer);
    run(work);
  };
  const failure = error ? explainError(error) : undefined;
  return (
    <p>
      <Icon name={error ? 'warning' : 'check'} />
      <span>{failure ? `${failure.summary} ${failure.advice}` : text}</span>
      {undo && failure?.canRetry !== false && (
        <Button isBusy={isBusy} onClick={() => onUndo(undo)}>
          {common.undo}
        </Button>
      )}
      {!!error && <Button icon="close" label={common.close} onClick={() => shown.set(null)} />}
    </p>
  );
}
