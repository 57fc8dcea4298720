import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from '@playwright/test';
import { catalogue } from '../src/i18n/messages/all';
import { BLANK, recognise } from '../src/i18n/messages/recognise';

const REPOSITORY = fileURLToPath(new URL('../..', import.meta.url));
const entries = Object.entries(catalogue);
const blanks = (text: string): string[] => [...text.matchAll(BLANK)].map(([, name = '']) => name);

/** The server's source, without its tests, which would keep an old wording alive. */
function serverSource(): string {
  return ['doors', 'jetstream', 'libs', 'schemas', 'workers']
    .flatMap((folder) =>
      readdirSync(join(REPOSITORY, folder), { recursive: true, encoding: 'utf8' })
        .filter((path) => path.endsWith('.rs') && !path.includes('tests'))
        .map(
          (path) => readFileSync(join(REPOSITORY, folder, path), 'utf8').split('mod tests {')[0],
        ),
    )
    .join('\n');
}

/** Finds it as a whole Rust string, or as one that starts or ends where a seam is. */
function asInRust(piece: string, isFirst: boolean, isLast: boolean): RegExp {
  const literals = piece.replaceAll('"', '\\"').split(/\{\w+\}/);
  const text = literals.map((own) => own.replace(/[.*+?^$()|[\]\\]/g, '\\$&')).join('[^"]*?');
  return new RegExp(`${isFirst ? '"' : ''}${text}${isLast ? '"' : ''}`);
}

test('the server still says every sentence of the catalogue', () => {
  const source = serverSource();
  const isSaid = (sentence: string): boolean =>
    sentence
      .split('{}')
      .every((piece, at, all) => asInRust(piece, at === 0, at === all.length - 1).test(source));
  expect(entries.flatMap(([, { sent }]) => sent).filter((one) => !isSaid(one))).toEqual([]);
});

test('each sentence gets its own code, and fills the blanks of both languages', () => {
  for (const [
    code,
    {
      sent,
      words: [english, korean],
    },
  ] of entries) {
    expect.soft(korean, code).toMatch(/[가-힣]/);
    expect.soft(new Set(blanks(korean)), code).toEqual(new Set(blanks(english)));
    for (const sentence of sent) {
      expect
        .soft(recognise(sentence.replace(BLANK, (_, name: string) => name && '7'))?.code)
        .toBe(code);
      expect.soft(blanks(sentence), code).toEqual(expect.arrayContaining(blanks(english)));
    }
  }
});
