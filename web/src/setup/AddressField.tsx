import type { JSX } from 'preact';
import { TextField } from '../ui/fields';
import { Notice } from '../ui/states';
import { words } from './words';

const LOOPBACK = /^https?:\/\/(([^/]+\.)?localhost|127(\.\d+){3}|\[::1\]|0\.0\.0\.0)([:/]|$)/;

export function plainAddress(typed: string): string {
  return new URL(typed).origin;
}

interface Props {
  value: string;
  onValue: (value: string) => void;
}

/** Where another machine reaches the server, which the app can only guess from its own address. */
export function AddressField({ value, onValue }: Props): JSX.Element {
  return (
    <div class="stack tight">
      <TextField
        label={words.address}
        type="url"
        pattern="https?://.+"
        required
        value={value}
        onValue={onValue}
      />
      {LOOPBACK.test(value) && (
        <Notice tone="warning">
          <p>{words.onlyHere}</p>
          <code>--listen 0.0.0.0:8420 --mqtt-listen 0.0.0.0:8883</code>
        </Notice>
      )}
    </div>
  );
}
