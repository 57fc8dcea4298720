import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Rule, RuleList, Zone } from '../api/types';
import { common } from '../i18n/common';
import { MINUTE } from '../i18n/format';
import { useSession } from '../state/session';
import { useAction } from '../state/useAction';
import { type Resource, useResource } from '../state/useResource';
import { Button } from '../ui/Button';
import { Confirm } from '../ui/Dialog';
import { Card } from '../ui/layout';
import { SeverityBadge, severityOf } from '../ui/SeverityBadge';
import { Failure, Loaded } from '../ui/states';
import { toast } from '../ui/toasts';
import { ruleTiming, ruleTitle } from './describe';
import { isWatchable, MOST_RULES } from './faults';
import { newRule, RuleForm } from './RuleForm';
import { RuleRow } from './RuleRow';
import { words } from './words';

const FIRST_PROPOSALS = 3;

interface Props {
  zone: Zone;
  rules: Resource<RuleList>;
  /** Those that the zone has readings of. */
  metrics: string[];
}

export function Rules({ zone, rules, metrics }: Props): JSX.Element {
  const { api, canWrite } = useSession();
  const proposals = useResource(
    () => api.proposedRules(zone.id),
    [zone.crop, zone.stage, zone.language],
    { refresh: MINUTE },
  );
  const [edited, setEdited] = useState<Rule>();
  const [doomed, setDoomed] = useState<Rule>();
  const [showsAll, setShowsAll] = useState(false);
  const accepting = useAction();
  const enabling = useAction();

  const isMeasured = (rule: Rule): boolean =>
    [rule, ...(rule.also ?? [])].every(({ metric }) => metrics.includes(metric));
  const offered = (proposals.data ?? [])
    .filter(({ id }) => !rules.data?.rules.some((rule) => rule.id === id))
    .sort((a, b) => Number(isMeasured(b)) - Number(isMeasured(a)));
  const room = MOST_RULES - (rules.data?.rules.length ?? 0);
  const canAdd = canWrite && room > 0;
  const save = async (rule: Rule): Promise<void> => {
    await api.saveRule(zone.id, rule);
    toast(rule.enabled === false ? words.savedOff : words.saved);
    await rules.catchUp();
  };
  const acceptAll = async (): Promise<void> => {
    await api.acceptProposedRules(zone.id);
    toast(words.acceptedAll);
  };
  const row = (rule: Rule, actions: ComponentChildren): JSX.Element => (
    <RuleRow
      key={rule.id}
      rule={rule}
      title={ruleTitle(rule)}
      details={
        <>
          {ruleTiming(rule)}
          {severityOf(rule) !== 'warning' && <SeverityBadge severity={severityOf(rule)} />}
          {!isMeasured(rule) && <span class="badge">{words.noSensor}</span>}
        </>
      }
    >
      {actions}
    </RuleRow>
  );
  const reviewButton = (rule: Rule): JSX.Element => (
    <Button onClick={() => setEdited(rule)}>{canWrite ? words.review : words.try}</Button>
  );

  return (
    <div class="stack">
      <Card
        title={words.rules}
        hint={room > 0 ? words.rulesHint : words.full(MOST_RULES)}
        actions={
          canAdd && (
            <Button
              icon="plus"
              label={words.add}
              onClick={() => setEdited(newRule(metrics.find(isWatchable)))}
            />
          )
        }
      >
        <Failure error={enabling.error} />
        <Loaded resource={rules}>
          {({ rules: own }) =>
            own.length === 0 ? (
              <p class="muted">{words.noRules}</p>
            ) : (
              <ul class="rows">
                {own.map((rule) =>
                  row(
                    rule,
                    <>
                      {canWrite && rule.enabled === false && (
                        <Button
                          tone="primary"
                          onClick={() => enabling.run(() => save({ ...rule, enabled: true }))}
                        >
                          {words.turnOn}
                        </Button>
                      )}
                      {reviewButton(rule)}
                      {canWrite && (
                        <Button
                          tone="quiet"
                          icon="trash"
                          label={words.delete}
                          onClick={() => setDoomed(rule)}
                        />
                      )}
                    </>,
                  ),
                )}
              </ul>
            )
          }
        </Loaded>
      </Card>
      <Card
        title={words.proposed}
        hint={words.proposedHint}
        actions={
          canWrite &&
          offered.length > 1 &&
          offered.length <= room && (
            <Button onClick={() => accepting.run(acceptAll)}>{words.acceptAll}</Button>
          )
        }
      >
        <Failure error={accepting.error} />
        <Loaded resource={proposals}>
          {() =>
            offered.length === 0 ? (
              <p class="muted">{words.noProposals}</p>
            ) : (
              <ul class="rows">
                {offered.slice(0, showsAll ? undefined : FIRST_PROPOSALS).map((rule) =>
                  row(
                    rule,
                    <>
                      {canAdd && (
                        <Button
                          tone="primary"
                          icon="check"
                          onClick={() => accepting.run(() => save(rule))}
                        >
                          {words.accept}
                        </Button>
                      )}
                      {(canAdd || !canWrite) && reviewButton(rule)}
                    </>,
                  ),
                )}
              </ul>
            )
          }
        </Loaded>
        {!showsAll && offered.length > FIRST_PROPOSALS && (
          <Button tone="quiet" onClick={() => setShowsAll(true)}>
            {common.showMore} ({offered.length - FIRST_PROPOSALS})
          </Button>
        )}
      </Card>
      {edited && (
        <RuleForm
          zone={zone}
          rule={edited}
          metrics={metrics}
          onSave={save}
          onClose={() => setEdited(undefined)}
        />
      )}
      {doomed && (
        <Confirm
          title={words.delete}
          message={words.deleteMessage(ruleTitle(doomed))}
          onConfirm={() => api.deleteRule(zone.id, doomed.id).then(rules.catchUp)}
          onClose={() => setDoomed(undefined)}
        />
      )}
    </div>
  );
}
