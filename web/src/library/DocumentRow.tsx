import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { ApiError } from '../api/http';
import type { DocumentStatus } from '../api/types';
import { common } from '../i18n/common';
import { fileSize } from '../i18n/format';
import { useSession } from '../state/session';
import { useAction } from '../state/useAction';
import { Button, FileButton } from '../ui/Button';
import { Confirm } from '../ui/Dialog';
import { download } from '../ui/download';
import { Explained } from '../ui/Explained';
import { Icon } from '../ui/Icon';
import { Failure } from '../ui/states';
import { FailedNotice } from './FailedNotice';
import { useLibrary } from './useLibrary';
import { stages, states, words } from './words';

const TONES = { queued: '', processing: 'info', searchable: 'good', failed: 'danger' };
const STAGES = ['partition', 'index', 'embed', 'extract'] as const;

export function DocumentRow({
  status,
  onChange,
}: {
  status: DocumentStatus;
  onChange: () => void;
}): JSX.Element {
  const { api, canWrite } = useSession();
  const { queue, shelf } = useLibrary();
  const action = useAction();
  const [isDeleting, setIsDeleting] = useState(false);
  const [isErasing, setIsErasing] = useState(false);
  const askIfFull = (error: unknown): void => {
    if (!(error instanceof ApiError && error.status === 507)) throw error;
    setIsErasing(true);
  };
  const { name, version, state, passages, warnings } = status;
  // A replacement that failed is not the document: the version before it still answers.
  const inUse = state === 'failed' ? (status.searchable_version ?? version) : version;
  const save = (wanted: number): void =>
    action.run(async () => download(name, await api.original(name, wanted)));
  return (
    <li class="document">
      <span class="file-type" aria-hidden="true">
        {/\.(\w{1,4})$/.exec(name)?.[1] ?? <Icon name="file" />}
      </span>
      <strong class="document-name">{name}</strong>
      <p class="document-facts cluster muted small">
        <span class={`badge ${TONES[state]}`}>{states.name(state)}</span>
        {passages > 0 && <span>{words.passages(passages)}</span>}
        <span class="document-size">{fileSize(status.size)}</span>
      </p>
      <div class="document-tools">
        <Button
          tone="quiet"
          icon="download"
          label={`${words.download}: ${name}`}
          onClick={() => save(inUse)}
        />
        {canWrite && (
          <>
            <FileButton
              tone="quiet"
              icon="replace"
              label={`${words.replace}: ${name}`}
              onFiles={([file]) => queue.add([{ name, file }], 'replace')}
            />
            <Button
              tone="quiet"
              icon="trash"
              label={`${common.delete}: ${name}`}
              onClick={() => setIsDeleting(true)}
            />
          </>
        )}
      </div>
      <div class="document-notes stack tight">
        {(state === 'queued' || state === 'processing') && (
          <div class="stages">
            {STAGES.map((stage) => (
              <label key={stage}>
                <progress value={status.stages[stage]} />
                {stages.name(stage)}
              </label>
            ))}
          </div>
        )}
        {state === 'failed' && <FailedNotice status={status} onRetried={onChange} />}
        {state !== 'searchable' && status.searchable_version !== null && (
          <div class="cluster">
            <p class="muted small">{words.earlierVersion}</p>
            {inUse !== version && (
              <Button tone="quiet" icon="download" onClick={() => save(version)}>
                {words.downloadFailed}
              </Button>
            )}
          </div>
        )}
        {warnings.length > 0 && (
          <details class="warnings">
            <summary>{words.warnings(warnings.length)}</summary>
            <ul class="small">
              {warnings.map((warning) => (
                <li>
                  <Explained message={warning} />
                </li>
              ))}
            </ul>
          </details>
        )}
        <Failure error={action.error} />
      </div>
      {isDeleting && (
        <Confirm
          title={words.deleteTitle}
          message={words.deleteMessage(name)}
          onConfirm={() => shelf.delete(name).catch(askIfFull)}
          onClose={() => setIsDeleting(false)}
        />
      )}
      {isErasing && (
        <Confirm
          title={words.erase}
          message={words.noRoomMessage(name)}
          verb={words.erase}
          onConfirm={() => shelf.erase(name)}
          onClose={() => setIsErasing(false)}
        />
      )}
    </li>
  );
}
