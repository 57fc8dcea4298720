import { answerEvents } from './events';
import { blob, json, PATIENCE, query, send } from './http';
import type * as wire from './types';
import { upload } from './upload';

/** Milliseconds since 1970. */
export interface Span {
  from: number;
  to: number;
}

type EntryFilter = Partial<Record<'zone' | 'kind' | 'from' | 'to', string>> & { limit?: number };

export const ID_PATTERN = '[a-z0-9_\\-]{1,64}';

const ZONE_STATUS = ['id', 'period', 'series', 'held', 'holds', 'warnings', 'devices', 'revision'];

const encode = encodeURIComponent;
const iso = (time: number): string => new Date(time).toISOString();

/** The routes of one farm. */
export class FarmApi {
  private readonly base: string;

  constructor(readonly farm: string) {
    this.base = `/v1/farms/${encode(farm)}`;
  }

  private get<T>(path: string): Promise<T> {
    return json(this.base + path);
  }

  /** For what takes a small machine a while to work out. */
  private getSlowly<T>(path: string): Promise<T> {
    return json(this.base + path, { patience: PATIENCE.slow });
  }

  private tryOut<T>(path: string, body: Blob | object): Promise<T> {
    return json(this.base + path, { method: 'POST', body, changesNothing: true });
  }

  private post<T>(path: string, body: Blob | object): Promise<T> {
    return json(this.base + path, { method: 'POST', body });
  }

  private async command(method: string, path: string, body?: object): Promise<void> {
    await send(this.base + path, { method, body });
  }

  async *ask(question: wire.Question, signal: AbortSignal): AsyncGenerator<wire.AnswerEvent> {
    const body = { ...question, stream: true, explain: true, spoken: true } satisfies wire.Question;
    const sending = { method: 'POST', body, signal, changesNothing: true };
    yield* answerEvents(await send(`${this.base}/ask`, sending));
  }

  /** The server tells which language was spoken, which need not be the app's. */
  transcribe(clip: Blob, signal: AbortSignal): Promise<wire.Transcript> {
    const sending = { method: 'POST', body: clip, signal, changesNothing: true };
    return json(`${this.base}/transcribe`, sending);
  }

  feedback(question: string, helpful: boolean, cited: wire.Source[]): Promise<void> {
    const sources = cited.map(({ document, page, passage }) => ({ document, page, passage }));
    return this.command('POST', '/feedback', {
      question,
      helpful,
      sources,
    } satisfies wire.Feedback);
  }

  documents(state: string, after: string | null, limit: number): Promise<wire.DocumentPage> {
    return this.get(`/documents${query({ state, after, limit })}`);
  }

  /** Unless it `replaces`, a name that holds other bytes answers 409. */
  upload(
    name: string,
    file: Blob,
    { isBulk, replaces }: { isBulk: boolean; replaces: boolean },
    onProgress: (share: number) => void,
  ): Promise<void> {
    const options = query({ lane: isBulk ? 'bulk' : null, [replaces ? 'keep' : 'new']: 'true' });
    return upload(`${this.base}/documents/${encode(name)}${options}`, file, onProgress);
  }

  original(name: string, version: number): Promise<Blob> {
    return blob(`${this.base}/originals/${encode(name)}${query({ version })}`);
  }

  retryDocument(name: string): Promise<void> {
    return this.command('POST', `/retries/${encode(name)}`);
  }

  deleteDocument(name: string, keep: boolean): Promise<void> {
    return this.command('DELETE', `/documents/${encode(name)}?keep=${keep}`);
  }

  async trash(): Promise<wire.Trashed[]> {
    return (await this.get<wire.Trash>('/trash')).documents;
  }

  restore(id: string): Promise<void> {
    return this.command('POST', `/trash/${encode(id)}/restore`);
  }

  deleteForGood(id: string): Promise<void> {
    return this.command('DELETE', `/trash/${encode(id)}`);
  }

  async zones(): Promise<wire.Zone[]> {
    return (await this.get<wire.ZoneList>('/zones')).zones;
  }

  zone(id: string): Promise<wire.Zone> {
    return this.get(`/zones/${id}`);
  }

  /** Replaces all of the zone's settings. It answers 412 if the zone has left `revision`. */
  async saveZone(id: string, settings: wire.ZoneSettings, revision?: string): Promise<void> {
    // A whole zone may be passed, but its readings are not settings.
    const body = Object.entries(settings).filter(([field]) => !ZONE_STATUS.includes(field));
    const sending = { method: 'PUT', body: Object.fromEntries(body), revision };
    await send(`${this.base}/zones/${id}`, sending);
  }

