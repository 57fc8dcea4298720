import type { JSX } from 'preact';
import type { Band, Series } from '../api/types';
import { SIMULATED_DEVICE } from '../greenhouse/zones';
import { common } from '../i18n/common';
import { dateTime, dotted, duration, quantity, range } from '../i18n/format';
import { periods } from '../i18n/metrics';
import { SourceLink } from '../sources/SourceLink';
import { useSession } from '../state/session';
import { type Resource, useResource } from '../state/useResource';
import { Empty } from '../ui/states';
import { shownBands } from './bands';
import { Canvas } from './Canvas';
import { ExportButton } from './ExportButton';
import { lineColour } from './lines';
import { meanings, words } from './words';
import { WorkKey } from './WorkKey';

interface Props {
  series: Series;
  bands: Resource<Band[]>;
  timeZone: string;
}

function bandName({ meaning, period }: Band): string {
  return dotted(meanings.name(meaning), period && periods.name(period));
}

/** One metric's readings over the manuals' ranges, with their figures and sources. */
export function Chart({ series, bands, timeZone }: Props): JSX.Element {
  const { zone, metric, unit, probes, step_seconds: step } = series;
  const { api } = useSession();
  const span = { zone, from: series.from, to: series.to };
  const { data = [], error } = useResource(() => api.journal(span), [span], {
    keepsPrevious: true,
  });
  // The last period's entries stay until the next come, so that a live chart does not flicker.
  const work = data.filter(
    ({ time }) =>
      Date.parse(time) >= Date.parse(span.from) && Date.parse(time) <= Date.parse(span.to),
  );
  const shown = shownBands(bands.data ?? [], metric);
  const ends = [series.from, series.to].map((time) => dateTime(time, timeZone));
  const period = `${ends.join(' – ')} (${timeZone})`;
  if (series.count === 0) return <Empty icon="chart" title={words.noReadings} hint={period} />;
  return (
    <>
      <dl class="figures">
        <div>
          <dt>{words.lowest}</dt>
          <dd>{quantity(series.min, unit)}</dd>
        </div>
        <div>
          <dt>{words.mean}</dt>
          <dd>{quantity(series.mean, unit)}</dd>
        </div>
        <div>
          <dt>{words.highest}</dt>
          <dd>{quantity(series.max, unit)}</dd>
        </div>
      </dl>
      <Canvas series={series} bands={shown} work={work} timeZone={timeZone} />
      <WorkKey zone={zone} work={work} timeZone={timeZone} />
      {probes.length > 1 && (
        <ul class="cluster small">
          {probes.map(({ device, column }, probe) => (
            <li class="line-key">
              <span style={{ background: `var(--${lineColour(probe)})` }} />
              {dotted(device, column)}
            </li>
          ))}
        </ul>
      )}
      {shown.length > 0 ? (
        <ul class="legend" aria-label={words.legend}>
          {shown.map((band) => (
            <li>
              <span class={`swatch ${band.meaning}`} />
              <div>
                <p>
                  {bandName(band)} <strong>{range(band.min, band.max, unit)}</strong>
                </p>
                <SourceLink source={band.source} quote={band.quote} />
              </div>
            </li>
          ))}
        </ul>
      ) : (
        <p class="muted small">{bands.error ? words.bandsFailed : bands.data && words.noBands}</p>
      )}
      <div class="heading chart-footer">
        <p class="grow muted small">
          {dotted(
            period,
            series.devices.includes(SIMULATED_DEVICE) && common.simulated,
            step !== null && words.averaged(duration(step / 60)),
            !!error && words.workFailed,
            series.flagged > 0 && words.flagged(series.flagged),
          )}
        </p>
        <ExportButton series={series} timeZone={timeZone} />
      </div>
    </>
  );
}
