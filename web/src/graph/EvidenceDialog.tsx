import type { JSX } from 'preact';
import type { Edge, Entity } from '../api/types';
import { predicates } from '../i18n/terms';
import { sourceTrail } from '../sources/citation';
import { SourceLink } from '../sources/SourceLink';
import { useSession } from '../state/session';
import { useAction } from '../state/useAction';
import { Button } from '../ui/Button';
import { Dialog } from '../ui/Dialog';
import { Prose } from '../ui/Prose';
import { Failure } from '../ui/states';
import { unlink } from './editor';
import { atLevel, entityName, LOOSE_PREDICATE } from './entities';
import { words } from './words';

export function EvidenceDialog({
  edge,
  entities,
  onClose,
}: {
  edge: Edge;
  entities: Entity[];
  onClose: () => void;
}): JSX.Element {
  const { api, canWrite } = useSession();
  const unlinking = useAction();
  const name = (wanted: string): string => {
    const entity = entities.find(({ id }) => id === wanted);
    return entity ? entityName(entity) : wanted;
  };
  const isStated = edge.predicate !== LOOSE_PREDICATE;
  return (
    <Dialog
      size="wide"
      title={words.relation(
        atLevel(name(edge.subject), edge),
        predicates.name(edge.predicate),
        name(edge.object),
      )}
      subtitle={isStated ? words.confidence(Math.round(edge.confidence * 100)) : undefined}
      onClose={onClose}
    >
      {edge.evidence.length === 0 && <p class="muted">{words.noEvidence}</p>}
      {edge.evidence.map((source) => (
        <blockquote>
          <p class="muted small">{sourceTrail(source)}</p>
          <Prose text={source.text} render={(text) => text} />
          <SourceLink source={source} />
        </blockquote>
      ))}
      {isStated && canWrite && (
        <>
          <p class="muted small">
            {words.unlinkHint} {edge.level && words.unlinksBothLevels}
          </p>
          <Failure error={unlinking.error} />
          <div class="actions">
            <Button
              tone="danger"
              isBusy={unlinking.isBusy}
              onClick={() => unlinking.run(() => unlink(api, edge).then(onClose))}
            >
              {words.unlink}
            </Button>
          </div>
        </>
      )}
    </Dialog>
  );
}
