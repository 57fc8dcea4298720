import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { common } from '../i18n/common';
import { dateTime, dotted } from '../i18n/format';
import { Button } from '../ui/Button';
import { Confirm, Dialog } from '../ui/Dialog';
import { Empty } from '../ui/states';
import type { Kept } from './archive';
import { useConversation } from './conversation';
import { words } from './words';

const titleOf = ({ turns }: Kept): string =>
  turns.find(({ question }) => question)?.question ?? words.photo;

/** Lists the farm's conversations, to open one again or delete it. */
export function Earlier({ onClose }: { onClose: () => void }): JSX.Element {
  const conversation = useConversation();
  const [kept, setKept] = useState(() => conversation.archive.list());
  const [doomed, setDoomed] = useState<Kept | 'all'>();
  const open = ({ name }: Kept): void => {
    conversation.open(name);
    onClose();
  };
  const erase = (some: Kept[]): Promise<void> => {
    some.forEach(({ name }) => conversation.delete(name));
    setKept(conversation.archive.list());
    return Promise.resolve();
  };
  return (
    <>
      <Dialog title={words.earlier} subtitle={words.earlierHint} onClose={onClose}>
        {kept.length === 0 ? (
          <Empty icon="ask" title={words.noneEarlier} />
        ) : (
          <>
            <ul class="rows earlier" aria-label={words.earlier}>
              {kept.map((one) => (
                <li key={one.name} class="unwrapped">
                  <button class="grow" onClick={() => open(one)}>
                    <strong>{titleOf(one)}</strong>
                    <small class="muted">
                      {dotted(
                        dateTime(one.time),
                        words.questions(one.turns.length),
                        one.name === conversation.name && words.openNow,
                      )}
                    </small>
                  </button>
                  <Button
                    tone="quiet"
                    icon="trash"
                    label={`${common.delete}: ${titleOf(one)}`}
                    onClick={() => setDoomed(one)}
                  />
                </li>
              ))}
            </ul>
            <div class="actions">
              <Button onClick={() => setDoomed('all')}>{words.deleteAll}</Button>
            </div>
          </>
        )}
      </Dialog>
      {doomed && (
        <Confirm
          title={doomed === 'all' ? words.deleteAll : words.deleteConversation}
          message={doomed === 'all' ? words.deleteAllMessage : words.deleteMessage(titleOf(doomed))}
          onConfirm={() => erase(doomed === 'all' ? kept : [doomed])}
          onClose={() => setDoomed(undefined)}
        />
      )}
    </>
  );
}
