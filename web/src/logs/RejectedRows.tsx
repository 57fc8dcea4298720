import type { JSX } from 'preact';
import type { Receipt } from '../api/types';
import { dotted } from '../i18n/format';
import { Explained } from '../ui/Explained';
import { words } from './words';

export function RejectedRows({
  receipt,
  origin,
}: {
  receipt: Receipt;
  origin?: string;
}): JSX.Element {
  return (
    <details>
      <summary>{dotted(origin, words.rejected(receipt.rejected))}</summary>
      <ul class="stack tight small">
        {receipt.rejected_rows.map(({ line, cause, text }) => (
          <li>
            {line > 0 && <strong>{words.line(line)} </strong>}
            <Explained message={cause} />
            {text && <code>{text}</code>}
          </li>
        ))}
      </ul>
    </details>
  );
}
