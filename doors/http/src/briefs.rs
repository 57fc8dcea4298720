//! The morning brief, the weekly report and the zones' forecasts.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use axum::http::header::CONTENT_SECURITY_POLICY;
use axum::response::{Html, IntoResponse, Response};
use schemars::JsonSchema;
use serde::Deserialize;
use smartfarm_advice::{FORECAST, guards_in_force};
use smartfarm_notices::report_page;
use smartfarm_schemas::brief::{Brief, Scope, WeeklyReport};
use smartfarm_schemas::forecast::{Forecast, SentForecast};
use smartfarm_schemas::ids::{FarmId, Place, ZoneId};
use smartfarm_schemas::lookup::Lookup;
use smartfarm_schemas::time::Time;
use smartfarm_schemas::tongue::Tongue;
use smartfarm_state::FarmState;

use crate::extract::{JsonBody, Path, Query, Trace};
use crate::problem::ApiError;
use crate::questions::look_up;
use crate::zones::existing;

#[derive(Deserialize, JsonSchema)]
pub struct Wanted {
    /// By default that of the first zone.
    language: Option<Tongue>,
    zone: Option<ZoneId>,
}

impl Wanted {
    async fn scope(self, state: &FarmState, farm: &FarmId) -> Result<Scope, ApiError> {
        if let Some(zone) = self.zone.clone() {
            existing(state, &Place { farm: farm.clone(), zone }).await?;
        }
        Ok(Scope { language: self.language, zones: Vec::from_iter(self.zone) })
    }
}

pub async fn brief(
    State(state): State<FarmState>,
    Path(farm): Path<FarmId>,
    Query(wanted): Query<Wanted>,
    Trace(trace): Trace,
) -> Result<Json<Brief>, ApiError> {
    let scope = wanted.scope(&state, &farm).await?;
    look_up(&state, farm, Lookup::Brief(scope), trace).await
}

pub async fn report(
    State(state): State<FarmState>,
    Path(farm): Path<FarmId>,
    Query(wanted): Query<Wanted>,
    Trace(trace): Trace,
) -> Result<Json<WeeklyReport>, ApiError> {
    let scope = wanted.scope(&state, &farm).await?;
    look_up(&state, farm, Lookup::WeeklyReport(scope), trace).await
}

/// HTML that may be styled and do nothing else.
pub struct Page(String);

impl IntoResponse for Page {
    fn into_response(self) -> Response {
        let policy = "sandbox; default-src 'none'; style-src 'unsafe-inline'";
        ([(CONTENT_SECURITY_POLICY, policy)], Html(self.0)).into_response()
    }
}

pub async fn page(
    state: State<FarmState>,
    Path(farm): Path<FarmId>,
    wanted: Query<Wanted>,
    trace: Trace,
) -> Result<Page, ApiError> {
    let Json(report) = report(state, Path(farm.clone()), wanted, trace).await?;
    Ok(Page(report_page(&farm, &report)))
}

pub async fn forecast(
    State(state): State<FarmState>,
    Path(place): Path<Place>,
) -> Result<Json<Forecast>, ApiError> {
    Ok(Json(existing(&state, &place).await?.record.forecast.clone().unwrap_or_default()))
}

pub async fn set_forecast(
    State(state): State<FarmState>,
    Path(place): Path<Place>,
    Trace(trace): Trace,
    JsonBody(sent): JsonBody<SentForecast>,
) -> Result<Json<Forecast>, ApiError> {
    if !guards_in_force(&existing(&state, &place).await?.record).contains_key(FORECAST) {
        return Err(ApiError::new(
            StatusCode::CONFLICT,
            format!("nothing would watch it: turn the zone's {FORECAST} on first"),
        ));
    }
    let now = Time::now();
    let forecast =
        Forecast { points: sent.coming(now)?, received: Some(now), is_sent: true, failure: None };
    state.zones.update_existing(&place, |record| record.forecast = Some(forecast.clone())).await?;
    state.advisories.nudge(place, &trace).await?;
    Ok(Json(forecast))
}
