import type { JSX } from 'preact';
import { entityName } from '../graph/entities';
import { causesAtLevel } from '../graph/words';
import { predicates } from '../i18n/terms';
import { href } from '../state/route';
import { useSession } from '../state/session';
import { useResource } from '../state/useResource';

const RELATION = /([A-Z_]+)(?: \((too \w+)\))?/;
const LINK = / (←[A-Z_]*(?: \(too \w+\))?|[A-Z_]*(?: \(too \w+\))?→) /;

function inWords(_: string, predicate: string, level?: string): string {
  return ` ${level ? causesAtLevel.name(level.replace(' ', '_')) : predicates.name(predicate)} `;
}

/** The server writes a path in ids, as `calcium CAUSES (too little)→ tipburn ←AFFECTS light`. */
export function GraphPath({ path }: { path: string }): JSX.Element {
  const { api } = useSession();
  const steps = path.split(LINK);
  const ids = steps.filter((_, index) => index % 2 === 0);
  // Until their names arrive, or if they never do, the ids are readable English.
  const { data: entities = [] } = useResource(
    async () => (await Promise.all(ids.map((id) => api.entities(id, '', 5)))).flat(),
    [path],
    { isFixed: true },
  );
  const thing = (id: string): JSX.Element | string => {
    const entity = entities.find((one) => one.id === id);
    return entity ? <a href={href('graph', { entity: id })}>{entityName(entity)}</a> : id;
  };
  const link = (step: string): JSX.Element => (
    <span class="muted"> {step.replace(RELATION, inWords)} </span>
  );
  return <p>{steps.map((step, index) => (index % 2 === 0 ? thing(step) : link(step)))}</p>;
}
