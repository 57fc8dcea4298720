import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Recipient } from '../api/types';
import { useSession } from '../state/session';
import { useAction } from '../state/useAction';
import { Button } from '../ui/Button';
import { Failure, Notice } from '../ui/states';
import { toast } from '../ui/toasts';
import { deviceId, type Obstacle, subscribe } from './push';
import { newWishes, wishesOf } from './wishes';
import { obstacles, words } from './words';

interface Props {
  all: Recipient[];
  onSaved: () => Promise<void> | void;
}

export function NotifyDevice({ all, onSaved }: Props): JSX.Element {
  const { api } = useSession();
  const [obstacle, setObstacle] = useState<Obstacle>();
  const action = useAction();
  const own = all.find(({ id }) => id === deviceId());
  const notify = async (): Promise<void> => {
    setObstacle(undefined);
    const channel = await subscribe(api.farm, async () => (await api.alerting()).push_public_key);
    if (typeof channel === 'string') return setObstacle(channel);
    await api.saveRecipient(deviceId(), channel, own ? wishesOf(own) : newWishes('web_push'));
    toast(words.saved);
    await onSaved();
  };
  return (
    <div class="stack tight">
      <div class="cluster">
        <Button
          tone={own ? 'quiet' : 'plain'}
          icon="bell"
          isBusy={action.isBusy}
          onClick={() => action.run(notify)}
        >
          {own ? words.subscribeAgain : words.notifyDevice}
        </Button>
      </div>
      <div role="status" class="live-slot">
        {obstacle && <Notice tone="warning">{obstacles.name(obstacle)}</Notice>}
      </div>
      <Failure error={action.error} />
    </div>
  );
}
