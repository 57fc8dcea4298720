import type { JSX } from 'preact';
import { useResource } from '../state/useResource';
import { Failure, Loading } from '../ui/states';

/** The blank margin that a scanner needs, in modules. */
const MARGIN = 4;

async function draw(text: string): Promise<{ size: number; path: string }> {
  const [{ generate }, { toSvgPath }] = await Promise.all([
    import('lean-qr'),
    import('lean-qr/extras/svg'),
  ]);
  const code = generate(text);
  return { size: code.size, path: toSvgPath(code) };
}

export function QrCode({ text, label }: { text: string; label: string }): JSX.Element {
  const { data, error } = useResource(() => draw(text), [text], { isFixed: true });
  if (!data) return error ? <Failure error={error} /> : <Loading />;
  const side = data.size + 2 * MARGIN;
  return (
    <svg class="qr" role="img" aria-label={label} viewBox={`${-MARGIN} ${-MARGIN} ${side} ${side}`}>
      <path d={data.path} />
    </svg>
  );
}
