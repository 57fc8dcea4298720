import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Rule } from '../api/types';
import { common } from '../i18n/common';
import { useAction } from '../state/useAction';
import { Button } from '../ui/Button';
import { Dialog } from '../ui/Dialog';
import { Form, TextField } from '../ui/fields';
import { Failure, Notice } from '../ui/states';
import { guardNames, words } from './words';

interface Props {
  guard: Rule;
  hasPosition: boolean;
  onSave: (rule: Rule) => Promise<void>;
  onClose: () => void;
}

/** Turns the forecast guard on, after saying what then leaves the farm, or moves its limit. */
export function ForecastForm({ guard, hasPosition, onSave, onClose }: Props): JSX.Element {
  const [below, setBelow] = useState(String(guard.below ?? ''));
  const saving = useAction();
  const save = (): Promise<void> =>
    onSave({ ...guard, enabled: true, below: Number(below) }).then(onClose);
  return (
    <Dialog title={guardNames.name(guard.id)} onClose={onClose}>
      <Form onSubmit={() => saving.run(save)}>
        <p>{words.sendsPosition}</p>
        {!hasPosition && <Notice tone="warning">{words.needsPosition}</Notice>}
        <TextField
          label={words.forecastBelow}
          type="number"
          step="any"
          required
          value={below}
          onValue={setBelow}
        />
        <Failure error={saving.error} />
        <div class="actions">
          <Button onClick={onClose}>{common.cancel}</Button>
          <Button type="submit" tone="primary" isBusy={saving.isBusy}>
            {guard.enabled === false ? words.turnOn : common.save}
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}
