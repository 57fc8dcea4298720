import type { Extent } from './letters';

export interface Marks {
  passage: Extent[];
  quote: Extent[];
}
export interface Segment {
  text: string;
  mark: keyof Marks | null;
}

/** Cuts a text, which starts at `offset`, where its marks begin and end. */
export function segments(text: string, { passage, quote }: Marks, offset = 0): Segment[] {
  const edges = [...passage, ...quote].flatMap(({ start, end }) => [start - offset, end - offset]);
  const inner = edges.filter((edge) => edge > 0 && edge < text.length);
  const cuts = [...new Set([0, ...inner])].sort((a, b) => a - b);
  return cuts.map((cut, index) => {
    const holdsCut = ({ start, end }: Extent): boolean =>
      cut + offset >= start && cut + offset < end;
    const mark = quote.some(holdsCut) ? 'quote' : passage.some(holdsCut) ? 'passage' : null;
    return { text: text.slice(cut, cuts[index + 1]), mark };
  });
}

export function revealMark(container: HTMLElement | null): void {
  const mark = container?.querySelector('mark.quote') ?? container?.querySelector('mark');
  mark?.scrollIntoView({ block: 'center', inline: 'center' });
}
