// The server's wire types. `npm run types` generates `./openapi` from doors/http/openapi.json.

import type { components } from './openapi';

/** The document calls these optional, since the server reads them so, but replies hold a null. */
type NullWhenEmpty =
  | 'cleared'
  | 'korean'
  | 'max'
  | 'mean'
  | 'min'
  | 'next'
  | 'page'
  | 'period'
  | 'rule'
  | 'searchable_version'
  | 'step_seconds'
  | 'title'
  | 'unit';

type Sent<T> = T extends unknown[]
  ? { [K in keyof T]: Sent<T[K]> }
  : T extends object
    ? { [K in keyof T]: Sent<T[K]> } & { [K in keyof T as Extract<K, NullWhenEmpty>]-?: T[K] }
    : T;

type Schemas = components['schemas'];
type Wire<Name extends keyof Schemas> = Sent<Schemas[Name]>;

export type Problem = Wire<'Problem'>;
export type Role = Wire<'Role'>;
export type Period = Wire<'Period'>;
export type DocumentState = Wire<'DocumentState'>;

export type Access = Wire<'Access'>;
export type Token = Wire<'TokenStatus'>;
export type TokenList = Wire<'TokenList'>;
export type TokenRequest = Partial<Schemas['NewToken']>;
export type NewToken = Wire<'IssuedToken'>;

export type Source = Wire<'Source'>;
export type Section = Pick<Wire<'SectionReply'>, 'before' | 'passage' | 'after'>;

export type Question = Schemas['AskRequest'];
export type SourceReason = Wire<'Provenance'>;
export type Reply = Wire<'AskReply'>;
export type Transcript = Wire<'Transcript'>;
export type Feedback = Schemas['Feedback'];

export type DocumentStatus = Wire<'DocumentStatus'>;
export type DocumentPage = Wire<'DocumentPage'>;
export type Trashed = Wire<'Trashed'>;
export type Trash = Wire<'Trash'>;

export type Probe = Wire<'Probe'>;
export type Reading = Wire<'LatestReading'>;
export type Figures = Wire<'Figures'>;
export type Series = Wire<'SeriesReply'>;
export type QueryResult = Wire<'QueryResult'>;
export type Cell = Wire<'Cell'>;
export type Band = Wire<'Band'>;
export type BandList = Wire<'BandList'>;

/** The generator takes a field with a default for present, but we may send no `unit`. */
export type Mapping = Partial<Wire<'Mapping'>> & Pick<Wire<'Mapping'>, 'metric'>;
export type Mappings = Record<string, Mapping>;
export type ZoneSettings = Omit<Wire<'Zone'>, 'columns'> & { columns: Mappings };
export type HeldColumn = Wire<'HeldColumn'>;
export type Zone = Wire<'ZoneStatus'>;
export type ZoneList = Wire<'ZoneList'>;

export type Device = Wire<'DeviceStatus'>;
export type DeviceColumn = Device['columns'][number];
export type DeviceList = Wire<'DeviceList'>;
export type DeviceSettings = Pick<Device, 'topic'> & Pick<ZoneSettings, 'columns'>;

export type RejectedRow = Wire<'RejectedRow'>;
/** A preview is shown as one too, and has no `sequence`. */
export type Receipt = Omit<Wire<'Receipt'>, 'sequence'>;
export type RejectionPage = Wire<'RejectionPage'>;

export type Rule = Wire<'NamedRule'>;
export type Guard = Wire<'Guard'>;
export type RuleList = Wire<'RuleList'>;
export type Trial = Wire<'Trial'>;
export type Clause = Wire<'Clause'>;
export type Forecast = Wire<'Forecast'>;

export type Severity = Wire<'Severity'>;
export type Advisory = Wire<'ListedAdvisory'>;
export type AdvisoryList = Wire<'AdvisoryList'>;
export type Reaction = 'acknowledge' | 'snooze';
export type Answered = Wire<'Answered'>;
export type Brief = Wire<'Brief'>;

export type Failing = Wire<'Failing'>;
export type ChannelKind = Wire<'ChannelKind'>;
export type Recipient = Wire<'RecipientStatus'>;
export type RecipientList = Wire<'RecipientList'>;
/** The document gives a recipient's channel and wishes as one. */
export type Wishes = Omit<Schemas['Recipient'], keyof Channel>;
export type Channel = Pick<Schemas['Recipient'], 'channel'> &
  Partial<Pick<Schemas['Recipient'], ChannelField>>;
type ChannelField =
  'url' | 'token' | 'chat_id' | 'from' | 'to' | 'username' | 'password' | 'secret' | 'keys';
export type TestResult = Wire<'TestResult'>;
export type AlertingStatus = Wire<'AlertingStatus'>;
export type AlertingChanges = Partial<Record<keyof Schemas['Alerting'], string>>;

export type Work = Wire<'Work'>;
/** Without a `time` it is entered as of now. */
export type NewEntry = Schemas['NewEntry'];
/** Only an entry that is being sent may lack its time. */
export type Logged = Wire<'Logged'> & { time: string };
export interface EntryList {
  entries: Logged[];
}
export type Hold = Wire<'Hold'>;
export type Product = Wire<'NamedProduct'>;
export type ProductSettings = Schemas['Product'];
export type ProductList = Wire<'ProductList'>;
export type StatedInterval = Wire<'StatedInterval'>;
export type StatedIntervals = Wire<'StatedIntervals'>;

export type Entity = Wire<'GraphEntity'>;
export type EntityList = Wire<'EntityList'>;
export type Edge = Wire<'GraphEdge'>;
export type Neighbourhood = Wire<'Neighbourhood'>;
export type Edit = Schemas['Edit'];

export type FarmSettings = Wire<'FarmSettings'>;
export type StageStatus = Wire<'StageStatus'>;
export type FarmStatus = Wire<'FarmStatus'>;
export type DeadLetter = Wire<'DeadLetter'>;
export type DeadLetterPage = Wire<'DeadLetterPage'>;

// The document has no schema for the answer's stream or for a log's preview.

export type AnswerEvent =
  { name: 'quoted' | 'done'; reply: Reply } | { name: 'delta'; text: string };

export interface LogColumn {
  index: number;
  header: string;
  metric: string | null;
  unit: string | null;
  count: number;
  min: number | null;
  max: number | null;
  mean: number | null;
}
export interface LogPreview extends Receipt {
  first_time: string | null;
  last_time: string | null;
  columns: LogColumn[];
}
