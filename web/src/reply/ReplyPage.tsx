import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { ApiError, query } from '../api/http';
import { reply, type ReplyLink } from '../api/replies';
import type { Reaction } from '../api/types';
import { reactions } from '../i18n/terms';
import { href } from '../state/route';
import { useAction } from '../state/useAction';
import { Button } from '../ui/Button';
import { Failure, Notice } from '../ui/states';
import { words } from './words';

type Outcome = Reaction | 'over' | 'unknown';

async function answer(link: ReplyLink, reaction: Reaction): Promise<Outcome> {
  try {
    return (await reply(link, reaction)).answered > 0 ? reaction : 'over';
  } catch (error) {
    if (error instanceof ApiError && [400, 404].includes(error.status)) return 'unknown';
    throw error;
  }
}

/** Mail programs open links by themselves, so nothing is sent until a button is pressed. */
export function ReplyPage({ link }: { link: ReplyLink }): JSX.Element {
  const [outcome, setOutcome] = useState<Outcome>();
  const action = useAction();
  const press = (reaction: Reaction): void =>
    action.run(async () => setOutcome(await answer(link, reaction)));
  return (
    <div class="stack">
      <h2>{words.title}</h2>
      {!outcome && <p class="muted">{words.hint}</p>}
      <div role="status" class="live-slot">
        {outcome && (
          <Notice tone={outcome === 'unknown' ? 'warning' : 'good'}>{words[outcome]}</Notice>
        )}
      </div>
      <Failure error={action.error} />
      {(!outcome || outcome === 'snooze') && (
        <Button tone="primary" icon="check" onClick={() => press('acknowledge')}>
          {reactions.name('acknowledge')}
        </Button>
      )}
      {!outcome && (
        <Button icon="clock" onClick={() => press('snooze')}>
          {reactions.name('snooze')}
        </Button>
      )}
      <a href={`/${query({ farm: link.farm })}${href('greenhouse')}`}>{words.openApp}</a>
    </div>
  );
}
