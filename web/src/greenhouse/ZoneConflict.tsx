import type { JSX } from 'preact';
import { common } from '../i18n/common';
import { growthStages } from '../i18n/terms';
import { Notice } from '../ui/states';
import type { Change, Field } from './draft';
import type { Conflict } from './useZoneEditor';
import { dateOrders, words } from './words';

function shown(field: Field, value: string): string {
  if (!value) return common.none;
  if (field === 'stage') return growthStages.name(value);
  return field === 'dateOrder' ? dateOrders.name(value) : value;
}

function told({ field, before, after, isOverruled }: Change): string {
  const change = `${words[field]}: ${shown(field, before)} → ${shown(field, after)}`;
  return isOverruled ? `${change} (${words.overruled})` : change;
}

export function ZoneConflict({ conflict }: { conflict: Conflict }): JSX.Element {
  return (
    <div role="alert">
      <Notice tone="warning">
        {typeof conflict === 'string' ? (
          <strong>{conflict === 'taken' ? words.idTaken : words.deletedMeanwhile}</strong>
        ) : (
          <div class="stack tight">
            <strong>{words.changedMeanwhile}</strong>
            <ul>
              {conflict.map((change) => (
                <li key={change.field}>{told(change)}</li>
              ))}
            </ul>
            <p class="small">{words.mergedHint}</p>
          </div>
        )}
      </Notice>
    </div>
  );
}
