import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { DeadLetter } from '../api/types';
import { common } from '../i18n/common';
import { explain } from '../i18n/messages/explain';
import { useSession } from '../state/session';
import { useAction } from '../state/useAction';
import { useResource } from '../state/useResource';
import { Button } from '../ui/Button';
import { Confirm } from '../ui/Dialog';
import { Explained } from '../ui/Explained';
import { Icon } from '../ui/Icon';
import { Card } from '../ui/layout';
import { Failure, Loaded } from '../ui/states';
import { toast } from '../ui/toasts';
import { Pager } from './Pager';
import { stages, words } from './words';

export function DeadLetters({ count }: { count: number }): JSX.Element {
  const { api } = useSession();
  const [cursors, setCursors] = useState<number[]>([]);
  const page = useResource(() => api.deadLetters(cursors[cursors.length - 1]), [cursors, count], {
    keepsPrevious: true,
  });
  return (
    <Card title={words.deadLetters} hint={words.deadLettersHint}>
      <Loaded resource={page}>
        {({ dead_letters: letters, next }) => (
          <>
            {letters.length === 0 && cursors.length === 0 ? (
              <p class="all-clear">
                <Icon name="check" />
                {words.noDeadLetters}
              </p>
            ) : (
              <ul class="rows">
                {letters.map((letter) => (
                  <Letter key={letter.sequence} letter={letter} onChange={page.reload} />
                ))}
              </ul>
            )}
            <Pager cursors={cursors} next={next} onCursors={setCursors} />
          </>
        )}
      </Loaded>
    </Card>
  );
}

function Letter({ letter, onChange }: { letter: DeadLetter; onChange: () => void }): JSX.Element {
  const { api, isAdmin } = useSession();
  const action = useAction();
  const [isDiscarding, setIsDiscarding] = useState(false);
  const retry = async (): Promise<void> => {
    await api.retryDeadLetter(letter.sequence);
    toast(words.retried);
    onChange();
  };
  return (
    <li>
      <div class="grow stack tight">
        <p>
          <span class="badge danger">{stages.name(letter.stage)}</span>
        </p>
        <Explained message={letter.cause} />
        <code>{letter.subject}</code>
        <Failure error={action.error} />
      </div>
      {isAdmin && (
        <div class="cluster">
          {explain(letter.cause).canRetry && (
            <Button icon="retry" isBusy={action.isBusy} onClick={() => action.run(retry)}>
              {common.retry}
            </Button>
          )}
          <Button
            tone="quiet"
            icon="trash"
            label={words.discard}
            onClick={() => setIsDiscarding(true)}
          />
        </div>
      )}
      {isDiscarding && (
        <Confirm
          title={words.discard}
          message={words.discardMessage}
          verb={words.discard}
          onConfirm={() => api.deleteDeadLetter(letter.sequence).then(onChange)}
          onClose={() => setIsDiscarding(false)}
        />
      )}
    </li>
  );
}
