import type { Reading, Zone } from '../api/types';
import { MINUTE } from '../i18n/format';
import { useSession } from '../state/session';
import { useResource } from '../state/useResource';
import { DERIVED_METRICS, STALE_AFTER } from './zones';

/** The latest value of each of the zone's probes, with those that the server derives on request. */
export function useLatest({ id, series }: Zone): Reading[] {
  const { api } = useSession();
  const has = (wanted: string): boolean => series.some(({ metric }) => metric === wanted);
  const times = series
    .filter(({ metric }) => metric === 'relative_humidity')
    .map(({ time }) => Date.parse(time));
  const derive = async (metric: string): Promise<Reading[]> => {
    if (times.length === 0 || !has('air_temperature') || has(metric)) return [];
    const to = Math.max(...times);
    const from = Math.min(...times.filter((time) => to - time <= STALE_AFTER)) - 15 * MINUTE;
    const { points, probes, unit } = await api.series(id, metric, { from, to });
    const last = new Map(points.map((point) => [point.probe, point]));
    return probes.flatMap((probe, index) => {
      const point = last.get(index);
      return point ? [{ ...probe, ...point, metric, unit }] : [];
    });
  };
  const { data: derived = [] } = useResource(
    async () => (await Promise.all(DERIVED_METRICS.map(derive))).flat(),
    series.filter(({ metric }) => ['air_temperature', 'relative_humidity'].includes(metric)),
    { keepsPrevious: true },
  );
  return [...series, ...derived];
}
