import type { Source } from '../api/types';
import { common } from '../i18n/common';
import { dotted } from '../i18n/format';

export interface Citation {
  source: Source;
  /** The words that were cited, which are marked more strongly than the rest of the passage. */
  quote?: string;
}

export function sourceLabel(source: Source): string {
  const { document, page, url } = source;
  return dotted(document, url ? sourceTrail(source, 1) : page !== null && common.page(page));
}

/** `most` keeps only the innermost headings. */
export function sourceTrail({ title, headings }: Source, most = Infinity): string {
  return [...new Set([title, ...headings])].filter(Boolean).slice(-most).join(' › ');
}

export function isSameSource(a: Source, b: Source): boolean {
  if (a.url ?? b.url) return a.url === b.url;
  return a.document === b.document && a.version === b.version && a.passage === b.passage;
}
