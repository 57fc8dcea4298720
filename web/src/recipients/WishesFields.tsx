import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Severity, Wishes, Zone } from '../api/types';
import { zoneNameIn } from '../greenhouse/zones';
import { common } from '../i18n/common';
import { Checkbox, type Option, optionsOf, Select, TextField } from '../ui/fields';
import { USUAL_BRIEF } from './wishes';
import { leastSeverities, weekdays, words } from './words';

const MINUTES = { type: 'number', min: 0, max: 24 * 60, required: true };

interface Props {
  wishes: Wishes;
  zones: Zone[];
  /** The recipients that an alarm could be escalated to. */
  others: string[];
  onChange: (change: Partial<Wishes>) => void;
}

interface Bound {
  value: string;
  onValue: (text: string) => void;
}

export function WishesFields({ wishes, zones, others, onChange }: Props): JSX.Element {
  // A zone that has been deleted is listed too, so that it can be unticked.
  const [first] = useState(wishes.zones);
  const zoneIds = [...new Set([...zones.map(({ id }) => id), ...first])];
  const optional = (field: 'language' | 'report_on' | 'timezone' | 'escalate_to'): Bound => ({
    value: wishes[field] ?? '',
    onValue: (text) => onChange({ [field]: text.trim() || null }),
  });
  // An emptied field is not a 0, which would mean never or at once.
  const minutes = (field: 'repeat_minutes' | 'escalate_after_minutes'): Bound => ({
    value: Number.isNaN(wishes[field]) ? '' : String(wishes[field]),
    onValue: (text) => onChange({ [field]: parseFloat(text) }),
  });
  const quiet = (end: 'from' | 'to'): Bound => ({
    value: wishes.quiet_hours?.[end] ?? '',
    onValue: (time) => {
      const hours = { from: '', to: '', ...wishes.quiet_hours, [end]: time };
      onChange({ quiet_hours: hours.from || hours.to ? hours : null });
    },
  });
  const tick = (id: string, isOn: boolean): void =>
    onChange({ zones: isOn ? [...wishes.zones, id] : wishes.zones.filter((own) => own !== id) });
  const hasBrief = wishes.brief_at != null;

  return (
    <>
      <Select
        label={words.leastSeverity}
        options={optionsOf(leastSeverities)}
        value={wishes.least_severity}
        onValue={(least) => onChange({ least_severity: least as Severity })}
      />
      {(zoneIds.length > 1 || first.length > 0) && (
        <fieldset class="field">
          <legend>{words.zones}</legend>
          <div class="cluster">
            {zoneIds.map((id) => (
              <Checkbox
                key={id}
                label={zoneNameIn(zones, id)}
                value={wishes.zones.includes(id)}
                onValue={(isOn) => tick(id, isOn)}
              />
            ))}
          </div>
          <p class="muted small">{words.zonesHint}</p>
        </fieldset>
      )}
      <Checkbox
        label={words.sendsBrief}
        value={hasBrief}
        onValue={(isOn) => onChange({ brief_at: isOn ? USUAL_BRIEF : null })}
      />
      <div class="field-pair">
        {hasBrief && (
          <TextField
            label={words.briefAt}
            type="time"
            required
            value={wishes.brief_at ?? ''}
            onValue={(time) => onChange({ brief_at: time })}
          />
        )}
        <Select
          label={words.reportOn}
          options={[['', words.noReport], ...optionsOf(weekdays)]}
          {...optional('report_on')}
        />
      </div>
      <details>
        <summary>{common.more}</summary>
        <div class="stack">
          <Select
            label={words.language}
            options={[
              ['', words.zoneLanguage],
              ['ko', '한국어'],
              ['en', 'English'],
            ]}
            {...optional('language')}
          />
          <div class="stack tight">
            <div class="field-pair">
              {(['from', 'to'] as const).map((end) => (
                <TextField
                  key={end}
                  label={end === 'from' ? words.quietFrom : words.quietTo}
                  type="time"
                  required={Boolean(wishes.quiet_hours)}
                  {...quiet(end)}
                />
              ))}
            </div>
            <p class="muted small">{words.quietHint}</p>
          </div>
          <TextField
            label={words.timezone}
            hint={words.timezoneHint}
            suggestions={Intl.supportedValuesOf('timeZone')}
            {...optional('timezone')}
          />
          <TextField
            label={words.repeat}
            hint={words.repeatHint}
            {...MINUTES}
            {...minutes('repeat_minutes')}
          />
          <div class="field-pair">
            <Select
              label={words.escalateTo}
              options={[['', words.nobodyElse], ...others.map((id): Option => [id, id])]}
              {...optional('escalate_to')}
            />
            <TextField
              label={words.escalateAfter}
              {...MINUTES}
              {...minutes('escalate_after_minutes')}
            />
          </div>
          <Checkbox
            label={words.escalationsOnly}
            value={wishes.escalations_only}
            onValue={(isOn) => onChange({ escalations_only: isOn })}
          />
        </div>
      </details>
    </>
  );
}
