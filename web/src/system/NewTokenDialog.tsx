import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { ID_PATTERN } from '../api/farm';
import type { Role } from '../api/types';
import { common } from '../i18n/common';
import { roles } from '../i18n/terms';
import { closeSystemWith, useSession } from '../state/session';
import { useAction } from '../state/useAction';
import { Button } from '../ui/Button';
import { Dialog } from '../ui/Dialog';
import { Form, optionsOf, Select, TextField } from '../ui/fields';
import { Failure, Notice } from '../ui/states';
import { roleHints, words } from './words';

export function NewTokenDialog({
  firstRole,
  onCreated,
  onClose,
}: {
  firstRole: Role;
  onCreated: () => void;
  onClose: () => void;
}): JSX.Element {
  const { api, open } = useSession();
  const [name, setName] = useState('');
  // Any other first token would lock its maker out.
  const [role, setRole] = useState<Role>(open ? 'admin' : firstRole);
  const [secret, setSecret] = useState('');
  const action = useAction();
  const create = async (): Promise<void> => {
    const make = async (): Promise<string> => (await api.createToken(role, name)).token;
    setSecret(await (open ? closeSystemWith(make) : make()));
    onCreated();
  };
  return (
    <Dialog title={words.newToken} onClose={onClose}>
      {secret ? (
        <Secret secret={secret} onDone={onClose} />
      ) : (
        <Form onSubmit={() => action.run(create)}>
          {open && <Notice tone="warning">{words.closesSystem}</Notice>}
          <TextField
            label={words.name}
            hint={words.nameHint}
            pattern={ID_PATTERN}
            autocapitalize="none"
            value={name}
            onValue={setName}
          />
          <div class="stack tight">
            <Select
              label={words.role}
              disabled={open}
              value={role}
              options={optionsOf(roles)}
              onValue={(chosen) => setRole(chosen as Role)}
            />
            <p class="muted small">{roleHints.name(role)}</p>
          </div>
          <Failure error={action.error} />
          <div class="actions">
            <Button type="submit" tone="primary" isBusy={action.isBusy}>
              {words.create}
            </Button>
          </div>
        </Form>
      )}
    </Dialog>
  );
}

function Secret({ secret, onDone }: { secret: string; onDone: () => void }): JSX.Element {
  const [isCopied, setIsCopied] = useState(false);
  const copy = (event: MouseEvent): void => {
    (event.target as HTMLElement).closest('form')?.querySelector('input')?.select();
    // The clipboard API is missing over plain HTTP.
    setIsCopied(document.execCommand('copy'));
  };
  return (
    <Form onSubmit={onDone}>
      <div role="alert">
        <Notice tone="warning">{words.shownOnce}</Notice>
      </div>
      <TextField label={words.yourToken} readOnly value={secret} onValue={() => undefined} />
      <div class="actions">
        <Button icon={isCopied ? 'check' : 'copy'} onClick={copy}>
          {isCopied ? words.copied : words.copy}
        </Button>
        <Button type="submit" tone="primary">
          {common.done}
        </Button>
      </div>
    </Form>
  );
}
