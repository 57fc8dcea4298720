import type { JSX } from 'preact';

const RING = 'M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18z';
const THUMB =
  'M7 11v9H3v-9zM7 11l4-8c2 0 3 1 3 3l-.5 3H19a2 2 0 0 1 2 2.4l-1.4 7A2 2 0 0 1 17.6 20H7';
const BELL = 'M6 10a6 6 0 0 1 12 0c0 5 2 7 2 7H4s2-2 2-7zM10 21h4';

const PATHS = {
  today: 'M16 12a4 4 0 1 0 0 .1M12 2v2M12 20v2M2 12h2M20 12h2M5 5l1 1M18 18l1 1M5 19l1-1M18 6l1-1',
  ask: 'M6 4h12q3 0 3 3v7q0 3-3 3h-7l-5 4v-4q-3 0-3-3V7q0-3 3-3zM8 9h8M8 13h5',
  greenhouse:
    'M3 21V11c0-4 5-6 9-8 4 2 9 4 9 8v10zM12 21v-6q0-4 4-4 0 4-4 4M12 17q-4 0-4-4 4 0 4 4',
  journal: 'M6 3h14v18H6zM3 8h5M3 16h5M11 8h5M11 12h5',
  alarms: BELL,
  library: 'M12 6c-2-2-6-2-9-2v14c3 0 7 0 9 2 2-2 6-2 9-2V4c-3 0-7 0-9 2zM12 6v14',
  graph: 'M8 12a3 3 0 1 0 0 .1M21 5a2.5 2.5 0 1 0 0 .1M21 19a2.5 2.5 0 1 0 0 .1M8 10l8-4M8 14l8 4',
  system: 'M3 12h4l3-8 4 16 3-8h4',
  settings: 'M4 7h9M17 7h3M4 17h3M11 17h9M17 7a2 2 0 1 0 0 .1M11 17a2 2 0 1 0 0 .1',
  send: 'M12 20V5M5 12l7-7 7 7',
  stop: 'M7 7h10v10H7z',
  camera: 'M3 8h4l2-3h6l2 3h4v12H3zM15.5 13.5a3.5 3.5 0 1 0 0 .1',
  microphone: 'M9 6a3 3 0 0 1 6 0v5a3 3 0 0 1-6 0zM5 11a7 7 0 0 0 14 0M12 18v3',
  speaker: 'M4 9h4l5-4v14l-5-4H4zM16 9q2 3 0 6M19 6q4 6 0 12',
  close: 'M6 6l12 12M18 6L6 18',
  plus: 'M12 5v14M5 12h14',
  minus: 'M5 12h14',
  check: 'M5 13l4 4L19 7',
  left: 'M15 5l-7 7 7 7',
  right: 'M9 5l7 7-7 7',
  up: 'M12 19V6M6 12l6-6 6 6',
  down: 'M12 5v13M6 12l6 6 6-6',
  thumbUp: THUMB,
  thumbDown: THUMB,
  info: `${RING}M12 11v5M12 8v.01`,
  clock: `${RING}M12 7v5l3 2`,
  warning: 'M12 3L2 20h20zM12 10v4M12 17v.01',
  bell: BELL,
  file: 'M6 3h8l5 5v13H6zM14 3v5h5M9 13h7M9 17h5',
  folder: 'M3 5h6l2 3h10v11H3z',
  upload: 'M12 16V4M7 9l5-5 5 5M4 16v4h16v-4',
  download: 'M12 4v12M7 11l5 5 5-5M4 16v4h16v-4',
  print: 'M7 9V4h10v5M7 17H4V9h16v8h-3M7 14h10v6H7z',
  trash: 'M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5M14 11v5',
  retry: 'M20 12a8 8 0 1 1-3-6.2L20 9M20 4v5h-5',
  replace: 'M4 8h15M15 4l4 4-4 4M20 16H5M9 12l-4 4 4 4',
  edit: 'M4 20l1-5L16 4l4 4L9 19zM14 6l4 4',
  search: 'M18 11a7 7 0 1 0 0 .1M16 16l5 5',
  chart: 'M4 4v16h16M8 15l4-5 3 3 5-6',
  fit: 'M4 9V4h5M20 9V4h-5M4 15v5h5M20 15v5h-5',
  merge: 'M6 3v3c0 5 6 5 6 10v5M18 3v3c0 5-6 5-6 10M8 17l4 4 4-4',
  key: 'M12 15a4.5 4.5 0 1 0 0 .1M11 12l9-9M16 7l3 3',
  phone: 'M4 4h5l2 5-3 2q2 3 5 5l2-3 5 2v5C11 20 4 13 4 4z',
  outside: 'M14 4h6v6M20 4l-9 9M18 14v6H4V6h6',
  copy: 'M9 9h11v11H9zM5 15H4V4h11v1',
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): JSX.Element {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
