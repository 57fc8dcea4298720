//! Zones and their settings.

use axum::Json;
use axum::extract::State;
use axum::http::header::IF_MATCH;
use axum::http::{HeaderMap, StatusCode};
use smartfarm_advice::withdrawn;
use smartfarm_schemas::advice::WHOLE_FARM;
use smartfarm_schemas::ids::{FarmId, Place};
use smartfarm_schemas::time::Time;
use smartfarm_schemas::zones::{HeldColumn, Zone, ZoneList, ZoneStatus};
use smartfarm_sensors::readings::check_mapping;
use smartfarm_state::{FarmState, ZoneView};

use crate::Door;
use crate::extract::{JsonBody, Path, Trace};
use crate::problem::ApiError;

pub async fn set(
    State(state): State<FarmState>,
    Path(place): Path<Place>,
    Trace(trace): Trace,
    headers: HeaderMap,
    JsonBody(zone): JsonBody<Zone>,
) -> Result<Json<ZoneStatus>, ApiError> {
    if place.zone.as_str() == WHOLE_FARM && existing(&state, &place).await.is_err() {
        return Err(ApiError::bad_request(format!(
            "{WHOLE_FARM} stands for the whole farm in advisories"
        )));
    }
    zone.check()?;
    zone.columns.values().try_for_each(check_mapping)?;
    let revision =
        headers.get(IF_MATCH).map(|own| own.to_str().unwrap_or_default().trim_matches('"'));
    let was_deleted = revision.is_some() && existing(&state, &place).await.is_err();
    if was_deleted
        || !state.zones.set(&place, &zone, revision.filter(|own| *own != "*"), &trace).await?
    {
        let detail = "somebody else has changed or deleted the zone meanwhile: read it again";
        return Err(ApiError::new(StatusCode::PRECONDITION_FAILED, detail));
    }
    state.advisories.nudge(place.clone(), &trace).await?;
    get(State(state), Path(place)).await
}

pub async fn existing(state: &FarmState, place: &Place) -> Result<ZoneView, ApiError> {
    let found =
        state.zones.list(Some(&place.farm)).await?.into_iter().find(|zone| zone.place == *place);
    found.ok_or_else(|| ApiError::not_found(format!("there is no zone {}", place.zone)))
}

pub async fn get(
    State(state): State<FarmState>,
    Path(place): Path<Place>,
) -> Result<Json<ZoneStatus>, ApiError> {
    Ok(Json(status(&state, &existing(&state, &place).await?).await?))
}

pub async fn list(
    State(state): State<FarmState>,
    Path(farm): Path<FarmId>,
) -> Result<Json<ZoneList>, ApiError> {
    let mut zones = Vec::new();
    for zone in state.zones.list(Some(&farm)).await? {
        zones.push(status(&state, &zone).await?);
    }
    Ok(Json(ZoneList { zones }))
}

pub async fn delete(
    State(Door { state, settings, .. }): State<Door>,
    Path(place): Path<Place>,
) -> Result<StatusCode, ApiError> {
    let record = existing(&state, &place).await?.record;
    let last_words =
        record.open_advisories().map(|open| withdrawn(open, &record.zone, Time::now()));
    state
        .alerts
        .forget(|farm, alert| (farm, &alert.opened.zone) == (&place.farm, &place.zone))
        .await?;
    state.zones.delete(&place, last_words.collect()).await?;
    state.recipients.forget_zone(&place).await?;
    if let Some(scrub) = &settings.scrub_zones
        && let Err(cause) = scrub().await
    {
        tracing::warn!(cause, "the zone's bytes stay on the disk until the next start");
    }
    Ok(StatusCode::NO_CONTENT)
}

async fn status(state: &FarmState, zone: &ZoneView) -> Result<ZoneStatus, ApiError> {
    let (record, mut series) = (&zone.record, Vec::new());
    for one in record.shown_series() {
        series.extend(zone.latest_of(&one.probe.metric, one).await?);
    }
    let mut held = Vec::new();
    for (one, looks_like) in record.held_series() {
        let latest = zone.latest_of(&one.probe.metric, one).await?;
        held.extend(latest.map(|latest| HeldColumn { latest, looks_like }));
    }
    let mut warnings = record.warnings.clone();
    let (_, glossary) = state.edits.glossary(&zone.place.farm).await?;
    let strange = record.zone.crop.iter().filter(|crop| glossary.known_crop(crop).is_none());
    warnings.extend(strange.map(|crop| {
        format!("{crop:?} is no crop of the glossary, so no other crop's limits or sprays are given for it: write a cultivar as \"tomato (Dafnis)\"")
    }));
    Ok(ZoneStatus {
        id: zone.place.zone.clone(),
        zone: record.zone.clone(),
        revision: record.zone.revision(),
        period: zone.period_at(Time::now()).await?,
        series,
        held,
        holds: state.journal.book(&zone.place.farm).await?.holds(
            &zone.place.zone,
            &record.zone,
            Time::now(),
        ),
        warnings,
    })
}
