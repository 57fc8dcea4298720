import type { JSX } from 'preact';
import { crops } from '../i18n/terms';
import { Button } from '../ui/Button';
import { TextField } from '../ui/fields';
import type { CropRow } from './draft';
import { words } from './words';

interface Props {
  rows: CropRow[];
  onChange: (rows: CropRow[]) => void;
}

export function CropIntervals({ rows, onChange }: Props): JSX.Element {
  const change = (row: CropRow, part: Partial<CropRow>): void =>
    onChange(rows.map((own) => (own === row ? { ...row, ...part } : own)));
  return (
    <fieldset class="field">
      <legend>{words.byCrop}</legend>
      {rows.map((row) => (
        <div class="crop-interval">
          <TextField
            label={words.crop}
            suggestions={crops.ids.map(crops.name)}
            required
            pattern=".*\S.*"
            value={row.crop}
            onValue={(crop) => change(row, { crop })}
          />
          <TextField
            label={words.cropDays}
            type="number"
            step="any"
            min={0}
            required
            value={row.days}
            onValue={(days) => change(row, { days })}
          />
          <Button
            icon="close"
            label={words.removeCrop}
            onClick={() => onChange(rows.filter((own) => own !== row))}
          />
        </div>
      ))}
      <div>
        <Button
          tone="quiet"
          icon="plus"
          onClick={() => onChange([...rows, { crop: '', days: '' }])}
        >
          {words.addCrop}
        </Button>
      </div>
    </fieldset>
  );
}
