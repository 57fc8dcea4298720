//! The journal of a farm's work.

use std::collections::HashMap;

use axum::Json;
use axum::body::{Body, Bytes};
use axum::extract::State;
use axum::extract::rejection::BytesRejection;
use axum::http::StatusCode;
use schemars::JsonSchema;
use serde::Deserialize;
use smartfarm_journal::{read_sheet, write_sheet};
use smartfarm_schemas::ids::{EntryId, FarmId, Place, ZoneId};
use smartfarm_schemas::journal::{Entry, EntryList, Logged, NewEntry, Work, entry_id};
use smartfarm_schemas::time::Time;
use smartfarm_schemas::wire::to_json;
use smartfarm_schemas::zones::Zone;
use smartfarm_state::{FarmState, ZoneView, new_secret};

use crate::extract::{JsonBody, Path, Query};
use crate::problem::ApiError;
use crate::questions::shrink;
use crate::revisions::Download;

/// Enough to tell one pest from another, and within a message.
const PHOTO_SIDE: u32 = 1280;

#[derive(Deserialize, JsonSchema)]
pub struct Which {
    zone: Option<ZoneId>,
    kind: Option<Work>,
    from: Option<Time>,
    to: Option<Time>,
    /// Only so many of the newest.
    limit: Option<usize>,
}

impl Which {
    fn of(&self, entries: &[Logged]) -> Vec<Logged> {
        let is_wanted = |Logged { entry, .. }: &&Logged| {
            self.zone.as_ref().is_none_or(|zone| entry.zone == *zone)
                && self.kind.is_none_or(|kind| entry.kind == kind)
                && self.from.is_none_or(|from| entry.time >= from)
                && self.to.is_none_or(|to| entry.time <= to)
        };
        entries.iter().filter(is_wanted).take(self.limit.unwrap_or(usize::MAX)).cloned().collect()
    }
}

fn settings(zones: &[ZoneView]) -> Vec<(&ZoneId, &Zone)> {
    zones.iter().map(|zone| (&zone.place.zone, &zone.record.zone)).collect()
}

fn missing(id: &EntryId) -> ApiError {
    ApiError::not_found(format!("there is no entry {id}"))
}

pub async fn list(
    State(state): State<FarmState>,
    Path(farm): Path<FarmId>,
    Query(which): Query<Which>,
) -> Result<Json<EntryList>, ApiError> {
    Ok(Json(EntryList { entries: which.of(&state.journal.book(&farm).await?.entries) }))
}

pub async fn add(
    state: State<FarmState>,
    Path(farm): Path<FarmId>,
    new: JsonBody<NewEntry>,
) -> Result<(StatusCode, Json<Logged>), ApiError> {
    Ok((
        StatusCode::CREATED,
        set(state, Path((farm, entry_id(new_secret().as_bytes()))), new).await?,
    ))
}

pub async fn set(
    State(state): State<FarmState>,
    Path((farm, id)): Path<(FarmId, EntryId)>,
    JsonBody(NewEntry { entry, photo }): JsonBody<NewEntry>,
) -> Result<Json<Logged>, ApiError> {
    entry.check(Time::now())?;
    let zones = state.zones.list(Some(&farm)).await?;
    // A spray under a misspelt name would put no hold on the real house.
    if zones.is_empty() {
        state.zones.update(&Place { farm: farm.clone(), zone: entry.zone.clone() }, |_| ()).await?;
    } else if zones.iter().all(|own| own.place.zone != entry.zone) {
        return Err(ApiError::bad_request(format!("there is no zone {}", entry.zone)));
    }
    let jpeg = match photo {
        Some(photo) => Some(shrink(photo, PHOTO_SIDE).await?.0),
        None => None,
    };
    Ok(Json(state.journal.write(&farm, id, entry, jpeg).await?))
}

pub async fn history(
    State(state): State<FarmState>,
    Path((farm, id)): Path<(FarmId, EntryId)>,
) -> Result<Json<EntryList>, ApiError> {
    let entries = state.journal.history(&farm, &id).await?;
    if entries.is_empty() { Err(missing(&id)) } else { Ok(Json(EntryList { entries })) }
}

pub async fn strike_out(
    State(state): State<FarmState>,
    Path((farm, id)): Path<(FarmId, EntryId)>,
) -> Result<StatusCode, ApiError> {
    let logged = state.journal.get(&farm, &id).await?.filter(|own| !own.is_struck_out);
    state.journal.strike_out(&farm, logged.ok_or_else(|| missing(&id))?).await?;
    Ok(StatusCode::NO_CONTENT)
}

pub async fn photo(
    State(state): State<FarmState>,
    Path((farm, id)): Path<(FarmId, EntryId)>,
) -> Result<Download, ApiError> {
    state
        .journal
        .photo(&farm, &id)
        .await?
        .map(Download::Picture)
        .ok_or_else(|| ApiError::not_found("that entry has no photo"))
}

pub async fn export(
    State(state): State<FarmState>,
    Path(farm): Path<FarmId>,
    Query(which): Query<Which>,
) -> Result<Download, ApiError> {
    let (book, zones) = (state.journal.book(&farm).await?, state.zones.list(Some(&farm)).await?);
    let sheet = write_sheet(&which.of(&book.entries), &book, &settings(&zones));
    Ok(Download::Original(format!("{farm}-journal.csv").parse()?, Body::from(sheet)))
}

/// Returns the entries that are new. A row that is in the journal already, or was struck out of it, is passed over.
pub async fn import(
    State(state): State<FarmState>,
    Path(farm): Path<FarmId>,
    body: Result<Bytes, BytesRejection>,
) -> Result<Json<EntryList>, ApiError> {
    let (zones, mut entries) = (state.zones.list(Some(&farm)).await?, Vec::new());
    let (mut seen, now) = (HashMap::<Bytes, usize>::new(), Time::now());
    for (id, entry) in read_sheet(&body?, &settings(&zones), now)? {
        let zone = zones
            .iter()
            .find(|own| own.place.zone == entry.zone)
            .map(|own| own.record.zone.time_zone());
        // A bare date of today is another time at each import, and the day's end from tomorrow on.
        let form = if entry.time == now { "%F 23:59" } else { "%F %R" };
        let written = zone.map(|clock| entry.time.local(&clock).strftime(form).to_string());
        let content = to_json(&(written, Entry { time: Time(0), ..entry.clone() }));
        // Two equal rows are two jobs.
        let repeat = *seen.entry(content.clone()).and_modify(|count| *count += 1).or_default();
        // Only an id of ours: a sheet's own row numbers would clash with another sheet's.
        let id = id
            .filter(|own| own.len() == 16)
            .and_then(|own| own.parse().ok())
            .unwrap_or_else(|| entry_id(&[&content[..], &repeat.to_be_bytes()].concat()));
        if state.journal.get(&farm, &id).await?.is_none() {
            entries.push(state.journal.write(&farm, id, entry, None).await?);
        }
    }
    Ok(Json(EntryList { entries }))
}
