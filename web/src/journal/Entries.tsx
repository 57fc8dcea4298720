import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Logged, Zone } from '../api/types';
import { zoneOptions } from '../greenhouse/zones';
import { common } from '../i18n/common';
import { href, navigate } from '../state/route';
import { useSession } from '../state/session';
import { useResource } from '../state/useResource';
import { Button } from '../ui/Button';
import { optionsOf, Select } from '../ui/fields';
import { Card } from '../ui/layout';
import { Empty, Loaded } from '../ui/states';
import { EntryForm } from './EntryForm';
import { EntryRow } from './EntryRow';
import { Sheets } from './Sheets';
import { kinds, words } from './words';

const PAGE = 30;

interface Props {
  params: URLSearchParams;
  zones: Zone[];
}

export function Entries({ params, zones }: Props): JSX.Element {
  const { api, canWrite } = useSession();
  const filter = {
    zone: zones.find(({ id }) => id === params.get('zone'))?.id ?? '',
    kind: kinds.ids.find((id) => id === params.get('kind')) ?? '',
  };
  const [shown, setShown] = useState(PAGE);
  const [edited, setEdited] = useState<Logged | 'new'>();
  // The one that is not shown tells that there are more.
  const entries = useResource(() => api.journal({ ...filter, limit: shown + 1 }), [filter, shown], {
    refresh: 30_000,
    keepsPrevious: true,
  });
  const addButton = canWrite && zones.length > 0 && (
    <Button tone="primary" icon="plus" onClick={() => setEdited('new')}>
      {words.add}
    </Button>
  );
  return (
    <>
      <Card title={words.entries} actions={addButton}>
        <div class="field-pair journal-filters">
          <Select
            label={words.zone}
            hidesLabel
            options={[['', words.allZones], ...zoneOptions(zones)]}
            value={filter.zone}
            onValue={(zone) => navigate('journal', { ...filter, zone })}
          />
          <Select
            label={words.kind}
            hidesLabel
            options={[['', words.allKinds], ...optionsOf(kinds)]}
            value={filter.kind}
            onValue={(kind) => navigate('journal', { ...filter, kind })}
          />
        </div>
        <Loaded resource={entries}>
          {(all) =>
            all.length === 0 ? (
              <Empty icon="journal" title={words.none} hint={words.noneHint}>
                {canWrite && zones.length === 0 && (
                  <a href={href('greenhouse')}>{words.needsZone}</a>
                )}
              </Empty>
            ) : (
              <>
                <ul class="rows" aria-label={words.entries}>
                  {all.slice(0, shown).map((entry) => (
                    <EntryRow
                      key={entry.id}
                      entry={entry}
                      zones={zones}
                      onCorrect={() => setEdited(entry)}
                      onChange={entries.catchUp}
                    />
                  ))}
                </ul>
                {all.length > shown && (
                  <Button tone="quiet" onClick={() => setShown(shown + PAGE)}>
                    {common.showMore}
                  </Button>
                )}
              </>
            )
          }
        </Loaded>
      </Card>
      <Sheets onChange={entries.reload} />
      {edited && (
        <EntryForm
          entry={edited === 'new' ? undefined : edited}
          filter={filter}
          zones={zones}
          onChange={entries.catchUp}
          onClose={() => setEdited(undefined)}
        />
      )}
    </>
  );
}
