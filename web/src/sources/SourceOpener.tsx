import type { ComponentChildren, JSX } from 'preact';
import { useSession } from '../state/session';
import type { Citation } from './citation';
import { openCitation } from './opened';

interface Props extends Citation {
  class?: string;
  label?: string;
  children: ComponentChildren;
}

/** Opens the farm's own document in the reader, and public guidance on its publisher's site. */
export function SourceOpener({ source, quote, label, ...rest }: Props): JSX.Element {
  const { api } = useSession();
  if (!source.url) {
    const open = (): void => openCitation(api.farm, { source, quote });
    return <button type="button" aria-label={label} onClick={open} {...rest} />;
  }
  // Another scheme could run a script or start an app.
  if (!/^https?:\/\//i.test(source.url)) return <span {...rest} />;
  return <a href={source.url} target="_blank" rel="noreferrer" aria-label={label} {...rest} />;
}
