import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { Advisory, Zone } from '../api/types';
import { History } from '../chart/History';
import { common } from '../i18n/common';
import { MINUTE } from '../i18n/format';
import { Holds } from '../journal/Holds';
import { ImportDialog } from '../logs/ImportDialog';
import { words as logWords } from '../logs/words';
import { Guards } from '../rules/Guards';
import { Rules } from '../rules/Rules';
import { useSession } from '../state/session';
import { useResource } from '../state/useResource';
import { Button } from '../ui/Button';
import { Explained } from '../ui/Explained';
import { Empty } from '../ui/states';
import { PastAdvisories } from './Advisories';
import { worstFirst } from './assess';
import { HeldColumns } from './HeldColumns';
import { ProbeList } from './ProbeList';
import { useLatest } from './useLatest';
import { ValueTile } from './ValueTile';
import { words } from './words';
import { probesByMetric, SIMULATED_DEVICE, zoneCrop, zoneName } from './zones';

const MOST_TILES = 8;

interface Props {
  zone: Zone;
  metric: string | null;
  advisories: Advisory[];
  onEdit: () => void;
}

export function ZonePanel({ zone, metric, advisories, onEdit }: Props): JSX.Element {
  const { api, canWrite } = useSession();
  const [isImporting, setIsImporting] = useState(false);
  const [showsAll, setShowsAll] = useState(false);
  const bands = useResource(() => api.bands(zone.id), [zone.crop, zone.stage], { refresh: MINUTE });
  const rules = useResource(() => api.rules(zone.id), [zone.crop, zone.stage], {
    keepsPrevious: true,
  });
  const limits = { bands: bands.data ?? [], guards: rules.data?.guards ?? [], period: zone.period };
  const latest = probesByMetric(useLatest(zone));
  const charted = latest.find(([newest]) => newest.metric === metric) ?? latest[0];
  const tiles = latest.filter(
    (probes, index) => showsAll || index < MOST_TILES || probes === charted,
  );
  const chart = useRef<HTMLDivElement>(null);
  // On a phone the chart of a tapped value may lie below the screen's edge.
  useEffect(() => {
    const isOutOfSight = (chart.current?.getBoundingClientRect().top ?? 0) > innerHeight * 0.6;
    if (metric && isOutOfSight) chart.current?.scrollIntoView({ block: 'nearest' });
  }, [metric]);
  return (
    <>
      <header class="heading">
        <div class="grow">
          <h2 class="zone-name">{zoneName(zone)}</h2>
          <p class="cluster muted">
            {zoneCrop(zone)}
            {latest.some(([{ device }]) => device === SIMULATED_DEVICE) && (
              <span class="badge">{common.simulated}</span>
            )}
          </p>
        </div>
        {canWrite && (
          <div class="cluster">
            <Button icon="upload" onClick={() => setIsImporting(true)}>
              {logWords.title}
            </Button>
            <Button icon="edit" label={words.editZone} onClick={onEdit} />
          </div>
        )}
      </header>
      <Holds zone={zone} />
      <HeldColumns zone={zone} />
      {charted ? (
        <>
          <nav class="tiles" aria-label={words.liveValues}>
            {tiles.map((probes) => (
              <ValueTile
                key={probes[0].metric}
                zone={zone.id}
                probes={worstFirst(probes, limits)}
                isCurrent={probes === charted}
              />
            ))}
          </nav>
          {tiles.length < latest.length && (
            <Button tone="quiet" onClick={() => setShowsAll(true)}>
              {common.showMore}
            </Button>
          )}
          {charted.length > 1 && (
            <ProbeList metric={charted[0].metric} probes={worstFirst(charted, limits)} />
          )}
          <div ref={chart}>
            <History zone={zone} latest={charted[0]} bands={bands} />
          </div>
        </>
      ) : (
        zone.held.length === 0 && (
          <div class="card">
            <Empty icon="chart" title={words.noReadings} hint={words.noReadingsHint}>
              <code>{`greenhouse/${api.farm}/${zone.id}/readings/sensor-1`}</code>
            </Empty>
          </div>
        )
      )}
      <Guards zone={zone} rules={rules} />
      <Rules zone={zone} rules={rules} metrics={latest.map(([newest]) => newest.metric)} />
      <PastAdvisories advisories={advisories} timeZone={zone.timezone ?? 'UTC'} />
      {zone.warnings.length > 0 && (
        <details class="card">
          <summary>{words.assumed}</summary>
          <ul class="rows">
            {zone.warnings.map((warning) => (
              <li key={warning}>
                <Explained message={warning} />
              </li>
            ))}
          </ul>
        </details>
      )}
      {isImporting && <ImportDialog zone={zone} onClose={() => setIsImporting(false)} />}
    </>
  );
}
