import type { JSX } from 'preact';
import { Products } from '../products/Products';
import { words as productWords } from '../products/words';
import { navigate } from '../state/route';
import { useSession } from '../state/session';
import { useResource } from '../state/useResource';
import { Segmented } from '../ui/fields';
import { Page } from '../ui/layout';
import { Loaded } from '../ui/states';
import { Entries } from './Entries';
import { words } from './words';

export function JournalView({ params }: { params: URLSearchParams }): JSX.Element {
  const { api } = useSession();
  const part = params.get('part') === 'products' ? 'products' : '';
  const zones = useResource(() => api.zones(), [part], { keepsPrevious: true });
  const parts = (
    <Segmented
      label={words.part}
      value={part}
      onValue={(part) => navigate('journal', { part })}
      options={[
        ['', words.entries],
        ['products', productWords.title],
      ]}
    />
  );
  return (
    <Page title={words.title} actions={parts}>
      <Loaded resource={zones}>
        {(all) => (part ? <Products zones={all} /> : <Entries params={params} zones={all} />)}
      </Loaded>
    </Page>
  );
}
