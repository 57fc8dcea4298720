import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { tokenIn } from '../phones/invitation';
import { signIn } from '../state/session';
import { useAction } from '../state/useAction';
import { Button } from '../ui/Button';
import { Form, TextField } from '../ui/fields';
import { Failure } from '../ui/states';
import { words } from './words';

export function SignIn(): JSX.Element {
  const [secret, setSecret] = useState('');
  const action = useAction();
  return (
    <Form onSubmit={() => action.run(() => signIn(tokenIn(secret) ?? secret.trim()))}>
      <TextField
        label={words.token}
        hint={words.tokenHint}
        type="password"
        autocomplete="current-password"
        placeholder="sf_…"
        required
        value={secret}
        onValue={setSecret}
      />
      <Failure error={action.error} />
      <Button type="submit" tone="primary" isBusy={action.isBusy}>
        {words.signIn}
      </Button>
    </Form>
  );
}
