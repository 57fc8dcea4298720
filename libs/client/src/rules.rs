//! `smartfarm rules`.

use reqwest::Method;
use serde_json::json;
use smartfarm_advice::as_credited;
use smartfarm_schemas::ids::ZoneId;
use smartfarm_schemas::rules::{NamedRule, Rule, RuleList, Trial};

use super::Client;
use crate::args::{Nested, RuleArgs, RulesCommand};
use crate::terminal::{print, print_json};

pub async fn rules(Nested { command, client: args }: Nested<RulesCommand>) -> anyhow::Result<()> {
    let client = Client::new(&args)?;
    match command {
        RulesCommand::List { zone } => {
            let RuleList { rules: own, guards } = client.rule_list(&zone, "rules").await?;
            let mut proposed = client.rules(&zone, "proposed-rules").await?;
            proposed.retain(|proposal| own.iter().all(|rule| rule.id != proposal.id));
            if args.json {
                return print_json(&json!({"rules": own, "guards": guards, "proposed": proposed}));
            }
            for (standing, rule) in (guards.iter().map(|guard| &guard.named).chain(&own))
                .map(|rule| ("in force", rule))
                .chain(proposed.iter().map(|rule| ("proposed", rule)))
            {
                client.show_rule(&zone, standing, rule).await?;
            }
            Ok(())
        }
        RulesCommand::Set(changes) => {
            let rule =
                client.set_rule(&changes.zone, &client.changed_rule(&changes).await?).await?;
            if args.json {
                print_json(&rule)
            } else {
                client.show_rule(&changes.zone, "in force", &rule).await
            }
        }
        RulesCommand::Accept { zone } => {
            let request =
                client.request(Method::POST, &format!("zones/{zone}/proposed-rules/accept"));
            let added: RuleList = client.json(request).await?;
            if args.json {
                return print_json(&added);
            }
            for rule in &added.rules {
                client.show_rule(&zone, "in force", rule).await?;
            }
            print(format_args!("{} rules were added", added.rules.len()))
        }
        RulesCommand::Try(changes) => {
            let rule = client.changed_rule(&changes).await?;
            if args.json {
                print_json(&client.trial(&changes.zone, &rule.rule).await?)
            } else {
                client.show_rule(&changes.zone, "tried", &rule).await
            }
        }
        RulesCommand::Delete { zone, rule } => Ok(client
            .send(client.request(Method::DELETE, &format!("zones/{zone}/rules/{rule}")))
            .await
            .map(drop)?),
    }
}

impl Client {
    /// `which` is `rules` or `proposed-rules`.
    async fn rule_list(&self, zone: &ZoneId, which: &str) -> anyhow::Result<RuleList> {
        Ok(self.json(self.request(Method::GET, &format!("zones/{zone}/{which}"))).await?)
    }

    /// With the guards.
    pub async fn rules(&self, zone: &ZoneId, which: &str) -> anyhow::Result<Vec<NamedRule>> {
        let RuleList { rules, guards } = self.rule_list(zone, which).await?;
        Ok(rules.into_iter().chain(guards.into_iter().map(|guard| guard.named)).collect())
    }

    /// Returns it as it was stored.
    pub async fn set_rule(
        &self,
        zone: &ZoneId,
        NamedRule { id, rule }: &NamedRule,
    ) -> anyhow::Result<NamedRule> {
        let request = self.request(Method::PUT, &format!("zones/{zone}/rules/{id}"));
        Ok(self.json(request.json(rule)).await?)
    }

    async fn trial(&self, zone: &ZoneId, rule: &Rule) -> anyhow::Result<Trial> {
        Ok(self.json(self.request(Method::POST, &format!("zones/{zone}/trial")).json(rule)).await?)
    }

    /// The rule in force under that name, or else the one proposed, or else a new one, with the flags laid over it.
    async fn changed_rule(&self, args: &RuleArgs) -> anyhow::Result<NamedRule> {
        let named = |rules: Vec<NamedRule>| {
            rules.into_iter().find(|rule| rule.id == args.rule).map(|named| named.rule)
        };
        let rule = match named(self.rules(&args.zone, "rules").await?) {
            Some(rule) => rule,
            None => named(self.rules(&args.zone, "proposed-rules").await?).unwrap_or_default(),
        };
        let is_guard = args.rule.as_str().starts_with("guard-");
        anyhow::ensure!(
            !is_guard || args.severity.is_none(),
            "a guard's severity cannot be changed"
        );
        let earlier = rule.clone();
        let rule = Rule {
            enabled: (rule.enabled || args.on) && !args.off,
            metric: args.metric.clone().unwrap_or(rule.metric),
            above: args.above.or(rule.above),
            below: args.below.or(rule.below),
            period: args.period.or(rule.period),
            duration_minutes: args.duration.unwrap_or(rule.duration_minutes),
            hysteresis: args.hysteresis.unwrap_or(rule.hysteresis),
            cool_down_minutes: args.cool_down.unwrap_or(rule.cool_down_minutes),
            note: args.note.clone().or(rule.note),
            also: if args.also.is_empty() { rule.also } else { args.also.clone() },
            within_hours: args.within.or(rule.within_hours),
            severity: args.severity.unwrap_or(rule.severity),
            ..rule
        };
        Ok(NamedRule {
            id: args.rule.clone(),
            rule: as_credited(&args.rule, &rule, Some(&earlier)),
        })
    }

    async fn show_rule(
        &self,
        zone: &ZoneId,
        standing: &str,
        NamedRule { id, rule }: &NamedRule,
    ) -> anyhow::Result<()> {
        let standing = if rule.enabled { standing } else { "off" };
        if rule.metric.is_empty() {
            let limit = rule.below.map(|limit| format!(" below {limit}")).unwrap_or_default();
            return print(format_args!("{id} ({standing}): {}{limit}", watched_by(id.as_str())));
        }
        let limits: Vec<String> = [("below", rule.below), ("above", rule.above)]
            .into_iter()
            .filter_map(|(side, limit)| Some(format!("{side} {}", limit?)))
            .collect();
        let (period, trial) = (
            rule.period.map(|period| format!(" by {period:?}").to_lowercase()).unwrap_or_default(),
            self.trial(zone, rule).await?,
        );
        let bound = |own: Option<f64>| own.map(|own| own.to_string()).unwrap_or_default();
        let also = String::from_iter(
            rule.also
                .iter()
                .map(|own| format!(" and {}={}..{}", own.metric, bound(own.min), bound(own.max))),
        );
        let within =
            rule.within_hours.map(|hours| format!(" in {hours} hours")).unwrap_or_default();
        print(format_args!(
            "{id} ({standing}): {} {}{also}{period} for {} minutes{within}",
            rule.metric,
            limits.join(" or "),
            rule.duration_minutes
        ))?;
        print(format_args!(
            "  would have fired {} times in {} readings",
            trial.count, trial.readings
        ))?;
        rule.sources.iter().take(1).try_for_each(|source| {
            print(format_args!("  \"{}\" {}", source.text, self.place(source)))
        })
    }
}

/// For the guards that have no metric of their own.
fn watched_by(guard: &str) -> &'static str {
    match guard {
        "guard-probes" => "dead, implausible or stuck probes",
        "guard-trend" => "a temperature that will reach its limit within the hour",
        "guard-heating" => "a house that stays well below its heating setpoint",
        "guard-condensation" => "water that condenses on the crop",
        "guard-forecast" => "a forecast of an outside temperature",
        _ => "a high risk of that disease, by a published model",
    }
}
