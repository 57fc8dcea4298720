import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Device, Receipt, Zone } from '../api/types';
import { zoneName } from '../greenhouse/zones';
import { common } from '../i18n/common';
import { useSession } from '../state/session';
import { useAction } from '../state/useAction';
import { Button, FileButton } from '../ui/Button';
import { Dialog } from '../ui/Dialog';
import { Empty, Failure } from '../ui/states';
import { ImportForm } from './ImportForm';
import { ImportReceipt } from './ImportReceipt';
import { type Log, logOf } from './loggers';
import { words } from './words';

const LOG_TYPES = '.csv,.tsv,.txt,.dat,.log,.xlsx,.xls,text/csv,text/plain';

interface Props {
  zone: Zone;
  onClose: () => void;
}

export function ImportDialog({ zone, onClose }: Props): JSX.Element {
  const { api } = useSession();
  const [picked, setPicked] = useState<{ log: Log; zone: Zone; devices: Device[] }>();
  const [receipt, setReceipt] = useState<Receipt>();
  const action = useAction();
  const pick = async (file: File): Promise<void> => {
    // Which loggers there are decides what is replaced, so the last poll is not fresh enough.
    const [log, now, devices] = await Promise.all([logOf(file), api.zone(zone.id), api.devices()]);
    setPicked({ log, zone: now, devices });
  };
  const fileButton = (label: string, tone?: 'primary'): JSX.Element => (
    <FileButton
      tone={tone}
      accept={LOG_TYPES}
      isBusy={action.isBusy}
      onFiles={([file]) => action.run(() => pick(file))}
    >
      {label}
    </FileButton>
  );
  return (
    <Dialog size="wide" title={words.title} subtitle={zoneName(zone)} onClose={onClose}>
      {receipt ? (
        <>
          <ImportReceipt receipt={receipt} />
          <div class="actions">
            <Button tone="primary" onClick={onClose}>
              {common.done}
            </Button>
          </div>
        </>
      ) : picked ? (
        <ImportForm
          key={picked.log.mark}
          {...picked}
          otherFile={fileButton(words.chooseOther)}
          onImported={setReceipt}
        />
      ) : (
        <Empty icon="upload" title={words.intro} hint={words.introHint}>
          {fileButton(words.choose, 'primary')}
        </Empty>
      )}
      <Failure error={action.error} />
    </Dialog>
  );
}
