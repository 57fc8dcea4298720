import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { useSession } from '../state/session';
import { useResource } from '../state/useResource';
import { Segmented } from '../ui/fields';
import { Page } from '../ui/layout';
import { Empty, Loaded } from '../ui/states';
import { Edits } from './Edits';
import { Explorer } from './Explorer';
import { words } from './words';

export function GraphView({ params }: { params: URLSearchParams }): JSX.Element {
  const { api } = useSession();
  const [showsMap, setShowsMap] = useState(true);
  const mostMentioned = useResource(() => api.entities('', '', 1), [], {
    refresh: (found) => (found?.length ? 0 : 5000),
  });
  const viewSwitch = !!mostMentioned.data?.length && (
    <Segmented
      label={words.view}
      value={showsMap}
      onValue={setShowsMap}
      options={[
        [true, words.map],
        [false, words.list],
      ]}
    />
  );
  return (
    <Page title={words.title} actions={viewSwitch}>
      <Loaded resource={mostMentioned}>
        {([first]) =>
          first ? (
            <Explorer selected={params.get('entity') ?? first.id} showsMap={showsMap} />
          ) : (
            <div class="card">
              <Empty icon="graph" title={words.empty} hint={words.emptyHint} />
            </div>
          )
        }
      </Loaded>
      <Edits />
    </Page>
  );
}
