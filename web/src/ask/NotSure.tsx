import type { JSX } from 'preact';
import type { Reply } from '../api/types';
import { sourceTrail } from '../sources/citation';
import { SourceLink } from '../sources/SourceLink';
import { Icon } from '../ui/Icon';
import { words } from './words';

/** Names the closest pages, without their text or a number, so that none passes for an answer. */
export function NotSure({ reply }: { reply: Reply }): JSX.Element {
  return (
    <div class="not-sure stack tight">
      <h3>
        <Icon name="warning" />
        {reply.answered ? words.partlyNotSure : words.notSure}
      </h3>
      {!reply.answered && <p>{reply.answer}</p>}
      <p class="small">{words.closestHint}</p>
      <ul aria-label={words.closest}>
        {reply.closest.map((source) => (
          <li>
            <SourceLink source={source} />
            <small>{sourceTrail(source, 2)}</small>
          </li>
        ))}
      </ul>
    </div>
  );
}
