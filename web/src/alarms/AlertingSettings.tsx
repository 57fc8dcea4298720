import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { AlertingChanges } from '../api/types';
import { common } from '../i18n/common';
import { ago, dotted } from '../i18n/format';
import { useSession } from '../state/session';
import { useAction } from '../state/useAction';
import { useResource } from '../state/useResource';
import { Button } from '../ui/Button';
import { Form, TextField } from '../ui/fields';
import { Health } from '../ui/Health';
import { Card } from '../ui/layout';
import { SecretField } from '../ui/SecretField';
import { Failure, Loaded } from '../ui/states';
import { toast } from '../ui/toasts';
import { words } from './words';

const OPEN_METEO = 'https://api.open-meteo.com';
/** No phone reaches this system by such a name. */
const LOOPBACK = /^((.+\.)?localhost|127(\.\d+){3}|\[::1\]|0\.0\.0\.0)$/;

export function AlertingSettings(): JSX.Element {
  const { api } = useSession();
  const status = useResource(() => api.alerting(), [], { refresh: 10_000 });
  const [changes, setChanges] = useState<AlertingChanges>({});
  const saving = useAction();
  const change = (field: keyof AlertingChanges) => (value: string | undefined) =>
    setChanges((old) => ({ ...old, [field]: value }));
  const publicUrl = changes.public_url ?? status.data?.public_url ?? '';
  const save = async (): Promise<void> => {
    await api.saveAlerting(changes);
    // The old public address would show until the new one has been loaded.
    setChanges({ public_url: changes.public_url });
    toast(words.settingsSaved);
    status.reload();
  };
  return (
    <Card title={words.settings} hint={words.settingsHint}>
      <Loaded resource={status}>
        {({ heartbeat_address: heartbeat, last_heartbeat: last, ...now }) => (
          <Form onSubmit={() => saving.run(save)}>
            <TextField
              label={words.publicUrl}
              hint={words.publicUrlHint}
              type="url"
              placeholder="https://…"
              value={publicUrl}
              onValue={change('public_url')}
            />
            {!LOOPBACK.test(location.hostname) && publicUrl !== location.origin && (
              <div class="cluster">
                <Button onClick={() => change('public_url')(location.origin)}>
                  {words.useOrigin}
                </Button>
              </div>
            )}
            <SecretField
              label={words.heartbeat}
              hint={words.heartbeatHint}
              isAddress
              isStored={Boolean(heartbeat)}
              removal={words.stopHeartbeat}
              value={changes.heartbeat_url}
              onValue={change('heartbeat_url')}
            />
            {heartbeat && (
              <Health
                last={dotted(heartbeat, last ? words.lastHeartbeat(ago(last)) : words.noHeartbeat)}
                failure={now.heartbeat_failure}
              />
            )}
            <SecretField
              label={words.forecastServer}
              hint={words.forecastServerHint(now.forecast_address)}
              isAddress
              isStored={now.forecast_address !== OPEN_METEO}
              removal={words.usualForecast}
              value={changes.forecast_url}
              onValue={change('forecast_url')}
            />
            <Failure error={saving.error} />
            <div class="actions">
              <Button type="submit" tone="primary" isBusy={saving.isBusy}>
                {common.save}
              </Button>
            </div>
          </Form>
        )}
      </Loaded>
    </Card>
  );
}
