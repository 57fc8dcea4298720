import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { AlarmsView } from '../alarms/AlarmsView';
import { AskView } from '../ask/AskView';
import { unconfirmed } from '../devices/devices';
import { GraphView } from '../graph/GraphView';
import { GreenhouseView } from '../greenhouse/GreenhouseView';
import { JournalView } from '../journal/JournalView';
import { LibraryView } from '../library/LibraryView';
import { SourceViewer } from '../sources/SourceViewer';
import { language } from '../state/preferences';
import { href, route, VIEWS } from '../state/route';
import { useSession } from '../state/session';
import { useStore } from '../state/store';
import { useResource } from '../state/useResource';
import { SystemView } from '../system/SystemView';
import { TodayView } from '../today/TodayView';
import { Icon } from '../ui/Icon';
import { Toasts } from '../ui/toasts';
import { Counts } from './Counts';
import { Outage } from './Outage';
import { Settings } from './Settings';
import { views, words } from './words';

export function Shell(): JSX.Element {
  const { api } = useSession();
  const { view, params } = useStore(route);
  const [showsSettings, setShowsSettings] = useState(false);
  const main = useRef<HTMLElement>(null);
  const shownView = useRef(view);
  const isWatching = ['today', 'greenhouse', 'alarms'].includes(view);
  const advisories = useResource(
    () => api.advisories(language.get()),
    [isWatching, language.get()],
    { refresh: isWatching ? 5000 : undefined, keepsPrevious: true },
  );
  const openCount = advisories.data?.filter(({ state }) => state === 'open').length ?? 0;
  const devices = useResource(() => api.devices(), [view === 'greenhouse'], {
    refresh: view === 'greenhouse' ? 5000 : 30_000,
    keepsPrevious: true,
  });
  const newCount = unconfirmed(devices.data ?? []).length;
  const title = `${views.name(view)} · ${api.farm} · smartfarm`;

  useEffect(() => {
    document.title = title;
    return () => {
      document.title = 'smartfarm';
    };
  }, [title]);
  useEffect(() => {
    if (shownView.current === view) return;
    shownView.current = view;
    // Tells a screen reader that the page has changed, unless the user is already at work in it.
    if (!main.current?.contains(document.activeElement))
      main.current?.focus({ preventScroll: true });
    if (view !== 'ask') scrollTo({ top: 0, behavior: 'instant' });
  }, [view]);

  return (
    <div class="shell">
      <header class="masthead">
        <button class="skip button primary" onClick={() => main.current?.focus()}>
          {words.skip}
        </button>
        <a class="brand" href={href('today')}>
          <img src="/icon.svg" alt="" width="32" height="32" />
          smartfarm
        </a>
        <nav aria-label={words.navigation}>
          {VIEWS.map((name) => (
            <a key={name} href={href(name)} aria-current={name === view ? 'page' : undefined}>
              <span class="nav-icon">
                <Icon name={name} />
              </span>
              {views.name(name)}
              {name === 'greenhouse' && <Counts advisories={openCount} devices={newCount} />}
            </a>
          ))}
        </nav>
        <button
          class="farm-button"
          aria-label={`${words.settings}, ${words.farm} ${api.farm}`}
          onClick={() => setShowsSettings(true)}
        >
          <span class="grow">
            <small>{words.farm}</small> <strong>{api.farm}</strong>
          </span>
          <Icon name="settings" />
        </button>
      </header>
      <Outage />
      <main ref={main} tabIndex={-1}>
        {view === 'today' && <TodayView advisories={advisories} />}
        {view === 'ask' && <AskView />}
        {view === 'greenhouse' && (
          <GreenhouseView params={params} advisories={advisories} devices={devices} />
        )}
        {view === 'journal' && <JournalView params={params} />}
        {view === 'alarms' && <AlarmsView advisories={advisories.data ?? []} />}
        {view === 'library' && <LibraryView />}
        {view === 'graph' && <GraphView params={params} />}
        {view === 'system' && <SystemView />}
      </main>
      {showsSettings && <Settings onClose={() => setShowsSettings(false)} />}
      <SourceViewer />
      <Toasts />
    </div>
  );
}
