import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { language, theme } from '../state/preferences';
import { useResource } from '../state/useResource';
import { useWidth } from '../state/useWidth';
import { Button } from '../ui/Button';
import { Failure } from '../ui/states';
import { type Drawn, edgeId } from './entities';
import type { Network, Taps } from './network';
import { words } from './words';

const ZOOM_STEP = 1.3;

interface Props extends Taps {
  graph: Drawn;
  selected: string;
  children: ComponentChildren;
}

export function NetworkMap(props: Props): JSX.Element {
  const { graph, selected, children } = props;
  const container = useRef<HTMLDivElement>(null);
  const width = useWidth(container);
  const taps = useRef(props);
  taps.current = props;
  const library = useResource(() => import('./network'), [], { isFixed: true });
  const [network, setNetwork] = useState<Network>();

  useEffect(() => {
    if (!library.data || !container.current) return;
    const made = new library.data.Network(container.current, () => taps.current);
    setNetwork(made);
    return () => made.destroy();
  }, [library.data]);
  const content = JSON.stringify([graph.entities, graph.edges.map(edgeId)]);
  useEffect(
    () => network?.show(graph, selected),
    [network, content, selected, theme.get(), language.get()],
  );
  useEffect(() => network?.fit(), [network, width]);

  return (
    <div class="card network">
      <Failure error={library.error} onRetry={() => location.reload()} />
      <div
        ref={container}
        class="network-canvas"
        role="img"
        aria-label={words.mapLabel(graph.entities.length)}
      />
      <div class="network-tools">
        <p class="muted small grow">{words.mapHint}</p>
        {children}
        <div class="cluster">
          <Button
            tone="quiet"
            icon="minus"
            label={words.zoomOut}
            onClick={() => network?.zoom(1 / ZOOM_STEP)}
          />
          <Button
            tone="quiet"
            icon="plus"
            label={words.zoomIn}
            onClick={() => network?.zoom(ZOOM_STEP)}
          />
          <Button tone="quiet" icon="fit" label={words.fit} onClick={() => network?.fit()} />
        </div>
      </div>
    </div>
  );
}
