import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Advisory, Device, Zone } from '../api/types';
import { Devices } from '../devices/Devices';
import { NewDevices } from '../devices/NewDevices';
import { words as deviceWords } from '../devices/words';
import { navigate } from '../state/route';
import { useSession } from '../state/session';
import { type Resource, useResource } from '../state/useResource';
import { Button } from '../ui/Button';
import { Segmented } from '../ui/fields';
import { Page } from '../ui/layout';
import { Empty, Failure, Loaded } from '../ui/states';
import { OpenAdvisories } from './Advisories';
import { UnknownZone } from './UnknownZone';
import { words } from './words';
import { ZoneForm } from './ZoneForm';
import { ZonePanel } from './ZonePanel';
import { ZoneTabs } from './ZoneTabs';

interface Props {
  params: URLSearchParams;
  advisories: Resource<Advisory[]>;
  devices: Resource<Device[]>;
}

export function GreenhouseView({ params, advisories, devices }: Props): JSX.Element {
  const { api, canWrite } = useSession();
  const zones = useResource(() => api.zones(), [], { refresh: 5000 });
  const [isAdding, setIsAdding] = useState(false);
  // Kept here, so that what was typed outlives a zone that somebody else deletes.
  const [edited, setEdited] = useState<Zone>();
  const part = params.get('part') === 'devices' ? 'devices' : '';
  const all = zones.data ?? [];
  const wanted = params.get('zone') || all[0]?.id;
  const shown = all.find(({ id }) => id === wanted);
  const open = advisories.data?.filter(({ state }) => state === 'open');
  const openAdvisories = open && <OpenAdvisories advisories={open} zones={all} />;
  const newDevices = <NewDevices devices={devices.data ?? []} />;
  const actions = (
    <div class="cluster">
      {canWrite && (
        <Button icon="plus" onClick={() => setIsAdding(true)}>
          {words.addZone}
        </Button>
      )}
      <Segmented
        label={words.part}
        value={part}
        onValue={(part) => navigate('greenhouse', { part })}
        options={[
          ['', words.zones],
          ['devices', deviceWords.title],
        ]}
      />
    </div>
  );
  return (
    <Page title={words.title} actions={actions}>
      <Loaded resource={zones}>
        {() =>
          part ? (
            <Devices devices={devices} zones={all} />
          ) : !wanted ? (
            <>
              {Boolean(open?.length) && openAdvisories}
              {newDevices}
              <div class="card">
                <Empty icon="greenhouse" title={words.noZones} hint={words.noZonesHint} />
              </div>
            </>
          ) : (
            <>
              {!zones.error && <Failure error={advisories.error} onRetry={advisories.reload} />}
              {openAdvisories}
              {newDevices}
              {all.length > (shown ? 1 : 0) && (
                <ZoneTabs zones={all} current={shown?.id} open={open ?? []} />
              )}
              {shown ? (
                <ZonePanel
                  key={shown.id}
                  zone={shown}
                  metric={params.get('metric')}
                  advisories={advisories.data?.filter(({ zone }) => zone === shown.id) ?? []}
                  onEdit={() => setEdited(shown)}
                />
              ) : (
                <UnknownZone id={wanted} />
              )}
            </>
          )
        }
      </Loaded>
      {isAdding && (
        <ZoneForm
          takenIds={all.map(({ id }) => id)}
          onSaved={(zone) => navigate('greenhouse', { zone })}
          onClose={() => setIsAdding(false)}
        />
      )}
      {edited && (
        <ZoneForm zone={edited} onChange={zones.catchUp} onClose={() => setEdited(undefined)} />
      )}
    </Page>
  );
}
