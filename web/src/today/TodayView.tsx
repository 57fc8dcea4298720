import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Brief } from '../alarms/Brief';
import type { Advisory, Zone } from '../api/types';
import { OpenAdvisories } from '../greenhouse/Advisories';
import { ZoneTabs } from '../greenhouse/ZoneTabs';
import { locale } from '../i18n/format';
import { Phones } from '../phones/Phones';
import { Setup } from '../setup/Setup';
import { useSession } from '../state/session';
import { type Resource, useResource } from '../state/useResource';
import { Page } from '../ui/layout';
import { Empty, Failure, Loaded } from '../ui/states';
import { words } from './words';

interface Props {
  advisories: Resource<Advisory[]>;
}

/** The app's home. */
export function TodayView({ advisories }: Props): JSX.Element {
  const { api } = useSession();
  const zones = useResource(() => api.zones(), [], { refresh: 5000 });
  return (
    <Page title={words.title} hint={new Date().toLocaleDateString(locale(), { dateStyle: 'full' })}>
      {!zones.error && <Failure error={advisories.error} onRetry={advisories.reload} />}
      <Loaded resource={zones}>{(all) => <Farm zones={all} advisories={advisories} />}</Loaded>
      <Phones />
    </Page>
  );
}

function Farm({ zones, advisories }: Props & { zones: Zone[] }): JSX.Element {
  const { isAdmin } = useSession();
  const hasReadings = zones.some(({ series }) => series.length > 0);
  // The steps keep their place while they are being taken.
  const [stepsLead] = useState(!hasReadings);
  const open = advisories.data?.filter(({ state }) => state === 'open');
  const setup = isAdmin && <Setup zones={zones} />;
  return (
    <>
      {open && (hasReadings || open.length > 0) && (
        <OpenAdvisories advisories={open} zones={zones} />
      )}
      {stepsLead && setup}
      {zones.length > 0 && <ZoneTabs zones={zones} open={open ?? []} />}
      {zones.length > 0 && <Brief />}
      {!stepsLead && setup}
      {zones.length === 0 && !isAdmin && (
        <div class="card">
          <Empty icon="today" title={words.empty} hint={words.emptyHint} />
        </div>
      )}
    </>
  );
}
