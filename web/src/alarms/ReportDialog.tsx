import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import { language } from '../state/preferences';
import { useSession } from '../state/session';
import { useResource } from '../state/useResource';
import { Button } from '../ui/Button';
import { Dialog } from '../ui/Dialog';
import { download } from '../ui/download';
import { Loaded } from '../ui/states';
import { words } from './words';

/** What printing it from outside needs. With `allow-scripts` too, it would be no sandbox. */
const SANDBOX = 'allow-same-origin allow-modals';

export function ReportDialog({ onClose }: { onClose: () => void }): JSX.Element {
  const { api } = useSession();
  // A frame cannot send a token, so the page is fetched for it.
  const page = useResource(() => api.reportPage(language.get()), [language.get()], {
    isFixed: true,
  });
  const frame = useRef<HTMLIFrameElement>(null);
  // Swedish writes the local date as 2026-05-01.
  const name = `${api.farm}-report-${new Date().toLocaleDateString('sv')}.html`;
  return (
    <Dialog title={words.report} size="wide" onClose={onClose}>
      <Loaded resource={page}>
        {(html) => (
          <>
            <iframe
              ref={frame}
              class="report"
              title={words.report}
              sandbox={SANDBOX}
              // eslint-disable-next-line no-restricted-syntax -- nothing runs in the sandbox
              srcdoc={html}
            />
            <div class="actions">
              <Button icon="print" onClick={() => frame.current?.contentWindow?.print()}>
                {words.print}
              </Button>
              <Button icon="download" onClick={() => download(name, html)}>
                {words.download}
              </Button>
            </div>
          </>
        )}
      </Loaded>
    </Dialog>
  );
}
