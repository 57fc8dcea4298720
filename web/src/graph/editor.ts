import type { FarmApi } from '../api/farm';
import type { Edge, Edit, Entity } from '../api/types';
import { toast } from '../ui/toasts';
import { words } from './words';

export function merge(api: FarmApi, { name }: Entity, into: Entity): Promise<void> {
  return undoably(api, { action: 'merge', name, into: into.name }, words.merged);
}

export function unlink(api: FarmApi, { subject, predicate, object }: Edge): Promise<void> {
  // An edge's predicate may also be "mentioned with", for which this is not offered.
  return undoably(api, { action: 'unlink', subject, predicate, object } as Edit, words.unlinked);
}

export async function undo(api: FarmApi, edit: Edit): Promise<void> {
  await api.edit({ action: 'undo', edit });
  toast(words.undone);
}

async function undoably(api: FarmApi, edit: Edit, done: string): Promise<void> {
  await api.edit(edit);
  toast(done, () => undo(api, edit));
}
