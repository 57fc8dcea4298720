//! Readings in, and series out.

use crate::Door;
use crate::access::farm_of_sensor;
use smartfarm_schemas::zones::Mapping;
use smartfarm_sensors::readings::check_mapping;
use std::collections::BTreeMap;
use std::ops::Range;

use axum::Json;
use axum::body::Bytes;
use axum::extract::State;
use axum::extract::rejection::BytesRejection;
use axum::http::StatusCode;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use smartfarm_formats::{is_packed, sheets_as_text};
use smartfarm_jetstream::BusError;
use smartfarm_schemas::ids::{DeviceId, FarmId, Place, ZoneId};
use smartfarm_schemas::limits::MAX_LOG_BYTES;
use smartfarm_schemas::readings::{
    HTTP_DEVICE, IMPORT_DEVICE, Readings, Receipt, RejectionPage, ShownPoint,
};
use smartfarm_schemas::time::{DAY, HOUR, Time};
use smartfarm_schemas::wire::Malformed;
use smartfarm_schemas::zones::{ProbePoint, SeriesReply};
use smartfarm_sensors::readings::{Body, log_among};
use smartfarm_sensors::series::{STUCK_AFTER, Sample, Summary, flags};
use smartfarm_state::FarmState;
use tokio::sync::Semaphore;

use crate::extract::{Path, Query, Trace};
use crate::problem::ApiError;
use crate::status::{Paging, page_size};

/// Beyond this, points are means of hours or days.
const MOST_POINTS: usize = 20_000;
const MOST_RAW_POINTS: u64 = 1_000_000;
const MOST_SHADED_DAYS: i64 = 62;
const SMALL_BODY: usize = 64 << 10;

/// Years of points take hundreds of megabytes while they are read.
pub static LONG_READS: Semaphore = Semaphore::const_new(2);

/// A long log takes several times its size to parse.
static TURNS: Semaphore = Semaphore::const_new(2);

#[derive(Deserialize, JsonSchema)]
pub struct Sender {
    device: Option<DeviceId>,
    #[serde(default)]
    history: bool,
}