  deleteZone(id: string): Promise<void> {
    return this.command('DELETE', `/zones/${id}`);
  }

  async devices(): Promise<wire.Device[]> {
    return (await this.get<wire.DeviceList>('/devices')).devices;
  }

  /** Confirms it. Its `columns` replace those that it had. */
  saveDevice(zone: string, id: string, settings: wire.DeviceSettings): Promise<void> {
    return this.command('PUT', `/zones/${zone}/devices/${encode(id)}`, settings);
  }

  forgetDevice(zone: string, id: string): Promise<void> {
    return this.command('DELETE', `/zones/${zone}/devices/${encode(id)}`);
  }

  series(zone: string, metric: string, { from, to }: Span): Promise<wire.Series> {
    return this.getSlowly(
      `/readings/${zone}/${encode(metric)}${query({ from: iso(from), to: iso(to) })}`,
    );
  }

  /** Never means. It answers 400 to more than a million points. */
  rawSeries(zone: string, metric: string, { from, to }: Span): Promise<wire.Series> {
    const options = query({ from: iso(from), to: iso(to), raw: 'true' });
    return this.getSlowly(`/readings/${zone}/${encode(metric)}${options}`);
  }

  async bands(zone: string): Promise<wire.Band[]> {
    return (await this.getSlowly<wire.BandList>(`/zones/${zone}/bands`)).bands;
  }

  /** The `columns` count for this preview alone. */
  previewLog(zone: string, log: Blob, columns: wire.Mappings): Promise<wire.LogPreview> {
    return this.tryOut(`/zones/${zone}/preview${query({ columns: JSON.stringify(columns) })}`, log);
  }

  /** It replaces what `device` has for the same times. */
  importLog(zone: string, log: Blob, device: string): Promise<wire.Receipt> {
    return this.post(`/readings/${zone}${query({ history: 'true', device })}`, log);
  }

  rejections(after: number | undefined): Promise<wire.RejectionPage> {
    return this.get(`/rejected-readings${query({ after, limit: 20 })}`);
  }

  rules(zone: string): Promise<wire.RuleList> {
    return this.get(`/zones/${zone}/rules`);
  }

  async proposedRules(zone: string): Promise<wire.Rule[]> {
    return (await this.getSlowly<wire.RuleList>(`/zones/${zone}/proposed-rules`)).rules;
  }

  acceptProposedRules(zone: string): Promise<void> {
    return this.command('POST', `/zones/${zone}/proposed-rules/accept`);
  }

  saveRule(zone: string, rule: wire.Rule): Promise<void> {
    return this.command('PUT', `/zones/${zone}/rules/${rule.id}`, rule);
  }

  /** A guard is not removed, but follows the crop again. */
  deleteRule(zone: string, id: string): Promise<void> {
    return this.command('DELETE', `/zones/${zone}/rules/${id}`);
  }

  trial(zone: string, rule: wire.Rule): Promise<wire.Trial> {
    return this.tryOut(`/zones/${zone}/trial`, rule);
  }

  forecast(zone: string): Promise<wire.Forecast> {
    return this.get(`/zones/${zone}/forecast`);
  }

  async advisories(language: string): Promise<wire.Advisory[]> {
    return (await this.get<wire.AdvisoryList>(`/advisories${query({ language })}`)).advisories;
  }

  react(advisory: string, reaction: wire.Reaction): Promise<void> {
    return this.command('POST', `/advisories/${encode(advisory)}/${reaction}`);
  }

  brief(language: string): Promise<wire.Brief> {
    return this.getSlowly(`/brief${query({ language })}`);
  }

  async reportPage(language: string): Promise<string> {
    const path = `${this.base}/report/page${query({ language })}`;
    return (await blob(path, { patience: PATIENCE.slow })).text();
  }

  async recipients(): Promise<wire.Recipient[]> {
    return (await this.get<wire.RecipientList>('/recipients')).recipients;
  }

  saveRecipient(id: string, channel: wire.Channel, wishes: wire.Wishes): Promise<void> {
    return this.command('PUT', `/recipients/${id}`, { ...channel, ...wishes });
  }

