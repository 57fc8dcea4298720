import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Role, Token } from '../api/types';
import { dateTime } from '../i18n/format';
import { roles } from '../i18n/terms';
import { useSession } from '../state/session';
import { useResource } from '../state/useResource';
import { Button } from '../ui/Button';
import { Card } from '../ui/layout';
import { Loaded, Notice } from '../ui/states';
import { NewTokenDialog } from './NewTokenDialog';
import { isOwn, tokenName } from './own';
import { RevokeDialog } from './RevokeDialog';
import { words } from './words';

export function Tokens(): JSX.Element {
  const { api, open } = useSession();
  const tokens = useResource(() => api.tokens(), []);
  const [newRole, setNewRole] = useState<Role>();
  const [doomed, setDoomed] = useState<Token>();
  const createInstead = (): void => {
    setDoomed(undefined);
    setNewRole('admin');
  };
  return (
    <Card
      title={words.tokens}
      hint={words.tokensHint}
      actions={
        <Button icon="key" onClick={() => setNewRole('read')}>
          {words.newToken}
        </Button>
      }
    >
      {open && <Notice>{words.isOpen}</Notice>}
      <Loaded resource={tokens}>
        {(all) =>
          all.length > 0 && (
            <ul class="rows">
              {all.map((token) => (
                <li key={token.id} class="unwrapped">
                  <div class="grow">
                    <strong>{tokenName(token)}</strong>
                    <p class="cluster muted small">
                      <span class="badge">{roles.name(token.role)}</span>
                      {isOwn(token) && <span class="badge good">{words.yours}</span>}
                      {dateTime(token.created)}
                    </p>
                  </div>
                  {token.revoked ? (
                    <span class="badge danger">{words.revoked}</span>
                  ) : (
                    <Button
                      aria-label={`${words.revoke}: ${tokenName(token)}`}
                      onClick={() => setDoomed(token)}
                    >
                      {words.revoke}
                    </Button>
                  )}
                </li>
              ))}
            </ul>
          )
        }
      </Loaded>
      {newRole && (
        <NewTokenDialog
          firstRole={newRole}
          onCreated={tokens.reload}
          onClose={() => setNewRole(undefined)}
        />
      )}
      {doomed && (
        <RevokeDialog
          token={doomed}
          all={tokens.data ?? []}
          onRevoked={tokens.reload}
          onNewToken={createInstead}
          onClose={() => setDoomed(undefined)}
        />
      )}
    </Card>
  );
}
