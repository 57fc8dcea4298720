import type { Edge, Entity, Neighbourhood } from '../api/types';
import { pick } from '../i18n/bilingual';
import { words } from './words';

export const LOOSE_PREDICATE = 'MENTIONED_WITH';

export function entityName({ name, korean }: Entity): string {
  return pick([name, korean ?? name]);
}

/** The name of an edge's subject with its level, as in "too little calcium". */
export function atLevel(name: string, { level }: Edge): string {
  if (!level) return name;
  return level === 'too_little' ? words.tooLittle(name) : words.tooMuch(name);
}

export function edgeId({ subject, predicate, object, level }: Edge): string {
  // Being mentioned together has no direction, and each end reports it as its own.
  const ends = predicate === LOOSE_PREDICATE ? [subject, object].sort() : [subject, object];
  return JSON.stringify([predicate, level, ...ends]);
}

/** The asked entity's own edges: stated relations first, and of those the surest. */
export function ownEdges({ entities, edges }: Neighbourhood, hiddenTypes: string[]): Edge[] {
  const centre = entities[0]?.id;
  const shown = new Set(
    entities.filter(({ type }) => !hiddenTypes.includes(type)).map(({ id }) => id),
  );
  const looseness = (edge: Edge): number => Number(edge.predicate === LOOSE_PREDICATE);
  return edges
    .filter(
      ({ subject, object }) =>
        (subject === centre && shown.has(object)) || (object === centre && shown.has(subject)),
    )
    .sort((a, b) => looseness(a) - looseness(b) || b.confidence - a.confidence);
}

export interface Drawn extends Omit<Neighbourhood, 'truncated'> {
  leftOut: number;
}

/** Joins neighbourhoods into one map, with at most `most` neighbours of each. */
export function combine(hoods: Neighbourhood[], hiddenTypes: string[], most: number): Drawn {
  const known = new Map(hoods.flatMap((hood) => hood.entities).map((one) => [one.id, one]));
  const kept = new Set(hoods.map((hood) => hood.entities[0]?.id));
  const reachable = new Set(kept);
  const edges = hoods.flatMap((hood) => {
    const own = ownEdges(hood, hiddenTypes);
    const ends = [
      ...new Set([hood.entities[0]?.id, ...own.flatMap((edge) => [edge.subject, edge.object])]),
    ];
    ends.forEach((id) => reachable.add(id));
    ends.slice(0, most + 1).forEach((id) => kept.add(id));
    return own;
  });
  const drawn = edges.filter(({ subject, object }) => kept.has(subject) && kept.has(object));
  return {
    entities: [...known.values()]
      .filter(({ id }) => kept.has(id))
      .sort((a, b) => a.type.localeCompare(b.type)),
    edges: [...new Map(drawn.map((edge) => [edgeId(edge), edge])).values()],
    leftOut: reachable.size - kept.size,
  };
}
