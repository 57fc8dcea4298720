import type { JSX } from 'preact';
import { ApiError } from '../api/http';
import type { Series } from '../api/types';
import { decimalsOf, duration } from '../i18n/format';
import { useSession } from '../state/session';
import { useAction } from '../state/useAction';
import { Button } from '../ui/Button';
import { download } from '../ui/download';
import { Failure } from '../ui/states';
import { toast } from '../ui/toasts';
import { csvText, localTimes } from './csv';
import { words } from './words';

interface Props {
  series: Series;
  timeZone: string;
}

function seriesCsv({ series, timeZone }: Props): string {
  const { zone, metric, unit, points, probes, step_seconds: step } = series;
  const local = localTimes(timeZone);
  // It rounds as the screen does, which `toFixed` does not always.
  const rounding = new Intl.NumberFormat('en', {
    maximumFractionDigits: decimalsOf(unit),
    useGrouping: false,
  });
  const kind = step === null ? 'value' : `mean_of_${step / 60}_min`;
  const header = ['time', 'zone', 'metric', kind, 'unit', 'device', 'column', 'flag'];
  const rows = points.map(({ time, value, flag, probe }) => {
    const { device = '', column = '' } = probes[probe] ?? {};
    const shown = Number(rounding.format(value));
    return [local(time), zone, metric, shown, unit ?? '', device, column, flag ?? ''];
  });
  return csvText([header, ...rows]);
}

/** Saves every reading of a chart's period, also where the chart shows means. */
export function ExportButton({ series: shown, timeZone }: Props): JSX.Element {
  const { api } = useSession();
  const action = useAction();
  const everyPoint = async (): Promise<Series> => {
    const span = { from: Date.parse(shown.from), to: Date.parse(shown.to) };
    try {
      return await api.rawSeries(shown.zone, shown.metric, span);
    } catch (error) {
      const areTooMany = error instanceof ApiError && error.status === 400;
      if (areTooMany) return shown;
      throw error;
    }
  };
  const save = async (): Promise<void> => {
    const series = shown.step_seconds === null ? shown : await everyPoint();
    const { zone, metric, to, step_seconds: step } = series;
    const day = localTimes(timeZone)(to).slice(0, 10);
    const name = `${zone}-${metric.replaceAll('/', '_')}-${day}${step === null ? '' : '-means'}`;
    download(`${name}.csv`, seriesCsv({ series, timeZone }));
    if (step !== null) toast(words.exportedMeans(duration(step / 60)));
  };
  return (
    <>
      <Button tone="quiet" icon="download" isBusy={action.isBusy} onClick={() => action.run(save)}>
        {words.exportCsv}
      </Button>
      <Failure error={action.error} />
    </>
  );
}
