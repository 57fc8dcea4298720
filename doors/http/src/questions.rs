//! Questions, searches and lookups: each goes out on the bus, and its replies come back.

use smartfarm_answers::spoken_reply;
use smartfarm_language::Language;
use std::convert::Infallible;
use std::time::Duration;

use axum::extract::State;
use axum::http::StatusCode;
use axum::response::sse::{Event, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use futures::stream::BoxStream;
use futures::{Stream, StreamExt, stream};
use opentelemetry::Context;
use serde::Serialize;
use serde::de::DeserializeOwned;
use smartfarm_pictures::{PictureError, Raster};
use smartfarm_schemas::api::{AskReply, AskRequest, SearchReply, SearchRequest};
use smartfarm_schemas::binary::Binary;
use smartfarm_schemas::ids::FarmId;
use smartfarm_schemas::limits::DEFAULT_TIMEOUT_MS;
use smartfarm_schemas::lookup::Lookup;
use smartfarm_schemas::question::{Reply, Request};
use smartfarm_state::FarmState;
use tokio::sync::Mutex;
use tokio::time::{Instant, timeout_at};

use crate::access::Caller;
use crate::extract::{JsonBody, Path, Trace};
use crate::problem::ApiError;

/// The fallback is sent at the deadline, and retrieval may itself have waited for a store.
const GRACE: Duration = Duration::from_secs(20);

/// JSON, or server-sent events for who asks for them.
pub enum Streamable<T> {
    Whole(T),
    Events(BoxStream<'static, Event>),
}

impl<T: Serialize> IntoResponse for Streamable<T> {
    fn into_response(self) -> Response {
        match self {
            Self::Whole(reply) => Json(reply).into_response(),
            Self::Events(events) => Sse::new(events.map(Ok::<_, Infallible>))
                .keep_alive(KeepAlive::default())
                .into_response(),
        }
    }
}

/// The replies to one request.
pub struct Exchange {
    replies: BoxStream<'static, Reply>,
    give_up_at: Instant,
    /// The asker's, if the answer is to be spoken.
    spoken_in: Option<Language>,
    /// The request's span lasts until the last reply.
    _trace: Context,
}

impl Exchange {
    async fn open(
        state: &FarmState,
        farm: FarmId,
        request: Request,
        trace: Context,
    ) -> Result<Self, ApiError> {
        let timeout_ms = match &request {
            Request::Ask(request) => request.timeout_ms(),
            _ => DEFAULT_TIMEOUT_MS,
        };
        Ok(Self {
            replies: state.questions.send(farm, request, &trace).await?.boxed(),
            give_up_at: Instant::now() + Duration::from_millis(timeout_ms) + GRACE,
            spoken_in: None,
            _trace: trace,
        })
    }

    pub async fn ask(
        state: &FarmState,
        farm: FarmId,
        mut request: AskRequest,
        trace: Context,
    ) -> Result<Self, ApiError> {
        request.check()?;
        if let Some(photo) = request.photo.take() {
            request.photo = Some(shrink(photo, 640).await?);
        }
        let spoken_in =
            (request.spoken == Some(true)).then(|| Language::of_asker(&request.question));
        Ok(Self { spoken_in, ..Self::open(state, farm, Request::Ask(request), trace).await? })
    }

    pub async fn answer(mut self) -> Result<AskReply, ApiError> {
        loop {
            if let Reply::Answer(reply) = self.next().await? {
                return Ok(reply);
            }
        }
    }

    /// It ends after the answer or an error.
    pub fn into_stream(self) -> impl Stream<Item = Result<Reply, ApiError>> {
        stream::unfold(Some(self), |exchange| async move {
            let mut exchange = exchange?;
            let reply = exchange.next().await;
            let goes_on = matches!(reply, Ok(Reply::Quoted(_) | Reply::Delta(_)));
            Some((reply, goes_on.then_some(exchange)))
        })
    }

    async fn next(&mut self) -> Result<Reply, ApiError> {
        match timeout_at(self.give_up_at, self.replies.next()).await {
            Ok(Some(
                Reply::Answer(AskReply { error: Some(cause), .. })
                | Reply::Hits(SearchReply { error: Some(cause), .. })
                | Reply::Lookup(Err(cause)),
            )) => Err(ApiError::new(StatusCode::SERVICE_UNAVAILABLE, cause)),
            Ok(Some(Reply::Answer(reply))) => {
                let speech = self.spoken_in.map(|language| spoken_reply(&reply, language));
                Ok(Reply::Answer(AskReply { speech, ..reply }))
            }
            Ok(Some(reply)) => Ok(reply),
            _ => Err(ApiError::new(
                StatusCode::GATEWAY_TIMEOUT,
                "no worker answered in time: are retrieve and generate running?",
            )),
        }
    }
}

pub async fn look_up<T: DeserializeOwned>(
    state: &FarmState,
    farm: FarmId,
    lookup: Lookup,
    trace: Context,
) -> Result<Json<T>, ApiError> {
    let mut exchange = Exchange::open(state, farm, Request::Lookup(lookup), trace).await?;
    loop {
        if let Reply::Lookup(Ok(found)) = exchange.next().await? {
            let unreadable = |error: serde_json::Error| {
                ApiError::new(StatusCode::BAD_GATEWAY, error.to_string())
            };
            return serde_json::from_value(found).map(Json).map_err(unreadable);
        }
    }
}

pub async fn search(
    State(state): State<FarmState>,
    Path(farm): Path<FarmId>,
    Trace(trace): Trace,
    JsonBody(request): JsonBody<SearchRequest>,
) -> Result<Json<SearchReply>, ApiError> {
    request.check()?;
    let mut exchange = Exchange::open(&state, farm, Request::Search(request), trace).await?;
    loop {
        if let Reply::Hits(reply) = exchange.next().await? {
            return Ok(Json(reply));
        }
    }
}

pub async fn ask(
    State(state): State<FarmState>,
    Path(farm): Path<FarmId>,
    Trace(trace): Trace,
    Extension(caller): Extension<Caller>,
    JsonBody(mut request): JsonBody<AskRequest>,
) -> Result<Streamable<AskReply>, ApiError> {
    request.confine_conversation(caller.key());
    request.may_write = caller.may_write();
    let streams = request.streams();
    let exchange = Exchange::ask(&state, farm, request, trace).await?;
    Ok(match streams {
        true => {
            Streamable::Events(exchange.into_stream().map(event).flat_map(stream::iter).boxed())
        }
        false => Streamable::Whole(exchange.answer().await?),
    })
}

/// A phone's photo would not fit a message, and the image model reads far fewer pixels.
pub async fn shrink(photo: Binary, side: u32) -> Result<Binary, ApiError> {
    // One at a time, since each may take hundreds of megabytes to decode.
    static TURN: Mutex<()> = Mutex::const_new(());
    let _turn = TURN.lock().await;
    let shrunk =
        tokio::task::spawn_blocking(move || Ok(Raster::decode(&photo.0)?.within(side).jpeg()))
            .await;
    shrunk.unwrap_or(Err(PictureError::Undecodable)).map_err(|error| {
        ApiError::bad_request(format!("{error}: send the photo as JPEG, PNG or WebP"))
    })
}

fn event(reply: Result<Reply, ApiError>) -> Option<Event> {
    let (name, data) = match reply {
        Ok(Reply::Quoted(reply)) => ("quoted", serde_json::to_string(&reply)),
        Ok(Reply::Delta(delta)) => ("delta", serde_json::to_string(&delta)),
        Ok(Reply::Answer(reply)) => ("done", serde_json::to_string(&reply)),
        Ok(Reply::Hits(_) | Reply::Lookup(_)) => return None,
        Err(error) => ("error", serde_json::to_string(&error.into_problem())),
    };
    Some(Event::default().event(name).data(data.ok()?))
}
