use std::io;

use axum::Json;
use axum::body::Body;
use axum::extract::State;
use axum::http::header::CONTENT_LENGTH;
use axum::http::{HeaderMap, StatusCode};
use futures::StreamExt;
use opentelemetry::Context;
use schemars::JsonSchema;
use serde::Deserialize;
use smartfarm_jetstream::{Bus, Upload};
use smartfarm_schemas::api::{Accepted, DocumentPage, DocumentState, DocumentStatus};
use smartfarm_schemas::ids::{DocumentId, DocumentName, FarmId, Revision, Version};
use smartfarm_schemas::limits::oversized;
use smartfarm_schemas::log::Lane;
use tokio::fs::File;
use tokio::io::AsyncWriteExt;
use tokio_util::io::ReaderStream;

use crate::extract::{Path, Query, Trace};
use crate::problem::ApiError;
use crate::revisions::Download;
use crate::status::page_size;

type DocumentPath = Path<(FarmId, DocumentName)>;

#[derive(Deserialize, JsonSchema)]
pub struct SubmitOptions {
    #[serde(default)]
    lane: Lane,
}

pub async fn submit(
    State(bus): State<Bus>,
    Path((farm, name)): DocumentPath,
    Query(options): Query<SubmitOptions>,
    Trace(trace): Trace,
    headers: HeaderMap,
    body: Body,
) -> Result<(StatusCode, Json<Accepted>), ApiError> {
    if let Some(announced) =
        headers.get(CONTENT_LENGTH).and_then(|length| length.to_str().ok()?.parse().ok())
    {
        check_size(oversized(announced))?;
    }
    let upload = Upload { farm, name, lane: options.lane, bytes: spool(body, oversized).await? };
    Ok((StatusCode::ACCEPTED, Json(bus.submit(upload, &trace).await?.0)))
}

/// Holds the body in a file with no name, so that a large upload needs no memory and a broken one leaves nothing.
pub async fn spool(body: Body, oversized: fn(u64) -> Option<String>) -> Result<File, ApiError> {
    let no_room = |error: io::Error| {
        ApiError::new(StatusCode::INSUFFICIENT_STORAGE, format!("cannot hold the upload: {error}"))
    };
    let (mut file, mut size) = (File::from_std(tempfile::tempfile().map_err(no_room)?), 0);
    let mut chunks = body.into_data_stream();
    while let Some(chunk) = chunks.next().await {
        let chunk = chunk
            .map_err(|error| ApiError::bad_request(format!("the upload broke off: {error}")))?;
        size += chunk.len() as u64;
        check_size(oversized(size))?;
        file.write_all(&chunk).await.map_err(no_room)?;
    }
    file.flush().await.map_err(no_room)?;
    Ok(file)
}

fn check_size(refusal: Option<String>) -> Result<(), ApiError> {
    refusal.map_or(Ok(()), |cause| Err(ApiError::new(StatusCode::PAYLOAD_TOO_LARGE, cause)))
}

pub async fn status(
    State(bus): State<Bus>,
    Path((farm, name)): DocumentPath,
) -> Result<Json<DocumentStatus>, ApiError> {
    let status = bus.catalog().get(&farm, &name.id()).await?.status();
    status.map(Json).ok_or_else(|| missing(&farm, &name))
}

pub fn missing(farm: &FarmId, name: &DocumentName) -> ApiError {
    ApiError::not_found(format!("the farm {farm} has no document named {:?}", name.as_str()))
}

#[derive(Deserialize, JsonSchema)]
pub struct Which {
    /// The latest by default. The only other is the one that searches still see.
    version: Option<Version>,
}

pub async fn original(
    State(bus): State<Bus>,
    Path((farm, name)): DocumentPath,
    Query(which): Query<Which>,
) -> Result<Download, ApiError> {
    let status = bus.catalog().get(&farm, &name.id()).await?.status();
    let status = status.ok_or_else(|| missing(&farm, &name))?;
    let version = which.version.unwrap_or(status.version);
    if version != status.version && Some(version) != status.searchable_version {
        return Err(ApiError::not_found(format!("version {version} was replaced")));
    }
    Ok(Download::Original(
        name.clone(),
        stored(&bus, Revision { farm, document: name.id(), version }).await?,
    ))
}

async fn stored(bus: &Bus, revision: Revision) -> Result<Body, ApiError> {
    let bytes = bus.open_original(&revision).await?;
    let bytes = bytes.ok_or_else(|| ApiError::not_found("its bytes are not stored, or not yet"))?;
    Ok(Body::from_stream(ReaderStream::with_capacity(bytes, 128 << 10)))
}

pub async fn retry(
    State(bus): State<Bus>,
    Path((farm, name)): DocumentPath,
    Trace(trace): Trace,
) -> Result<(StatusCode, Json<Accepted>), ApiError> {
    Ok((StatusCode::ACCEPTED, Json(submit_again(&bus, &farm, &name.id(), &trace).await?)))
}

pub async fn submit_again(
    bus: &Bus,
    farm: &FarmId,
    document: &DocumentId,
    trace: &Context,
) -> Result<Accepted, ApiError> {
    let status = bus.catalog().get(farm, document).await?.status();
    let status = status.ok_or_else(|| ApiError::not_found("there is no such document"))?;
    if status.state != DocumentState::Failed {
        return Err(ApiError::new(StatusCode::CONFLICT, "this document has not failed"));
    }
    let revision =
        Revision { farm: farm.clone(), document: document.clone(), version: status.version };
    let bytes = spool(stored(bus, revision).await?, oversized).await?;
    let upload = Upload { farm: farm.clone(), name: status.name, lane: Lane::Interactive, bytes };
    Ok(bus.submit(upload, trace).await?.0)
}

/// A name that is not there is accepted too: its submission may still be in the inbox.
pub async fn delete(
    State(bus): State<Bus>,
    Path((farm, name)): DocumentPath,
    Trace(trace): Trace,
) -> Result<(StatusCode, Json<Accepted>), ApiError> {
    Ok((StatusCode::ACCEPTED, Json(bus.delete(farm, name, &trace).await?)))
}

#[derive(Deserialize, JsonSchema)]
pub struct ListOptions {
    after: Option<DocumentName>,
    limit: Option<usize>,
    state: Option<DocumentState>,
}

pub async fn list(
    State(bus): State<Bus>,
    Path(farm): Path<FarmId>,
    Query(options): Query<ListOptions>,
) -> Result<Json<DocumentPage>, ApiError> {
    let limit = page_size(options.limit)?;
    let is_wanted = |status: &DocumentStatus| {
        Some(&status.name) > options.after.as_ref()
            && options.state.is_none_or(|state| state == status.state)
    };
    let mut documents: Vec<DocumentStatus> = bus
        .catalog()
        .view(&farm, |records| {
            records
                .documents
                .values()
                .filter_map(|record| record.status())
                .filter(is_wanted)
                .collect()
        })
        .await?;
    documents.sort_by(|a, b| a.name.cmp(&b.name));
    let next = (documents.len() > limit).then(|| documents[limit - 1].name.clone());
    documents.truncate(limit);
    Ok(Json(DocumentPage { documents, next }))
}
