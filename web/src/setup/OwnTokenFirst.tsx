import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import { token } from '../api/http';
import { owner } from '../state/personal';
import { closeSystemWith, useSession } from '../state/session';
import { persistedStore, useStore } from '../state/store';
import { useAction } from '../state/useAction';
import { words as tokenWords } from '../system/words';
import { Button } from '../ui/Button';
import { CopyField } from '../ui/CopyField';
import { download } from '../ui/download';
import { Checkbox } from '../ui/fields';
import { Failure, Notice } from '../ui/states';
import { DialogStep } from './DialogStep';
import { words } from './words';

/** Marks the token that was made here until its holder has kept it, even over a reload. */
const unkept = persistedStore('unkept');

interface Props {
  /** A way on that needs no token. */
  otherwise?: ComponentChildren;
  children: ComponentChildren;
}

/** Any first token closes the system, so the grower's own is made and kept before `children`. */
export function OwnTokenFirst({ otherwise, children }: Props): JSX.Element {
  const { api, open } = useSession();
  const isUnkept = useStore(unkept) === owner();
  const action = useAction();
  const make = async (): Promise<string> => {
    const { token: secret } = await api.createToken('admin', 'owner');
    unkept.set(owner(secret));
    return secret;
  };
  if (!open) return isUnkept ? <KeepToken /> : <>{children}</>;
  return (
    <DialogStep onSubmit={() => action.run(() => closeSystemWith(make))}>
      <h3>{words.ownTokenFirst}</h3>
      <Notice tone="warning">{tokenWords.closesSystem}</Notice>
      <Failure error={action.error} />
      <div class="actions">
        {otherwise}
        <Button type="submit" tone="primary" isBusy={action.isBusy}>
          {words.makeOwnToken}
        </Button>
      </div>
    </DialogStep>
  );
}

function KeepToken(): JSX.Element {
  const { api } = useSession();
  const [isKept, setIsKept] = useState(false);
  const save = (): void => download(`smartfarm-${api.farm}-admin-token.txt`, `${token.get()}\n`);
  return (
    <DialogStep onSubmit={() => unkept.set('')}>
      <div role="alert">
        <Notice tone="warning">{words.keepIt}</Notice>
      </div>
      <CopyField label={words.ownToken} value={token.get()} />
      <div class="cluster">
        <Button icon="download" onClick={save}>
          {words.saveAsFile}
        </Button>
      </div>
      <Checkbox label={words.isKept} value={isKept} onValue={setIsKept} />
      <div class="actions">
        <Button type="submit" tone="primary" disabled={!isKept}>
          {words.next}
        </Button>
      </div>
    </DialogStep>
  );
}
