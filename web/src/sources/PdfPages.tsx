import type { JSX } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { useResource } from '../state/useResource';
import { useWidth } from '../state/useWidth';
import { Button } from '../ui/Button';
import { Failure, Loading, Notice } from '../ui/states';
import type { Citation } from './citation';
import { revealMark } from './marks';
import type { PageMarks, Pdf } from './pdf';
import { words } from './words';

const ZOOM_STEP = 1.4;
const MOST_ZOOM = 4;
/** Narrower than this, a whole page is too small to read. */
const READABLE_WIDTH = 560;

/** The zoom at which the marked lines fill the width. */
function zoomOnMarks(sheet: HTMLElement): number {
  const boxes = [...sheet.querySelectorAll('mark.quote')].map((mark) =>
    mark.getBoundingClientRect(),
  );
  if (boxes.length === 0) return 1;
  const width =
    Math.max(...boxes.map((box) => box.right)) - Math.min(...boxes.map((box) => box.left));
  return Math.max(1, Math.min(2.5, (0.88 * sheet.offsetWidth) / width));
}

export function PdfPages({ file, citation }: { file: Blob; citation: Citation }): JSX.Element {
  const cited = citation.source.page ?? 1;
  const [page, setPage] = useState(cited);
  const [zoom, setZoom] = useState(1);
  const frame = useRef<HTMLDivElement>(null);
  const opening = useRef<Promise<Pdf>>();
  const marking = useRef<Promise<Map<number, PageMarks>>>();
  const hasZoomed = useRef(false);
  const width = useWidth(frame);

  const drawn = useResource(
    async () => {
      if (width === 0) return undefined;
      const { openPdf, markPages, drawPage } = await import('./pdf');
      const pdf = await (opening.current ??= openPdf(file));
      const marks = await (marking.current ??= markPages(pdf, citation));
      return {
        page,
        marked: [...marks.keys()],
        pages: pdf.numPages,
        sheet: await drawPage(pdf, page, width * zoom, marks.get(page)),
      };
    },
    [page, width, zoom],
    { keepsPrevious: true, isFixed: true },
  );
  const { sheet, pages = cited, marked = [] } = drawn.data ?? {};

  useEffect(
    () => () =>
      void opening.current?.then(
        (pdf) => pdf.destroy(),
        () => null,
      ),
    [],
  );
  useLayoutEffect(() => {
    if (!sheet) return;
    frame.current?.replaceChildren(sheet);
    frame.current?.scrollTo(0, 0);
    revealMark(sheet);
    if (!hasZoomed.current && width < READABLE_WIDTH) setZoom(zoomOnMarks(sheet));
    hasZoomed.current = true;
  }, [sheet]);

  const isUnmarked = drawn.data?.page === cited && !sheet?.querySelector('mark');
  const others = marked.includes(page) ? marked.filter((other) => other !== page) : [];
  const turnTo = (other: number): void => {
    setPage(other);
    frame.current?.focus();
  };
  return (
    <>
      <Failure error={drawn.error} onRetry={drawn.reload} />
      {isUnmarked && citation.source.kind !== 'image' && <Notice>{words.unmarked}</Notice>}
      {!sheet && !drawn.error && <Loading />}
      <div
        ref={frame}
        class="pdf-frame"
        tabIndex={0}
        role="group"
        aria-label={words.pageOf(page, pages)}
      />
      {others.length > 0 && (
        <div class="pdf-rest">
          {others.map((other) => (
            <Button icon={other < page ? 'left' : 'right'} onClick={() => turnTo(other)}>
              {other < page ? words.beginsOn(other) : words.continuesOn(other)}
            </Button>
          ))}
        </div>
      )}
      <div class="pdf-tools">
        <Button
          tone="quiet"
          icon="left"
          label={words.previous}
          disabled={page <= 1}
          onClick={() => setPage(page - 1)}
        />
        <span aria-live="polite">{sheet && `${page} / ${pages}`}</span>
        <Button
          tone="quiet"
          icon="right"
          label={words.next}
          disabled={page >= pages}
          onClick={() => setPage(page + 1)}
        />
        <span class="grow" />
        {page !== cited && !marked.includes(page) && (
          <Button
            tone="quiet"
            icon="retry"
            label={words.backToPassage}
            onClick={() => setPage(cited)}
          />
        )}
        <Button
          tone="quiet"
          icon="minus"
          label={words.zoomOut}
          disabled={zoom <= 1}
          onClick={() => setZoom(Math.max(1, zoom / ZOOM_STEP))}
        />
        <Button
          tone="quiet"
          icon="plus"
          label={words.zoomIn}
          disabled={zoom >= MOST_ZOOM}
          onClick={() => setZoom(Math.min(MOST_ZOOM, zoom * ZOOM_STEP))}
        />
      </div>
    </>
  );
}
