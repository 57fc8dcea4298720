//! The advisories, and the answers that end their repeats.

use axum::Json;
use axum::extract::State;
use schemars::JsonSchema;
use serde::Deserialize;
use smartfarm_notices::{Ticket, is_same_trouble};
use smartfarm_schemas::advice::{Advisory, AdvisoryList, AdvisoryState, ListedAdvisory};
use smartfarm_schemas::alerts::{Alert, Answered, Reaction, Snooze};
use smartfarm_schemas::ids::{FarmId, ZoneId};
use smartfarm_schemas::time::Time;
use smartfarm_schemas::tongue::Tongue;
use smartfarm_state::FarmState;

use crate::Door;
use crate::extract::{Path, Query};
use crate::problem::ApiError;
use crate::status::page_size;

#[derive(Deserialize, JsonSchema)]
pub struct Which {
    zone: Option<ZoneId>,
    state: Option<AdvisoryState>,
    limit: Option<usize>,
    /// By default each is in its zone's.
    language: Option<Tongue>,
}

pub async fn list(
    State(state): State<FarmState>,
    Path(farm): Path<FarmId>,
    Query(which): Query<Which>,
) -> Result<Json<AdvisoryList>, ApiError> {
    let mut advisories = state.advisories.list(&farm).await?;
    advisories.retain(|one| {
        which.zone.as_ref().is_none_or(|zone| one.zone == *zone)
            && which.state.is_none_or(|wanted| one.state == wanted)
    });
    advisories.sort_by_key(|one| one.state != AdvisoryState::Open);
    advisories.truncate(page_size(which.limit)?);
    let alerts = state.alerts.of(&farm).await?;
    let listed = |advisory: Advisory| {
        let alert = alerts.iter().find(|own| own.opened.id == advisory.id);
        let advisory = which.language.map(|own| advisory.in_tongue(own)).unwrap_or(advisory);
        ListedAdvisory { advisory, answer: alert.map(|own| own.answer).unwrap_or_default() }
    };
    Ok(Json(AdvisoryList { advisories: advisories.into_iter().map(listed).collect() }))
}

pub async fn acknowledge(
    State(state): State<FarmState>,
    Path((farm, id)): Path<(FarmId, String)>,
) -> Result<Json<ListedAdvisory>, ApiError> {
    react(&state, &farm, &id, Reaction::Acknowledge).await
}

pub async fn snooze(
    State(state): State<FarmState>,
    Path((farm, id)): Path<(FarmId, String)>,
    Query(snooze): Query<Snooze>,
) -> Result<Json<ListedAdvisory>, ApiError> {
    react(&state, &farm, &id, Reaction::Snooze(snooze.checked()?)).await
}

/// An answer to a frost is also one to the warning that it was coming.
async fn react(
    state: &FarmState,
    farm: &FarmId,
    id: &str,
    reaction: Reaction,
) -> Result<Json<ListedAdvisory>, ApiError> {
    let advisory = state.advisories.list(farm).await?.into_iter().find(|one| one.id == id);
    let advisory =
        advisory.ok_or_else(|| ApiError::not_found(format!("there is no advisory {id:?}")))?;
    if advisory.state == AdvisoryState::Open {
        state.alerts.admit(farm, &advisory).await?;
        // By arrival, since each advisory's own time is its device's.
        let own = state.alerts.of(farm).await?.into_iter().find(|own| own.opened.id == id);
        let is_meant = |Alert { opened, received, .. }: &Alert| {
            is_same_trouble(opened, &advisory)
                && opened.severity() <= advisory.severity()
                && own.as_ref().is_some_and(|own| *received <= own.received)
        };
        state.alerts.react(farm, (reaction, Time::now()), is_meant).await?;
    }
    let alert = state.alerts.of(farm).await?.into_iter().find(|own| own.opened.id == id);
    Ok(Json(ListedAdvisory { advisory, answer: alert.map(|own| own.answer).unwrap_or_default() }))
}

pub async fn acknowledge_by_ticket(
    State(door): State<Door>,
    Path((farm, ticket)): Path<(FarmId, String)>,
) -> Result<Json<Answered>, ApiError> {
    react_by_ticket(&door, &farm, &ticket, Reaction::Acknowledge).await
}

pub async fn snooze_by_ticket(
    State(door): State<Door>,
    Path((farm, ticket)): Path<(FarmId, String)>,
) -> Result<Json<Answered>, ApiError> {
    react_by_ticket(&door, &farm, &ticket, Reaction::Snooze(Snooze::default())).await
}

/// The ticket stands in for a token, so the reply tells nothing of the farm.
async fn react_by_ticket(
    door: &Door,
    farm: &FarmId,
    ticket: &str,
    reaction: Reaction,
) -> Result<Json<Answered>, ApiError> {
    door.rates.take("strangers")?;
    let unknown = || ApiError::not_found("this link is not known here, or its alarm is long over");
    let ticket: Ticket = ticket.parse().map_err(|()| unknown())?;
    let recipients = door.state.recipients.of(farm).await?;
    let is_meant = |alert: &Alert| recipients.values().any(|own| ticket.covers(own, alert));
    if !door.state.alerts.of(farm).await?.iter().any(|alert| is_meant(alert)) {
        return Err(unknown());
    }
    let answered = door.state.alerts.react(farm, (reaction, Time::now()), is_meant).await?;
    Ok(Json(Answered { answered: answered.len() }))
}
