//! OpenAI's chat interface, in which a model is a farm.

use axum::extract::State;
use axum::response::sse::Event;
use axum::{Extension, Json};
use futures::{StreamExt, stream};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use smartfarm_schemas::api::{AskReply, AskRequest, Source};
use smartfarm_schemas::binary::Binary;
use smartfarm_schemas::ids::FarmId;
use smartfarm_schemas::limits::{MAX_HISTORY, MAX_QUESTION_CHARS, SPOKEN_TIMEOUT_MS};
use smartfarm_schemas::question::Reply;
use smartfarm_schemas::time::Time;
use smartfarm_state::{FarmState, new_secret};

use crate::access::Caller;
use crate::extract::{JsonBody, Trace};
use crate::problem::ApiError;
use crate::questions::{Exchange, Streamable};

const VOICE: &str = ":voice";
const CHUNK: &str = "chat.completion.chunk";

/// Sampling settings, tools and system messages are ignored: an answer comes from the farm's sources alone.
#[derive(Deserialize, JsonSchema)]
pub struct ChatRequest {
    /// The farm, or `FARM:voice` or `FARM/ZONE:voice` for an answer that is to be spoken.
    model: String,
    messages: Vec<ChatMessage>,
    stream: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
struct ChatMessage {
    role: String,
    /// Text, or a list of `text` parts and at most one `image_url` that holds a `data:` URL.
    #[serde(default)]
    content: Value,
}

impl ChatMessage {
    fn parts(&self) -> impl Iterator<Item = &Value> {
        self.content.as_array().into_iter().flatten()
    }

    fn text(&self) -> String {
        let texts = self.parts().filter_map(|part| part["text"].as_str());
        self.content.as_str().into_iter().chain(texts).collect::<Vec<_>>().join("\n")
    }

    fn photo(&self) -> Result<Option<Binary>, ApiError> {
        match self.parts().find_map(|part| part["image_url"]["url"].as_str()) {
            Some(url) if url.starts_with("data:") => Ok(Some(url.to_owned().try_into()?)),
            Some(_) => {
                Err(ApiError::bad_request("a picture is not fetched: send it as a data: URL"))
            }
            None => Ok(None),
        }
    }
}

pub async fn models(
    State(state): State<FarmState>,
    Extension(caller): Extension<Caller>,
) -> Result<Json<Value>, ApiError> {
    let model =
        |id: String| json!({"id": id, "object": "model", "created": 0, "owned_by": "smartfarm"});
    let farms = farms(&state, &caller).await?;
    let mut data = Vec::from_iter(farms.iter().map(|farm| model(farm.to_string())));
    for farm in &farms {
        let zones = state.zones.list(Some(farm)).await?;
        let places = zones.iter().map(|own| format!("{farm}/{}", own.place.zone));
        data.extend([farm.to_string()].into_iter().chain(places).map(|own| model(own + VOICE)));
    }
    Ok(Json(json!({"object": "list", "data": data})))
}

/// A client with no model to choose from cannot even say that there is nothing yet.
async fn farms(state: &FarmState, caller: &Caller) -> Result<Vec<FarmId>, ApiError> {
    let (mut farms, usual) = (caller.farms(state).await?, "default".parse()?);
    if caller.own_farm().is_none() && !farms.contains(&usual) {
        farms.push(usual);
    }
    Ok(farms)
}

pub async fn complete(
    State(state): State<FarmState>,
    Extension(caller): Extension<Caller>,
    Trace(trace): Trace,
    JsonBody(chat): JsonBody<ChatRequest>,
) -> Result<Streamable<Value>, ApiError> {
    let spoken = chat.model.strip_suffix(VOICE);
    let (name, zone) = spoken.and_then(|own| own.split_once('/')).unzip();
    let name = name.or(spoken).unwrap_or(&chat.model);
    caller.may_enter(name)?;
    let unknown = || ApiError::not_found("there is no such model: /v1/models lists the farms");
    let farm = farms(&state, &caller).await?.into_iter().find(|farm| farm.as_str() == name);
    let farm = farm.ok_or_else(unknown)?;
    let zones = state.zones.list(Some(&farm)).await?;
    let existing =
        |id| zones.iter().map(|own| own.place.zone.clone()).find(|own| own.as_str() == id);
    let zone = zone.map(|id| existing(id).ok_or_else(unknown)).transpose()?;
    let asked: Vec<&ChatMessage> =
        chat.messages.iter().filter(|message| message.role == "user").collect();
    let (last, earlier) =
        asked.split_last().ok_or_else(|| ApiError::bad_request("no message is the user's"))?;
    let cut = |message: &&ChatMessage| message.text().chars().take(MAX_QUESTION_CHARS).collect();
    let request = AskRequest {
        question: last.text(),
        photo: last.photo()?,
        history: earlier[earlier.len().saturating_sub(MAX_HISTORY)..].iter().map(cut).collect(),
        // What is spoken is cut to two sentences, so it cannot be sent before it is whole.
        stream: chat.stream.filter(|_| spoken.is_none()),
        spoken: spoken.map(|_| true),
        timeout_ms: spoken.map(|_| SPOKEN_TIMEOUT_MS),
        zone,
        may_write: caller.may_write(),
        ..Default::default()
    };
    let exchange = Exchange::ask(&state, farm, request, trace).await?;
    let id = format!("chatcmpl-{}", new_secret());
    let mut completion = Completion {
        envelope: json!({"id": id, "created": Time::now().0 / 1000, "model": chat.model}),
        sent: String::new(),
    };
    if chat.stream != Some(true) {
        return Ok(Streamable::Whole(completion.whole(&exchange.answer().await?)));
    }
    let opening = completion.chunk(json!({"role": "assistant", "content": ""}), None);
    let chunks =
        exchange.into_stream().flat_map(move |reply| stream::iter(completion.chunks(reply)));
    let data = stream::iter([opening]).chain(chunks).map(|chunk| chunk.to_string());
    let events =
        data.chain(stream::iter(["[DONE]".into()])).map(|data| Event::default().data(data));
    Ok(Streamable::Events(events.boxed()))
}

struct Completion {
    envelope: Value,
    /// Of the answer, so far.
    sent: String,
}

impl Completion {
    fn with(&self, object: &str, choice: Value, reply: Option<&AskReply>) -> Value {
        let mut body = self.envelope.clone();
        (body["object"], body["choices"]) = (object.into(), json!([choice]));
        if let Some(reply) = reply {
            // Open WebUI reads a chunk's `sources` as citations of its own shape, and throws on ours.
            let sources = if object == CHUNK { "cited" } else { "sources" };
            (body[sources], body["readings"]) = (json!(reply.sources), json!(reply.readings));
            (body["answered"], body["degraded"]) = (json!(reply.answered), json!(reply.degraded));
            (body["emergency"], body["closest"]) = (reply.emergency.into(), json!(reply.closest));
        }
        body
    }

