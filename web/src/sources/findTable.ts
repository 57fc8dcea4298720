// Finds a table's cells by where they stand. A PDF may hold them column by column, and a figure
// alone is too common to be told by its digits.

import { CELL_SEPARATOR } from '../ui/Prose';
import { lengthOf, Letters, type Match } from './letters';

/** In points, along the line of writing and down from line to line. */
export interface Position {
  x: number;
  y: number;
}

interface Cell {
  row: number;
  at: number;
  text: string;
}

/** One way to place the cells so far. */
interface Placing {
  cost: number;
  last?: Cell & Match & Position;
  earlier?: Placing;
}

// Costs are in points by which a cell is out of line with the one before it.
const LEFT_OUT = 30;
/** A long cell is no chance match, and may be a merged one that stands far from its row. */
const LEFT_OUT_PER_LETTER = 15;
const OUT_OF_ORDER = 12;
const PART_OF_A_LINE = 8;
const PER_POINT_ALONG = 0.02;
const PER_POINT_BETWEEN_ROWS = 0.05;
const MOST_PLACINGS = 200;
const LEAST_SHARE_OF_ROW = 0.5;

/** `positions` has one for each piece of `searched`. */
export function findTable(table: string, searched: Letters, positions: Position[]): Match[] {
  const cells = cellsOf(table, searched);
  let placings: Placing[] = [{ cost: 0 }];
  for (const cell of cells) {
    const { length } = cell.text;
    const placed = searched.wordsAt(cell.text).flatMap((start) => {
      const position = positions[searched.origins[start]?.piece ?? -1];
      if (!position) return [];
      const last = { ...cell, ...position, start, length };
      const isWhole = searched.isPieceEdge(start) && searched.isPieceEdge(start + length);
      const ways = placings.map((earlier) => ({
        cost: earlier.cost + stepCost(earlier.last, last) + (isWhole ? 0 : PART_OF_A_LINE),
        last,
        earlier,
      }));
      return [ways.reduce((best, way) => (way.cost < best.cost ? way : best))];
    });
    const leftOut = LEFT_OUT + LEFT_OUT_PER_LETTER * length;
    placings = [...placed, ...placings.map((one) => ({ ...one, cost: one.cost + leftOut }))]
      .sort((a, b) => a.cost - b.cost)
      .slice(0, MOST_PLACINGS);
  }

  const found: (Cell & Match)[] = [];
  for (let one = placings[0]; one?.last; one = one.earlier) found.push(one.last);
  return found.filter(({ row }) => {
    const letters = cells.flatMap((cell) => (cell.row === row ? [cell.text] : [])).join('');
    return lengthOf(found.filter((one) => one.row === row)) >= letters.length * LEAST_SHARE_OF_ROW;
  });
}

/** A cell that is nowhere in one piece, as when its lines lie apart, is taken word by word. */
function cellsOf(table: string, searched: Letters): Cell[] {
  const lettersOf = (text: string): string => new Letters([text]).text;
  const cells: Cell[] = [];
  let at = 0;
  for (const [row, line] of table.split('\n').entries()) {
    for (const cell of line.split(CELL_SEPARATOR)) {
      const parts = searched.wordsAt(lettersOf(cell)).length > 0 ? [cell] : cell.split(' ');
      for (const text of parts.map(lettersOf).filter(Boolean)) {
        cells.push({ row, at, text });
        at += text.length;
      }
    }
  }
  return cells;
}

function stepCost(from: Placing['last'], to: Cell & Match & Position): number {
  if (!from) return 0;
  const [along, down] = [to.x - from.x, to.y - from.y];
  if (from.row !== to.row)
    return Math.abs(down) * PER_POINT_BETWEEN_ROWS + (down > 0 ? 0 : OUT_OF_ORDER);
  const isInOrder = along > 0 || (along === 0 && to.start > from.start);
  return Math.abs(down) + Math.abs(along) * PER_POINT_ALONG + (isInOrder ? 0 : OUT_OF_ORDER);
}
