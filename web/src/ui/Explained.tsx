import type { JSX } from 'preact';
import { common } from '../i18n/common';
import { explain } from '../i18n/messages/explain';

/** An error or a warning from the server, in the screen's language. */
export function Explained({ message }: { message: string }): JSX.Element {
  const { code, text, detail } = explain(message);
  return (
    <div class="explained" data-code={code}>
      <p>{text}</p>
      <Original text={detail} />
    </div>
  );
}

/** The server's own English, folded away. */
export function Original({ text }: { text: string }): JSX.Element | null {
  if (!text) return null;
  return (
    <details class="original">
      <summary>{common.details}</summary>
      <p lang="en">{text}</p>
    </details>
  );
}
