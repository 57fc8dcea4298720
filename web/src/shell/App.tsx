import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useLayoutEffect } from 'preact/hooks';
import { invitation } from '../phones/invitation';
import { Join } from '../phones/Join';
import { ReplyPage } from '../reply/ReplyPage';
import { language, theme } from '../state/preferences';
import { route } from '../state/route';
import { connect, connection, SessionContext, signOut } from '../state/session';
import { useStore } from '../state/store';
import { Button } from '../ui/Button';
import { Empty, Failure, Loading } from '../ui/states';
import { LanguageSwitch } from './Settings';
import { Shell } from './Shell';
import { SignIn } from './SignIn';
import { words } from './words';

const RETRY_MS = 5000;

export function App(): JSX.Element {
  // Everything below reads these, and is drawn again from here when they change.
  useStore(language);
  useStore(theme);
  const now = useStore(connection);
  const { reply } = useStore(route);
  const invited = useStore(invitation);
  const needsSession = !reply;
  useLayoutEffect(() => {
    if (needsSession) void connect();
  }, [needsSession]);
  useEffect(() => {
    if (now.state !== 'failed') return;
    const timer = setTimeout(() => void connect(), RETRY_MS);
    return () => clearTimeout(timer);
  }, [now]);
  if (reply)
    return (
      <Gate>
        <ReplyPage key={reply.ticket} link={reply} />
      </Gate>
    );
  if (invited)
    return (
      <Gate>
        <Join key={invited} secret={invited} />
      </Gate>
    );
  if (now.state === 'failed')
    return (
      <Gate>
        <Failure error={now.error} onRetry={() => void connect()} />
      </Gate>
    );
  if (now.state === 'signed-out')
    return (
      <Gate>
        <SignIn />
      </Gate>
    );
  if (now.state !== 'ready')
    return (
      <main class="gate">
        <Loading />
      </main>
    );
  if (now.session.role === 'sensor') {
    return (
      <Gate>
        <Empty icon="key" title={words.sensorOnly} hint={words.sensorOnlyHint}>
          <Button onClick={() => void signOut()}>{words.signOut}</Button>
        </Empty>
      </Gate>
    );
  }
  return (
    <SessionContext.Provider value={now.session}>
      <Shell key={now.session.api.farm} />
    </SessionContext.Provider>
  );
}

function Gate({ children }: { children: ComponentChildren }): JSX.Element {
  return (
    <main class="gate">
      <img src="/icon.svg" alt="" width="56" height="56" />
      <div>
        <h1>smartfarm</h1>
        <p class="muted">{words.tagline}</p>
      </div>
      <div class="card">{children}</div>
      <LanguageSwitch />
    </main>
  );
}
