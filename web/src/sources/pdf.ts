// Loaded on demand, since pdf.js is many times the size of the app.

import {
  getDocument,
  GlobalWorkerOptions,
  type PDFDocumentProxy,
  TextLayer,
} from 'pdfjs-dist/legacy/build/pdf.mjs';
import workerUrl from 'pdfjs-dist/legacy/build/pdf.worker.min.mjs?url';
import type { Citation } from './citation';
import { locate, type Piece } from './locate';
import { type Marks, segments } from './marks';

const DATA = import.meta.env.DEV ? '/node_modules/pdfjs-dist' : '/pdfjs';
/** Phones refuse a larger canvas. */
const MOST_PIXELS = 12e6;
/** Points from the top of one page to that of the next, where they are searched as one. */
const PAGE_PITCH = 1000;

GlobalWorkerOptions.workerSrc = workerUrl;

export type Pdf = PDFDocumentProxy;
/** For each piece of a page's text. */
export type PageMarks = (Marks | undefined)[];

export async function openPdf(file: Blob): Promise<Pdf> {
  return getDocument({
    data: await file.arrayBuffer(),
    cMapUrl: `${DATA}/cmaps/`,
    standardFontDataUrl: `${DATA}/standard_fonts/`,
    wasmUrl: `${DATA}/wasm/`,
    iccUrl: `${DATA}/iccs/`,
    isEvalSupported: false,
    verbosity: 0,
  }).promise;
}

/** Draws a page `width` CSS pixels wide, under a layer of selectable text that holds the marks. */
export async function drawPage(
  pdf: Pdf,
  number: number,
  width: number,
  marks: PageMarks = [],
): Promise<HTMLElement> {
  const page = await pdf.getPage(number);
  const viewport = page.getViewport({ scale: width / page.getViewport({ scale: 1 }).width });
  const density = Math.min(devicePixelRatio, Math.sqrt(MOST_PIXELS / (width * viewport.height)));
  const canvas = document.createElement('canvas');
  canvas.width = Math.floor(width * density);
  canvas.height = Math.floor(viewport.height * density);
  const container = document.createElement('div');
  container.className = 'pdf-text';
  const textContentSource = await page.getTextContent();
  // pdf.js measures in the document's language. The app's may pick another font, and shift marks.
  container.lang = textContentSource.lang ?? '';
  const layer = new TextLayer({ textContentSource, container, viewport });
  const transform = [density, 0, 0, density, 0, 0];
  await Promise.all([page.render({ canvas, viewport, transform }).promise, layer.render()]);
  layer.textDivs.forEach((span, piece) => mark(span, marks[piece]));

  const sheet = document.createElement('div');
  sheet.className = 'pdf-sheet';
  sheet.style.width = `${width}px`;
  sheet.style.setProperty('--total-scale-factor', String(viewport.scale * viewport.userUnit));
  sheet.append(canvas, container);
  return sheet;
}

async function piecesOf(pdf: Pdf, page: number): Promise<(Piece & { page: number })[]> {
  if (page < 1 || page > pdf.numPages) return [];
  const { items } = await (await pdf.getPage(page)).getTextContent();
  return items.flatMap((item) => {
    if (!('str' in item)) return [];
    // A table may be printed on its side, so positions follow the direction of the writing.
    const [a = 1, b = 0, , , x = 0, y = 0] = item.transform as number[];
    const size = Math.hypot(a, b) || 1;
    const [along, up] = [(a * x + b * y) / size, (a * y - b * x) / size];
    return [{ page, text: item.str, x: along, y: page * PAGE_PITCH - up }];
  });
}

/**
 * A passage is cited by the page on which it starts. Text may run on, even past a page of
 * pictures, and a table's header may stand on the page before.
 */
export async function markPages(pdf: Pdf, citation: Citation): Promise<Map<number, PageMarks>> {
  const cited = citation.source.page ?? 1;
  const numbers =
    citation.source.kind === 'table' ? [cited, cited - 1] : [cited, cited + 1, cited + 2];
  const pieces = (await Promise.all(numbers.map((number) => piecesOf(pdf, number)))).flat();
  const found = locate(citation, pieces);
  const pages = numbers.map((number): [number, PageMarks] => [
    number,
    pieces.flatMap(({ page }, piece) => (page === number ? [found.get(piece)] : [])),
  ]);
  return new Map(pages.filter(([, marks]) => marks.some(Boolean)));
}

function mark(span: HTMLElement, marks: Marks | undefined): void {
  if (!marks) return;
  span.replaceChildren(
    ...segments(span.textContent, marks).map(({ text, mark }) =>
      mark
        ? Object.assign(document.createElement('mark'), { className: mark, textContent: text })
        : text,
    ),
  );
}
