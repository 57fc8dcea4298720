import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { StatedInterval } from '../api/types';
import { dotted } from '../i18n/format';
import { crops } from '../i18n/terms';
import { listDocuments } from '../library/listing';
import { SourceLink } from '../sources/SourceLink';
import { useSession } from '../state/session';
import { useResource } from '../state/useResource';
import { Button } from '../ui/Button';
import { type Option, Select } from '../ui/fields';
import { Loaded, Notice } from '../ui/states';
import { type Draft, hasStated, withStated } from './draft';
import { words } from './words';

const MOST_DOCUMENTS = 2000;

interface Props {
  draft: Draft;
  onChange: (draft: Draft) => void;
}

/** Offers the intervals that a document seems to state, for the grower to check. */
export function LabelReader({ draft, onChange }: Props): JSX.Element {
  const { api } = useSession();
  const [name, setName] = useState('');
  const listing = useResource(() => listDocuments(api, '', '', MOST_DOCUMENTS), []);
  const stated = useResource(async () => (name ? api.statedIntervals(name) : []), [name], {
    isFixed: true,
  });
  return (
    <Loaded resource={listing}>
      {({ documents }) => {
        const options = documents
          .filter((own) => own.searchable_version !== null)
          .map((own): Option => [own.name, own.name]);
        if (options.length === 0) return <Notice>{words.noDocuments}</Notice>;
        return (
          <>
            <Select
              label={words.label}
              options={[['', words.chooseLabel], ...options]}
              value={name}
              onValue={setName}
            />
            {name && (
              <Loaded resource={stated}>
                {(all) => <Stated all={all} draft={draft} onChange={onChange} />}
              </Loaded>
            )}
          </>
        );
      }}
    </Loaded>
  );
}

function summary(stated: StatedInterval): string {
  const { harvest_interval_days: days, reentry_hours: hours } = stated;
  return dotted(
    days != null && (stated.crops.map(crops.name).join(', ') || words.allCrops),
    days != null && words.harvestInterval(words.days(days)),
    hours != null && words.reentry(words.hours(hours)),
  );
}

function Stated({ all, draft, onChange }: Props & { all: StatedInterval[] }): JSX.Element {
  if (all.length === 0) return <Notice tone="warning">{words.noneStated}</Notice>;
  return (
    <>
      <p class="muted small">{words.statedHint}</p>
      <ul class="rows" aria-label={words.stated}>
        {all.map((stated) => {
          const isTaken = hasStated(draft, stated);
          return (
            <li>
              <div class="grow stack tight">
                <strong>{summary(stated)}</strong>
                <blockquote class="small">{stated.source.text}</blockquote>
                <SourceLink source={stated.source} quote={stated.source.text} />
              </div>
              <Button
                icon={isTaken ? 'check' : undefined}
                onClick={() => onChange(withStated(draft, stated))}
              >
                {isTaken ? words.taken : words.take}
              </Button>
            </li>
          );
        })}
      </ul>
    </>
  );
}
