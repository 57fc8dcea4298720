//! A zone's rules, and those that the manuals propose.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use smartfarm_advice::{as_credited, rules_and_guards, unedited_guards};
use smartfarm_schemas::ids::{FarmId, Place, RuleId, ZoneId};
use smartfarm_schemas::limits::MAX_RULES;
use smartfarm_schemas::lookup::{BandList, Lookup};
use smartfarm_schemas::rules::{NamedRule, Rule, RuleList, Trial};
use smartfarm_schemas::time::DAY;
use smartfarm_schemas::zones::ZoneRecord;
use smartfarm_sensors::series::{Daylight, is_daily, standard, tried};
use smartfarm_state::{FarmState, ZoneView};

use crate::extract::{JsonBody, Path, Query, Trace};
use crate::problem::ApiError;
use crate::questions::look_up;
use crate::readings::{LONG_READS, Span};
use crate::zones::existing;

const SHOWN_EPISODES: usize = 1000;

pub async fn list(
    State(state): State<FarmState>,
    Path(place): Path<Place>,
) -> Result<Json<RuleList>, ApiError> {
    let (rules, guards) = rules_and_guards(&existing(&state, &place).await?.record);
    Ok(Json(RuleList { rules, guards }))
}

pub async fn proposed(
    State(state): State<FarmState>,
    Path(place): Path<Place>,
    Trace(trace): Trace,
) -> Result<Json<RuleList>, ApiError> {
    existing(&state, &place).await?;
    look_up(&state, place.farm, Lookup::Proposals(place.zone), trace).await
}

pub async fn bands(
    State(state): State<FarmState>,
    Path(place): Path<Place>,
    Trace(trace): Trace,
) -> Result<Json<BandList>, ApiError> {
    existing(&state, &place).await?;
    look_up(&state, place.farm, Lookup::Bands(place.zone), trace).await
}

pub async fn set(
    State(state): State<FarmState>,
    Path((farm, zone, id)): Path<(FarmId, ZoneId, RuleId)>,
    Trace(trace): Trace,
    JsonBody(rule): JsonBody<Rule>,
) -> Result<Json<NamedRule>, ApiError> {
    let zone = state.zones.get(&Place { farm, zone }).await?;
    let guard = unedited_guards(&zone.record).remove(&id);
    let earlier = zone.record.rules.get(&id).or(guard.as_ref());
    let rule = match earlier.filter(|_| guard.is_some() && rule.metric.is_empty()) {
        // A guard is turned off, or its limit moved, with no need to repeat the rest.
        Some(own) => Rule {
            enabled: rule.enabled,
            above: rule.above.or(own.above),
            below: rule.below.or(own.below),
            ..own.clone()
        },
        None => rule,
    };
    if guard.is_none() || !rule.metric.is_empty() {
        check(&rule, &zone)?;
    }
    let rule = as_credited(&id, &rule, earlier);
    let put = |record: &mut ZoneRecord| {
        record.rules.remove(&id);
        let has_room = guard.is_some() || rules_and_guards(record).0.len() < MAX_RULES;
        if has_room && guard.as_ref() != Some(&rule) {
            record.rules.insert(id.clone(), rule.clone());
        }
        has_room
    };
    if !state.zones.update(&zone.place, put).await?.1 {
        return Err(ApiError::bad_request(format!("a zone may have {MAX_RULES} rules")));
    }
    state.advisories.nudge(zone.place, &trace).await?;
    Ok(Json(NamedRule { id, rule }))
}

fn check(rule: &Rule, zone: &ZoneView) -> Result<(), ApiError> {
    rule.check()?;
    for metric in rule.metrics() {
        if is_daily(metric) {
            return Err(ApiError::bad_request(format!(
                "{metric} is a sum over a day, and a rule watches values as they come"
            )));
        }
        // A rule on a misspelt metric would never fire, and never say why.
        if standard(metric).is_none() && zone.sources(metric).is_empty() {
            return Err(ApiError::bad_request(format!(
                "{metric:?} is neither a standard metric nor one of this zone's columns"
            )));
        }
    }
    Ok(())
}

/// A rule that the zone has under the same name stays as it is. Returns those that were added.
pub async fn accept_all(
    State(state): State<FarmState>,
    Path(place): Path<Place>,
    Trace(trace): Trace,
) -> Result<Json<RuleList>, ApiError> {
    let Json(proposed) =
        proposed(State(state.clone()), Path(place.clone()), Trace(trace.clone())).await?;
    let add = |record: &mut ZoneRecord| {
        let new = proposed.rules.iter().filter(|named| !record.rules.contains_key(&named.id));
        let new = Vec::from_iter(new.cloned());
        (rules_and_guards(record).0.len() + new.len() <= MAX_RULES).then(|| {
            record.rules.extend(new.iter().map(|named| (named.id.clone(), named.rule.clone())));
            new
        })
    };
    let rules = state.zones.update(&place, add).await?.1;
    let rules = rules.ok_or_else(|| {
        ApiError::bad_request(format!(
            "a zone may have {MAX_RULES} rules, so accept these one by one"
        ))
    })?;
    state.advisories.nudge(place, &trace).await?;
    Ok(Json(RuleList { rules, guards: vec![] }))
}

/// A guard goes back to following the crop.
pub async fn delete(
    State(state): State<FarmState>,
    Path((farm, zone, id)): Path<(FarmId, ZoneId, RuleId)>,
    Trace(trace): Trace,
) -> Result<StatusCode, ApiError> {
    let place = existing(&state, &Place { farm, zone }).await?.place;
    let (record, removed) = state.zones.update(&place, |record| record.rules.remove(&id)).await?;
    if removed.is_none() && !unedited_guards(&record).contains_key(&id) {
        return Err(ApiError::not_found(format!("there is no rule {id}")));
    }
    state.advisories.nudge(place, &trace).await?;
    Ok(StatusCode::NO_CONTENT)
}

pub async fn trial(
    State(state): State<FarmState>,
    Path(place): Path<Place>,
    Query(span): Query<Span>,
    JsonBody(rule): JsonBody<Rule>,
) -> Result<Json<Trial>, ApiError> {
    rule.check()?;
    let zone = existing(&state, &place).await?;
    let _turn = LONG_READS.acquire().await;
    let range = span.range(50 * 365 * DAY)?;
    let probes = zone.trusted_probes(&Vec::from_iter(rule.metrics()), range.clone()).await?;
    let daylight = match rule.period {
        Some(_) => zone.daylight(range).await?,
        None => Daylight::of(&zone.record.zone),
    };
    let mut found = tried(&rule, &probes, &daylight);
    let own = probes.iter().filter(|(probe, _)| probe.metric == rule.metric);
    let (readings, count) = (own.map(|(_, samples)| samples.len() as u64).sum(), found.len());
    Ok(Json(Trial {
        readings,
        count,
        episodes: found.split_off(count.saturating_sub(SHOWN_EPISODES)),
    }))
}
