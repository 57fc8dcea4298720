import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Entity } from '../api/types';
import { common } from '../i18n/common';
import { useSession } from '../state/session';
import { useAction } from '../state/useAction';
import { Button } from '../ui/Button';
import { Dialog } from '../ui/Dialog';
import { Failure, Notice } from '../ui/states';
import { merge } from './editor';
import { entityName } from './entities';
import { EntitySearch } from './EntitySearch';
import { words } from './words';

interface Props {
  entity: Entity;
  onMerged: (into: Entity) => void;
  onClose: () => void;
}

export function MergeDialog({ entity, onMerged, onClose }: Props): JSX.Element {
  const { api } = useSession();
  const [target, setTarget] = useState<Entity>();
  const action = useAction();
  const mergeInto = async (into: Entity): Promise<void> => {
    await merge(api, entity, into);
    onMerged(into);
    onClose();
  };
  return (
    <Dialog size="wide" title={words.mergeTitle} onClose={onClose}>
      <p>{words.mergeHint(entityName(entity))}</p>
      <EntitySearch chosen={target?.id} excluded={entity.id} onChoose={setTarget} />
      {target && (
        <Notice tone="warning">{words.mergeEffect(entityName(entity), entityName(target))}</Notice>
      )}
      <Failure error={action.error} />
      <div class="actions">
        <Button onClick={onClose}>{common.cancel}</Button>
        <Button
          tone="primary"
          disabled={!target}
          isBusy={action.isBusy}
          onClick={() => target && action.run(() => mergeInto(target))}
        >
          {words.merge}
        </Button>
      </div>
    </Dialog>
  );
}
