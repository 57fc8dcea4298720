import type { JSX } from 'preact';
import { useSession } from '../state/session';
import { useResource } from '../state/useResource';
import { Empty, Loading } from '../ui/states';
import { words } from './words';

/** In place of a link's zone. It asks again, since the zone may be newer than the list. */
export function UnknownZone({ id }: { id: string }): JSX.Element {
  const { api } = useSession();
  const { data: zones, error } = useResource(() => api.zones(), [id]);
  const mayExist = zones ? zones.some((zone) => zone.id === id) : !error;
  if (mayExist) return <Loading />;
  return (
    <div class="card">
      <Empty icon="search" title={words.unknownZone(id)} hint={words.unknownZoneHint} />
    </div>
  );
}
