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
use smartfarm_schemas::api::{Accepted, DocumentPage, DocumentState, DocumentStatus};
use smartfarm_schemas::ids::{DocumentId, DocumentName, FarmId, Revision, Version};
use smartfarm_schemas::limits::{MAX_LABEL_CHARS, oversized};
use smartfarm_schemas::log::Lane;
use smartfarm_state::{FarmState, Upload, measure};
use tokio::fs::File;
use tokio::io::AsyncWriteExt;
use tokio::sync::Mutex;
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
    /// What it replaces goes to the trash.
    #[serde(default)]
    keep: bool,
    /// Refuses with 409 if the name holds other bytes.
    #[serde(default)]
    new: bool,
    /// Stands for where the file lies. Refuses with 409 if the name holds a file from elsewhere, unless `replace`.
    origin: Option<String>,
    #[serde(default)]
    replace: bool,
}

pub async fn submit(
    State(state): State<FarmState>,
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
    if options.origin.as_ref().is_some_and(|origin| origin.len() > MAX_LABEL_CHARS) {
        return Err(ApiError::bad_request(format!("an origin may have {MAX_LABEL_CHARS} bytes")));
    }
    let (lane, mut bytes) = (options.lane, spool(body, oversized).await?);
    let mut _turn = None;
    if options.keep || options.new || options.origin.is_some() {
        _turn = Some(turn_of(&name).lock().await);
        make_way(&state, &farm, &name, &mut bytes, &options).await?;
    }
    let (accepted, sha256) =
        state.inbox.submit(Upload { farm: farm.clone(), name, lane, bytes }, &trace).await?;
    if let Some(origin) = &options.origin {
        state.origins.set(&farm, &accepted.name, &sha256, origin).await?;
    }
    Ok((StatusCode::ACCEPTED, Json(accepted)))
}

/// Two files of one name that come together must each see the other.
fn turn_of(name: &DocumentName) -> &'static Mutex<()> {
    static TURNS: [Mutex<()>; 64] = [const { Mutex::const_new(()) }; 64];
    &TURNS[name.as_str().bytes().map(usize::from).sum::<usize>() % TURNS.len()]
}

async fn make_way(
    state: &FarmState,
    farm: &FarmId,
    name: &DocumentName,
    bytes: &mut File,
    options: &SubmitOptions,
) -> Result<(), ApiError> {
    let Some(held) = state.catalog.get(farm, &name.id()).await?.status() else { return Ok(()) };
    let unreadable =
        |error: io::Error| ApiError::new(StatusCode::INSUFFICIENT_STORAGE, error.to_string());
    if measure(bytes).await.map_err(unreadable)?.0 == held.sha256 {
        return Ok(());
    }
    let origins = state.origins.get(farm, name, &held.sha256).await?.zip(options.origin.as_ref());
    if !options.replace && (options.new || origins.is_some_and(|(earlier, own)| earlier != *own)) {
        let detail = format!(
            "another file is already named {:?}: rename this one, or say that it is to replace that",
            name.as_str()
        );
        return Err(ApiError::new(StatusCode::CONFLICT, detail));
    }
    Ok(state.trash.keep(farm, name).await?)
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
    State(state): State<FarmState>,
    Path((farm, name)): DocumentPath,
) -> Result<Json<DocumentStatus>, ApiError> {
    let status = state.catalog.get(&farm, &name.id()).await?.status();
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
    State(state): State<FarmState>,
    Path((farm, name)): DocumentPath,
    Query(which): Query<Which>,
) -> Result<Download, ApiError> {
    let status = state.catalog.get(&farm, &name.id()).await?.status();
    let status = status.ok_or_else(|| missing(&farm, &name))?;
    // A replacement that failed is not the document: the one before it still answers.
    let answering = status.searchable_version.filter(|_| status.state == DocumentState::Failed);
    let version = which.version.or(answering).unwrap_or(status.version);
    if version != status.version && Some(version) != status.searchable_version {
        return Err(ApiError::not_found(format!("version {version} was replaced")));
    }
    Ok(Download::Original(
        name.clone(),
        stored(&state, Revision { farm, document: name.id(), version }).await?,
    ))
}

async fn stored(state: &FarmState, revision: Revision) -> Result<Body, ApiError> {
    let bytes = state.originals.open(&revision).await?;
    let bytes = bytes.ok_or_else(|| ApiError::not_found("its bytes are not stored, or not yet"))?;
    Ok(Body::from_stream(ReaderStream::with_capacity(bytes, 128 << 10)))
}

pub async fn retry(
    State(state): State<FarmState>,
    Path((farm, name)): DocumentPath,
    Trace(trace): Trace,
) -> Result<(StatusCode, Json<Accepted>), ApiError> {
    Ok((StatusCode::ACCEPTED, Json(submit_again(&state, &farm, &name.id(), &trace).await?)))
}

pub async fn submit_again(
    state: &FarmState,
    farm: &FarmId,
    document: &DocumentId,
    trace: &Context,
) -> Result<Accepted, ApiError> {
    let status = state.catalog.get(farm, document).await?.status();
    let status = status.ok_or_else(|| ApiError::not_found("there is no such document"))?;
    if status.state != DocumentState::Failed {
        return Err(ApiError::new(StatusCode::CONFLICT, "this document has not failed"));
    }
    let revision =
        Revision { farm: farm.clone(), document: document.clone(), version: status.version };
    let bytes = spool(stored(state, revision).await?, oversized).await?;
    let upload = Upload { farm: farm.clone(), name: status.name, lane: Lane::Interactive, bytes };
    Ok(state.inbox.submit(upload, trace).await?.0)
}

#[derive(Deserialize, JsonSchema)]
pub struct DeleteOptions {
    /// It goes to the trash. Otherwise it is gone for good, and so are its versions in the trash.
    #[serde(default)]
    keep: bool,
}

/// A name that is not there is accepted too: its submission may still be in the inbox.
pub async fn delete(
    State(state): State<FarmState>,
    Path((farm, name)): DocumentPath,
    Query(options): Query<DeleteOptions>,
    Trace(trace): Trace,
) -> Result<(StatusCode, Json<Accepted>), ApiError> {
    if options.keep {
        state.trash.keep(&farm, &name).await?;
    } else {
        for entry in state.trash.versions(&farm, &name).await? {
            state.trash.discard(&farm, &entry.id).await?;
        }
    }
    Ok((StatusCode::ACCEPTED, Json(state.inbox.delete(farm, name, &trace).await?)))
}

#[derive(Deserialize, JsonSchema)]
pub struct ListOptions {
    after: Option<DocumentName>,
    limit: Option<usize>,
    state: Option<DocumentState>,
}

pub async fn list(
    State(state): State<FarmState>,
    Path(farm): Path<FarmId>,
    Query(options): Query<ListOptions>,
) -> Result<Json<DocumentPage>, ApiError> {
    let limit = page_size(options.limit)?;
    let is_wanted = |status: &DocumentStatus| {
        Some(&status.name) > options.after.as_ref()
            && options.state.is_none_or(|wanted| wanted == status.state)
    };
    let mut documents: Vec<DocumentStatus> = state
        .catalog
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
