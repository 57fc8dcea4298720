import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { ID_PATTERN } from '../api/farm';
import type { Role } from '../api/types';
import { common } from '../i18n/common';
import { roles } from '../i18n/terms';
import { AddressField, plainAddress } from '../setup/AddressField';
import { DialogStep } from '../setup/DialogStep';
import { OwnTokenFirst } from '../setup/OwnTokenFirst';
import { useSession } from '../state/session';
import { useAction } from '../state/useAction';
import { roleHints, words as tokenWords } from '../system/words';
import { Button } from '../ui/Button';
import { CopyField } from '../ui/CopyField';
import { Dialog } from '../ui/Dialog';
import { Select, TextField } from '../ui/fields';
import { Failure, Notice } from '../ui/states';
import { invitationLink } from './invitation';
import { QrCode } from './QrCode';
import { words } from './words';

const ROLES = ['read', 'write', 'admin'];

export function InviteDialog({ onClose }: { onClose: () => void }): JSX.Element {
  return (
    <Dialog title={words.invite} onClose={onClose}>
      <OwnTokenFirst>
        <Invite onDone={onClose} />
      </OwnTokenFirst>
    </Dialog>
  );
}

function Invite({ onDone }: { onDone: () => void }): JSX.Element {
  const { api } = useSession();
  const [name, setName] = useState('');
  const [role, setRole] = useState<Role>('read');
  const [address, setAddress] = useState(location.origin);
  const [link, setLink] = useState('');
  const action = useAction();
  const create = async (): Promise<void> => {
    const { token } = await api.createToken(role, name);
    setLink(invitationLink(plainAddress(address), api.farm, token));
  };
  if (link) {
    return (
      <DialogStep key={link} onSubmit={onDone}>
        <p role="status">{words.scan(name, roles.name(role))}</p>
        <QrCode text={link} label={words.code} />
        <CopyField label={words.link} value={link} />
        <Notice tone="warning">{words.isSecret}</Notice>
        <div class="actions">
          <Button type="submit" tone="primary">
            {common.done}
          </Button>
        </div>
      </DialogStep>
    );
  }
  return (
    <DialogStep onSubmit={() => action.run(create)}>
      <TextField
        label={words.worker}
        hint={words.workerHint}
        pattern={ID_PATTERN}
        autocapitalize="none"
        required
        value={name}
        onValue={setName}
      />
      <div class="stack tight">
        <Select
          label={tokenWords.role}
          value={role}
          options={ROLES.map((id) => [id, roles.name(id)])}
          onValue={(chosen) => setRole(chosen as Role)}
        />
        <p class="muted small">{roleHints.name(role)}</p>
      </div>
      <AddressField value={address} onValue={setAddress} />
      <Failure error={action.error} />
      <div class="actions">
        <Button type="submit" tone="primary" isBusy={action.isBusy}>
          {words.showCode}
        </Button>
      </div>
    </DialogStep>
  );
}
