import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { useSession } from '../state/session';
import { store, useStore } from '../state/store';
import { Button } from '../ui/Button';
import { Card } from '../ui/layout';
import { InviteDialog } from './InviteDialog';
import { words } from './words';

type InstallOffer = Event & { prompt: () => Promise<unknown> };

/** Only Chromium makes one. It comes once, and soon after the page has loaded. */
const offer = store<InstallOffer | undefined>(undefined);
addEventListener('beforeinstallprompt', (event) => offer.set(event as InstallOffer));
addEventListener('appinstalled', () => offer.set(undefined));

/** Installs the app on this device, and signs in somebody else's. */
export function Phones(): JSX.Element | null {
  const { isAdmin } = useSession();
  const [isInviting, setIsInviting] = useState(false);
  const offered = useStore(offer);
  const isInstalled = matchMedia('(display-mode: standalone)').matches;
  if (isInstalled && !isAdmin) return null;
  const install = (): void => {
    void offered?.prompt();
    offer.set(undefined);
  };
  return (
    <Card title={words.title}>
      {!isInstalled && !offered && (
        <p class="muted">{isSecureContext ? words.howToInstall : words.needsHttps}</p>
      )}
      {(offered ?? isAdmin) && (
        <div class="cluster">
          {offered && (
            <Button icon="download" onClick={install}>
              {words.install}
            </Button>
          )}
          {isAdmin && (
            <Button icon="key" onClick={() => setIsInviting(true)}>
              {words.invite}
            </Button>
          )}
        </div>
      )}
      {isInviting && <InviteDialog onClose={() => setIsInviting(false)} />}
    </Card>
  );
}
