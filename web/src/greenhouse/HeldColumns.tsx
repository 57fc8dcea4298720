import type { JSX } from 'preact';
import type { Zone } from '../api/types';
import { dotted, number } from '../i18n/format';
import { metricName } from '../i18n/metrics';
import { useSession } from '../state/session';
import { useAction } from '../state/useAction';
import { Button } from '../ui/Button';
import { Card } from '../ui/layout';
import { Failure, Notice } from '../ui/states';
import { toast } from '../ui/toasts';
import { type Answer, answersFor, devicesAlsoAffected, questionAbout } from './held';
import { words } from './words';

interface Props {
  zone: Zone;
  onChange: () => void;
}

/** Asks what the columns are that the server has held back. */
export function HeldColumns({ zone, onChange }: Props): JSX.Element | null {
  const { api, canWrite } = useSession();
  const saving = useAction();
  if (zone.held.length === 0) return null;
  const save = async ({ header, mapping }: Answer): Promise<void> => {
    // The zone on the screen may not yet hold the answer that was given a moment ago.
    const now = await api.zone(zone.id);
    await api.saveZone(zone.id, { ...now, columns: { ...now.columns, [header]: mapping } });
    toast(words.answerSaved);
    onChange();
  };
  return (
    <Card title={words.held} hint={canWrite ? words.heldHint : words.heldReaderHint}>
      <Failure error={saving.error} />
      <ul class="rows">
        {zone.held.map((held) => {
          const { device, column, metric, value, looks_like: doubt } = held;
          const others = devicesAlsoAffected(held, zone);
          return (
            <li key={`${device} ${column}`}>
              <div class="grow stack tight">
                <strong>{questionAbout(column, doubt)}</strong>
                <p class="muted small">
                  {dotted(device, metricName(metric), words.reads(number(value, 2)))}
                </p>
                {others.length > 0 && (
                  <Notice tone="warning">{words.alsoAffects(others.join(', '))}</Notice>
                )}
              </div>
              {canWrite && (
                <div class="cluster answers">
                  {answersFor(held, zone).map((answer) => (
                    <Button onClick={() => saving.run(() => save(answer))}>{answer.label}</Button>
                  ))}
                </div>
              )}
            </li>
          );
        })}
      </ul>
    </Card>
  );
}
