// Loaded on demand, with uPlot.

import uPlot from 'uplot';
import 'uplot/dist/uPlot.min.css';
import type { Band, Logged, Series } from '../api/types';
import { STALE_AFTER } from '../greenhouse/zones';
import { DAY, locale, number } from '../i18n/format';
import { themeColour } from '../state/preferences';
import { lineColour } from './lines';
import { paintBands } from './paintBands';
import { paintWork } from './paintWork';

export interface Drawing {
  series: Series;
  bands: Band[];
  work: Logged[];
  timeZone: string;
}
export interface Pointed {
  time: number;
  values: number[];
}

/** A null breaks the line where a probe was silent, so that no readings are made up. */
function track({ points }: Series, probe: number): uPlot.AlignedData {
  const own = points.filter((point) => point.probe === probe && point.flag !== 'implausible');
  const times = own.map((point) => Date.parse(point.time));
  const steps = times
    .slice(1)
    .map((time, index) => time - (times[index] ?? 0))
    .sort((a, b) => a - b);
  const longestStep = Math.max(STALE_AFTER, 3 * (steps[steps.length >> 1] ?? 0));
  const [xs, ys]: [number[], (number | null)[]] = [[], []];
  times.forEach((time, index) => {
    if (time - (times[index - 1] ?? time) > longestStep) {
      xs.push(time - 1);
      ys.push(null);
    }
    xs.push(time);
    ys.push(own[index]?.value ?? null);
  });
  return [xs, ys];
}

/** Takes in the recommended ranges, and those warning limits that are near enough to matter. */
function valueRange(low: number, high: number, bands: Band[]): uPlot.Range.MinMax {
  const limits = (isOptimal: boolean): number[] =>
    bands
      .filter(({ meaning }) => (meaning === 'optimal') === isOptimal)
      .flatMap(({ min, max }) => [min, max])
      .filter((limit) => limit !== null);
  const core = [low, high, ...limits(true)];
  const [bottom, top] = [Math.min(...core), Math.max(...core)];
  const reach = (top - bottom) * 0.6;
  const all = [...core, ...limits(false).filter((at) => at > bottom - reach && at < top + reach)];
  const [min, max] = [Math.min(...all), Math.max(...all)];
  const margin = (max - min) * 0.12 || 1;
  return [min - margin, max + margin];
}

function timeLabel(time: number, step: number, timeZone: string): string {
  const format = (options: Intl.DateTimeFormatOptions): string =>
    new Date(time).toLocaleString(locale(), { timeZone, ...options });
  if (step >= 28 * DAY) return format({ month: 'short' });
  const clock = format({ hour: '2-digit', minute: '2-digit', hourCycle: 'h23' });
  return step >= DAY || clock === '00:00' ? format({ month: 'short', day: 'numeric' }) : clock;
}

/** uPlot's cursor follows only a mouse. */
function followFinger(chart: uPlot): void {
  const follow = ({ touches: [touch] }: TouchEvent): void => {
    const { left, top } = chart.over.getBoundingClientRect();
    if (touch) chart.setCursor({ left: touch.clientX - left, top: touch.clientY - top });
  };
  chart.over.addEventListener('touchstart', follow, { passive: true });
  chart.over.addEventListener('touchmove', follow, { passive: true });
}

export function plot(
  element: HTMLElement,
  width: number,
  { series, bands, work, timeZone }: Drawing,
  onPoint: (pointed: Pointed | null) => void,
): uPlot {
  const axis: uPlot.Axis = {
    stroke: themeColour('muted'),
    font: `13px ${getComputedStyle(element).fontFamily}`,
    grid: { stroke: themeColour('grid'), width: 1 },
    ticks: { show: false },
  };
  const setCursor = ({ cursor: { idx }, data: [times, ...tracks] }: uPlot): void => {
    if (idx == null) return onPoint(null);
    const values = tracks.map((values) => values[idx]).filter((value) => value != null);
    onPoint({ time: times[idx] ?? 0, values });
  };
  const options: uPlot.Options = {
    width,
    height: element.clientHeight,
    ms: 1,
    padding: [8, 24, 0, 0],
    tzDate: (time) => uPlot.tzDate(new Date(time), timeZone),
    legend: { show: false },
    cursor: { y: false, drag: { x: false, y: false } },
    scales: {
      x: { range: [Date.parse(series.from), Date.parse(series.to)] },
      y: { range: (_, low, high) => valueRange(low, high, bands) },
    },
    axes: [
      {
        ...axis,
        size: 30,
        space: 64,
        grid: { show: false },
        values: (_, times, _axis, _space, step) =>
          times.map((time) => timeLabel(time, step, timeZone)),
      },
      {
        ...axis,
        space: 32,
        size: (_, labels: string[] | null) =>
          14 + 8 * Math.max(2, ...(labels ?? []).map((label) => label.length)),
        values: (_, values) => values.map((value) => number(value, 2)),
      },
    ],
    series: [
      {},
      ...series.probes.map((_, probe) => ({
        stroke: themeColour(lineColour(probe)),
        width: series.points.length > 2 * width ? 1 : 2.25,
        points: { show: series.points.length < 40, size: 6, fill: themeColour(lineColour(probe)) },
      })),
    ],
    hooks: {
      drawClear: [(self) => paintBands(self, bands, series.nights)],
      draw: [(self) => paintWork(self, work)],
      setCursor: [setCursor],
      ready: [followFinger],
    },
  };
  return new uPlot(
    options,
    uPlot.join(series.probes.map((_, probe) => track(series, probe))),
    element,
  );
}
