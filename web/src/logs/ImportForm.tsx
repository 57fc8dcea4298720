import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Device, Mapping, Receipt, Zone } from '../api/types';
import { type Changes, storedMappings, withChanges } from '../devices/devices';
import { keyIn } from '../greenhouse/held';
import { dateTime, dotted } from '../i18n/format';
import { IGNORE } from '../i18n/metrics';
import { useSession } from '../state/session';
import { useAction } from '../state/useAction';
import { useResource } from '../state/useResource';
import { Button } from '../ui/Button';
import { Form } from '../ui/fields';
import { Failure, Loading, Notice } from '../ui/states';
import { ColumnRow } from './ColumnRow';
import { readable, Warnings } from './ImportReceipt';
import { LoggerFields, NEW_LOGGER } from './LoggerFields';
import { earlierLogger, hasLookalike, type Log, loggersOf, suggestedName } from './loggers';
import { RejectedRows } from './RejectedRows';
import { storeLog, withRepeats } from './storeLog';
import { words } from './words';

interface Props {
  zone: Zone;
  devices: Device[];
  log: Log;
  otherFile: ComponentChildren;
  onImported: (receipt: Receipt) => void;
}

/** How a log would be read. Nothing is stored until it is submitted. */
export function ImportForm({ zone, devices, log, otherFile, onImported }: Props): JSX.Element {
  const { api } = useSession();
  const loggers = loggersOf(zone, devices);
  const [chosen, setChosen] = useState(earlierLogger(log, loggers)?.id);
  const [name, setName] = useState(suggestedName(log));
  const [changes, setChanges] = useState<Changes>(new Map());
  const action = useAction();

  const logger = loggers.find(({ id }) => id === chosen);
  const stored = logger ? storedMappings(logger, zone) : new Map<string, Mapping>();
  const mappings = withChanges(stored, changes);
  const tried = JSON.stringify(mappings);
  const { data, error } = useResource(
    async () => ({ tried, preview: await api.previewLog(zone.id, log.file, mappings) }),
    [tried],
    { keepsPrevious: true, isFixed: true },
  );
  if (!data) {
    return (
      <>
        <h3>{log.file.name}</h3>
        {error ? <Failure error={error} /> : <Loading />}
        <div class="actions">{otherFile}</div>
      </>
    );
  }

  const { preview } = data;
  const columns = preview.columns.filter(({ count }) => count > 0);
  const headers = columns.map(({ header }) => header);
  const choice = chosen ?? (hasLookalike(headers, loggers) ? '' : NEW_LOGGER);
  const isTaken = choice === NEW_LOGGER && loggers.some(({ id }) => id === name);
  const remaps = logger && changes.size > 0;
  const isStale = data.tried !== tried;
  const isEmpty = readable(preview) === 0 || columns.every(({ metric }) => metric === IGNORE);
  const map = (key: string, mapping?: Mapping): void => {
    const next = new Map(changes).set(key, mapping);
    if (!mapping && !stored.has(key)) next.delete(key);
    setChanges(next);
  };
  const store = async (): Promise<void> => {
    const all = withRepeats(changes, preview.columns);
    onImported(await storeLog(api, zone.id, logger?.id ?? name, log.file, all));
  };
  const timeZone = zone.timezone ?? 'UTC';
  const times = [preview.first_time, preview.last_time].flatMap((time) =>
    time ? [dateTime(time, timeZone)] : [],
  );
  return (
    <Form onSubmit={() => action.run(store)}>
      <div>
        <h3>{log.file.name}</h3>
        <p class="muted">{dotted(words.rows(preview.rows), times.join(' – '), timeZone)}</p>
        <p class="muted small">{words.timesHint}</p>
      </div>
      <LoggerFields
        loggers={loggers}
        choice={choice}
        onChoice={setChosen}
        name={name}
        onName={setName}
        isTaken={isTaken}
      />
      <Warnings receipt={preview} />
      <ul class="rows">
        {columns.map((column) => {
          const key = keyIn({ ...zone.columns, ...mappings }, column.header);
          const own = Object.hasOwn(mappings, key) ? mappings[key] : undefined;
          return (
            <ColumnRow key={column.index} column={column} own={own} onMap={(to) => map(key, to)} />
          );
        })}
      </ul>
      <div role="status">
        {remaps ? (
          <Notice tone="warning">
            {(logger.isLive ? words.wouldRemapLive : words.remapsEarlier)(logger.id)}
          </Notice>
        ) : (
          <p class="muted small">{words.mappingHint}</p>
        )}
      </div>
      {preview.rejected > 0 && <RejectedRows receipt={preview} />}
      <Failure error={action.error} />
      <div class="actions">
        {otherFile}
        <Button
          type="submit"
          tone="primary"
          disabled={isEmpty || isStale || isTaken || (remaps && logger.isLive)}
          isBusy={action.isBusy || isStale}
        >
          {words.import(readable(preview))}
        </Button>
      </div>
    </Form>
  );
}
