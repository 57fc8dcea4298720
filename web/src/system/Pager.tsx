import type { JSX } from 'preact';
import { Button } from '../ui/Button';
import { words } from './words';

interface Props {
  /** Where each page after the first began, up to the one that is shown. */
  cursors: number[];
  next: number | null;
  onCursors: (cursors: number[]) => void;
}

export function Pager({ cursors, next, onCursors }: Props): JSX.Element | null {
  if (cursors.length === 0 && next === null) return null;
  return (
    <div class="actions">
      <Button disabled={cursors.length === 0} onClick={() => onCursors(cursors.slice(0, -1))}>
        {words.previous}
      </Button>
      <Button
        disabled={next === null}
        onClick={() => next !== null && onCursors([...cursors, next])}
      >
        {words.next}
      </Button>
    </div>
  );
}
