import type { JSX } from 'preact';
import type { Device } from '../api/types';
import { ago, dateTime, dotted } from '../i18n/format';
import { Explained } from '../ui/Explained';
import { Notice } from '../ui/states';
import { words } from './words';

export function LastMessage({ device }: { device: Device }): JSX.Element {
  const { last_seen: time, last_payload: payload, problem } = device;
  return (
    <div class="stack tight">
      <div>
        <h3>{words.payload}</h3>
        <p class="muted small">{dotted(ago(time), dateTime(time))}</p>
      </div>
      {payload && (
        <code class="payload" role="group" aria-label={words.payload} tabIndex={0}>
          {payload}
        </code>
      )}
      {problem && (
        <Notice tone="warning">
          <strong>{words.problem}</strong>
          <Explained message={problem} />
        </Notice>
      )}
    </div>
  );
}
