import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Entity } from '../api/types';
import { entityTypes } from '../i18n/terms';
import { useSession } from '../state/session';
import { useDebounced } from '../state/useDebounced';
import { useResource } from '../state/useResource';
import { optionsOf, SearchField, Select } from '../ui/fields';
import { Loaded } from '../ui/states';
import { EntityChips } from './EntityChips';
import { words } from './words';

/** The server gives no more at once. */
const MOST_RESULTS = 1000;

interface Props {
  chosen?: string;
  excluded?: string;
  onChoose: (entity: Entity) => void;
}

/** With nothing typed, it offers the most mentioned. */
export function EntitySearch({ chosen, excluded, onChoose }: Props): JSX.Element {
  const { api } = useSession();
  const [text, setText] = useState('');
  const [type, setType] = useState('');
  const wanted = useDebounced(text.trim());
  const search = async (): Promise<Entity[]> => {
    const all = await api.entities(wanted, type, MOST_RESULTS);
    if (wanted) return all;
    // The commonest concepts, such as "cause" and "plant", are no place to start.
    const rank = (entity: Entity): number => Number(entity.type === 'Concept');
    return all.sort((a, b) => rank(a) - rank(b));
  };
  const found = useResource(search, [wanted, type], { keepsPrevious: true, refresh: 15_000 });
  return (
    <div class="stack tight">
      <div class="entity-search">
        <SearchField label={words.search} value={text} onValue={setText} />
        <Select
          label={words.type}
          hidesLabel
          value={type}
          onValue={setType}
          options={[['', words.allTypes], ...optionsOf(entityTypes)]}
        />
      </div>
      <Loaded resource={found}>
        {(entities) =>
          entities.length === 0 ? (
            <p class="muted" role="status">
              {words.noMatch}
            </p>
          ) : (
            <EntityChips
              entities={entities.filter(({ id }) => id !== excluded)}
              isCut={entities.length === MOST_RESULTS}
              chosen={chosen}
              onChoose={onChoose}
            />
          )
        }
      </Loaded>
    </div>
  );
}
