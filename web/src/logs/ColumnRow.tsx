import type { JSX } from 'preact';
import type { LogColumn, Mapping } from '../api/types';
import { dotted, range } from '../i18n/format';
import { MappingFields } from './MappingFields';
import { words } from './words';

interface Props {
  column: LogColumn;
  /** Whether the zone has a mapping for it, rather than the server's guess. */
  isMapped: boolean;
  onMap: (mapping: Mapping | undefined) => void;
}

export function ColumnRow({ column, isMapped, onMap }: Props): JSX.Element {
  const { header, metric, unit, count } = column;
  return (
    <li>
      <div class="grow">
        <strong>{header}</strong>
        <p class="muted small">
          {dotted(words.values(count), range(column.min, column.max, unit))}
        </p>
      </div>
      <MappingFields name={header} metric={metric} unit={unit} isMapped={isMapped} onMap={onMap} />
    </li>
  );
}
