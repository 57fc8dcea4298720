import type { JSX } from 'preact';
import type { Channel, Recipient } from '../api/types';
import { TextField } from '../ui/fields';
import { SecretField } from '../ui/SecretField';
import { words } from './words';

/** Its secrets are left out, which keeps them. */
export function channelOf({ channel, chat_id, from, to, username }: Recipient): Channel {
  return { channel, chat_id, from, to, username };
}

/** Pasted values often end in a space. A password goes when its account does. */
export function tidied(channel: Channel): Channel {
  const trimmed = (['url', 'token', 'chat_id', 'from', 'to', 'username'] as const).map(
    (field) => [field, channel[field]?.trim()] as const,
  );
  const password = channel.username?.trim() ? channel.password : '';
  return { ...channel, ...Object.fromEntries(trimmed), password };
}

interface Props {
  channel: Channel;
  /** The recipient as the server has it, if that is on the same channel. */
  stored?: Recipient;
  onChange: (change: Partial<Channel>) => void;
}

export function ChannelFields({ channel, stored, onChange }: Props): JSX.Element | null {
  // Secrets never follow a recipient to another address.
  const keepsSecrets = Boolean(stored) && !channel.url;
  const address = (label: string, placeholder: string, required = true): JSX.Element => (
    <SecretField
      label={label}
      hint={stored && words.storedAddress(stored.address)}
      placeholder={placeholder}
      isAddress
      required={required}
      isStored={Boolean(stored)}
      value={channel.url ?? undefined}
      onValue={(url) => onChange({ url })}
    />
  );
  const secret = (field: 'token' | 'secret' | 'password', required = false): JSX.Element => (
    <SecretField
      label={field !== 'token' ? words[field] : required ? words.botToken : words.accessToken}
      required={required}
      isStored={keepsSecrets && (field !== 'password' || Boolean(stored?.username))}
      removal={required ? undefined : words.removeStored}
      value={channel[field] ?? undefined}
      onValue={(value) => onChange({ [field]: value })}
    />
  );
  const text = (field: 'chat_id' | 'from' | 'to' | 'username', label: string): JSX.Element => (
    <TextField
      label={label}
      inputMode={field === 'chat_id' ? 'text' : 'email'}
      autocapitalize="none"
      required={field === 'chat_id' || field === 'to'}
      value={channel[field] ?? ''}
      onValue={(value) => onChange({ [field]: value })}
    />
  );
  switch (channel.channel) {
    case 'ntfy':
      return (
        <>
          {address(words.topicUrl, 'https://ntfy.sh/…')}
          {secret('token')}
        </>
      );
    case 'telegram':
      return (
        <>
          {secret('token', true)}
          {text('chat_id', words.chatId)}
          {address(words.botServer, 'https://api.telegram.org', false)}
        </>
      );
    case 'email':
      return (
        <>
          {text('to', words.to)}
          {address(words.mailServer, 'smtps://smtp.example.org')}
          {text('username', words.username)}
          {channel.username && secret('password', true)}
          {text('from', words.from)}
        </>
      );
    case 'webhook':
      return (
        <>
          {address(words.webhookUrl, 'https://…')}
          {secret('secret')}
        </>
      );
    case 'web_push':
      return null;
  }
}
