import type { JSX } from 'preact';
import type { LogColumn, Mapping } from '../api/types';
import { keepingUnit } from '../devices/devices';
import { dotted, range } from '../i18n/format';
import { unitsOf } from '../i18n/metrics';
import { MappingFields } from './MappingFields';
import { words } from './words';

interface Props {
  column: LogColumn;
  /** What was chosen for its logger. It is shown before the preview has caught up. */
  own: Mapping | undefined;
  onMap: (mapping: Mapping | undefined) => void;
}

export function ColumnRow({ column, own, onMap }: Props): JSX.Element {
  const { header, count } = column;
  const metric = own?.metric ?? column.metric;
  const unit = own?.unit ?? (metric === column.metric ? column.unit : null);
  const choose = (mapping?: Mapping): void => {
    const fits = mapping && own?.unit && unitsOf(mapping.metric).includes(own.unit);
    onMap(fits ? { unit: own.unit, ...mapping } : mapping && keepingUnit(mapping, unit));
  };
  return (
    <li>
      <div class="grow">
        <strong>{header}</strong>
        <p class="muted small">
          {dotted(words.values(count), range(column.min, column.max, unit))}
        </p>
      </div>
      <MappingFields name={header} metric={metric} unit={unit} isMapped={!!own} onMap={choose} />
    </li>
  );
}
