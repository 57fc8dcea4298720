import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { FarmStatus } from '../api/types';
import { dotted, number } from '../i18n/format';
import { RejectedRows } from '../logs/RejectedRows';
import { useSession } from '../state/session';
import { useResource } from '../state/useResource';
import { Card, Page } from '../ui/layout';
import { Loaded } from '../ui/states';
import { DeadLetters } from './DeadLetters';
import { Pager } from './Pager';
import { Stages } from './Stages';
import { Tokens } from './Tokens';
import { modelRoles, words } from './words';

export function SystemView(): JSX.Element {
  const { api, isAdmin } = useSession();
  const status = useResource(() => api.status(), [], { refresh: 3000 });
  return (
    <Page title={words.title}>
      <Loaded resource={status}>
        {(data) => (
          <>
            <Totals status={data} />
            <div class="columns">
              <Stages stages={data.stages} />
              <div class="stack">
                <DeadLetters count={data.dead_letters} />
                {data.rejected_readings > 0 && <RejectedReadings count={data.rejected_readings} />}
                <Models models={data.models} />
              </div>
            </div>
          </>
        )}
      </Loaded>
      {isAdmin && <Tokens />}
    </Page>
  );
}

function Totals({ status }: { status: FarmStatus }): JSX.Element {
  const totals: [string, number][] = [
    [words.documents, status.documents.searchable],
    [words.passages, status.passages],
    [words.waiting, status.stages.reduce((sum, { backlog }) => sum + backlog, 0)],
    [words.deadLetters, status.dead_letters],
  ];
  return (
    <dl class="tiles">
      {totals.map(([name, count]) => (
        <div class="tile">
          <dt class="tile-name">{name}</dt>
          <dd class="tile-value">{number(count)}</dd>
        </div>
      ))}
    </dl>
  );
}

function Models({ models }: { models: Record<string, string> }): JSX.Element {
  return (
    <Card title={words.models}>
      <dl class="models">
        {[...new Set([...modelRoles.ids, ...Object.keys(models)])].map((role) => (
          <div key={role}>
            <dt>{modelRoles.name(role)}</dt>
            <dd>
              {models[role] ? (
                <code>{models[role]}</code>
              ) : (
                <span class="muted">{words.unused}</span>
              )}
            </dd>
          </div>
        ))}
      </dl>
    </Card>
  );
}

function RejectedReadings({ count }: { count: number }): JSX.Element {
  const { api } = useSession();
  const [cursors, setCursors] = useState<number[]>([]);
  const rejections = useResource(
    () => api.rejections(cursors[cursors.length - 1]),
    [cursors, count],
    { keepsPrevious: true },
  );
  return (
    <Card title={`${words.rejectedReadings} (${number(count)})`}>
      <Loaded resource={rejections}>
        {({ messages, next }) => (
          <div>
            {messages.map((one) => (
              <RejectedRows
                key={one.sequence}
                receipt={one}
                origin={dotted(one.zone, one.device)}
              />
            ))}
            <Pager cursors={cursors} next={next} onCursors={setCursors} />
          </div>
        )}
      </Loaded>
    </Card>
  );
}
