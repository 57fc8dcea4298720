import type { JSX } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { token } from '../api/http';
import { common } from '../i18n/common';
import { signIn } from '../state/session';
import { useAction } from '../state/useAction';
import { Button } from '../ui/Button';
import { Failure, Loading } from '../ui/states';
import { invitation } from './invitation';
import { words } from './words';

/** Signs in with a link's token. It asks first if that would take another's place. */
export function Join({ secret }: { secret: string }): JSX.Element {
  const [wouldReplace] = useState(!['', secret].includes(token.get()));
  const action = useAction();
  const leave = (): void => invitation.set('');
  const join = (): void => action.run(() => signIn(secret).then(leave));
  useLayoutEffect(() => {
    if (!wouldReplace) join();
  }, []);
  if (!wouldReplace && !action.error) return <Loading />;
  return (
    <div class="stack">
      {action.error ? <Failure error={action.error} /> : <p>{words.replacesSignIn}</p>}
      <div class="actions">
        <Button onClick={leave}>{common.cancel}</Button>
        <Button tone="primary" isBusy={action.isBusy} onClick={join}>
          {action.error ? common.retry : words.useCode}
        </Button>
      </div>
    </div>
  );
}
