// Finds running text, which may lie in several runs: across columns, pages or a picture.

import { lengthOf, type Letters, type Match, placesOf } from './letters';

const SHORTEST_RUN = 8;
/** A shorter run may be a common phrase, so it counts only near a longer one. */
const SURE_RUN = 48;
const NEAR = 120;
const LEAST_SHARE = 0.3;

/** Finds nothing at all if too little of `wanted` is there. */
export function findProse(wanted: string, searched: Letters): Match[] {
  const runs = trusted(commonRuns(wanted, searched));
  if (lengthOf(runs) < wanted.length * LEAST_SHARE) return [];
  return [...runs, ...strays(wanted, searched, runs)];
}

function commonRuns(wanted: string, searched: Letters): Match[] {
  const runs: Match[] = [];
  const seedLength = Math.min(SHORTEST_RUN, wanted.length);
  for (let at = 0, expected = 0; seedLength > 0 && at + seedLength <= wanted.length;) {
    let best: Match = { at, start: 0, length: 0 };
    for (const start of placesOf(wanted.slice(at, at + seedLength), searched.text)) {
      let length = seedLength;
      while (at + length < wanted.length && searched.text[start + length] === wanted[at + length])
        length++;
      const isNearer = Math.abs(start - expected) < Math.abs(best.start - expected);
      if (length > best.length || (length === best.length && isNearer))
        best = { at, start, length };
    }
    if (at + best.length < wanted.length) best.length -= overrun(best, searched);
    if (best.length > 0) {
      runs.push(best);
      expected = best.start + best.length;
    }
    at += best.length || 1;
  }
  return runs;
}

/** The letters by which a run reaches into what follows it, such as a footer, by chance. */
function overrun({ start, length }: Match, searched: Letters): number {
  for (let back = 0; back < Math.min(SHORTEST_RUN, length); back++)
    if (searched.isPieceEdge(start + length - back)) return back;
  return 0;
}

function trusted(runs: Match[]): Match[] {
  const sure = Math.min(SURE_RUN, Math.max(...runs.map(({ length }) => length)));
  const kept = new Set(runs.filter(({ length }) => length >= sure));
  // A Set's iteration reaches what is added meanwhile, so nearness chains.
  for (const anchor of kept) {
    for (const run of runs) {
      const isNear =
        run.start < anchor.start + anchor.length + NEAR &&
        run.start + run.length > anchor.start - NEAR;
      if (isNear) kept.add(run);
    }
  }
  return runs.filter((run) => kept.has(run));
}

/** What a break cut off from a run, however short and far away. It starts or ends a line. */
function strays(wanted: string, searched: Letters, runs: Match[]): Match[] {
  return [undefined, ...runs].flatMap((before, index) => {
    const after = runs[index];
    const at = before ? before.at + before.length : 0;
    const gap = wanted.slice(at, after?.at);
    const places = searched.wordsAt(gap);
    const start = before
      ? places.find((one) => one >= before.start + before.length && searched.isPieceEdge(one))
      : places
          .filter((one) => one < (after?.start ?? 0) && searched.isPieceEdge(one + gap.length))
          .pop();
    return start === undefined ? [] : [{ at, start, length: gap.length }];
  });
}
