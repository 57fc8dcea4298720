// Stored text was cleaned and reflowed, so it is compared with a page by letters and digits alone.

export interface Extent {
  start: number;
  end: number;
}

/** Where a letter stands: UTF-16 offsets into one of the pieces of a text. */
export interface Origin extends Extent {
  piece: number;
  opensWord: boolean;
}

/** So many letters from `at` of the wanted text are those from `start` of the searched one. */
export interface Match {
  at: number;
  start: number;
  length: number;
}

function fold(text: string): string {
  return text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '')
    .replaceAll('ς', 'σ');
}

/** The letters and digits of some pieces of text, in a row. */
export class Letters {
  readonly text: string = '';
  readonly origins: Origin[] = [];

  constructor(readonly pieces: string[]) {
    for (const [piece, text] of pieces.entries()) {
      let [start, opensWord] = [0, true];
      for (const character of text) {
        const [folded, end] = [fold(character), start + character.length];
        this.text += folded;
        for (let unit = 0; unit < folded.length; unit++)
          this.origins.push({ piece, start, end, opensWord: opensWord && unit === 0 });
        [start, opensWord] = [end, !folded];
      }
    }
  }

  /** Whether a piece ends before this letter, and so another begins with it. */
  isPieceEdge(at: number): boolean {
    return this.origins[at]?.piece !== this.origins[at - 1]?.piece;
  }

  /** Every place at which `wanted` stands as whole words. */
  wordsAt(wanted: string): number[] {
    const isWordEdge = (at: number): boolean => this.origins[at]?.opensWord ?? true;
    return placesOf(wanted, this.text).filter(
      (start) => isWordEdge(start) && isWordEdge(start + wanted.length),
    );
  }

  /** For each piece, the stretches that these letters fill, with their punctuation. */
  stretches(letters: number[]): Map<number, Extent[]> {
    const [chosen, found] = [new Set(letters), new Map<number, Extent[]>()];
    for (const [at, { piece, start, end }] of this.origins.entries()) {
      if (!chosen.has(at)) continue;
      const extents = found.get(piece) ?? [];
      const text = this.pieces[piece] ?? '';
      const open = chosen.has(at - 1) ? extents.pop() : undefined;
      // A figure's sign belongs to it.
      const leading = /(?:^|\s)([^\p{L}\p{N}\s]*)$/u.exec(open ? '' : text.slice(0, start));
      const trailing = /^[^\p{L}\p{N}\s]*/u.exec(text.slice(end))?.[0] ?? '';
      extents.push({
        start: open?.start ?? start - (leading?.[1]?.length ?? 0),
        end: end + trailing.length,
      });
      found.set(piece, extents);
    }
    return found;
  }
}

export function placesOf(wanted: string, text: string): number[] {
  const places: number[] = [];
  for (let at = wanted ? text.indexOf(wanted) : -1; at >= 0; at = text.indexOf(wanted, at + 1))
    places.push(at);
  return places;
}

/** Each matched letter's place in the wanted text, and in the searched one. */
export function pairs(matches: Match[]): [number, number][] {
  return matches.flatMap(({ at, start, length }) =>
    Array.from({ length }, (_, step): [number, number] => [at + step, start + step]),
  );
}

export function lengthOf(matches: Match[]): number {
  return matches.reduce((sum, { length }) => sum + length, 0);
}
