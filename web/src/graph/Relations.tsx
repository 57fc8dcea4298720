import type { JSX } from 'preact';
import type { Edge, Entity, Neighbourhood } from '../api/types';
import { pick } from '../i18n/bilingual';
import { dotted } from '../i18n/format';
import { entityTypes, predicates } from '../i18n/terms';
import { Button } from '../ui/Button';
import { Card } from '../ui/layout';
import { atLevel, edgeId, entityName, LOOSE_PREDICATE, ownEdges } from './entities';
import { TypeDot } from './TypeDot';
import { inversePredicates, words } from './words';

interface Props {
  centre: Entity;
  hood: Neighbourhood;
  hiddenTypes: string[];
  onEntity: (id: string) => void;
  onEdge: (id: string) => void;
  /** Left out if the user may not merge. */
  onMerge?: () => void;
}

/** The selected entity's relations in words, which is also the alternative to the map. */
export function Relations({
  centre,
  hood,
  hiddenTypes,
  onEntity,
  onEdge,
  onMerge,
}: Props): JSX.Element {
  const groups = new Map<string, [Edge, Entity, string][]>();
  const rank = (edge: Edge): number => predicates.ids.indexOf(edge.predicate);
  for (const edge of ownEdges(hood, hiddenTypes).sort((a, b) => rank(a) - rank(b))) {
    const isOutgoing = edge.subject === centre.id;
    const other = hood.entities.find(({ id }) => id === (isOutgoing ? edge.object : edge.subject));
    const names = isOutgoing || edge.predicate === LOOSE_PREDICATE ? predicates : inversePredicates;
    if (!other) continue;
    const predicate = names.name(edge.predicate);
    const heading =
      isOutgoing && edge.level
        ? words.outgoing(atLevel(entityName(centre), edge), predicate)
        : predicate;
    const name = isOutgoing ? entityName(other) : atLevel(entityName(other), edge);
    groups.set(heading, [...(groups.get(heading) ?? []), [edge, other, name]]);
  }
  const otherName = pick([centre.korean, centre.korean && centre.name]);
  return (
    <Card
      title={entityName(centre)}
      hint={dotted(otherName, entityTypes.name(centre.type), words.mentions(centre.mentions))}
      actions={
        onMerge && (
          <Button tone="quiet" icon="merge" onClick={onMerge}>
            {words.merge}
          </Button>
        )
      }
    >
      {groups.size === 0 && <p class="muted">{words.noRelations}</p>}
      <div class="relations">
        {[...groups].map(([heading, members]) => (
          <div key={heading}>
            <h3 class="eyebrow">
              {heading} ({members.length})
            </h3>
            <ul>
              {members.map(([edge, other, name]) => (
                <li key={edgeId(edge)}>
                  <button class="relation-end" onClick={() => onEntity(other.id)}>
                    <TypeDot type={other.type} />
                    <span>
                      {name} <small class="muted">{entityTypes.name(other.type)}</small>
                    </span>
                  </button>
                  <Button
                    tone="quiet"
                    aria-label={`${words.evidence}: ${heading} ${name}`}
                    onClick={() => onEdge(edgeId(edge))}
                  >
                    {words.evidence}
                  </Button>
                </li>
              ))}
            </ul>
          </div>
        ))}
      </div>
    </Card>
  );
}
