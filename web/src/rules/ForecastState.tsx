import type { JSX } from 'preact';
import type { Zone } from '../api/types';
import { ago, dateTime, dotted, quantity } from '../i18n/format';
import { useSession } from '../state/session';
import { useResource } from '../state/useResource';
import { Health } from '../ui/Health';
import { Loaded } from '../ui/states';
import { words } from './words';

/** The forecast that the zone's guard goes by. */
export function ForecastState({ zone }: { zone: Zone }): JSX.Element {
  const { api } = useSession();
  const forecast = useResource(() => api.forecast(zone.id), [], { refresh: 5000 });
  return (
    <Loaded resource={forecast}>
      {({ points, received, failure }) => {
        const [lowest] = points
          .filter(({ time }) => Date.parse(time) >= Date.now())
          .sort((a, b) => a.air_temperature - b.air_temperature);
        const last = dotted(
          received ? words.forecastReceived(ago(received)) : words.noForecast,
          lowest &&
            words.forecastLowest(
              quantity(lowest.air_temperature, '°C'),
              dateTime(lowest.time, zone.timezone ?? 'UTC'),
            ),
        );
        return <Health last={last} failure={failure} />;
      }}
    </Loaded>
  );
}
