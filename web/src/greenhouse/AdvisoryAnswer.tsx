import type { JSX } from 'preact';
import type { Advisory, Reaction } from '../api/types';
import { dateTime } from '../i18n/format';
import { reactions } from '../i18n/terms';
import { useSession } from '../state/session';
import { useAction } from '../state/useAction';
import { Button } from '../ui/Button';
import { Icon } from '../ui/Icon';
import { Failure } from '../ui/states';
import { words } from './words';

interface Props {
  advisory: Advisory;
  timeZone?: string;
}

/** An answer ends or holds the repeats. The advisory stays until its all-clear. */
export function AdvisoryAnswer({ advisory, timeZone }: Props): JSX.Element {
  const { api } = useSession();
  const action = useAction();
  const { id, acknowledged, snoozed_until: until } = advisory;
  const react = (reaction: Reaction): void => action.run(() => api.react(id, reaction));
  if (acknowledged) {
    return (
      <p class="cluster small">
        <Icon name="check" />
        {words.acknowledged(dateTime(acknowledged, timeZone))}
      </p>
    );
  }
  return (
    <>
      <div class="cluster">
        <Button icon="check" onClick={() => react('acknowledge')}>
          {reactions.name('acknowledge')}
        </Button>
        {until && Date.parse(until) > Date.now() ? (
          <span class="small">{words.snoozed(dateTime(until, timeZone))}</span>
        ) : (
          <Button onClick={() => react('snooze')}>{reactions.name('snooze')}</Button>
        )}
      </div>
      <Failure error={action.error} />
    </>
  );
}
