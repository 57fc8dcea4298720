import { useMemo, useState } from 'preact/hooks';
import { changes } from '../api/changes';
import type { Neighbourhood } from '../api/types';
import { useSession } from '../state/session';
import { useStore } from '../state/store';
import { type Resource, useResource } from '../state/useResource';

/** Older neighbourhoods fall away, so the map stays quick however large the graph is. */
const MOST_EXPANDED = 4;

interface Exploration {
  /** The selected entity's neighbourhood comes last. */
  hoods: Resource<Neighbourhood[]>;
  /** Keeps the selected entity's neighbours on the map when the selection moves on. */
  keepSelected: () => void;
  collapse: () => void;
}

export function useExploration(selected: string): Exploration {
  const { api } = useSession();
  const [kept, setKept] = useState<string[]>([]);
  const round = useStore(changes);
  // An edit may change any neighbourhood, so none is remembered past one.
  const loaded = useMemo(() => new Map<string, Neighbourhood>(), [round]);
  const others = kept.filter((id) => id !== selected).slice(1 - MOST_EXPANDED);
  const load = async (): Promise<Neighbourhood[]> => {
    for (const id of [...others.filter((other) => !loaded.has(other)), selected]) {
      loaded.set(id, await api.neighbourhood(id));
    }
    return [...others, selected].flatMap((id) => loaded.get(id) ?? []);
  };
  return {
    hoods: useResource(load, [selected, others, round], { keepsPrevious: true, refresh: 8000 }),
    keepSelected: () => setKept([...others, selected]),
    collapse: () => setKept([]),
  };
}
