import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { ApiError, json } from '../api/http';
import type { Section } from '../api/types';
import { useResource } from '../state/useResource';
import { Prose } from '../ui/Prose';
import { Failure, Loading, Notice } from '../ui/states';
import { type Citation, sourceTrail } from './citation';
import { findQuote } from './findQuote';
import { type Marks, revealMark, segments } from './marks';
import { Picture } from './Picture';
import { words } from './words';

/** Rows from further down a table are cited under its header, which stands in the text before. */
function marksIn({ before, passage }: Section, { source, quote }: Citation): Marks {
  const cited = source.text.endsWith(passage) ? source.text : passage;
  const header = cited.slice(0, cited.length - passage.length);
  const headerStart = before.lastIndexOf(header.trimEnd());
  const quoted = findQuote(quote, cited);
  const moved = (from: number, to: number, by: number): Marks['quote'] =>
    quoted
      .map(({ start, end }) => ({ start: Math.max(start, from) + by, end: Math.min(end, to) + by }))
      .filter(({ start, end }) => start < end);
  return {
    passage: [{ start: before.length, end: before.length + passage.length }],
    quote: [
      ...(headerStart < 0 ? [] : moved(0, header.length, headerStart)),
      ...moved(header.length, cited.length, before.length - header.length),
    ],
  };
}

/** The passage, marked, in the text around it. */
export function SectionText({ source, quote }: Citation): JSX.Element {
  const url = source.section_url;
  const alone: Section = { before: '', passage: source.text, after: '' };
  const { data, error, reload } = useResource(
    async () => (url ? json<Section>(url) : alone),
    [url],
    { isFixed: true },
  );
  const container = useRef<HTMLDivElement>(null);
  useEffect(() => revealMark(container.current), [data]);
  if (!data && !error) return <Loading />;

  const section = data ?? alone;
  const { before, passage, after } = section;
  const marks = marksIn(section, { source, quote });
  const render = (text: string, offset: number): ComponentChildren =>
    segments(text, marks, offset).map((part) =>
      part.mark ? <mark class={part.mark}>{part.text}</mark> : part.text,
    );
  const isGone = error instanceof ApiError && error.status === 404;
  return (
    <div ref={container} class="section-text" tabIndex={0}>
      {isGone ? (
        <Notice tone="warning">{words.gone}</Notice>
      ) : (
        <Failure error={error} onRetry={reload} />
      )}
      {sourceTrail(source) && <h3>{sourceTrail(source)}</h3>}
      {source.picture_url && <Picture url={source.picture_url} />}
      <Prose text={before + passage + after} render={render} />
      {source.description && (
        <Notice>
          {words.described} {source.description}
        </Notice>
      )}
    </div>
  );
}
