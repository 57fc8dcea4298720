import type { JSX } from 'preact';
import type { Receipt } from '../api/types';
import { Explained } from '../ui/Explained';
import { Notice } from '../ui/states';
import { RejectedRows } from './RejectedRows';
import { words } from './words';

export function readable({ rows, rejected }: Receipt): number {
  return rows - rejected;
}

export function Warnings({ receipt }: { receipt: Receipt }): JSX.Element {
  return (
    <>
      {receipt.warnings.map((warning) => (
        <Notice tone="warning">
          <Explained message={warning} />
        </Notice>
      ))}
    </>
  );
}

export function ImportReceipt({ receipt }: { receipt: Receipt }): JSX.Element {
  return (
    <div class="stack" role="alert">
      <Notice tone={receipt.rejected > 0 ? 'warning' : 'good'}>
        <strong>{words.imported(readable(receipt))}</strong>
        {receipt.device && <p>{words.storedAs(receipt.device)}</p>}
      </Notice>
      <Warnings receipt={receipt} />
      {receipt.rejected > 0 && <RejectedRows receipt={receipt} />}
    </div>
  );
}
