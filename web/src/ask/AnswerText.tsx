import type { ComponentChildren, JSX } from 'preact';
import { isSameSource, sourceLabel } from '../sources/citation';
import { SourceOpener } from '../sources/SourceOpener';
import { Prose } from '../ui/Prose';
import { CITATION_MARK, type Cited, type CitingText, claimBefore } from './cited';
import { words } from './words';

export function AnswerText({ reply, cited }: { reply: CitingText; cited: Cited[] }): JSX.Element {
  const render = (text: string, start: number): ComponentChildren => {
    const parts: ComponentChildren[] = [];
    let end = 0;
    for (const { 0: mark, 1: digits, index } of text.matchAll(CITATION_MARK)) {
      const source = reply.sources[Number(digits) - 1];
      if (!source) continue;
      const number = cited.findIndex((one) => isSameSource(one.source, source)) + 1;
      // A model's words are not in the source, but those that it was given to word are.
      const quote =
        reply.mode === 'llm'
          ? cited[number - 1]?.quote
          : claimBefore(reply.answer, start + index, source);
      const claim = text.slice(end, index).trimEnd();
      // The last word goes with the mark, which would otherwise stand alone on a line.
      const lastWord = claim.search(/\S{0,12}$/u);
      parts.push(
        claim.slice(0, lastWord),
        <span class="unbroken">
          {claim.slice(lastWord)}
          <SourceOpener
            class="citation"
            label={`${words.source(number)}: ${sourceLabel(source)}`}
            source={source}
            quote={quote}
          >
            {number}
          </SourceOpener>
        </span>,
      );
      end = index + mark.length;
    }
    return [...parts, text.slice(end)];
  };
  return <Prose text={reply.answer} render={render} />;
}
