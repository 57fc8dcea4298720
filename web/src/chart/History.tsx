import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Band, Reading, Zone } from '../api/types';
import { DAY, MINUTE } from '../i18n/format';
import { metricName } from '../i18n/metrics';
import { useSession } from '../state/session';
import { type Resource, useResource } from '../state/useResource';
import { Button } from '../ui/Button';
import { Segmented } from '../ui/fields';
import { Card } from '../ui/layout';
import { Loaded } from '../ui/states';
import { Chart } from './Chart';
import { words } from './words';

interface Props {
  zone: Zone;
  latest: Reading;
  bands: Resource<Band[]>;
}

/** A chart that can be moved through time. */
export function History({ zone, latest, bands }: Props): JSX.Element {
  const { api } = useSession();
  const [{ days, stepsBack }, setShown] = useState({ days: 1, stepsBack: 0 });
  const load = (): ReturnType<typeof api.series> => {
    const lastTime = Date.parse(latest.time);
    // The period moves by whole minutes, and not with each poll.
    const now = Math.ceil(Date.now() / MINUTE) * MINUTE;
    // An old log would otherwise open on an empty chart.
    const end = now - lastTime > DAY ? lastTime : Math.max(now, lastTime);
    const to = end - stepsBack * days * DAY;
    return api.series(zone.id, latest.metric, { from: to - days * DAY, to });
  };
  const isLive = days === 1 && stepsBack === 0;
  const series = useResource(load, [latest.metric, days, stepsBack, isLive && latest], {
    // A long period takes a megabyte.
    refresh: days > 7 ? MINUTE : undefined,
    keepsPrevious: true,
  });
  const controls = (
    <div class="period-controls">
      <Button
        tone="quiet"
        icon="left"
        label={words.earlier}
        onClick={() => setShown({ days, stepsBack: stepsBack + 1 })}
      />
      <Segmented
        label={words.length}
        value={days}
        onValue={(days) => setShown({ days, stepsBack: 0 })}
        options={[
          [1, words.day],
          [7, words.week],
          [30, words.month],
          [365, words.year],
        ]}
      />
      <Button
        tone="quiet"
        icon="right"
        label={words.later}
        disabled={stepsBack === 0}
        onClick={() => setShown({ days, stepsBack: stepsBack - 1 })}
      />
    </div>
  );
  return (
    <Card title={metricName(series.data?.metric ?? latest.metric)} actions={controls}>
      <Loaded resource={series}>
        {(data) => <Chart series={data} bands={bands} timeZone={zone.timezone ?? 'UTC'} />}
      </Loaded>
    </Card>
  );
}
