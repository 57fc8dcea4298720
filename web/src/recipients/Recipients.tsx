import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Recipient } from '../api/types';
import { useSession } from '../state/session';
import { useResource } from '../state/useResource';
import { Button } from '../ui/Button';
import { Confirm } from '../ui/Dialog';
import { Card } from '../ui/layout';
import { Failure, Loaded, Notice } from '../ui/states';
import { NotifyDevice } from './NotifyDevice';
import { RecipientForm } from './RecipientForm';
import { RecipientRow } from './RecipientRow';
import { words } from './words';

export function Recipients(): JSX.Element {
  const { api } = useSession();
  const recipients = useResource(() => api.recipients(), [], { refresh: 10_000 });
  const zones = useResource(() => api.zones(), []);
  const [edited, setEdited] = useState<Recipient | 'new'>();
  const [doomed, setDoomed] = useState<Recipient>();
  return (
    <>
      <Card
        title={words.recipients}
        hint={words.recipientsHint}
        actions={
          <Button icon="plus" onClick={() => setEdited('new')}>
            {words.add}
          </Button>
        }
      >
        {!recipients.error && <Failure error={zones.error} onRetry={zones.reload} />}
        <Loaded resource={recipients}>
          {(all) => (
            <>
              {all.length === 0 ? (
                <Notice tone="warning">{words.nobody}</Notice>
              ) : (
                <ul class="rows">
                  {all.map((recipient) => (
                    <RecipientRow
                      key={recipient.id}
                      recipient={recipient}
                      zones={zones.data ?? []}
                      onTested={recipients.reload}
                      onEdit={() => setEdited(recipient)}
                      onDelete={() => setDoomed(recipient)}
                    />
                  ))}
                </ul>
              )}
              <NotifyDevice all={all} onSaved={recipients.catchUp} />
            </>
          )}
        </Loaded>
      </Card>
      {edited && recipients.data && (
        <RecipientForm
          recipient={edited === 'new' ? undefined : edited}
          all={recipients.data}
          zones={zones.data ?? []}
          onChange={recipients.catchUp}
          onClose={() => setEdited(undefined)}
        />
      )}
      {doomed && (
        <Confirm
          title={words.delete}
          message={words.deleteMessage(doomed.id)}
          onConfirm={() => api.deleteRecipient(doomed.id).then(recipients.catchUp)}
          onClose={() => setDoomed(undefined)}
        />
      )}
    </>
  );
}
