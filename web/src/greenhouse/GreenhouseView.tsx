import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Advisory, Device, Zone } from '../api/types';
import { Devices } from '../devices/Devices';
import { NewDevices } from '../devices/NewDevices';
import { words as deviceWords } from '../devices/words';
import { dotted } from '../i18n/format';
import { href, navigate } from '../state/route';
import { useSession } from '../state/session';
import { type Resource, useResource } from '../state/useResource';
import { Button } from '../ui/Button';
import { Segmented } from '../ui/fields';
import { Icon } from '../ui/Icon';
import { Page } from '../ui/layout';
import { Empty, Failure, Loaded } from '../ui/states';
import { OpenAdvisories } from './Advisories';
import { words } from './words';
import { ZoneForm } from './ZoneForm';
import { ZonePanel } from './ZonePanel';
import { isSound, probesByMetric, spread, zoneCrop, zoneName } from './zones';

interface Props {
  params: URLSearchParams;
  advisories: Resource<Advisory[]>;
  devices: Resource<Device[]>;
}

export function GreenhouseView({ params, advisories, devices }: Props): JSX.Element {
  const { api, canWrite } = useSession();
  const zones = useResource(() => api.zones(), [], { refresh: 5000 });
  const [isAdding, setIsAdding] = useState(false);
  const part = params.get('part') === 'devices' ? 'devices' : '';
  const all = zones.data ?? [];
  const shown = all.find(({ id }) => id === params.get('zone')) ?? all[0];
  const open = advisories.data?.filter(({ state }) => state === 'open');
  const openAdvisories = open && (
    <OpenAdvisories advisories={open} zones={all} onAnswered={advisories.reload} />
  );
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
  const onAdded = (zone: string): void => {
    zones.reload();
    navigate('greenhouse', { zone });
  };
  return (
    <Page title={words.title} actions={actions}>
      <Loaded resource={zones}>
        {() =>
          part ? (
            <Devices devices={devices} zones={all} onZonesChange={zones.reload} />
          ) : !shown ? (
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
              {all.length > 1 && (
                <nav class="zone-tabs" aria-label={words.zones}>
                  {all.map((zone) => (
                    <ZoneTab
                      key={zone.id}
                      zone={zone}
                      isCurrent={zone === shown}
                      hasAdvisory={open?.some((one) => one.zone === zone.id) ?? false}
                    />
                  ))}
                </nav>
              )}
              <ZonePanel
                key={shown.id}
                zone={shown}
                metric={params.get('metric')}
                advisories={advisories.data?.filter(({ zone }) => zone === shown.id) ?? []}
                onChange={zones.reload}
              />
            </>
          )
        }
      </Loaded>
      {isAdding && (
        <ZoneForm
          takenIds={all.map(({ id }) => id)}
          onChange={onAdded}
          onClose={() => setIsAdding(false)}
        />
      )}
    </Page>
  );
}

function ZoneTab({
  zone,
  isCurrent,
  hasAdvisory,
}: {
  zone: Zone;
  isCurrent: boolean;
  hasAdvisory: boolean;
}): JSX.Element {
  const glance = dotted(...probesByMetric(zone.series.filter(isSound)).slice(0, 2).map(spread));
  return (
    <a href={href('greenhouse', { zone: zone.id })} aria-current={isCurrent}>
      <strong>
        {zoneName(zone)}
        {hasAdvisory && (
          <span class="alert-mark" role="img" aria-label={words.advisories}>
            <Icon name="warning" />
          </span>
        )}
        {zone.holds.length > 0 && <span class="badge warning">{words.onHold}</span>}
      </strong>
      <small>{glance || zoneCrop(zone) || '–'}</small>
    </a>
  );
}
