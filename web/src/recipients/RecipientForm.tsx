import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { ID_PATTERN } from '../api/farm';
import type { Channel, ChannelKind, Recipient, Zone } from '../api/types';
import { common } from '../i18n/common';
import { useSession } from '../state/session';
import { useAction } from '../state/useAction';
import { Button } from '../ui/Button';
import { Dialog } from '../ui/Dialog';
import { Form, optionsOf, Select, TextField } from '../ui/fields';
import { Failure } from '../ui/states';
import { toast } from '../ui/toasts';
import { ChannelFields, channelOf, tidied } from './ChannelFields';
import { NotifyDevice } from './NotifyDevice';
import { newWishes, usualBrief, wishesOf } from './wishes';
import { WishesFields } from './WishesFields';
import { channelHints, channels, words } from './words';

const FIRST_CHANNEL = 'ntfy';

interface Props {
  /** Left out for a new one. */
  recipient?: Recipient;
  all: Recipient[];
  zones: Zone[];
  onChange: () => Promise<void> | void;
  onClose: () => void;
}

export function RecipientForm({ recipient, all, zones, onChange, onClose }: Props): JSX.Element {
  const { api } = useSession();
  const [id, setId] = useState(recipient?.id ?? '');
  const [channel, setChannel] = useState<Channel>(
    recipient ? channelOf(recipient) : { channel: FIRST_CHANNEL },
  );
  const [wishes, setWishes] = useState(recipient ? wishesOf(recipient) : newWishes(FIRST_CHANNEL));
  const saving = useAction();
  const others = all.map((one) => one.id).filter((other) => other !== recipient?.id);
  const isTaken = others.includes(id) && !saving.isBusy;
  const stored = recipient?.channel === channel.channel ? recipient : undefined;
  const pickChannel = (kind: ChannelKind): void => {
    setChannel(kind === recipient?.channel ? channelOf(recipient) : { channel: kind });
    if (!recipient && wishes.brief_at === usualBrief(channel.channel))
      setWishes({ ...wishes, brief_at: usualBrief(kind) });
  };
  const finish = async (): Promise<void> => {
    await onChange();
    onClose();
  };
  const save = async (): Promise<void> => {
    await api.saveRecipient(id, tidied(channel), wishes);
    toast(words.saved);
    await finish();
  };
  return (
    <Dialog title={recipient ? words.edit : words.add} subtitle={recipient?.id} onClose={onClose}>
      <Form onSubmit={() => saving.run(save)}>
        <div class="stack tight">
          <Select
            label={words.channel}
            options={optionsOf(channels)}
            value={channel.channel}
            onValue={(kind) => pickChannel(kind as ChannelKind)}
          />
          <p class="muted small">{channelHints.name(channel.channel)}</p>
        </div>
        {channel.channel === 'web_push' && !stored ? (
          <NotifyDevice all={all} onSaved={finish} />
        ) : (
          <>
            {!recipient && (
              <TextField
                label={words.id}
                hint={isTaken ? words.idTaken : words.idHint}
                aria-invalid={isTaken}
                pattern={ID_PATTERN}
                autocapitalize="none"
                required
                value={id}
                onValue={setId}
              />
            )}
            <ChannelFields
              key={channel.channel}
              channel={channel}
              stored={stored}
              onChange={(change) => setChannel((old) => ({ ...old, ...change }))}
            />
            <WishesFields
              wishes={wishes}
              zones={zones}
              others={others}
              onChange={(change) => setWishes((old) => ({ ...old, ...change }))}
            />
            <Failure error={saving.error} />
            <div class="actions">
              <Button type="submit" tone="primary" disabled={isTaken} isBusy={saving.isBusy}>
                {common.save}
              </Button>
            </div>
          </>
        )}
      </Form>
    </Dialog>
  );
}
