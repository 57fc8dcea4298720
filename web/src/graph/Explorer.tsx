import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Entity, Neighbourhood } from '../api/types';
import { entityTypes } from '../i18n/terms';
import { navigate } from '../state/route';
import { useSession } from '../state/session';
import { Button } from '../ui/Button';
import { Empty, Loaded, Notice } from '../ui/states';
import { combine, edgeId, entityName } from './entities';
import { EntitySearch } from './EntitySearch';
import { EvidenceDialog } from './EvidenceDialog';
import { MergeDialog } from './MergeDialog';
import { NetworkMap } from './NetworkMap';
import { Relations } from './Relations';
import { useExploration } from './useExploration';
import { words } from './words';

/** More labels than this cannot be read without zooming. */
function roomForNeighbours(): number {
  return innerWidth < 700 ? 8 : 14;
}

export function Explorer({
  selected,
  showsMap,
}: {
  selected: string;
  showsMap: boolean;
}): JSX.Element {
  const { canWrite } = useSession();
  const { hoods, keepSelected, collapse } = useExploration(selected);
  const [hiddenTypes, setHiddenTypes] = useState<string[]>([]);
  const [showsAll, setShowsAll] = useState(false);
  const [examined, setExamined] = useState('');
  const [merging, setMerging] = useState<Entity>();

  const startFrom = ({ id }: Entity): void => {
    navigate('graph', { entity: id });
    setShowsAll(false);
    collapse();
  };
  const expand = (id: string): void => {
    keepSelected();
    navigate('graph', { entity: id });
  };
  const toggle = (type: string): void =>
    setHiddenTypes(
      hiddenTypes.includes(type)
        ? hiddenTypes.filter((one) => one !== type)
        : [...hiddenTypes, type],
    );

  const body = (all: Neighbourhood[]): JSX.Element => {
    const hood = all[all.length - 1];
    const centre = hood?.entities[0];
    if (!hood || !centre)
      return (
        <div class="card">
          <Empty icon="graph" title={words.unknown} />
        </div>
      );
    const entities = all.flatMap((one) => one.entities);
    const graph = combine(all, hiddenTypes, showsAll ? Infinity : roomForNeighbours());
    const edge = all.flatMap((one) => one.edges).find((one) => edgeId(one) === examined);
    return (
      <>
        <fieldset class="type-filter">
          <legend class="visually-hidden">{words.shownTypes}</legend>
          {entityTypes.ids
            .filter((type) => entities.some((one) => one.type === type))
            .map((type) => (
              <label key={type}>
                <input
                  type="checkbox"
                  style={{ accentColor: `var(--type-${type})` }}
                  checked={!hiddenTypes.includes(type)}
                  onChange={() => toggle(type)}
                />
                {entityTypes.name(type)}
              </label>
            ))}
        </fieldset>
        {hood.truncated && <Notice>{words.truncated(entityName(centre))}</Notice>}
        <div class={showsMap ? 'explorer' : undefined}>
          {showsMap && (
            <NetworkMap graph={graph} selected={centre.id} onEntity={expand} onEdge={setExamined}>
              {graph.leftOut > 0 && (
                <Button tone="quiet" onClick={() => setShowsAll(true)}>
                  {words.showAll(graph.leftOut)}
                </Button>
              )}
              {all.length > 1 && (
                <Button
                  tone="quiet"
                  icon="retry"
                  label={words.collapse}
                  onClick={() => startFrom(centre)}
                />
              )}
            </NetworkMap>
          )}
          <Relations
            centre={centre}
            hood={hood}
            hiddenTypes={hiddenTypes}
            onEntity={expand}
            onEdge={setExamined}
            onMerge={canWrite ? () => setMerging(centre) : undefined}
          />
        </div>
        {edge && <EvidenceDialog edge={edge} entities={entities} onClose={() => setExamined('')} />}
      </>
    );
  };
  return (
    <>
      <EntitySearch chosen={selected} onChoose={startFrom} />
      <Loaded resource={hoods}>{body}</Loaded>
      {merging && (
        <MergeDialog entity={merging} onMerged={startFrom} onClose={() => setMerging(undefined)} />
      )}
    </>
  );
}