pub async fn submit(
    State(state): State<FarmState>,
    Path(place): Path<Place>,
    Query(sender): Query<Sender>,
    Trace(trace): Trace,
    body: Result<Bytes, BytesRejection>,
) -> Result<(StatusCode, Json<Receipt>), ApiError> {
    let body = unpacked(body).await?;
    let usual = if sender.history { IMPORT_DEVICE } else { HTTP_DEVICE };
    let (is_named, device) =
        (sender.device.is_some(), sender.device.map_or_else(|| usual.parse(), Ok)?);
    // A live reading never waits behind somebody's logs.
    let _turn = match body.len() > SMALL_BODY {
        true => Some(TURNS.acquire().await),
        false => None,
    };
    let readings = Readings { is_history: sender.history, ..Readings::new(place, device, body) };
    match state.receipts.take(readings, is_named, &trace).await {
        Err(BusError::Invalid(cause)) => Err(ApiError::bad_request(cause)),
        receipt => Ok((StatusCode::ACCEPTED, Json(receipt?))),
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct Trial {
    /// The logger, whose own columns then count.
    device: Option<DeviceId>,
    /// JSON, as a device's `columns`. They count for this preview alone.
    columns: Option<String>,
}

/// As `smartfarm readings inspect`, with the zone's settings. Nothing is stored.
pub async fn preview(
    State(state): State<FarmState>,
    Path(place): Path<Place>,
    Query(Trial { device, columns }): Query<Trial>,
    body: Result<Bytes, BytesRejection>,
) -> Result<Json<Value>, ApiError> {
    let tried: BTreeMap<String, Mapping> = serde_json::from_str(columns.as_deref().unwrap_or("{}"))
        .map_err(|error| ApiError::bad_request(format!("`columns` is not valid: {error}")))?;
    tried.values().try_for_each(check_mapping)?;
    let body = unpacked(body).await?;
    let (mut zone, _turn) =
        (state.zones.get(&place).await?.record.zone.clone(), TURNS.acquire().await);
    let loggers = device.and_then(|id| zone.devices.remove(&id)).unwrap_or_default().columns;
    zone.columns.extend(loggers.into_iter().chain(tried));
    let describe = move || match Body::of(&body)? {
        Body::Table(table) => table.read(zone.date_order)?.describe(&zone),
        _ => Err(Malformed("this is no table with a header".into())),
    };
    parse(describe).await.map(Json)
}

/// An Excel file becomes text here, so that a replay needs no converter.
async fn unpacked(body: Result<Bytes, BytesRejection>) -> Result<Bytes, ApiError> {
    let body = body.map_err(too_long)?;
    if !is_packed(&body) {
        return Ok(body);
    }
    let _turn = TURNS.acquire().await;
    Ok(parse(|| sheets_as_text(body.into()).and_then(log_among)).await?.into())
}

/// For a weather station, which can be given a short path and no header.
pub async fn submit_by_path(
    State(door): State<Door>,
    Path((token, zone)): Path<(String, ZoneId)>,
    trace: Trace,
    body: Result<Bytes, BytesRejection>,
) -> Result<(StatusCode, Json<Receipt>), ApiError> {
    let place = Place { farm: farm_of_sensor(&door, &token).await?, zone };
    let device = token.split('_').nth(1).map(|id| format!("station-{id}").parse()).transpose()?;
    let sender = Query(Sender { device, history: false });
    let (_, receipt) = submit(State(door.state), Path(place), sender, trace, body).await?;
    // A station takes any other status for a failure.
    Ok((StatusCode::OK, receipt))
}

fn too_long(refusal: BytesRejection) -> ApiError {
    let detail = format!("{}: a log may take {} MiB", refusal.body_text(), MAX_LOG_BYTES >> 20);
    ApiError::new(refusal.status(), detail)
}

async fn parse<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Malformed> + Send + 'static,
) -> Result<T, ApiError> {
    let crashed = |_| ApiError::new(StatusCode::INTERNAL_SERVER_ERROR, "the parser crashed");
    Ok(tokio::task::spawn_blocking(work).await.map_err(crashed)??)
}

pub async fn rejected(
    State(state): State<FarmState>,
    Path(farm): Path<FarmId>,
    Query(paging): Query<Paging>,
) -> Result<Json<RejectionPage>, ApiError> {
    Ok(Json(state.readings.rejections(&farm, paging.after, page_size(paging.limit)?).await?))
}

#[derive(Deserialize, JsonSchema)]
pub struct Span {
    pub from: Option<Time>,
    pub to: Option<Time>,
}

impl Span {
    /// Both ends count.
    pub fn range(&self, usual_length: i64) -> Result<Range<i64>, ApiError> {
        let to = self.to.unwrap_or_else(Time::now).0;
        let range = self.from.map_or(to - usual_length, |from| from.0)..to + 1;
        if range.is_empty() {
            Err(ApiError::bad_request("`from` is after `to`"))
        } else {
            Ok(range)
        }
    }
}

#[derive(Default, Deserialize, JsonSchema)]
pub struct Detail {
    /// Every point as it was measured, and never means.
    #[serde(default)]
    raw: bool,
}

pub async fn series(
    State(state): State<FarmState>,
    Path((farm, zone, metric)): Path<(FarmId, ZoneId, String)>,
    Query(span): Query<Span>,
    Query(Detail { raw }): Query<Detail>,
) -> Result<Json<SeriesReply>, ApiError> {
    let (zone, range) = (state.zones.get(&Place { farm, zone }).await?, span.range(DAY)?);
    let _turn = LONG_READS.acquire().await;
    let (figures, _) = zone.figures(&metric, range.clone()).await?;
    if raw && figures.count + figures.flagged > MOST_RAW_POINTS {
        return Err(ApiError::bad_request(format!(
            "that is more than {MOST_RAW_POINTS} points: ask for a shorter time"
        )));
    }
    let mut tracks = zone.tracks(&metric, range.start - 2 * STUCK_AFTER..range.end).await?;
    let expired = zone.expired_means(&metric, range.clone()).await?;
    let has_expired = expired.iter().any(|means| !means.is_empty());
    if raw && has_expired {
        let horizon = String::from(Time(zone.record.expiry.horizon()));
        return Err(ApiError::bad_request(format!(
            "the readings from before {horizon} have expired: ask for a later time, or for means"
        )));
    }
    for ((_, samples), means) in tracks.iter_mut().zip(expired).filter(|_| has_expired) {
        let first_kept = samples.partition_point(|(time, _)| *time < zone.record.expiry.horizon());
        samples.splice(..first_kept, means);
    }
    let hours: i64 = tracks
        .iter()
        .filter_map(|(_, samples)| Some((samples.last()?.0 - samples.first()?.0) / HOUR))
        .sum();
    let step = (has_expired || (!raw && figures.count + figures.flagged > MOST_POINTS as u64))
        .then_some(if hours > MOST_POINTS as i64 { DAY } else { HOUR });
    let mut points = Vec::new();
    for (probe, (_, samples)) in tracks.iter().enumerate() {
        points.extend(
            shown(&metric, samples, &range, step)
                .into_iter()
                .map(|point| ProbePoint { point, probe }),
        );
    }
    points.sort_by_key(|point| point.point.time);
    let probes = tracks.into_iter().map(|(probe, _)| probe).collect();
    let mut nights = Vec::new();
    if range.end - range.start <= MOST_SHADED_DAYS * DAY + 1 {
        let all = zone.daylight(range.clone()).await?.nights(range);
        nights.extend(all.into_iter().map(|night| (Time(night.start), Time(night.end))));
    }
    let step_seconds = step.map(|step| step / 1000);
    Ok(Json(SeriesReply { figures, step_seconds, points, probes, nights }))
}

fn shown(
    metric: &str,
    samples: &[Sample],
    range: &Range<i64>,
    step: Option<i64>,
) -> Vec<ShownPoint> {
    let start = samples.partition_point(|(time, _)| *time < range.start);
    let Some(step) = step else {
        let flagged = samples.iter().zip(flags(metric, samples)).skip(start);
        return flagged
            .map(|((time, value), flag)| ShownPoint { time: Time(*time), value: *value, flag })
            .collect();
    };
    let mean = |run: &[Sample]| {
        Some(ShownPoint {
            time: Time(run[0].0 / step * step),
            value: Summary::of(metric, run.iter().copied()).mean()?,
            flag: None,
        })
    };
    samples[start..].chunk_by(|a, b| a.0 / step == b.0 / step).filter_map(mean).collect()
}
