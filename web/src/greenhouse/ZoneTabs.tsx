import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { Advisory, Zone } from '../api/types';
import { href } from '../state/route';
import { useWidth } from '../state/useWidth';
import { Icon } from '../ui/Icon';
import { words } from './words';
import { zoneGlance, zoneName } from './zones';

interface Props {
  zones: Zone[];
  current?: string;
  open: Advisory[];
}

export function ZoneTabs({ zones, current, open }: Props): JSX.Element {
  const strip = useRef<HTMLElement>(null);
  const width = useWidth(strip);
  // `scrollIntoView` would move the page too.
  useEffect(() => {
    const tab = strip.current?.querySelector('[aria-current=true]')?.getBoundingClientRect();
    const frame = strip.current?.getBoundingClientRect();
    if (!tab || !frame || (tab.left >= frame.left && tab.right <= frame.right)) return;
    strip.current?.scrollBy({ left: tab.left - frame.left - (frame.width - tab.width) / 2 });
  }, [current, width, zones.length, open.length]);
  return (
    <nav ref={strip} class="zone-tabs" aria-label={words.zones}>
      {zones.map((zone) => (
        <a
          key={zone.id}
          href={href('greenhouse', { zone: zone.id })}
          aria-current={zone.id === current}
        >
          <strong>
            {zoneName(zone)}
            {open.some((one) => one.zone === zone.id) && (
              <span class="alert-mark" role="img" aria-label={words.advisories}>
                <Icon name="warning" />
              </span>
            )}
            {zone.holds.length > 0 && <span class="badge warning">{words.onHold}</span>}
          </strong>
          <small>{zoneGlance(zone)}</small>
        </a>
      ))}
    </nav>
  );
}
