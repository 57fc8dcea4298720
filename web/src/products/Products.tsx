import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Product, Zone } from '../api/types';
import { useSession } from '../state/session';
import { useResource } from '../state/useResource';
import { Button } from '../ui/Button';
import { Confirm } from '../ui/Dialog';
import { Card } from '../ui/layout';
import { Empty, Loaded, Notice } from '../ui/states';
import { productCalled } from './names';
import { ProductForm } from './ProductForm';
import { ProductRow } from './ProductRow';
import { words } from './words';

/** Those that leave a zone in doubt because the list lacks them. */
function unlisted(zones: Zone[], products: Product[]): string[] {
  const doubted = zones.flatMap(({ holds }) => holds).filter(({ until }) => !until);
  const names = new Set(doubted.map(({ product }) => product));
  return [...names].filter((name) => !productCalled(products, name));
}

export function Products({ zones }: { zones: Zone[] }): JSX.Element {
  const { api, canWrite } = useSession();
  const products = useResource(() => api.products(), []);
  const [edited, setEdited] = useState<Product | string>();
  const [deleted, setDeleted] = useState<string>();
  const missing = products.data ? unlisted(zones, products.data) : [];
  const addButton = canWrite && products.data && (
    <Button tone="primary" icon="plus" onClick={() => setEdited('')}>
      {words.add}
    </Button>
  );
  return (
    <Card title={words.title} actions={addButton}>
      <p class="muted small">{words.hint}</p>
      {missing.length > 0 && (
        <Notice tone="warning">
          <div class="cluster entry">
            {words.missing}
            {missing.map((name) =>
              canWrite ? (
                <button key={name} class="chip" onClick={() => setEdited(name)}>
                  {name}
                </button>
              ) : (
                <strong key={name}>{name}</strong>
              ),
            )}
          </div>
        </Notice>
      )}
      <Loaded resource={products}>
        {(all) =>
          all.length === 0 ? (
            <Empty icon="journal" title={words.none} hint={words.noneHint} />
          ) : (
            <ul class="rows" aria-label={words.title}>
              {all.map((product) => (
                <ProductRow
                  key={product.name}
                  product={product}
                  onEdit={() => setEdited(product)}
                  onDelete={() => setDeleted(product.name)}
                />
              ))}
            </ul>
          )
        }
      </Loaded>
      {edited !== undefined && (
        <ProductForm
          subject={edited}
          listed={products.data ?? []}
          onChange={products.catchUp}
          onClose={() => setEdited(undefined)}
        />
      )}
      {deleted && (
        <Confirm
          title={words.deleteProduct}
          message={words.deleteMessage(deleted)}
          onConfirm={() => api.deleteProduct(deleted).then(products.catchUp)}
          onClose={() => setDeleted(undefined)}
        />
      )}
    </Card>
  );
}
