import type { JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { bilingual } from '../i18n/bilingual';
import { Button } from './Button';
import { TextField } from './fields';

const words = bilingual({ copy: ['Copy', '복사'], copied: ['Copied', '복사됨'] });

export function CopyField({ label, value }: { label: string; value: string }): JSX.Element {
  const row = useRef<HTMLDivElement>(null);
  const [copied, setCopied] = useState<string>();
  const copy = (): void => {
    row.current?.querySelector('input')?.select();
    // The clipboard API is missing over plain HTTP.
    if (document.execCommand('copy')) setCopied(value);
  };
  const verb = copied === value ? words.copied : words.copy;
  return (
    <div ref={row} class="copy-field">
      <TextField label={label} readOnly value={value} onValue={() => undefined} />
      <Button
        icon={copied === value ? 'check' : 'copy'}
        aria-label={`${verb}: ${label}`}
        onClick={copy}
      >
        {verb}
      </Button>
    </div>
  );
}
