import type { JSX } from 'preact';
import type { Failing } from '../api/types';
import { common } from '../i18n/common';
import { dateTime } from '../i18n/format';
import { Explained } from './Explained';

interface Props {
  /** When it last worked, in words. */
  last: string;
  failure: Failing | null | undefined;
}

/** How something stands that the server does by itself. */
export function Health({ last, failure }: Props): JSX.Element {
  return (
    <div class="small">
      <p class="muted">{last}</p>
      {failure && (
        <div class="failing">
          <strong>{common.failingSince(dateTime(failure.since))}</strong>
          <Explained message={failure.cause} />
        </div>
      )}
    </div>
  );
}
