import type { JSX } from 'preact';
import { common } from '../i18n/common';
import { useSession } from '../state/session';
import { useStore } from '../state/store';
import { Button } from '../ui/Button';
import { useConversation } from './conversation';
import { isRecent, type Turn } from './turn';
import { words } from './words';

/** Answers the question whether work that was read back goes into the journal. */
export function EntryChoice({ turn }: { turn: Turn }): JSX.Element | null {
  const { canWrite } = useSession();
  const conversation = useConversation();
  const turns = useStore(conversation.turns);
  // The server takes a yes to be about the last thing that was said.
  if (turn.isPending || turn.id !== turns[turns.length - 1]?.id) return null;
  if (!isRecent(turn)) return <p class="muted small">{words.tooLateToEnter}</p>;
  if (!canWrite) return <p class="muted small">{words.mayNotEnter}</p>;
  // The sentence is read again, so it needs the zone in which it was said.
  const say = (question: string): void =>
    void conversation.ask({ question, zone: turn.zone, photo: '' });
  return (
    <div class="cluster">
      <Button tone="primary" icon="check" onClick={() => say(words.yes)}>
        {words.confirm}
      </Button>
      <Button onClick={() => say(words.no)}>{common.cancel}</Button>
    </div>
  );
}
