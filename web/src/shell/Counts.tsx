import type { JSX } from 'preact';
import { words } from './words';

/** The open advisories and the new devices, on the greenhouse's tab. */
export function Counts({
  advisories,
  devices,
}: Record<'advisories' | 'devices', number>): JSX.Element {
  return (
    <>
      {advisories > 0 && (
        <span class="count" aria-hidden="true">
          {advisories}
        </span>
      )}
      {devices > 0 && (
        <span class="count of-devices" aria-hidden="true">
          {devices}
        </span>
      )}
      <span class="visually-hidden">
        {advisories > 0 && words.openAdvisories(advisories)}
        {devices > 0 && words.newDevices(devices)}
      </span>
    </>
  );
}
