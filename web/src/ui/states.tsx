import type { ComponentChildren, JSX } from 'preact';
import { common, explainError } from '../i18n/common';
import type { Resource } from '../state/useResource';
import { Button } from './Button';
import { Original } from './Explained';
import { Icon, type IconName } from './Icon';

export function Loading({ label = common.loading }: { label?: string }): JSX.Element {
  return (
    <p class="loading" role="status">
      <span class="spinner" />
      {label}
    </p>
  );
}

interface EmptyProps {
  icon: IconName;
  title: string;
  hint?: string;
  children?: ComponentChildren;
}

export function Empty({ icon, title, hint, children }: EmptyProps): JSX.Element {
  return (
    <div class="empty">
      <span class="emblem">
        <Icon name={icon} />
      </span>
      <p class="empty-title">{title}</p>
      {hint && <p class="muted">{hint}</p>}
      {children}
    </div>
  );
}

interface NoticeProps {
  tone?: 'info' | 'warning' | 'good';
  children: ComponentChildren;
}

export function Notice({ tone = 'info', children }: NoticeProps): JSX.Element {
  return (
    <div class={`notice ${tone}`}>
      <Icon name={tone === 'good' ? 'check' : tone} />
      <div class="grow">{children}</div>
    </div>
  );
}

export function Failure({
  error,
  onRetry,
}: {
  error: unknown;
  onRetry?: () => void;
}): JSX.Element | null {
  if (!error) return null;
  const { summary, advice, detail, canRetry } = explainError(error);
  return (
    <div class="notice danger" role="alert">
      <Icon name="warning" />
      <div class="grow">
        <strong>{summary}</strong>
        {advice && <p class="small">{advice}</p>}
        <Original text={detail} />
      </div>
      {onRetry && canRetry && <Button onClick={onRetry}>{common.retry}</Button>}
    </div>
  );
}

interface LoadedProps<T> {
  resource: Resource<T>;
  children: (data: T) => ComponentChildren;
}

/** A failed refresh is shown above the last good data, not in its place. */
export function Loaded<T>({ resource, children }: LoadedProps<T>): JSX.Element {
  const { data, error, reload } = resource;
  return (
    <>
      <Failure error={error} onRetry={reload} />
      {data === undefined ? !error && <Loading /> : children(data)}
    </>
  );
}
