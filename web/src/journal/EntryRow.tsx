import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Logged, Zone } from '../api/types';
import { dotted } from '../i18n/format';
import { Picture } from '../sources/Picture';
import { useSession } from '../state/session';
import { Button } from '../ui/Button';
import { Confirm, Dialog } from '../ui/Dialog';
import { toast } from '../ui/toasts';
import { entryTitle } from './describe';
import { EntryHistory } from './EntryHistory';
import { entryPlace, EntryText } from './EntryText';
import { words } from './words';

interface Props {
  entry: Logged;
  zones: Zone[];
  onCorrect: () => void;
  onChange: () => Promise<void>;
}

export function EntryRow({ entry, zones, onCorrect, onChange }: Props): JSX.Element {
  const { api, canWrite } = useSession();
  const [dialog, setDialog] = useState<'photo' | 'history' | 'strike'>();
  const close = (): void => setDialog(undefined);
  const name = dotted(entryTitle(entry), entryPlace(entry, zones));
  const strikeOut = async (): Promise<void> => {
    await api.strikeOut(entry.id);
    toast(words.struckOut);
    await onChange();
  };
  return (
    <li class={entry.has_photo || entry.is_corrected ? undefined : 'unwrapped'}>
      <EntryText entry={entry} zones={zones} badge={entry.is_corrected && words.corrected} />
      <div class="cluster">
        {entry.has_photo && (
          <Button icon="camera" onClick={() => setDialog('photo')}>
            {words.photo}
          </Button>
        )}
        {entry.is_corrected && (
          <Button icon="clock" onClick={() => setDialog('history')}>
            {words.history}
          </Button>
        )}
        {canWrite && (
          <>
            <Button icon="edit" label={`${words.correct}: ${name}`} onClick={onCorrect} />
            <Button
              icon="trash"
              label={`${words.strikeOut}: ${name}`}
              onClick={() => setDialog('strike')}
            />
          </>
        )}
      </div>
      {dialog === 'photo' && (
        <Dialog size="wide" title={words.photo} subtitle={name} onClose={close}>
          <div>
            <Picture url={api.entryPhotoUrl(entry)} label={name} />
          </div>
        </Dialog>
      )}
      {dialog === 'history' && <EntryHistory entry={entry} zones={zones} onClose={close} />}
      {dialog === 'strike' && (
        <Confirm
          title={words.strikeOut}
          message={words.strikeOutMessage(name)}
          verb={words.strikeOut}
          onConfirm={strikeOut}
          onClose={close}
        />
      )}
    </li>
  );
}
