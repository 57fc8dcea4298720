import type { JSX } from 'preact';
import type { Product, Work } from '../api/types';
import { productCalled } from '../products/names';
import { TextArea, TextField } from '../ui/fields';
import { type Draft, type Field, INTERVALS } from './draft';
import { fieldNames, words } from './words';

const UNITS = ['kg', 'g', 'L', 'mL'];
const FIGURE = { type: 'number', step: 'any', min: 0 };

interface Props {
  kind: Work;
  fields: Field[];
  draft: Draft;
  products?: Product[];
  onChange: (field: Field, text: string) => void;
}

/** The fields that depend on the kind of work. */
export function WorkFields({ kind, fields, draft, products, onChange }: Props): JSX.Element {
  const field = (name: Field, more: object = {}): JSX.Element | false =>
    fields.includes(name) && (
      <TextField
        key={name}
        label={fieldNames.name(name)}
        value={draft[name]}
        onValue={(text) => onChange(name, text)}
        {...more}
      />
    );
  const pair = (...both: (JSX.Element | false)[]): JSX.Element | false =>
    both.some(Boolean) && <div class="field-pair">{both}</div>;
  const isUnlisted = products && draft.product.trim() && !productCalled(products, draft.product);
  const product = {
    required: kind === 'spray',
    suggestions: products?.map(({ name }) => name),
    hint: kind === 'spray' && isUnlisted ? words.unlisted : undefined,
  };
  return (
    <>
      {field('product', kind === 'planting' ? { label: words.planted } : product)}
      {field('target')}
      {pair(field('dilution', FIGURE), field('volume_l', FIGURE))}
      {pair(
        field('amount', FIGURE),
        field('unit', { suggestions: UNITS, required: !!draft.amount }),
      )}
      {field('operator')}
      <TextArea
        label={words.note}
        maxLength={2000}
        value={draft.note}
        onValue={(text) => onChange('note', text)}
      />
      {INTERVALS.some((name) => fields.includes(name)) && (
        <details>
          <summary>{words.ownIntervals}</summary>
          <div class="stack tight">
            {pair(...INTERVALS.map((name) => field(name, FIGURE)))}
            <p class="muted small">{words.ownIntervalsHint}</p>
          </div>
        </details>
      )}
    </>
  );
}
