import type { JSX } from 'preact';
import { useEffect, useMemo } from 'preact/hooks';
import { blob } from '../api/http';
import { useResource } from '../state/useResource';
import { words } from './words';

/** Fetched by hand, since an `img` cannot send the token. */
export function Picture({ url, label }: { url: string; label?: string }): JSX.Element {
  const { data, error } = useResource(() => blob(url), [url], { isFixed: true });
  const address = useMemo(
    () => data && URL.createObjectURL(new Blob([data], { type: 'image/jpeg' })),
    [data],
  );
  useEffect(() => () => URL.revokeObjectURL(address ?? ''), [address]);
  if (error) return <span class="muted small">{words.noPicture}</span>;
  return address ? (
    <img class="picture" src={address} alt={label ?? words.picture} />
  ) : (
    <span class="picture" />
  );
}
