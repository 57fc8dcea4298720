import type { JSX } from 'preact';
import type { Logged } from '../api/types';
import { dateTime, dotted } from '../i18n/format';
import { entryTitle } from '../journal/describe';
import { words } from '../journal/words';
import { href } from '../state/route';

const MOST_NAMED = 6;

interface Props {
  zone: string;
  work: Logged[];
  timeZone: string;
}

/** Names the newest of the journal's entries that a chart marks. */
export function WorkKey({ zone, work, timeZone }: Props): JSX.Element | null {
  if (work.length === 0) return null;
  return (
    <ul class="cluster small" aria-label={words.marked}>
      {work.slice(0, MOST_NAMED).map((entry) => (
        <li key={entry.id} class={`work-key entry ${entry.kind}`}>
          {dotted(dateTime(entry.time, timeZone), entryTitle(entry))}
        </li>
      ))}
      {work.length > MOST_NAMED && (
        <li>
          <a href={href('journal', { zone })}>{words.andMore(work.length - MOST_NAMED)}</a>
        </li>
      )}
    </ul>
  );
}
