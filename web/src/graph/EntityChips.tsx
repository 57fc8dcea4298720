import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Entity } from '../api/types';
import { entityTypes } from '../i18n/terms';
import { Button } from '../ui/Button';
import { entityName } from './entities';
import { TypeDot } from './TypeDot';
import { words } from './words';

const FIRST_CHIPS = 20;

interface Props {
  entities: Entity[];
  /** The server has more than it gave. */
  isCut: boolean;
  chosen?: string;
  onChoose: (entity: Entity) => void;
}

export function EntityChips({ entities, isCut, chosen, onChoose }: Props): JSX.Element {
  const [showsAll, setShowsAll] = useState(false);
  const shown = entities.filter(
    ({ id }, place) => showsAll || place < FIRST_CHIPS || id === chosen,
  );
  const choose = (entity: Entity): void => {
    // What was chosen is shown below the list, which may be screens long.
    setShowsAll(false);
    onChoose(entity);
  };
  return (
    <div>
      <div class={`results${showsAll ? ' all' : ''}`} role="group" aria-label={words.results}>
        {shown.map((entity) => (
          <button
            key={entity.id}
            type="button"
            class="chip"
            aria-pressed={entity.id === chosen}
            title={entityTypes.name(entity.type)}
            onClick={() => choose(entity)}
          >
            <TypeDot type={entity.type} />
            {entityName(entity)}
          </button>
        ))}
      </div>
      <p class="results-count cluster muted small">
        <span>
          {isCut ? words.shownOfMany(shown.length) : words.shownOf(shown.length, entities.length)}
        </span>
        {(showsAll || entities.length > 1) && (
          <Button tone="quiet" aria-expanded={showsAll} onClick={() => setShowsAll(!showsAll)}>
            {showsAll ? words.showFewer : words.listAll}
          </Button>
        )}
      </p>
    </div>
  );
}
