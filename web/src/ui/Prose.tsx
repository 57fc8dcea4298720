import type { ComponentChildren, JSX } from 'preact';

export const CELL_SEPARATOR = ' | ';

interface Piece {
  text: string;
  offset: number;
}

interface Props {
  text: string;
  /** Decorates a paragraph or a cell, which starts at `offset` in the text. */
  render: (text: string, offset: number) => ComponentChildren;
}

function split({ text, offset }: Piece, separator: string): Piece[] {
  return text.split(separator).map((part) => {
    const piece = { text: part, offset };
    offset += part.length + separator.length;
    return piece;
  });
}

/** Lines become paragraphs, and runs of rows become tables. Nothing is read as markup. */
export function Prose({ text, render }: Props): JSX.Element {
  const isRow = (line?: Piece): boolean => line?.text.includes(CELL_SEPARATOR) ?? false;
  const blocks: Piece[][] = [];
  for (const line of split({ text, offset: 0 }, '\n')) {
    const last = blocks[blocks.length - 1];
    if (isRow(line) && isRow(last?.[0])) last?.push(line);
    else if (line.text.trim()) blocks.push([line]);
  }
  const row = (line: Piece): JSX.Element => (
    <tr>
      {split(line, CELL_SEPARATOR).map((cell) => (
        <td>{render(cell.text, cell.offset)}</td>
      ))}
    </tr>
  );
  return (
    <div class="prose">
      {blocks.map((lines) =>
        lines.length > 1 ? (
          <div class="scroll-x" tabIndex={0}>
            <table>
              <tbody>{lines.map(row)}</tbody>
            </table>
          </div>
        ) : (
          <p>{lines.map((line) => render(line.text, line.offset))}</p>
        ),
      )}
    </div>
  );
}
