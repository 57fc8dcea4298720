import { language } from '../../state/preferences';
import { bilingual, pick } from '../bilingual';
import { BLANK, recognise } from './recognise';

const words = bilingual({
  unknown: [
    'The server reported a problem. If it goes on, show the details to whoever looks after it.',
    '서버가 문제를 알려 왔습니다. 계속되면 자세한 내용을 관리자에게 보여 주세요.',
  ],
});

export interface Explanation {
  /** `unknown` if the catalogue does not have it. */
  code: string;
  /** In the screen's language. */
  text: string;
  /** The server's own words, if they say more than `text`. */
  detail: string;
  canRetry: boolean;
}

/** Tells one of the server's errors or warnings in the screen's language. */
export function explain(sent: string): Explanation {
  const found = recognise(sent);
  if (!found) return { code: 'unknown', text: words.unknown, detail: sent, canRetry: true };
  const { code, values, canRetry = false } = found;
  const wording = pick(found.words);
  const cause = values.has('cause') ? explain(values.get('cause') ?? '') : undefined;
  if (cause) values.set('cause', cause.text);
  const saysMore =
    cause?.detail || [...values.keys()].some((name) => !wording.includes(`{${name}}`));
  return {
    code,
    text: wording.replace(BLANK, (_, name: string) => values.get(name) ?? ''),
    detail: saysMore ? sent : '',
    canRetry: cause?.canRetry ?? canRetry,
  };
}

/** An advisory or a brief is in the screen's language, but for a failure's cause in brackets. */
export function advisoryText(message: string): string {
  if (language.get() === 'en') return message;
  return message.replace(/ \(([^()]+)\)\./g, (whole, cause: string) =>
    recognise(cause) ? `. ${explain(cause).text}` : whole,
  );
}
