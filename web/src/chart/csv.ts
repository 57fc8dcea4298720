/** A spreadsheet would run text that starts like a formula. Numbers are ours, and stay numbers. */
export function csvCell(value: string | number): string {
  if (typeof value === 'number') return String(value);
  const inert = /^(\s*[=+\-@]|[\t\r])/.test(value) ? `'${value}` : value;
  return /[",;\t\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

export function csvText(rows: (string | number)[][]): string {
  // Excel takes a file for UTF-8 only if it starts with a byte order mark.
  return `\ufeff${rows.map((row) => `${row.map(csvCell).join(',')}\r\n`).join('')}`;
}

/** Writes instants as a clock there shows them, with its offset: `2024-05-01T19:00:00+09:00`. */
export function localTimes(timeZone: string): (time: string) => string {
  // Swedish dates are ISO 8601 with a space.
  const clock = new Intl.DateTimeFormat('sv-SE', {
    timeZone,
    dateStyle: 'short',
    timeStyle: 'medium',
  });
  return (time) => {
    const instant = Date.parse(time);
    const wall = clock.format(instant).replace(' ', 'T');
    const minutes = Math.round((Date.parse(`${wall}Z`) - instant) / 60_000);
    const offset = new Date(Math.abs(minutes) * 60_000).toISOString().slice(11, 16);
    return `${wall}${minutes < 0 ? '-' : '+'}${offset}`;
  };
}
