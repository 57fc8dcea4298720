import type { JSX } from 'preact';
import { number } from '../i18n/format';
import { language } from '../state/preferences';
import { TextField } from '../ui/fields';
import { words } from './words';

const M2_PER_PYEONG = 400 / 121;

interface Props {
  value: string;
  onValue: (typed: string) => void;
}

/** Korean growers know their houses in 평. */
export function AreaField({ value, onValue }: Props): JSX.Element {
  const showsPyeong = language.get() === 'ko' && Number(value) > 0;
  return (
    <TextField
      label={words.area}
      hint={showsPyeong ? `약 ${number(Number(value) / M2_PER_PYEONG, 1)}평` : words.areaHint}
      type="number"
      step="any"
      min={0}
      value={value}
      onValue={onValue}
    />
  );
}