  deleteRecipient(id: string): Promise<void> {
    return this.command('DELETE', `/recipients/${id}`);
  }

  testRecipient(id: string): Promise<wire.TestResult> {
    return json(`${this.base}/recipients/${id}/test`, { method: 'POST' });
  }

  alerting(): Promise<wire.AlertingStatus> {
    return this.get('/alerting');
  }

  /** A field that is left out stays, and the empty string unsets it. */
  saveAlerting(changes: wire.AlertingChanges): Promise<void> {
    return this.command('PUT', '/alerting', changes);
  }

  async journal(filter: EntryFilter): Promise<wire.Logged[]> {
    return (await this.get<wire.EntryList>(`/journal${query(filter)}`)).entries;
  }

  /** With an `id` it is a correction, which keeps the photo unless it brings one. */
  saveEntry(id: string | undefined, entry: wire.NewEntry): Promise<void> {
    return id
      ? this.command('PUT', `/journal/${id}`, entry)
      : this.command('POST', '/journal', entry);
  }

  strikeOut(id: string): Promise<void> {
    return this.command('DELETE', `/journal/${id}`);
  }

  async entryHistory(id: string): Promise<wire.Logged[]> {
    return (await this.get<wire.EntryList>(`/journal/${id}`)).entries;
  }

  /** It changes with each correction, so that no cache holds a replaced photo. */
  entryPhotoUrl({ id, written }: wire.Logged): string {
    return `${this.base}/journal/${id}/photo${query({ written })}`;
  }

  journalSheet(kind?: wire.Work): Promise<Blob> {
    return blob(`${this.base}/journal-sheet${query({ kind })}`);
  }

  /** Returns the entries that are new. */
  async importJournal(sheet: Blob): Promise<wire.Logged[]> {
    return (await this.post<wire.EntryList>('/journal-sheet', sheet)).entries;
  }

  async products(): Promise<wire.Product[]> {
    return (await this.get<wire.ProductList>('/products')).products;
  }

  saveProduct(name: string, product: wire.ProductSettings): Promise<void> {
    return this.command('PUT', `/products/${encode(name)}`, product);
  }

  deleteProduct(name: string): Promise<void> {
    return this.command('DELETE', `/products/${encode(name)}`);
  }

  async statedIntervals(document: string): Promise<wire.StatedInterval[]> {
    return (await this.getSlowly<wire.StatedIntervals>(`/labels/${encode(document)}`)).stated;
  }

  async entities(text: string, type: string, limit: number): Promise<wire.Entity[]> {
    const path = `/graph/entities${query({ query: text, type, limit })}`;
    return (await this.get<wire.EntityList>(path)).entities;
  }

  neighbourhood(entity: string): Promise<wire.Neighbourhood> {
    return this.get(`/graph/neighbourhood${query({ entity })}`);
  }

  /** Those in force, the oldest first. */
  async edits(): Promise<wire.Edit[]> {
    return (await this.get<{ edits: wire.Edit[] }>('/edits')).edits;
  }

  edit(edit: wire.Edit): Promise<void> {
    return this.command('POST', '/edits', edit);
  }

  settings(): Promise<wire.FarmSettings> {
    return this.get('/settings');
  }

  saveSettings(settings: wire.FarmSettings): Promise<void> {
    return this.command('PUT', '/settings', settings);
  }

  status(): Promise<wire.FarmStatus> {
    return this.get('/status');
  }

  deadLetters(after: number | undefined): Promise<wire.DeadLetterPage> {
    return this.get(`/dead-letters${query({ after, limit: 20 })}`);
  }

  retryDeadLetter(sequence: number): Promise<void> {
    return this.command('POST', `/dead-letters/${sequence}/retry`);
  }

  deleteDeadLetter(sequence: number): Promise<void> {
    return this.command('DELETE', `/dead-letters/${sequence}`);
  }

  async tokens(): Promise<wire.Token[]> {
    return (await this.get<wire.TokenList>('/tokens')).tokens;
  }

  createToken(role: wire.Role, name: string): Promise<wire.NewToken> {
    return this.post('/tokens', { role, name: name || undefined } satisfies wire.TokenRequest);
  }

  /** Without `force`, revoking one's own token answers 409 if it is the last admin's. */
  revokeToken(id: string, force: boolean): Promise<void> {
    return this.command('DELETE', `/tokens/${encode(id)}?force=${force}`);
  }
}
