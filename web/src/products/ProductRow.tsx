import type { JSX } from 'preact';
import type { Product } from '../api/types';
import { common } from '../i18n/common';
import { dotted } from '../i18n/format';
import { crops } from '../i18n/terms';
import { useSession } from '../state/session';
import { Button } from '../ui/Button';
import { words } from './words';

interface Props {
  product: Product;
  onEdit: () => void;
  onDelete: () => void;
}

export function ProductRow({ product, onEdit, onDelete }: Props): JSX.Element {
  const { canWrite } = useSession();
  const { name, aliases, label, harvest_interval_days: days, reentry_hours: hours } = product;
  const byCrop = Object.entries(product.by_crop).map(
    ([crop, days]) => `${crops.name(crop)} ${words.days(days)}`,
  );
  const usual = days == null ? words.unknown : words.days(days);
  const lengths = [...byCrop, byCrop.length > 0 ? words.otherCrops(usual) : usual];
  return (
    <li class="unwrapped">
      <div class="grow entry">
        <strong>{name}</strong>
        <p class="muted small">{dotted(aliases.join(', '), label)}</p>
        <p>{words.harvestInterval(lengths.join(', '))}</p>
        <p>{words.reentry(hours == null ? words.unknown : words.hours(hours))}</p>
      </div>
      {canWrite && (
        <div class="cluster">
          <Button icon="edit" label={`${common.edit}: ${name}`} onClick={onEdit} />
          <Button icon="trash" label={`${common.delete}: ${name}`} onClick={onDelete} />
        </div>
      )}
    </li>
  );
}
