import { useState } from 'preact/hooks';
import { ApiError } from '../api/http';
import type { Zone } from '../api/types';
import { useSession } from '../state/session';
import {
  type Change,
  changesBetween,
  type Draft,
  draftOf,
  keepsLess,
  merged,
  settingsOf,
} from './draft';

/** Why the last save stored nothing. */
export type Conflict = Change[] | 'deleted' | 'taken';

interface ZoneEditor {
  draft: Draft;
  setDraft: (change: (old: Draft) => Draft) => void;
  conflict: Conflict | undefined;
  deletesReadings: boolean;
  /** Returns whether it was stored. */
  save: (id: string) => Promise<boolean>;
}

/** A zone's draft, which is never saved over what somebody else did without saying so first. */
export function useZoneEditor(opened?: Zone): ZoneEditor {
  const { api } = useSession();
  // Polls bring newer zones, but the draft was made from this one.
  const [base, setBase] = useState(opened);
  const [draft, setDraft] = useState(() => draftOf(opened));
  const [conflict, setConflict] = useState<Conflict>();
  const find = async (id: string): Promise<Zone | undefined> =>
    (await api.zones()).find((zone) => zone.id === id);

  const add = async (id: string): Promise<Conflict | undefined> => {
    if (await find(id)) return 'taken';
    await api.saveZone(id, settingsOf(draft));
  };
  const replace = async (old: Zone): Promise<Conflict | undefined> => {
    try {
      await api.saveZone(old.id, settingsOf(draft, old), old.revision);
    } catch (error) {
      if (!(error instanceof ApiError && error.status === 412)) throw error;
      const now = await find(old.id);
      setBase(now);
      if (!now) return 'deleted';
      if (now.revision === old.revision) throw error;
      const changes = changesBetween(old, now, draft);
      if (changes.length === 0) return replace(now);
      setDraft((typed) => merged(typed, changes));
      return changes;
    }
  };
  const save = async (id: string): Promise<boolean> => {
    const found = await (base ? replace(base) : add(id));
    setConflict(found);
    return !found;
  };
  return { draft, setDraft, conflict, deletesReadings: keepsLess(draft, base), save };
}
