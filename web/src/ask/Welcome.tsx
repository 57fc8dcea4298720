import type { JSX } from 'preact';
import type { Entity, Zone } from '../api/types';
import { entityName } from '../graph/entities';
import { zoneName } from '../greenhouse/zones';
import { href } from '../state/route';
import { useSession } from '../state/session';
import { useResource } from '../state/useResource';
import { Icon, type IconName } from '../ui/Icon';
import { Notice } from '../ui/states';
import { useConversation } from './conversation';
import { words } from './words';

/** "How do I control disease?" is no question to suggest. */
const GENERIC_TROUBLE =
  /disease|disorder|pest|pathogen|natural enemy|insect|damage|^virus|^fung|^bacteria$/;

/** Suggests questions about what this farm has. If they cannot be loaded, there are just fewer. */
export function Welcome({ zones }: { zones: Zone[] }): JSX.Element {
  const { api, canWrite } = useSession();
  const conversation = useConversation();
  const { data: page } = useResource(() => api.documents('', null, 1), []);
  const commonest = async (type: string): Promise<Entity[]> =>
    (await api.entities('', type, 10)).filter(({ id }) => !GENERIC_TROUBLE.test(id)).slice(0, 1);
  const { data: troubles = [] } = useResource(
    async () => (await Promise.all(['Disease', 'Pest'].map(commonest))).flat(),
    [],
  );
  const zone = zones.find(({ series }) => series.length > 0);
  const aboutZone = zone
    ? [words.howIsZone, words.lastNight].map((ask) => ask(zoneName(zone)))
    : [];
  const suggestion = (icon: IconName, question: string): JSX.Element => (
    <button key={question} onClick={() => void conversation.ask({ question, zone: '', photo: '' })}>
      <Icon name={icon} />
      {question}
    </button>
  );
  return (
    <div class="welcome">
      <img src="/icon.svg" alt="" width="56" height="56" />
      <h2>{words.welcome}</h2>
      <p class="muted">{words.welcomeHint}</p>
      {page?.documents.length === 0 && (
        <Notice>
          {words.noDocuments} {canWrite && <a href={href('library')}>{words.addDocuments}</a>}
        </Notice>
      )}
      <div class="suggestions">
        {aboutZone.map((question) => suggestion('greenhouse', question))}
        {troubles.map((trouble) => suggestion('library', words.howToControl(entityName(trouble))))}
      </div>
    </div>
  );
}
