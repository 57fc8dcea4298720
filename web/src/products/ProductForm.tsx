import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Product } from '../api/types';
import { common } from '../i18n/common';
import { fieldNames } from '../journal/words';
import { useSession } from '../state/session';
import { useAction } from '../state/useAction';
import { Button } from '../ui/Button';
import { Dialog } from '../ui/Dialog';
import { Form, TextField } from '../ui/fields';
import { Failure } from '../ui/states';
import { toast } from '../ui/toasts';
import { CropIntervals } from './CropIntervals';
import { type Draft, draftOf, settingsOf } from './draft';
import { LabelReader } from './LabelReader';
import { productCalled } from './names';
import { words } from './words';

interface Props {
  /** A product to edit, or the name that a new one starts with. */
  subject: Product | string;
  listed: Product[];
  onChange: () => Promise<void>;
  onClose: () => void;
}

export function ProductForm({ subject, listed, onChange, onClose }: Props): JSX.Element {
  const { api } = useSession();
  const product = typeof subject === 'string' ? undefined : subject;
  const [name, setName] = useState(typeof subject === 'string' ? subject : subject.name);
  const [draft, setDraft] = useState(draftOf(product));
  const [readsLabel, setReadsLabel] = useState(false);
  const saving = useAction();
  // Saving would replace the other product without a word.
  const isTaken = !product && !saving.isBusy && !!productCalled(listed, name);
  const change = (part: Partial<Draft>): void => setDraft((old) => ({ ...old, ...part }));
  const interval = { type: 'number', step: 'any', min: 0, placeholder: words.unknown };
  const save = async (): Promise<void> => {
    await api.saveProduct(name.trim(), settingsOf(draft));
    toast(words.saved);
    await onChange();
    onClose();
  };
  return (
    <Dialog
      title={product ? words.editProduct : words.add}
      subtitle={product?.name}
      onClose={onClose}
    >
      <Form onSubmit={() => saving.run(save)}>
        {!product && (
          <TextField
            label={words.name}
            hint={isTaken ? words.nameTaken : undefined}
            aria-invalid={isTaken}
            required
            pattern=".*[\p{L}\p{N}].*"
            value={name}
            onValue={setName}
          />
        )}
        <TextField
          label={words.aliases}
          hint={words.aliasesHint}
          value={draft.aliases}
          onValue={(aliases) => change({ aliases })}
        />
        <Button icon="file" aria-expanded={readsLabel} onClick={() => setReadsLabel(!readsLabel)}>
          {words.readLabel}
        </Button>
        {readsLabel && <LabelReader draft={draft} onChange={setDraft} />}
        <div class="stack tight">
          <div class="field-pair">
            <TextField
              label={fieldNames.name('harvest_interval_days')}
              {...interval}
              value={draft.days}
              onValue={(days) => change({ days })}
            />
            <TextField
              label={fieldNames.name('reentry_hours')}
              {...interval}
              value={draft.hours}
              onValue={(hours) => change({ hours })}
            />
          </div>
          <p class="muted small">{words.intervalsHint}</p>
        </div>
        <CropIntervals rows={draft.byCrop} onChange={(byCrop) => change({ byCrop })} />
        <Failure error={saving.error} />
        <div class="actions">
          <Button type="submit" tone="primary" disabled={isTaken} isBusy={saving.isBusy}>
            {common.save}
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}
