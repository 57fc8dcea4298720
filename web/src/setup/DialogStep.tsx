import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { Form } from '../ui/fields';

interface Props {
  onSubmit: () => void;
  children: ComponentChildren;
}

/** One of a dialog's forms in turn. It takes the focus that the last one's button had. */
export function DialogStep({ onSubmit, children }: Props): JSX.Element {
  const frame = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (document.activeElement === document.body) frame.current?.querySelector('input')?.focus();
  }, []);
  return (
    <div ref={frame}>
      <Form onSubmit={onSubmit}>{children}</Form>
    </div>
  );
}