    fn whole(&self, reply: &AskReply) -> Value {
        let content = reply.speech.clone().unwrap_or_else(|| reply.answer.clone() + &listed(reply));
        let message = json!({"role": "assistant", "content": content});
        self.with(
            "chat.completion",
            json!({"index": 0, "message": message, "finish_reason": "stop"}),
            Some(reply),
        )
    }

    fn chunk(&self, delta: Value, last: Option<&AskReply>) -> Value {
        let choice = json!({"index": 0, "delta": delta, "finish_reason": last.map(|_| "stop")});
        self.with(CHUNK, choice, last)
    }

    fn chunks(&mut self, reply: Result<Reply, ApiError>) -> Vec<Value> {
        match reply {
            Ok(Reply::Delta(delta)) => {
                self.sent.push_str(&delta.text);
                vec![self.chunk(json!({"content": delta.text}), None)]
            }
            Ok(Reply::Answer(reply)) => {
                // What was sent cannot be taken back, and its citations are numbered otherwise.
                let rest = reply.answer.strip_prefix(&self.sent).map_or_else(
                    || {
                        format!(
                            " …\n\n(The model broke off. These are the sources' own words.)\n\n{}",
                            reply.answer
                        )
                    },
                    str::to_owned,
                );
                let content = reply.speech.clone().unwrap_or_else(|| rest + &listed(&reply));
                vec![
                    self.chunk(json!({"content": content}), None),
                    self.chunk(json!({}), Some(&reply)),
                ]
            }
            Ok(_) => vec![],
            Err(error) => vec![json!({"error": error.into_problem().error})],
        }
    }
}

/// Most chat programs show nothing but the text.
fn listed(reply: &AskReply) -> String {
    let place = |source: &Source| {
        let page = source.page.map(|page| format!(", p. {page}")).unwrap_or_default();
        let url = source.url.as_ref().map(|url| format!(", {url}")).unwrap_or_default();
        format!("{}{page}{url}", source.document)
    };
    let cited = (1..)
        .zip(&reply.sources)
        .map(|(number, source)| format!("\n\n[{number}] {}", place(source)));
    cited.chain(reply.closest.iter().map(|source| format!("\n\n- {}", place(source)))).collect()
}
