//! What a farm changes for itself: its settings, its glossary, its fusion weights, and the feedback that they can be fitted to.

use std::collections::BTreeMap;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use smartfarm_ranking::Signals;
use smartfarm_schemas::api::FarmSettings;
use smartfarm_schemas::edits::{Edit, EditList, FarmEdit};
use smartfarm_schemas::feedback::{Feedback, FeedbackList};
use smartfarm_schemas::ids::FarmId;
use smartfarm_state::FarmState;

use crate::extract::{JsonBody, Path, Trace};
use crate::problem::ApiError;

const HEAVIEST: f32 = 1000.0;

type Weights = BTreeMap<String, f32>;

pub async fn edit(
    State(state): State<FarmState>,
    Path(farm): Path<FarmId>,
    Trace(trace): Trace,
    JsonBody(edit): JsonBody<Edit>,
) -> Result<(StatusCode, Json<Edit>), ApiError> {
    edit.check()?;
    if let Edit::Undo { edit } = &edit
        && !Edit::in_force(state.edits.after(&farm, 0).await?.0).contains(edit)
    {
        return Err(ApiError::not_found("the farm has no such edit, or it was undone already"));
    }
    let edit = FarmEdit { farm, edit };
    state.edits.add(&edit, &trace).await?;
    Ok((StatusCode::ACCEPTED, Json(edit.edit)))
}

pub async fn edits(
    State(state): State<FarmState>,
    Path(farm): Path<FarmId>,
) -> Result<Json<EditList>, ApiError> {
    Ok(Json(EditList { edits: Edit::in_force(state.edits.after(&farm, 0).await?.0) }))
}

pub async fn settings(
    State(state): State<FarmState>,
    Path(farm): Path<FarmId>,
) -> Result<Json<FarmSettings>, ApiError> {
    Ok(Json(state.settings.of_farm(&farm).await?))
}

pub async fn set_settings(
    State(state): State<FarmState>,
    Path(farm): Path<FarmId>,
    JsonBody(settings): JsonBody<FarmSettings>,
) -> Result<Json<FarmSettings>, ApiError> {
    settings.check()?;
    state.settings.set_of_farm(&farm, &settings).await?;
    Ok(Json(settings))
}

pub async fn weights(
    State(state): State<FarmState>,
    Path(farm): Path<FarmId>,
) -> Result<Json<Weights>, ApiError> {
    Ok(Json(Signals::default_weights().with(&state.settings.weights(&farm).await?).named()))
}

/// Those that are left out go back to their defaults.
pub async fn set_weights(
    State(state): State<FarmState>,
    Path(farm): Path<FarmId>,
    JsonBody(weights): JsonBody<Weights>,
) -> Result<Json<Weights>, ApiError> {
    let all = Signals::default_weights().with(&weights).named();
    if let Some((name, _)) =
        weights.iter().find(|(name, weight)| !all.contains_key(*name) || weight.abs() > HEAVIEST)
    {
        return Err(ApiError::bad_request(format!(
            "{name:?} is not a signal, or its weight is beyond ±{HEAVIEST}"
        )));
    }
    state.settings.set_weights(&farm, &weights).await?;
    Ok(Json(all))
}

pub async fn give_feedback(
    State(state): State<FarmState>,
    Path(farm): Path<FarmId>,
    JsonBody(feedback): JsonBody<Feedback>,
) -> Result<StatusCode, ApiError> {
    feedback.check()?;
    state.feedback.give(&farm, &feedback).await?;
    Ok(StatusCode::ACCEPTED)
}

pub async fn feedback(
    State(state): State<FarmState>,
    Path(farm): Path<FarmId>,
) -> Result<Json<FeedbackList>, ApiError> {
    Ok(Json(FeedbackList { feedback: state.feedback.list(&farm).await? }))
}
