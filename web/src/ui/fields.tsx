import type { ComponentChildren, InputHTMLAttributes, JSX } from 'preact';
import { useId } from 'preact/hooks';
import type { Vocabulary } from '../i18n/bilingual';
import { Icon } from './Icon';

export type Option<T = string> = [value: T, label: string];

/** `current` is added if it is not listed, so that a form never loses a value set elsewhere. */
export function optionsOf(terms: Vocabulary, current = ''): Option[] {
  const ids = !current || terms.ids.includes(current) ? terms.ids : [current, ...terms.ids];
  return ids.map((id) => [id, terms.name(id)]);
}

export function optionalNumber(typed: string): number | null {
  return typed ? Number(typed) : null;
}

export function commaList(typed: string): string[] {
  return typed
    .split(',')
    .map((item) => item.trim())
    .filter(Boolean);
}

interface ValueProps<T = string> {
  label: string;
  value: T;
  onValue: (value: T) => void;
}
type TextProps = ValueProps & { hint?: string; suggestions?: string[] } & Omit<
    InputHTMLAttributes,
    'value'
  >;

export function TextField({ label, hint, suggestions, onValue, ...rest }: TextProps): JSX.Element {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <input
        id={id}
        list={suggestions && `${id}-list`}
        aria-describedby={hint && `${id}-hint`}
        autocomplete="off"
        onInput={(event) => onValue(event.currentTarget.value)}
        {...rest}
      />
      {suggestions && (
        <datalist id={`${id}-list`}>
          {suggestions.map((text) => (
            <option key={text} value={text} />
          ))}
        </datalist>
      )}
      {hint && (
        <p id={`${id}-hint`} class="muted small">
          {hint}
        </p>
      )}
    </div>
  );
}

export function TextArea({
  label,
  onValue,
  ...rest
}: ValueProps & { maxLength: number }): JSX.Element {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <textarea
        id={id}
        rows={2}
        onInput={(event) => onValue(event.currentTarget.value)}
        {...rest}
      />
    </div>
  );
}

interface SelectProps extends ValueProps {
  options: Option[];
  hidesLabel?: boolean;
  disabled?: boolean;
  required?: boolean;
}

export function Select({
  label,
  value,
  onValue,
  options,
  hidesLabel,
  disabled,
  required,
}: SelectProps): JSX.Element {
  const id = useId();
  return (
    <div class="field">
      <label for={id} class={hidesLabel ? 'visually-hidden' : undefined}>
        {label}
      </label>
      <select
        id={id}
        value={value}
        disabled={disabled}
        required={required}
        onChange={(event) => onValue(event.currentTarget.value)}
      >
        {options.map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </select>
    </div>
  );
}

export function Checkbox({ label, value, onValue }: ValueProps<boolean>): JSX.Element {
  return (
    <label class="checkbox">
      <input
        type="checkbox"
        checked={value}
        onChange={(event) => onValue(event.currentTarget.checked)}
      />
      {label}
    </label>
  );
}

export function SearchField({ label, value, onValue }: ValueProps): JSX.Element {
  return (
    <div class="search">
      <Icon name="search" />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        maxLength={200}
        value={value}
        onInput={(event) => onValue(event.currentTarget.value)}
      />
    </div>
  );
}

export function Segmented<T>({
  label,
  value,
  onValue,
  options,
}: ValueProps<T> & { options: Option<T>[] }): JSX.Element {
  return (
    <div class="segmented" role="group" aria-label={label}>
      {options.map(([option, text]) => (
        <button
          key={text}
          type="button"
          aria-pressed={option === value}
          onClick={() => onValue(option)}
        >
          {text}
        </button>
      ))}
    </div>
  );
}

export function Form({
  onSubmit,
  children,
}: {
  onSubmit: () => void;
  children: ComponentChildren;
}): JSX.Element {
  const submit = (event: Event): void => {
    event.preventDefault();
    onSubmit();
  };
  return (
    <form class="stack" onSubmit={submit}>
      {children}
    </form>
  );
}
