import type { JSX } from 'preact';
import type { HeldColumn, Mapping, Zone } from '../api/types';
import { dotted, number } from '../i18n/format';
import { metricName } from '../i18n/metrics';
import { useSession } from '../state/session';
import { useAction } from '../state/useAction';
import { Button } from '../ui/Button';
import { Card } from '../ui/layout';
import { Failure } from '../ui/states';
import { toast } from '../ui/toasts';
import { choicesFor, keyIn, questionAbout } from './held';
import { words } from './words';
import { senderOf } from './zones';

/** Asks what the columns are that the server has held back. An answer is its device's alone. */
export function HeldColumns({ zone }: { zone: Zone }): JSX.Element | null {
  const { api, canWrite } = useSession();
  const saving = useAction();
  if (zone.held.length === 0) return null;
  const save = async (held: HeldColumn, mapping: Mapping): Promise<void> => {
    // The zone on the screen may not yet hold the answer that was given a moment ago.
    const now = await api.zone(zone.id);
    const { topic = null, columns = {} } = now.devices?.[senderOf(held)] ?? {};
    const key = keyIn(columns, held.column);
    const earlier = columns[key] ?? now.columns[keyIn(now.columns, held.column)];
    const answered = { ...columns, [key]: { ...earlier, ...mapping } };
    await api.saveDevice(zone.id, senderOf(held), { topic, columns: answered });
    toast(words.answerSaved);
  };
  return (
    <Card title={words.held} hint={canWrite ? words.heldHint : words.heldReaderHint}>
      <Failure error={saving.error} />
      <ul class="rows">
        {zone.held.map((held) => {
          const { device, column, metric, value, looks_like: doubt } = held;
          return (
            <li key={`${device} ${column}`}>
              <div class="grow stack tight">
                <strong>{questionAbout(column, doubt)}</strong>
                <p class="muted small">
                  {dotted(device, metricName(metric), words.reads(number(value, 2)))}
                </p>
              </div>
              {canWrite && (
                <div class="cluster answers">
                  {choicesFor(metric, doubt).map(({ label, mapping }) => (
                    <Button onClick={() => saving.run(() => save(held, mapping))}>{label}</Button>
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
