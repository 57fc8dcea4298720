import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Guard, Rule, RuleList, Zone } from '../api/types';
import { common } from '../i18n/common';
import { dotted, quantity } from '../i18n/format';
import { useSession } from '../state/session';
import { useAction } from '../state/useAction';
import type { Resource } from '../state/useResource';
import { Button } from '../ui/Button';
import { Confirm } from '../ui/Dialog';
import { Card } from '../ui/layout';
import { Failure } from '../ui/states';
import { toast } from '../ui/toasts';
import { ruleTiming, ruleTitle } from './describe';
import { ForecastForm } from './ForecastForm';
import { ForecastState } from './ForecastState';
import { RuleForm } from './RuleForm';
import { RuleRow } from './RuleRow';
import { guardHints, guardNames, words } from './words';

const FORECAST_GUARD = 'guard-forecast';

/** A guard that this app does not know comes last. */
function place({ id }: Guard): number {
  return guardNames.ids.includes(id) ? guardNames.ids.indexOf(id) : guardNames.ids.length;
}

interface Props {
  zone: Zone;
  rules: Resource<RuleList>;
}

export function Guards({ zone, rules }: Props): JSX.Element | null {
  const { api, canWrite } = useSession();
  const [edited, setEdited] = useState<Guard>();
  const [silenced, setSilenced] = useState<Guard>();
  const action = useAction();
  const guards = rules.data?.guards;
  if (!guards) return null;

  const hasPosition = zone.latitude != null && zone.longitude != null;
  const close = (): void => setEdited(undefined);
  const save = async (rule: Rule): Promise<void> => {
    await api.saveRule(zone.id, rule);
    toast(rule.enabled === false ? words.savedOff : words.saved);
    await rules.catchUp();
  };
  const reset = async ({ id }: Guard): Promise<void> => {
    await api.deleteRule(zone.id, id);
    toast(words.wasReset);
  };
  const row = (guard: Guard): JSX.Element => {
    const hasLimit = guard.metric !== '';
    const isForecast = guard.id === FORECAST_GUARD;
    const watchesForecast = isForecast && guard.enabled !== false;
    const turnOn = (): void =>
      isForecast ? setEdited(guard) : action.run(() => save({ ...guard, enabled: true }));
    const details = hasLimit ? (
      <>
        {dotted(ruleTitle(guard), ruleTiming(guard))}
        {guard.edited && <span class="badge">{words.edited}</span>}
      </>
    ) : (
      <>
        {dotted(
          guardHints.name(guard.id),
          isForecast && words.isBelow(quantity(guard.below, '°C')),
        )}
        {isForecast && !hasPosition && <span class="badge">{words.noPosition}</span>}
      </>
    );
    return (
      <RuleRow
        key={guard.id}
        rule={guard}
        title={guardNames.name(guard.id)}
        details={details}
        isCompact={!hasLimit && !watchesForecast}
        state={watchesForecast && <ForecastState zone={zone} />}
      >
        {canWrite && (
          <>
            {(hasLimit || watchesForecast) && (
              <Button onClick={() => setEdited(guard)}>{common.edit}</Button>
            )}
            {guard.enabled === false ? (
              <Button tone="primary" onClick={turnOn}>
                {words.turnOn}
              </Button>
            ) : (
              <Button onClick={() => setSilenced(guard)}>{words.turnOff}</Button>
            )}
            {hasLimit && guard.edited && (
              <Button onClick={() => action.run(() => reset(guard))}>{words.reset}</Button>
            )}
          </>
        )}
      </RuleRow>
    );
  };

  return (
    <>
      <Card title={words.guards} hint={words.guardsHint}>
        <Failure error={action.error} />
        <ul class="rows">{[...guards].sort((a, b) => place(a) - place(b)).map(row)}</ul>
      </Card>
      {edited &&
        (edited.id === FORECAST_GUARD ? (
          <ForecastForm guard={edited} hasPosition={hasPosition} onSave={save} onClose={close} />
        ) : (
          <RuleForm zone={zone} rule={edited} onSave={save} onClose={close} />
        ))}
      {silenced && (
        <Confirm
          title={guardNames.name(silenced.id)}
          message={words.turnOffMessage}
          verb={words.turnOff}
          onConfirm={() => save({ ...silenced, enabled: false })}
          onClose={() => setSilenced(undefined)}
        />
      )}
    </>
  );
}
