import { expect, test } from '@playwright/test';
import { spansOf } from '../src/chart/bands';
import { csvCell, localTimes } from '../src/chart/csv';
import { numberedName } from '../src/library/files';

test('CSV cells cannot start a formula or break a row', () => {
  expect(['=A1', '+1', '-x', '@x', ' =1', 'a,"b"', -3.5].map(csvCell)).toEqual([
    "'=A1",
    "'+1",
    "'-x",
    "'@x",
    "' =1",
    '"a,""b"""',
    '-3.5',
  ]);
});

test('an exported time has the offset that the zone had then', () => {
  expect(
    ['2024-11-03T04:00:00Z', '2024-11-03T05:00:00.5Z'].map(localTimes('America/St_Johns')),
  ).toEqual(['2024-11-03T01:30:00-02:30', '2024-11-03T01:30:00-03:30']);
});

test('days are what lies between the nights that the server gives', () => {
  const at = (time: number): string => new Date(time).toISOString();
  const nights: [string, string][] = [
    [at(0), at(20)],
    [at(50), at(80)],
  ];
  const span = { from: 10, to: 90 };
  expect(spansOf('night', span, nights)).toEqual([
    { from: 10, to: 20 },
    { from: 50, to: 80 },
  ]);
  expect(spansOf('day', span, nights)).toEqual([
    { from: 20, to: 50 },
    { from: 80, to: 90 },
  ]);
  expect(spansOf('day', span, [])).toEqual([span]);
});

test('a numbered name keeps its folder and its ending', () => {
  expect(['a/guide.v1.pdf', 'v1.0/notes'].map((name) => numberedName(name, 2))).toEqual([
    'a/guide.v1 (2).pdf',
    'v1.0/notes (2)',
  ]);
});
