import type { JSX } from 'preact';
import type { DocumentStatus } from '../api/types';
import { common } from '../i18n/common';
import { explain } from '../i18n/messages/explain';
import { useSession } from '../state/session';
import { useAction } from '../state/useAction';
import { Button, FileButton } from '../ui/Button';
import { Explained } from '../ui/Explained';
import { Icon } from '../ui/Icon';
import { Failure } from '../ui/states';
import { useLibrary } from './useLibrary';
import { words } from './words';

interface Props {
  status: DocumentStatus;
  onRetried: () => void;
}

/** Why a document failed, with the step that can help: trying again, or another file. */
export function FailedNotice({ status: { name, error }, onRetried }: Props): JSX.Element {
  const { api, canWrite } = useSession();
  const { queue } = useLibrary();
  const retrying = useAction();
  const remedy = explain(error ?? '').canRetry ? (
    <Button
      icon="retry"
      isBusy={retrying.isBusy}
      onClick={() => retrying.run(() => api.retryDocument(name).then(onRetried))}
    >
      {common.retry}
    </Button>
  ) : (
    <FileButton icon="replace" onFiles={([file]) => queue.add([{ name, file }], 'replace')}>
      {words.chooseAnother}
    </FileButton>
  );
  return (
    <>
      <div class="notice danger">
        <Icon name="warning" />
        <div class="grow">
          <strong>{words.unreadable}</strong>
          {error && <Explained message={error} />}
        </div>
        {canWrite && remedy}
      </div>
      <Failure error={retrying.error} />
    </>
  );
}
