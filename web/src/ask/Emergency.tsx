import type { ComponentChildren, JSX } from 'preact';
import type { Reply } from '../api/types';
import { SourceLink } from '../sources/SourceLink';
import { useSession } from '../state/session';
import { useResource } from '../state/useResource';
import { Icon } from '../ui/Icon';
import { Prose } from '../ui/Prose';
import { CITATION_MARK, citedIn } from './cited';
import { words } from './words';

const KOREAN_NUMBER = /\b119\b/;

interface Props {
  reply: Reply;
  children: ComponentChildren;
}

/** First aid, with nothing beside it that could hold the reader up. */
export function Emergency({ reply, children }: Props): JSX.Element {
  const { api } = useSession();
  const { data: settings } = useResource(() => api.settings(), []);
  // The button never dials a number that the answer does not give.
  const own = settings?.emergency_number;
  const number = own && reply.answer.includes(own) ? own : KOREAN_NUMBER.exec(reply.answer)?.[0];
  return (
    <div class="emergency" role="alert">
      <h3>
        <Icon name="warning" />
        {words.emergency}
      </h3>
      <div class="stack">
        {number && (
          <a class="button danger" href={`tel:${number.replaceAll(' ', '')}`}>
            <Icon name="phone" />
            {words.call(number)}
          </a>
        )}
        <Prose text={reply.answer} render={(text) => text.replace(CITATION_MARK, '')} />
        <div class="cluster">
          <ul class="grow" aria-label={words.sources}>
            {citedIn([reply]).map(({ source }) => (
              <li>
                <SourceLink source={source} />
              </li>
            ))}
          </ul>
          {children}
        </div>
      </div>
    </div>
  );
}
