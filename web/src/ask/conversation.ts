import type { FarmApi } from '../api/farm';
import type { Reply } from '../api/types';
import { HOUR } from '../i18n/format';
import { PersonalStorage } from '../state/personal';
import { perFarm } from '../state/session';
import { type Store, store } from '../state/store';
import { Archive } from './archive';
import { thumbnailOf } from './photo';
import { context, type Draft, type Turn } from './turn';

/** After so long without a question or a look at it, the app opens with a new conversation. */
const RESUMED_FOR = 12 * HOUR;

/** `crypto.randomUUID` is missing over plain HTTP. */
function randomName(): string {
  return [...crypto.getRandomValues(new Uint32Array(3))].map((part) => part.toString(36)).join('');
}

/** The conversation that is open, and what is being prepared for its next question. */
export class Conversation {
  readonly turns = store<Turn[]>([]);
  readonly typed: Store<string>;
  readonly zone: Store<string>;
  readonly photo = store('');
  readonly archive: Archive;
  name = randomName();
  private readonly storage = new PersonalStorage();
  /** The open conversation's name, and when it was last used. */
  private readonly bookmark: Store<string>;
  private asking = new AbortController();

  constructor(private readonly api: FarmApi) {
    this.archive = new Archive(this.storage, api.farm);
    this.typed = this.storage.store(`typed.${api.farm}`);
    this.zone = this.storage.store(`zone.${api.farm}`);
    this.bookmark = this.storage.store(`open.${api.farm}`);
    const [name, time] = this.bookmark.get().split(' ');
    if (name && Date.now() - Number(time) < RESUMED_FOR) this.show(name);
  }

  /** Returns the turn as it ended, unless another conversation has been opened meanwhile. */
  async ask(draft: Draft): Promise<Turn | undefined> {
    this.stop();
    const { signal } = this.asking;
    const { question, zone, photo } = draft;
    const earlier = context(this.name, this.turns.get(), draft);
    const [id, time, isNamed] = [randomName(), Date.now(), 'conversation' in earlier];
    const turn = { id, time, isNamed, question, zone, photo, isPending: true, streamed: '' };
    this.turns.set([...this.turns.get(), turn]);
    this.archive.keep(this.name, turn);
    this.bookmark.set(`${this.name} ${time}`);
    if (photo) void thumbnailOf(photo).then((thumbnail) => this.record(id, { thumbnail }));

    const request = { question, ...earlier, zone: zone || undefined, photo: photo.split(',')[1] };
    let streamed = '';
    try {
      for await (const event of this.api.ask(request, signal)) {
        if (event.name === 'delta') this.update(id, { streamed: (streamed += event.text) });
        else
          this.record(id, event.name === 'done' ? { final: event.reply } : { quoted: event.reply });
      }
    } catch (error) {
      if (!signal.aborted) this.update(id, { error });
    }
    this.update(id, { isPending: false });
    return this.turns.get().find((one) => one.id === id);
  }

  async retry(turn: Turn): Promise<void> {
    this.turns.set(this.turns.get().filter(({ id }) => id !== turn.id));
    this.archive.dropTurn(this.name, turn.id);
    await this.ask(turn);
  }

  async rate(turn: Turn, reply: Reply, isHelpful: boolean): Promise<void> {
    // A follow-up such as "and at night?" means nothing without the turns before it.
    const question = reply.understood_as?.join(' ') || turn.question;
    await this.api.feedback(question, isHelpful, reply.sources);
    this.record(turn.id, { isHelpful });
  }

  stop(): void {
    this.asking.abort();
    this.asking = new AbortController();
  }

  open(name: string): void {
    if (name === this.name) return;
    this.stop();
    this.show(name);
    this.bookmark.set(`${name} ${Date.now()}`);
  }

  startOver(): void {
    this.open(randomName());
  }

  delete(name: string): void {
    if (name === this.name) this.startOver();
    this.archive.delete(name);
  }

  private show(name: string): void {
    this.name = name;
    this.turns.set(this.archive.turns(name));
  }

  private update(id: string, change: Partial<Turn>): void {
    this.turns.set(
      this.turns.get().map((turn) => (turn.id === id ? { ...turn, ...change } : turn)),
    );
  }

  /** An update that outlasts a reload. */
  private record(id: string, change: Partial<Turn>): void {
    this.update(id, change);
    const turn = this.turns.get().find((one) => one.id === id);
    if (turn) this.archive.keep(this.name, turn);
  }
}

export const useConversation = perFarm((api) => new Conversation(api));
