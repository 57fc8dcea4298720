import type { JSX } from 'preact';
import { common } from '../i18n/common';
import { Checkbox, TextField } from './fields';

interface Props {
  label: string;
  hint?: string;
  placeholder?: string;
  /** An address is shown while it is typed. */
  isAddress?: boolean;
  required?: boolean;
  /** The server may hold one, which it never shows. */
  isStored: boolean;
  /** Offers to remove the stored one, under this label. */
  removal?: string;
  /** As the server takes it: undefined keeps the stored one, and the empty string removes it. */
  value: string | undefined;
  onValue: (value: string | undefined) => void;
}

export function SecretField(props: Props): JSX.Element {
  const { label, hint, placeholder, isAddress, required, isStored, removal, value, onValue } =
    props;
  const isRemoved = isStored && value === '';
  return (
    <div class="stack tight">
      <TextField
        label={label}
        hint={hint}
        type={isAddress ? 'url' : 'password'}
        // Otherwise a browser fills in the token that it saved at the sign-in.
        autocomplete={isAddress ? 'off' : 'new-password'}
        placeholder={isStored && !isRemoved ? common.unchanged : placeholder}
        required={required && !isStored}
        disabled={isRemoved}
        value={value ?? ''}
        onValue={(typed) => onValue(typed || undefined)}
      />
      {isStored && removal && (
        <Checkbox
          label={removal}
          value={isRemoved}
          onValue={(removes) => onValue(removes ? '' : undefined)}
        />
      )}
    </div>
  );
}
