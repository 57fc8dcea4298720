import type { JSX } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { dateTime, quantity, range } from '../i18n/format';
import { metricName } from '../i18n/metrics';
import { language, theme } from '../state/preferences';
import { useResource } from '../state/useResource';
import { useWidth } from '../state/useWidth';
import { Failure } from '../ui/states';
import type { Drawing, Pointed } from './plot';
import { words } from './words';

export function Canvas(drawing: Drawing): JSX.Element {
  const { series, bands, work, timeZone } = drawing;
  const element = useRef<HTMLDivElement>(null);
  const width = useWidth(element);
  const [pointed, setPointed] = useState<Pointed | null>(null);
  const library = useResource(() => import('./plot'), [], { isFixed: true });
  // A poll that brings nothing new must not draw it again under the pointer.
  const content = useMemo(() => JSON.stringify(series), [series]);
  useEffect(() => {
    if (!library.data || !element.current || width === 0) return;
    const chart = library.data.plot(element.current, width, drawing, setPointed);
    return () => chart.destroy();
  }, [
    library.data,
    width,
    content,
    JSON.stringify([bands, work]),
    timeZone,
    theme.get(),
    language.get(),
  ]);
  const label = words.chartOf(
    metricName(series.metric),
    range(series.min, series.max, series.unit),
  );
  return (
    <div class="plot">
      <Failure error={library.error} onRetry={() => location.reload()} />
      <div ref={element} class="plot-canvas" role="img" aria-label={label} />
      {pointed && pointed.values.length > 0 && (
        <p class="plot-readout">
          {dateTime(pointed.time, timeZone)}{' '}
          <strong>{pointed.values.map((value) => quantity(value, series.unit)).join(' / ')}</strong>
        </p>
      )}
    </div>
  );
}
