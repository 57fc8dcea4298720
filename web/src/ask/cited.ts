import type { Reply, Source, SourceReason } from '../api/types';
import { type Citation, isSameSource } from '../sources/citation';

export const CITATION_MARK = /\[(\d+)\]/g;

/** A text whose `[1]` cites its first source. */
export type CitingText = Pick<Reply, 'answer' | 'sources' | 'explanation'> &
  Partial<Pick<Reply, 'mode'>>;

export interface Cited extends Citation {
  reason?: SourceReason;
}

/** The words that the mark at `offset` stands for: all since the mark before, less the headings. */
export function claimBefore(answer: string, offset: number, source: Source): string {
  const before = answer.slice(0, offset).replace(/(\s*\[\d+\])*\s*$/, '');
  const lines = (before.split(/\[\d+\]/).pop() ?? '').split('\n');
  const headings = [source.title, ...source.headings].map((one) => `${one?.replace(/:+$/, '')}:`);
  return lines.filter((line) => !headings.includes(line.split(/ › |: /).pop() ?? '')).join('\n');
}

/** A source may be cited more than once. */
function claimsOf(answer: string, number: number, source: Source): string {
  return [...answer.matchAll(CITATION_MARK)]
    .filter(([, digits]) => Number(digits) === number)
    .map(({ index }) => claimBefore(answer, index, source))
    .join('\n');
}

/** One list for the quoted and the worded answer, which each number their own sources. */
export function citedIn(replies: CitingText[]): Cited[] {
  const all = replies.flatMap(({ answer, sources, explanation }) =>
    sources.map((source, index) => ({
      source,
      quote: claimsOf(answer, index + 1, source),
      reason: explanation?.sources[index],
    })),
  );
  return all.filter(
    ({ source }, index) => all.findIndex((one) => isSameSource(one.source, source)) === index,
  );
}
