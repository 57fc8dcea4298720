// Finds a cited passage, and the words quoted from it, in the text of a PDF's pages.

import type { Citation } from './citation';
import { findProse } from './findProse';
import { findQuote } from './findQuote';
import { findTable, type Position } from './findTable';
import { Letters, pairs } from './letters';
import type { Marks } from './marks';

export interface Piece extends Position {
  text: string;
}

/** The marks of each piece that has any. */
export function locate({ source, quote }: Citation, pieces: Piece[]): Map<number, Marks> {
  const wanted = new Letters([source.text]);
  const searched = new Letters(pieces.map(({ text }) => text));
  const cells = source.kind === 'table' ? findTable(source.text, searched, pieces) : [];
  const found = pairs(cells.length > 0 ? cells : findProse(wanted.text, searched));
  // The quote is found in the passage and not on the page, where its words may stand twice.
  const extents = findQuote(quote, source.text);
  const isQuoted = (letter: number): boolean => {
    const at = wanted.origins[letter]?.start ?? -1;
    return extents.some(({ start, end }) => at >= start && at < end);
  };
  const passages = searched.stretches(found.map(([, at]) => at));
  const quotes = searched.stretches(found.flatMap(([own, at]) => (isQuoted(own) ? [at] : [])));
  return new Map(
    [...passages].map(([piece, passage]) => [piece, { passage, quote: quotes.get(piece) ?? [] }]),
  );
}
