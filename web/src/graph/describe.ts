import type { FarmApi } from '../api/farm';
import type { Edit } from '../api/types';
import { crops, entityTypes, predicates } from '../i18n/terms';
import { language } from '../state/preferences';
import { words } from './words';

/** An edit in words. `name` gives a name in the screen's language. */
export function describeEdit(edit: Edit, name: (own: string) => string): string {
  switch (edit.action) {
    case 'merge':
      return words.mergeEdit(name(edit.name), name(edit.into));
    case 'unlink':
      return words.unlinkEdit(
        words.relation(name(edit.subject), predicates.name(edit.predicate), name(edit.object)),
      );
    case 'split':
      return words.splitEdit(edit.name);
    case 'add':
      return words.addEdit(edit.names.join(', '), entityTypes.name(edit.type));
    case 'undo':
      return describeEdit(edit.edit, name);
  }
}

/** An edit holds English names only, so on a Korean screen they are looked up in the graph. */
export async function translatedNames(api: FarmApi, edit: Edit): Promise<Map<string, string>> {
  const names = new Map<string, string>();
  if (language.get() !== 'ko') return names;
  const ends = edit.action === 'unlink' ? [edit.subject, edit.object] : [];
  for (const name of edit.action === 'merge' ? [edit.name, edit.into] : ends) {
    const id = name.toLowerCase();
    const korean = crops.ids.includes(id)
      ? crops.name(id)
      : (await api.neighbourhood(id)).entities[0]?.korean;
    if (korean) names.set(name, korean);
  }
  return names;
}
