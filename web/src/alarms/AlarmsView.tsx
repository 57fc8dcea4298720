import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Advisory } from '../api/types';
import { PastAdvisories } from '../greenhouse/Advisories';
import { WHOLE_FARM } from '../greenhouse/zones';
import { Recipients } from '../recipients/Recipients';
import { useSession } from '../state/session';
import { Button } from '../ui/Button';
import { Card, Page } from '../ui/layout';
import { AlertingSettings } from './AlertingSettings';
import { Brief } from './Brief';
import { ReportDialog } from './ReportDialog';
import { words } from './words';

export function AlarmsView({ advisories }: { advisories: Advisory[] }): JSX.Element {
  const { isAdmin } = useSession();
  const [showsReport, setShowsReport] = useState(false);
  return (
    <Page title={words.title}>
      <Brief />
      <Card
        title={words.report}
        hint={words.reportHint}
        actions={
          <Button icon="chart" onClick={() => setShowsReport(true)}>
            {words.openReport}
          </Button>
        }
      />
      {isAdmin ? (
        <>
          <Recipients />
          <AlertingSettings />
        </>
      ) : (
        <p class="muted">{words.adminsOnly}</p>
      )}
      <PastAdvisories advisories={advisories.filter(({ zone }) => zone === WHOLE_FARM)} />
      {showsReport && <ReportDialog onClose={() => setShowsReport(false)} />}
    </Page>
  );
}
