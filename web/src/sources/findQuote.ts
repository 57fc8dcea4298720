// Finds what an answer quotes in the passage that it cites.

import { findProse } from './findProse';
import { type Extent, Letters, pairs, placesOf } from './letters';

/** The server puts these between the parts, after the headings and before the terms of use. */
const GAP = /\n| … /;
const AFTER_HEADINGS = ': ';
const BEFORE_TERMS = ' — ';
const IN_A_CLAUSE = /[\p{L}\p{N}] *$/u;

/** Each part that is quoted. Failing that, what resembles the quote, or else the whole passage. */
export function findQuote(quote: string | undefined, passage: string): Extent[] {
  const parts = (quote ?? '').split(GAP).filter((part) => part.trim());
  const found = verbatim(parts, passage);
  if (found.length > 0) return found;
  const searched = new Letters([passage]);
  const alike = pairs(findProse(new Letters(parts.slice(-1)).text, searched));
  return (
    searched.stretches(alike.map(([, at]) => at)).get(0) ?? [{ start: 0, end: passage.length }]
  );
}

/** Goes backwards, so that a lead which comes twice is taken where it leads to the quoted item. */
function verbatim(parts: string[], passage: string): Extent[] {
  const found: Extent[] = [];
  for (const part of [...parts].reverse()) {
    const places = readings(part).map((words) =>
      // What follows another colon, such as a sensor's "20 °C", may be there by chance.
      extentsOf(words, passage).filter(
        ({ start }) => part.trim().startsWith(words) || !IN_A_CLAUSE.test(passage.slice(0, start)),
      ),
    );
    const all = places.find((extents) => extents.length > 0) ?? [];
    // "Tomato | 5.8" also ends the row "Cherry Tomato | 5.8".
    const lines = all.filter(
      ({ start, end }) => (passage[start - 1] ?? '\n') + (passage[end] ?? '\n') === '\n\n',
    );
    const likely = lines.length > 0 ? lines : all;
    const chosen = likely.filter(({ end }) => end <= (found[0]?.start ?? 0)).pop() ?? likely[0];
    if (chosen) found.unshift(chosen);
  }
  return found;
}

/** The part with and without what the server may have put around it, the longest first. */
function readings(part: string): string[] {
  const starts = [0, ...placesOf(AFTER_HEADINGS, part).map((at) => at + AFTER_HEADINGS.length)];
  const ends = [part.length, ...placesOf(BEFORE_TERMS, part)];
  return starts
    .flatMap((start) => ends.map((end) => part.slice(start, end).trim()))
    .filter(Boolean)
    .sort((a, b) => b.length - a.length);
}

/** A manual's own footnote mark, as in "dawn[7]", is quoted as "dawn (7)". */
function extentsOf(words: string, passage: string): Extent[] {
  const pattern = words
    .split(/ ?\((\d+(?:, ?\d+)*)\)/)
    .map((text, index) =>
      index % 2 ? `\\s*[[(]${text}[\\])]` : text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'),
    )
    .join('');
  return [...passage.matchAll(new RegExp(pattern, 'g'))].map(({ 0: text, index }) => ({
    start: index,
    end: index + text.length,
  }));
}
