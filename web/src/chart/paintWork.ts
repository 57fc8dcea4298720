import type uPlot from 'uplot';
import type { Logged } from '../api/types';
import { themeColour } from '../state/preferences';

/** More lines would hide the readings, so only their heads are drawn. */
const MOST_LINES = 20;

export function paintWork(plot: uPlot, work: Logged[]): void {
  const { ctx: context, bbox: box } = plot;
  const side = 5 * devicePixelRatio;
  context.save();
  context.lineWidth = devicePixelRatio;
  context.setLineDash([side, side]);
  for (const { time, kind } of work) {
    const x = Math.round(plot.valToPos(Date.parse(time), 'x', true));
    context.fillStyle = context.strokeStyle = themeColour(kind === 'spray' ? 'danger' : 'muted');
    context.fill(new Path2D(`M${x} ${box.top + side}l${side} ${-2 * side}h${-2 * side}z`));
    if (work.length <= MOST_LINES) context.stroke(new Path2D(`M${x} ${box.top}v${box.height}`));
  }
  context.restore();
}
