// The server words its errors and warnings in English, and stores many. This finds their code.

import { catalogue } from './all';
import type { Message } from './catalogue';

export const BLANK = /\{(\w*)\}/g;

export interface Recognised extends Message {
  code: string;
  /** What stood in the sentence's blanks, but for those named `_`. */
  values: Map<string, string>;
}

function patternOf(sentence: string): RegExp {
  const parts = sentence.split(BLANK).map((part, index) => {
    if (index % 2 === 0) return part.replace(/[.*+?^$()|[\]\\]/g, '\\$&');
    return part && (part === '_' ? '.*?' : `(?<${part}>.*?)`);
  });
  return new RegExp(`^${parts.join('')}$`, 's');
}

const PATTERNS = Object.entries(catalogue).flatMap(([code, message]) =>
  message.sent.map((sentence) => ({ code, message, pattern: patternOf(sentence) })),
);

/** The server quotes and escapes a name much as JSON does. */
function unquoted(value: string): string {
  return /^".*"$/s.test(value) ? value.slice(1, -1).replace(/\\(["\\])/g, '$1') : value;
}

export function recognise(text: string): Recognised | undefined {
  for (const { code, message, pattern } of PATTERNS) {
    const match = pattern.exec(text);
    if (!match) continue;
    const blanks = Object.entries(match.groups ?? {});
    const values = blanks.map(
      ([name, value]) => [name, name === 'cause' ? value : unquoted(value)] as const,
    );
    return { ...message, code, values: new Map(values) };
  }
  return undefined;
}
