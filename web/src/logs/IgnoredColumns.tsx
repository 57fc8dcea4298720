import type { JSX } from 'preact';
import type { Mapping } from '../api/types';
import { IGNORE } from '../i18n/metrics';
import { Button } from '../ui/Button';
import { words } from './words';

interface Props {
  columns: Record<string, Mapping>;
  /** The headers that have a row of their own in the preview. */
  listed: string[];
  onRestore: (header: string) => void;
}

/** Those with no row in a preview, as when a log is refused since it holds nothing else. */
export function IgnoredColumns({ columns, listed, onRestore }: Props): JSX.Element | null {
  const ignored = Object.keys(columns).filter(
    (header) => columns[header]?.metric === IGNORE && !listed.includes(header),
  );
  if (ignored.length === 0) return null;
  return (
    <div class="stack tight">
      <h3>{words.ignoredColumns}</h3>
      <ul class="rows">
        {ignored.map((header) => (
          <li key={header} class="unwrapped">
            <span class="grow">{header}</span>
            <Button aria-label={`${words.restore}: ${header}`} onClick={() => onRestore(header)}>
              {words.restore}
            </Button>
          </li>
        ))}
      </ul>
    </div>
  );
}
