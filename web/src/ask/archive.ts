import type { PersonalStorage } from '../state/personal';
import type { Turn } from './turn';

/** Change the number if stored turns can no longer be shown, and erase those under the old one. */
const PREFIX = 'conversation.1.';
const MOST_CONVERSATIONS = 50;
const MOST_TURNS = 50;
/** For all farms. Browsers give a site room for 2.5 million characters or more. */
const MOST_CHARACTERS = 1_500_000;
const MOST_CHARACTERS_OF_ONE = 400_000;

export interface Kept {
  name: string;
  turns: Turn[];
  /** Of its last question. */
  time: number;
}

/** A farm's conversations in the browser's storage. The oldest make room for new ones. */
export class Archive {
  private readonly prefix: string;

  constructor(
    private readonly storage: PersonalStorage,
    farm: string,
  ) {
    this.prefix = `${PREFIX}${farm}.`;
  }

  /** The newest first. */
  list(): Kept[] {
    return this.under(this.prefix).filter(({ turns }) => turns.length > 0);
  }

  turns(name: string): Turn[] {
    return parse(this.storage.read(this.prefix + name));
  }

  /** Takes one turn at a time, so that two tabs in one conversation keep each other's. */
  keep(name: string, turn: Turn): void {
    const settled = { ...turn, photo: '', isPending: false, streamed: '', error: undefined };
    // Without a language model, the final reply is the quoted one again.
    if (settled.final && settled.final.mode !== 'llm') settled.quoted = undefined;
    const turns = this.turns(name);
    const place = turns.findIndex(({ id }) => id === turn.id);
    turns[place < 0 ? turns.length : place] = settled;
    const texts = turns.slice(-MOST_TURNS).map((one) => JSON.stringify(one));
    while (texts.length > 1 && texts.join().length > MOST_CHARACTERS_OF_ONE) texts.shift();
    this.write(this.prefix + name, `[${texts.join()}]`);
  }

  dropTurn(name: string, id: string): void {
    const turns = this.turns(name).filter((turn) => turn.id !== id);
    this.storage.write(this.prefix + name, JSON.stringify(turns));
  }

  delete(name: string): void {
    this.storage.write(this.prefix + name, '');
  }

  private write(key: string, text: string): void {
    if (text.length > MOST_CHARACTERS) return;
    const others = this.under(PREFIX)
      .map(({ name }) => PREFIX + name)
      .filter((other) => other !== key);
    const isTooMuch = (): boolean =>
      others.length >= MOST_CONVERSATIONS ||
      others.reduce((sum, other) => sum + this.storage.read(other).length, text.length) >
        MOST_CHARACTERS;
    while (isTooMuch() || !this.storage.write(key, text)) {
      const oldest = others.pop();
      if (!oldest) return;
      this.storage.write(oldest, '');
    }
  }

  private under(prefix: string): Kept[] {
    const kept = this.storage.names(prefix).map((key) => {
      const turns = parse(this.storage.read(key));
      return { name: key.slice(prefix.length), turns, time: turns[turns.length - 1]?.time ?? 0 };
    });
    return kept.sort((a, b) => b.time - a.time);
  }
}

function parse(text: string): Turn[] {
  try {
    return (JSON.parse(text) as Turn[]).filter(({ id, time }) => id && time);
  } catch {
    return [];
  }
}
