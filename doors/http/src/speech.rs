//! A spoken question as text.

use axum::Json;
use axum::body::Bytes;
use axum::extract::State;
use axum::extract::rejection::BytesRejection;
use axum::http::StatusCode;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smartfarm_language::Language;
use smartfarm_models::{Hints, SpeechError};
use smartfarm_schemas::ids::FarmId;
use smartfarm_schemas::tongue::Tongue;
use smartfarm_sensors::Words;

use crate::Door;
use crate::extract::{Path, Query};
use crate::problem::ApiError;

#[derive(Deserialize, JsonSchema)]
pub struct Spoken {
    /// By default, whichever it sounds like.
    language: Option<Tongue>,
}

#[derive(Serialize, JsonSchema)]
pub struct Transcript {
    /// Empty if no speech was made out.
    text: String,
    language: Tongue,
}

pub async fn transcribe(
    State(Door { state, settings, .. }): State<Door>,
    Path(farm): Path<FarmId>,
    Query(Spoken { language }): Query<Spoken>,
    clip: Result<Bytes, BytesRejection>,
) -> Result<Json<Transcript>, ApiError> {
    let unavailable = |cause: String| ApiError::new(StatusCode::SERVICE_UNAVAILABLE, cause);
    let transcriber = settings.transcriber.as_ref();
    let transcriber =
        transcriber.ok_or(unavailable("there is no speech model: set --speech-model".into()))?;
    let hints = Hints { language, names: state.journal.spoken_names(&farm).await? };
    match transcriber.transcribe(clip?.into(), hints).await {
        Ok(text) => {
            Ok(Json(Transcript { language: Words(Language::of_asker(&text)).tongue(), text }))
        }
        Err(error @ SpeechError::Clip(_)) => Err(ApiError::bad_request(error.to_string())),
        Err(error) => Err(unavailable(error.to_string())),
    }
}
