import type { FarmApi } from '../api/farm';
import { ApiError, token } from '../api/http';
import { store } from '../state/store';
import { toast } from '../ui/toasts';
import { type NamedFile, numberedName } from './files';
import type { Shelf } from './shelf';
import { words } from './words';

const AT_ONCE = 2;
/** A larger batch takes the bulk lane, so that it holds up no one's single upload. */
const BULK_FROM = 10;
const MOST_BYTES = 256 * 2 ** 20;
const OVERSIZED = 'oversized: the document is larger than the limit of 256 MiB';

/** What to do if the name holds another file. */
export type IfTaken = 'ask' | 'replace' | 'keep-both';

export interface Upload extends NamedFile {
  id: number;
  isBulk: boolean;
  ifTaken: IfTaken;
  state: 'waiting' | 'sending' | 'taken' | 'failed';
  share: number;
  error?: unknown;
}

function isTaken(error: unknown): boolean {
  return error instanceof ApiError && error.status === 409;
}

/** Goes on while the user is in another view. An upload leaves the queue once it is accepted. */
export class UploadQueue {
  readonly uploads = store<Upload[]>([]);
  private count = 0;

  constructor(
    private readonly api: FarmApi,
    private readonly shelf: Shelf,
  ) {
    addEventListener('beforeunload', (event) => {
      if (this.inState('sending').length > 0) event.preventDefault();
    });
    // What waits at a sign-out must not be sent in the next user's name.
    token.subscribe(() => {
      if (!token.get()) this.uploads.set([]);
    });
  }

  add(files: NamedFile[], ifTaken: IfTaken = 'ask'): void {
    const isBulk = files.length >= BULK_FROM;
    const added = files.map(({ name, file }): Upload => ({
      name: name.normalize(),
      file,
      id: ++this.count,
      isBulk,
      ifTaken,
      state: 'waiting',
      share: 0,
    }));
    this.uploads.set([...this.uploads.get(), ...added]);
    this.advance();
  }

  remove(unwanted: Upload[]): void {
    const ids = new Set(unwanted.map(({ id }) => id));
    this.uploads.set(this.uploads.get().filter(({ id }) => !ids.has(id)));
  }

  sendAgain(uploads: Upload[], ifTaken?: IfTaken): void {
    for (const upload of uploads) {
      this.update(upload, { state: 'waiting', share: 0, ifTaken: ifTaken ?? upload.ifTaken });
    }
    this.advance();
  }

  inState(wanted: Upload['state']): Upload[] {
    return this.uploads.get().filter(({ state }) => state === wanted);
  }

  private advance(): void {
    for (const upload of this.inState('waiting')) {
      const sending = this.inState('sending');
      if (sending.length >= AT_ONCE) return;
      // Files of one name go in turn, so that the server has the first when it checks the second.
      if (sending.some(({ name }) => name === upload.name)) continue;
      this.update(upload, { state: 'sending' });
      void this.send(upload).then(() => this.advance());
    }
  }

  private async send(upload: Upload): Promise<void> {
    const { name, file, ifTaken } = upload;
    try {
      // A browser reports the server's early refusal as a broken connection.
      if (file.size > MOST_BYTES) throw new ApiError(413, OVERSIZED);
      if (ifTaken === 'replace') await this.shelf.replace(name, () => this.put(upload, name));
      else if (ifTaken === 'keep-both') await this.shelf.add(() => this.putBeside(upload));
      else await this.shelf.add(() => this.put(upload, name));
      this.remove([upload]);
    } catch (error) {
      this.update(upload, {
        state: ifTaken === 'ask' && isTaken(error) ? 'taken' : 'failed',
        error,
      });
    }
  }

  private put(upload: Upload, name: string): Promise<void> {
    const options = { isBulk: upload.isBulk, replaces: upload.ifTaken === 'replace' };
    return this.api.upload(name, upload.file, options, (share) => this.update(upload, { share }));
  }

  private async putBeside(upload: Upload): Promise<void> {
    for (let number = 2; ; number++) {
      const name = numberedName(upload.name, number);
      try {
        await this.put(upload, name);
        return toast(words.keptAs(name));
      } catch (error) {
        if (!isTaken(error)) throw error;
      }
    }
  }

  private update({ id }: Upload, change: Partial<Upload>): void {
    this.uploads.set(
      this.uploads.get().map((one) => (one.id === id ? { ...one, ...change } : one)),
    );
  }
}
