import type { Pair } from '../bilingual';

/** One kind of error or warning. The key that it is listed under is its code. */
export interface Message {
  /**
   * The server's English sentences. `{name}` stands for what varies, and `{}` for a place where
   * the server joins two strings.
   */
  sent: string[];
  /** What happened and what to do next. `{cause}` is itself a message, and is told in turn. */
  words: Pair;
  /** The same thing may work when it is tried again. */
  canRetry?: true;
}

/** The first that fits is taken, so the more general ones come last. */
export type Catalogue = Record<string, Message>;
