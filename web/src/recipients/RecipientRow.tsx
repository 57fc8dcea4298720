import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Recipient, TestResult, Zone } from '../api/types';
import { zoneNameIn } from '../greenhouse/zones';
import { common } from '../i18n/common';
import { ago } from '../i18n/format';
import { useSession } from '../state/session';
import { useAction } from '../state/useAction';
import { Button } from '../ui/Button';
import { Explained } from '../ui/Explained';
import { Health } from '../ui/Health';
import { Failure, Notice } from '../ui/states';
import { deviceId } from './push';
import { describeWishes } from './wishes';
import { channels, words } from './words';

interface Props {
  recipient: Recipient;
  zones: Zone[];
  onTested: () => void;
  onEdit: () => void;
  onDelete: () => void;
}

export function RecipientRow({ recipient, zones, onTested, onEdit, onDelete }: Props): JSX.Element {
  const { api } = useSession();
  const { id, last_delivery: last } = recipient;
  const [result, setResult] = useState<TestResult>();
  const testing = useAction();
  const test = async (): Promise<void> => {
    setResult(undefined);
    setResult(await api.testRecipient(id));
    onTested();
  };
  const edit = (): void => {
    // It says nothing of the new settings.
    setResult(undefined);
    onEdit();
  };
  return (
    <li class="recipient">
      <div class="grow">
        <p class="cluster">
          <strong>{id}</strong>
          <span class="badge">{channels.name(recipient.channel)}</span>
          {id === deviceId() && <span class="badge good">{words.thisDevice}</span>}
          <span class="muted small">{recipient.to ?? recipient.chat_id ?? recipient.address}</span>
        </p>
        <p class="small">{describeWishes(recipient, (zone) => zoneNameIn(zones, zone))}</p>
        <Health
          last={last ? words.lastDelivery(ago(last)) : words.noDelivery}
          failure={recipient.failure}
        />
      </div>
      <div class="cluster">
        <Button
          aria-label={`${words.test}: ${id}`}
          isBusy={testing.isBusy}
          onClick={() => testing.run(test)}
        >
          {words.test}
        </Button>
        <Button aria-label={`${common.edit}: ${id}`} onClick={edit}>
          {common.edit}
        </Button>
        <Button tone="quiet" icon="trash" label={`${common.delete}: ${id}`} onClick={onDelete} />
      </div>
      <div role="status" class="live-slot">
        {result?.delivered && <Notice tone="good">{words.delivered}</Notice>}
        {result?.delivered === false && (
          <Notice tone="warning">
            <strong>{words.undelivered}</strong>
            {result.error && <Explained message={result.error} />}
          </Notice>
        )}
      </div>
      <Failure error={testing.error} />
    </li>
  );
}
