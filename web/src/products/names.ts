import type { Product } from '../api/types';

/** As the server compares names: without case, spaces and hyphens. */
export function productKey(name: string): string {
  return name
    .normalize('NFKC')
    .replace(/[^\p{Alphabetic}\p{N}]/gu, '')
    .toLowerCase();
}

export function productCalled(products: Product[], name: string): Product | undefined {
  return products.find((own) =>
    [own.name, ...own.aliases].map(productKey).includes(productKey(name)),
  );
}
