import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { ApiError } from '../api/http';
import type { Token } from '../api/types';
import { common } from '../i18n/common';
import { useSession } from '../state/session';
import { useAction } from '../state/useAction';
import { Button } from '../ui/Button';
import { Dialog } from '../ui/Dialog';
import { Checkbox } from '../ui/fields';
import { Failure, Notice } from '../ui/states';
import { isOwn, tokenName } from './own';
import { words } from './words';

interface Props {
  token: Token;
  all: Token[];
  onRevoked: () => void;
  onNewToken: () => void;
  onClose: () => void;
}

export function RevokeDialog({ token, all, onRevoked, onNewToken, onClose }: Props): JSX.Element {
  const { api } = useSession();
  const admins = all.filter(({ role, revoked }) => role === 'admin' && !revoked);
  const [isLast, setIsLast] = useState(isOwn(token) && admins.length === 1);
  const [understands, setUnderstands] = useState(false);
  const action = useAction();
  const revoke = async (): Promise<void> => {
    try {
      await api.revokeToken(token.id, isLast);
    } catch (error) {
      // The other admin tokens were revoked after the list was loaded.
      if (error instanceof ApiError && error.status === 409) return setIsLast(true);
      throw error;
    }
    onRevoked();
    onClose();
  };
  return (
    <Dialog title={words.revoke} onClose={onClose}>
      <p>{words.revokeMessage(tokenName(token))}</p>
      {isOwn(token) && (
        <div role="alert">
          <Notice tone="warning">{isLast ? words.revokesLastAdmin : words.revokesOwn}</Notice>
        </div>
      )}
      {isLast && (
        <Checkbox label={words.acceptsLockOut} value={understands} onValue={setUnderstands} />
      )}
      <Failure error={action.error} />
      <div class="actions">
        <Button onClick={onClose}>{common.cancel}</Button>
        {isLast && (
          <Button tone="primary" icon="key" onClick={onNewToken}>
            {words.newToken}
          </Button>
        )}
        <Button
          tone="danger"
          disabled={isLast && !understands}
          isBusy={action.isBusy}
          onClick={() => action.run(revoke)}
        >
          {words.revoke}
        </Button>
      </div>
    </Dialog>
  );
}
