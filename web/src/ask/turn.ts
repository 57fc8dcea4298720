import type { Question, Reply } from '../api/types';
import { MINUTE } from '../i18n/format';

/** The server forgets a conversation after half an hour. */
const REMEMBERED_FOR = 29 * MINUTE;
const MOST_EARLIER_QUESTIONS = 5;

export interface Draft {
  question: string;
  zone: string;
  /** A JPEG data URL. */
  photo: string;
}

export interface Turn extends Draft {
  id: string;
  /** When it was asked, in milliseconds since 1970. */
  time: number;
  /** It was asked under the conversation's name, so the server reads the next one after it. */
  isNamed: boolean;
  /** What the history keeps of the photo. */
  thumbnail?: string;
  isPending: boolean;
  quoted?: Reply;
  /** The language model's sentences so far. */
  streamed: string;
  final?: Reply;
  error?: unknown;
  isHelpful?: boolean;
}

export function isRecent({ time }: Turn): boolean {
  return Date.now() - time < REMEMBERED_FOR;
}

/**
 * What lets the server read a question as a follow-up. Its own memory is better, since that holds
 * what an answer or a photo named. Where it has lapsed, the earlier questions take its place.
 */
export function context(
  name: string,
  earlier: Turn[],
  { photo }: Draft,
): Pick<Question, 'conversation' | 'history'> {
  const last = earlier[earlier.length - 1];
  if (!last || photo || (last.isNamed && isRecent(last))) return { conversation: name };
  // A late "yes" must not enter yesterday's "I sprayed today" as of now.
  const reply = last.final ?? last.quoted;
  if (!isRecent(last) && (!reply || reply.entry)) return { conversation: name };
  const questions = earlier.map(({ question }) => question).filter(Boolean);
  return { history: questions.slice(-MOST_EARLIER_QUESTIONS) };
}
