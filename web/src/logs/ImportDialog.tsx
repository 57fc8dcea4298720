import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { ID_PATTERN } from '../api/farm';
import type { LogPreview, Mapping, Receipt, Zone, ZoneSettings } from '../api/types';
import { keyIn } from '../greenhouse/held';
import { zoneName } from '../greenhouse/zones';
import { common } from '../i18n/common';
import { dateTime, dotted } from '../i18n/format';
import { IGNORE } from '../i18n/metrics';
import { useSession } from '../state/session';
import { useAction } from '../state/useAction';
import { Button, FileButton } from '../ui/Button';
import { Dialog } from '../ui/Dialog';
import { Form, Select, TextField } from '../ui/fields';
import { Empty, Failure } from '../ui/states';
import { ColumnRow } from './ColumnRow';
import { IgnoredColumns } from './IgnoredColumns';
import { ImportReceipt, readable, Warnings } from './ImportReceipt';
import { RejectedRows } from './RejectedRows';
import { words } from './words';

const LOG_TYPES = '.csv,.tsv,.txt,.dat,.log,.xlsx,.xls,text/csv,text/plain';

/** A time with no offset is already the zone's wall-clock time. */
function logTime(time: string, timeZone: string): string {
  return /(Z|[+-]\d\d:\d\d)$/.test(time) ? dateTime(time, timeZone) : dateTime(`${time}Z`, 'UTC');
}

export function ImportDialog({
  zone,
  onChange,
  onClose,
}: {
  zone: Zone;
  onChange: () => void;
  onClose: () => void;
}): JSX.Element {
  const { api } = useSession();
  const [settings, setSettings] = useState<ZoneSettings>(zone);
  const [log, setLog] = useState<{ file: File; preview?: LogPreview }>();
  const [device, setDevice] = useState('');
  const [receipt, setReceipt] = useState<Receipt>();
  const action = useAction();
  const timeZone = zone.timezone ?? 'UTC';

  const inspect = async (file: File): Promise<void> => {
    try {
      setLog({ file, preview: await api.previewLog(zone.id, file) });
    } catch (error) {
      // An earlier preview no longer says what would be imported.
      setLog({ file });
      throw error;
    }
  };
  const fileButton = (label: string, tone?: 'primary'): JSX.Element => (
    <FileButton
      tone={tone}
      accept={LOG_TYPES}
      isBusy={!log?.preview && action.isBusy}
      onFiles={([file]) => action.run(() => inspect(file))}
    >
      {label}
    </FileButton>
  );
  if (receipt) {
    return (
      <Dialog size="wide" title={words.title} subtitle={zoneName(zone)} onClose={onClose}>
        <ImportReceipt receipt={receipt} />
        <div class="actions">
          <Button tone="primary" onClick={onClose}>
            {common.done}
          </Button>
        </div>
      </Dialog>
    );
  }
  if (!log) {
    return (
      <Dialog size="wide" title={words.title} subtitle={zoneName(zone)} onClose={onClose}>
        <Empty icon="upload" title={words.intro} hint={words.introHint}>
          {fileButton(words.choose, 'primary')}
        </Empty>
        <Failure error={action.error} />
      </Dialog>
    );
  }

  const { file, preview } = log;
  const change = (changes: Partial<ZoneSettings>): void =>
    action.run(async () => {
      await api.saveZone(zone.id, { ...settings, ...changes });
      setSettings({ ...settings, ...changes });
      onChange();
      await inspect(file);
    });
  const map = (header: string, mapping?: Mapping): void => {
    const others = Object.entries(settings.columns).filter(([name]) => name !== header);
    change({ columns: Object.fromEntries(mapping ? [...others, [header, mapping]] : others) });
  };
  const columns = (preview?.columns ?? [])
    .filter(({ count }) => count > 0)
    .map((column) => {
      const key = keyIn(settings.columns, column.header);
      const metric = settings.columns[key]?.metric === IGNORE ? IGNORE : column.metric;
      return { ...column, key, metric };
    });
  const ignored = (
    <IgnoredColumns
      columns={settings.columns}
      listed={columns.map(({ key }) => key)}
      onRestore={map}
    />
  );
  const dateOrder = (
    <Select
      label={words.dateOrder}
      value={settings.date_order ?? ''}
      onValue={(order) => change({ date_order: (order || null) as Zone['date_order'] })}
      options={[
        ['', words.detect],
        ['ymd', words.ymd],
        ['dmy', words.dmy],
        ['mdy', words.mdy],
      ]}
    />
  );
  if (!preview) {
    return (
      <Dialog size="wide" title={words.title} subtitle={zoneName(zone)} onClose={onClose}>
        <h3>{file.name}</h3>
        <Failure error={action.error} />
        {ignored}
        {dateOrder}
        <div class="actions">{fileButton(words.chooseOther, 'primary')}</div>
      </Dialog>
    );
  }

  const store = async (): Promise<void> => {
    setReceipt(await api.importLog(zone.id, file, device));
    onChange();
  };
  const times = [preview.first, preview.last].flatMap((time) =>
    time ? [logTime(time, timeZone)] : [],
  );
  return (
    <Dialog size="wide" title={words.title} subtitle={zoneName(zone)} onClose={onClose}>
      <Form onSubmit={() => action.run(store)}>
        <div>
          <h3>{file.name}</h3>
          <p class="muted">{dotted(words.rows(preview.rows), times.join(' – '), timeZone)}</p>
        </div>
        <Warnings receipt={preview} />
        <ul class="rows">
          {columns.map((column) => (
            <ColumnRow
              key={column.index}
              column={column}
              isMapped={Object.hasOwn(settings.columns, column.key)}
              onMap={(mapping) => map(column.key, mapping)}
            />
          ))}
        </ul>
        {ignored}
        {dateOrder}
        <p class="muted small">{words.mappingHint}</p>
        <TextField
          label={words.device}
          hint={words.deviceHint}
          pattern={ID_PATTERN}
          autocapitalize="none"
          value={device}
          onValue={setDevice}
        />
        {preview.rejected > 0 && <RejectedRows receipt={preview} />}
        <Failure error={action.error} />
        <div class="actions">
          {fileButton(words.chooseOther)}
          <Button
            type="submit"
            tone="primary"
            disabled={readable(preview) === 0 || columns.every(({ metric }) => metric === IGNORE)}
            isBusy={action.isBusy}
          >
            {words.import(readable(preview))}
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}
