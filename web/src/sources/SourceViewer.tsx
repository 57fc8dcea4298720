import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { common } from '../i18n/common';
import { dotted } from '../i18n/format';
import { useSession } from '../state/session';
import { useAction } from '../state/useAction';
import { useResource } from '../state/useResource';
import { Button } from '../ui/Button';
import { Dialog } from '../ui/Dialog';
import { download } from '../ui/download';
import { Segmented } from '../ui/fields';
import { Failure, Loading } from '../ui/states';
import type { Citation } from './citation';
import { closeCitation, useOpenCitation } from './opened';
import { PdfPages } from './PdfPages';
import { SectionText } from './SectionText';
import { words } from './words';

/** Shows whichever citation has been opened, from any view. */
export function SourceViewer(): JSX.Element | null {
  const citation = useOpenCitation();
  return citation ? <Reader key={citation} citation={citation} /> : null;
}

function Reader({ citation }: { citation: Citation }): JSX.Element {
  const { api } = useSession();
  const { document: name, version, page, date } = citation.source;
  const [showsPage, setShowsPage] = useState(true);
  const saving = useAction();
  const pdf = useResource(
    async () => {
      const file = page === null ? null : await api.original(name, version);
      return (await file?.slice(0, 1024).text())?.includes('%PDF') ? file : null;
    },
    [name, version, page],
    { isFixed: true },
  );
  // With no original to be had, the text still shows what was cited.
  const mayBePdf = page !== null && pdf.data !== null && !pdf.error;
  const save = async (): Promise<void> =>
    download(name, pdf.data ?? (await api.original(name, version)));
  return (
    <Dialog
      size="reader"
      title={name}
      subtitle={dotted(page !== null && common.page(page), date)}
      onClose={closeCitation}
    >
      <div class="reader-tools">
        {mayBePdf && (
          <Segmented
            label={words.view}
            value={showsPage}
            onValue={setShowsPage}
            options={[
              [true, words.original],
              [false, words.text],
            ]}
          />
        )}
        <span class="grow" />
        <Button
          tone="quiet"
          icon="download"
          isBusy={saving.isBusy}
          onClick={() => saving.run(save)}
        >
          {words.download}
        </Button>
      </div>
      <Failure error={saving.error} />
      {!(mayBePdf && showsPage) ? (
        <SectionText {...citation} />
      ) : pdf.data ? (
        <PdfPages file={pdf.data} citation={citation} />
      ) : (
        <Loading />
      )}
    </Dialog>
  );
}
