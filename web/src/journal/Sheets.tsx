import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { useSession } from '../state/session';
import { useAction } from '../state/useAction';
import { Button, FileButton } from '../ui/Button';
import { download } from '../ui/download';
import { Card } from '../ui/layout';
import { Failure, Notice } from '../ui/states';
import { words } from './words';

/** The journal as CSV, in and out. */
export function Sheets({ onChange }: { onChange: () => void }): JSX.Element {
  const { api, canWrite } = useSession();
  const [imported, setImported] = useState<number>();
  const [importing, saving] = [useAction(), useAction()];
  const read = async (file: File): Promise<void> => {
    setImported(undefined);
    setImported((await api.importJournal(file)).length);
    onChange();
  };
  const save = (name: string, kind?: 'spray'): void =>
    saving.run(async () => download(`${api.farm}-${name}.csv`, await api.journalSheet(kind)));
  return (
    <Card title={words.sheets} hint={canWrite ? words.sheetsHint : undefined}>
      <div class="cluster">
        <Button icon="download" onClick={() => save('spray-record', 'spray')}>
          {words.sprayRecord}
        </Button>
        <Button icon="download" onClick={() => save('journal')}>
          {words.wholeJournal}
        </Button>
        {canWrite && (
          <FileButton
            icon="upload"
            accept=".csv,.tsv,.txt,text/csv"
            isBusy={importing.isBusy}
            onFiles={([file]) => importing.run(() => read(file))}
          >
            {words.importCsv}
          </FileButton>
        )}
      </div>
      <Failure error={importing.error} />
      <Failure error={saving.error} />
      <div class="live-slot" role="status">
        {imported !== undefined && (
          <Notice tone={imported > 0 ? 'good' : 'info'}>
            {imported > 0 ? words.imported(imported) : words.nothingNew}
          </Notice>
        )}
      </div>
    </Card>
  );
}
