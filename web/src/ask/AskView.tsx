import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { zoneOptions } from '../greenhouse/zones';
import { useSession } from '../state/session';
import { useStore } from '../state/store';
import { useResource } from '../state/useResource';
import { Button } from '../ui/Button';
import { Select } from '../ui/fields';
import { Composer } from './Composer';
import { useConversation } from './conversation';
import { Earlier } from './Earlier';
import { Exchange } from './Exchange';
import { Welcome } from './Welcome';
import { words } from './words';

export function AskView(): JSX.Element {
  const { api } = useSession();
  const conversation = useConversation();
  const turns = useStore(conversation.turns);
  const zone = useStore(conversation.zone);
  const { data: known } = useResource(() => api.zones(), []);
  const zones = known ?? [];
  const [showsEarlier, setShowsEarlier] = useState(false);
  const log = useRef<HTMLDivElement>(null);
  const last = turns[turns.length - 1];

  // The zone that was chosen on an earlier visit may have been deleted since.
  useEffect(() => {
    if (known && !known.some(({ id }) => id === zone)) conversation.zone.set('');
  }, [known]);
  // Keeps the start of the answer in view, rather than chasing its end.
  useEffect(() => {
    if (turns.length > 1) log.current?.lastElementChild?.scrollIntoView({ block: 'start' });
    else scrollTo(0, 0);
  }, [last?.id, Boolean(last?.quoted ?? last?.final)]);

  return (
    <div class="page ask">
      <header class="heading">
        <h1 class="grow">{words.title}</h1>
        {zones.length > 0 && (
          <Select
            label={words.zone}
            hidesLabel
            value={zone}
            onValue={conversation.zone.set}
            options={[['', words.anyZone], ...zoneOptions(zones)]}
          />
        )}
        <Button icon="clock" label={words.earlier} onClick={() => setShowsEarlier(true)} />
        {last && (
          <Button icon="plus" label={words.startOver} onClick={() => conversation.startOver()} />
        )}
      </header>
      {!last && <Welcome zones={zones} />}
      <div ref={log} class="exchanges" role="log">
        {turns.map((turn) => (
          <Exchange key={turn.id} turn={turn} zones={zones} />
        ))}
      </div>
      <Composer />
      {showsEarlier && <Earlier onClose={() => setShowsEarlier(false)} />}
    </div>
  );
}
