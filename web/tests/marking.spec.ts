import { expect, test } from '@playwright/test';
import type { Source } from '../src/api/types';
import { findQuote } from '../src/sources/findQuote';
import { locate, type Piece } from '../src/sources/locate';

function markedOn(pieces: Piece[], source: Partial<Source>, quote?: string): string[] {
  const found = locate({ source: source as Source, quote }, pieces);
  return pieces.flatMap(
    ({ text }, at) => found.get(at)?.quote.map(({ start, end }) => text.slice(start, end)) ?? [],
  );
}

function marked(text: string, lines: string[]): string[] {
  const pieces = lines.map((line, y) => ({ text: line, x: 0, y }));
  return markedOn(pieces, { kind: 'text', text });
}

/** The passage with its quoted parts in stars. */
function starred(quote: string, passage: string): string {
  return findQuote(quote, passage).reduceRight(
    (text, { start, end }) =>
      `${text.slice(0, start)}*${text.slice(start, end)}*${text.slice(end)}`,
    passage,
  );
}

test('a passage is found across hyphens, ligatures and a running head', () => {
  const pieces = [
    'Unrelated. Open the roof ven-',
    'tilators ﬁrst, before',
    'Page 2',
    'the air is hot. More.',
  ];
  expect(marked('Open the roof ventilators first, before the air is hot.', pieces)).toEqual([
    'Open the roof ven-',
    'tilators ﬁrst, before',
    'the air is hot.',
  ]);
});

test('a sentence’s last word is found beyond a long footer that starts like it', () => {
  const start = 'Open the roof ventilators before the air under them gets too';
  const footer = 'How to cite this guide, and whom to ask about it. '.repeat(5);
  expect(marked(`${start} hot.`, [start, footer, 'hot. More.'])).toEqual([start, 'hot.']);
});

test('Korean is found whatever its spacing and composition', () => {
  const pieces = ['야간 온', '도를낮춘다.'.normalize('NFD')];
  expect(marked('야간 온도를 낮춘다.', pieces)).toEqual(pieces);
});

test('a chance phrase is not taken for the passage', () => {
  expect(
    marked('Keep the temperature low through the long winter nights.', ['The temperature.']),
  ).toEqual([]);
  expect(marked('', ['Anything'])).toEqual([]);
});

test('a figure that comes twice is marked in its own row, with its sign', () => {
  // Without their signs, the two rows' figures are the same.
  const columns = [
    ['Crop', 'Basil', 'Kale'],
    ['Lowest', '5', '-5'],
  ];
  const pieces = columns.flatMap((cells, x) =>
    cells.map((text, y) => ({ text, x: 100 * x, y: 16 * y })),
  );
  const table = { kind: 'table', text: 'Crop | Lowest\nBasil | 5\nKale | -5' } as const;
  expect(markedOn(pieces, table, 'Kale | -5')).toEqual(['Kale', '-5']);
  expect(markedOn(pieces, table, 'Basil | 5')).toEqual(['Basil', '5']);
});

test('each part of a quote is found, and nothing between them', () => {
  for (const [quote, expected] of [
    ['Pests › Mites: Look. … Spray. — Tomato', '*Look.* Wait. *Spray.*'],
    ['Control:\n- Vent.', 'Control:\n- Prune.\n*Control:*\n- Mulch.\n*- Vent.*'],
    ['Crop | pH\nTomato | 5.8', '*Crop | pH*\nCherry Tomato | 5.8\n*Tomato | 5.8*'],
    ['Water at dawn (7).', 'Prune. *Water at dawn[7].*'],
    ['House 1: 20 °C', '*Keep it at 20 °C by day.*'],
  ] as const)
    expect(starred(quote, expected.replaceAll('*', ''))).toBe(expected);
});
