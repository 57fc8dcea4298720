import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Edit } from '../api/types';
import { common } from '../i18n/common';
import { language } from '../state/preferences';
import { useSession } from '../state/session';
import { useAction } from '../state/useAction';
import { useResource } from '../state/useResource';
import { Button } from '../ui/Button';
import { Card } from '../ui/layout';
import { Failure } from '../ui/states';
import { describeEdit, translatedNames } from './describe';
import { undo } from './editor';
import { words } from './words';

const ROWS = 10;

/** The edits in force, the newest first. */
export function Edits(): JSX.Element {
  const { api, canWrite } = useSession();
  const edits = useResource(() => api.edits(), []);
  const [shown, setShown] = useState(ROWS);
  const undoing = useAction();
  const all = [...(edits.data ?? [])].reverse();
  return (
    <>
      <Failure error={edits.error} onRetry={edits.reload} />
      <Failure error={undoing.error} />
      {all.length > 0 && (
        <Card title={words.edits} hint={words.editsHint}>
          <ul class="rows">
            {all.slice(0, shown).map((edit) => (
              <Row
                key={JSON.stringify(edit)}
                edit={edit}
                onUndo={canWrite ? () => undoing.run(() => undo(api, edit)) : undefined}
              />
            ))}
          </ul>
          {all.length > shown && (
            <Button onClick={() => setShown(shown + ROWS)}>
              {common.showMore} ({words.shownOf(shown, all.length)})
            </Button>
          )}
        </Card>
      )}
    </>
  );
}

function Row({ edit, onUndo }: { edit: Edit; onUndo?: () => void }): JSX.Element {
  const { api } = useSession();
  const names = useResource(() => translatedNames(api, edit), [edit, language.get()], {
    isFixed: true,
  });
  const text = describeEdit(edit, (name) => names.data?.get(name) ?? name);
  return (
    <li class="unwrapped">
      <p class="grow">{text}</p>
      {onUndo && (
        <Button aria-label={`${common.undo}: ${text}`} onClick={onUndo}>
          {common.undo}
        </Button>
      )}
    </li>
  );
}
