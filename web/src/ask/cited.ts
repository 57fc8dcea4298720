import type { Reply, Source, SourceReason } from '../api/types';
import { type Citation, isSameSource } from '../sources/citation';
import { CELL_SEPARATOR } from '../ui/Prose';

export const CITATION_MARK = /\[(\d+)\]/g;

/** A text whose `[1]` cites its first source. */
export type CitingText = Pick<Reply, 'answer' | 'sources' | 'explanation'>;

export interface Cited extends Citation {
  reason?: SourceReason;
}

/** The words that the mark at `offset` stands for: its line, and those of a list that it ends. */
export function claimBefore(answer: string, offset: number, source: Source): string {
  const before = answer.slice(0, offset).replace(/(\s*\[\d+\])*\s*$/, '');
  const lines = (before.split(/\[\d+\]/).pop() ?? '').split('\n');
  const last = lines.pop() ?? '';
  // Marking a row from its header on would take in the rows between them.
  if (last.includes(CELL_SEPARATOR)) return last;
  return [...lines.filter((line) => line && source.text.includes(line)), last].join('\n');
}

/** One list for the quoted and the worded answer, which each number their own sources. */
export function citedIn(replies: CitingText[]): Cited[] {
  const all = replies.flatMap(({ answer, sources, explanation }) =>
    sources.map((source, index) => ({
      source,
      quote: claimBefore(answer, Math.max(0, answer.indexOf(`[${index + 1}]`)), source),
      reason: explanation?.sources[index],
    })),
  );
  return all.filter(
    ({ source }, index) => all.findIndex((one) => isSameSource(one.source, source)) === index,
  );
}
