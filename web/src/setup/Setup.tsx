import type { JSX } from 'preact';
import { useMemo, useRef } from 'preact/hooks';
import type { Zone } from '../api/types';
import { MINUTE } from '../i18n/format';
import { useSession } from '../state/session';
import { persistedStore, useStore } from '../state/store';
import { useResource } from '../state/useResource';
import { Button } from '../ui/Button';
import { Card } from '../ui/layout';
import { FirstSteps, stepsLeft } from './FirstSteps';
import { loadProgress } from './progress';
import { words } from './words';

/** Leads an admin through what the farm still lacks. An empty farm cannot hide it. */
export function Setup({ zones }: { zones: Zone[] }): JSX.Element | null {
  const { api } = useSession();
  const hidden = useMemo(() => persistedStore(`steps-hidden.${api.farm}`), [api.farm]);
  if (useStore(hidden) && zones.length > 0) return null;
  return <SetupCard zones={zones} onHide={() => hidden.set('yes')} />;
}

function SetupCard({ zones, onHide }: { zones: Zone[]; onHide: () => void }): JSX.Element | null {
  const session = useSession();
  // The last step must not take the card, or a dialog with a token, off the screen.
  const wasNeeded = useRef(false);
  const { data: progress } = useResource(() => loadProgress(session), [], {
    refresh: (now) => (now && stepsLeft({ zones, progress: now }).length === 0 ? MINUTE : 3000),
  });
  const isComplete = !!progress && stepsLeft({ zones, progress }).length === 0;
  wasNeeded.current ||= !!progress && !isComplete;
  if (!progress || !wasNeeded.current) return null;
  return (
    <Card
      title={words.title}
      hint={isComplete ? words.allDone : words.hint}
      actions={
        zones.length > 0 && (
          <Button tone="quiet" onClick={onHide}>
            {words.hide}
          </Button>
        )
      }
    >
      <FirstSteps zones={zones} progress={progress} />
    </Card>
  );
}
