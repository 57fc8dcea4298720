//! Spoken questions, on our own topics and on Rhasspy's Hermes topics.

use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use opentelemetry::Context;
use rumqttc::Publish;
use serde_json::{Value, json};
use smartfarm_answers::speech;
use smartfarm_schemas::api::{AskReply, AskRequest};
use smartfarm_schemas::ids::{FarmId, Place, ZoneId};
use smartfarm_schemas::question::{Reply, Request};
use tokio::sync::Semaphore;

use crate::Door;
use crate::broker::Events;
use crate::discovery::STATUS_TOPIC;

/// Of the intents, only the one called `smartfarm` is ours: the others switch someone's lights.
pub(crate) const TOPICS: [&str; 3] =
    ["greenhouse/+/+/ask/+", "hermes/nlu/intentNotRecognized", "hermes/intent/smartfarm"];
pub(crate) const SAY_TOPIC: &str = "hermes/tts/say";
const MOST_AT_ONCE: usize = 64;
const MOST_CLIP_BYTES: usize = 10 << 20;
/// Nobody stands and waits for an LLM longer than this.
const SPOKEN_TIMEOUT_MS: u64 = 10_000;
const GRACE: Duration = Duration::from_secs(20);

impl Door {
    pub(crate) async fn answer_questions(self: &Arc<Self>, mut events: Events) {
        let room = Arc::new(Semaphore::new(MOST_AT_ONCE));
        loop {
            let message = events.next().await;
            if message.topic == STATUS_TOPIC {
                self.changed.notify_one();
            } else if !message.retain && !message.payload.is_empty() {
                let (door, turn) = (self.clone(), room.clone().try_acquire_owned());
                tokio::spawn(async move {
                    match turn {
                        Ok(_turn) => door.answer(&message).await,
                        Err(_) => {
                            tracing::warn!(topic = message.topic, "too many questions at once")
                        }
                    }
                });
            }
        }
    }

    async fn answer(&self, message: &Publish) {
        let ["greenhouse", farm, zone, "ask", device] =
            message.topic.split('/').collect::<Vec<_>>()[..]
        else {
            return self
                .answer_hermes(&serde_json::from_slice(&message.payload).unwrap_or_default())
                .await;
        };
        let asked = async {
            let (place, request) = (
                Place::parse(farm, zone).map_err(|error| error.0)?,
                self.request_in(&message.payload).await?,
            );
            self.ask(place.farm, Some(place.zone), device, request).await
        };
        let reply = asked.await.unwrap_or_else(refusal);
        let mut body = json!(reply);
        body["speech"] = speech(&reply.answer).into();
        self.passing.send(
            format!("greenhouse/{farm}/{zone}/answer/{device}"),
            body.to_string(),
            false,
        );
    }

    async fn answer_hermes(&self, heard: &Value) {
        let Some(question) = heard["rawInput"]
            .as_str()
            .or(heard["input"].as_str())
            .filter(|text| !text.trim().is_empty())
        else {
            return;
        };
        let (farm, site) =
            (&self.settings.hermes_farm, heard["siteId"].as_str().unwrap_or("default"));
        let zones = self.state.zones.list(Some(farm)).await.unwrap_or_default();
        let zone = zones.into_iter().map(|zone| zone.place.zone).find(|zone| zone.as_str() == site);
        let reply = self
            .ask(
                farm.clone(),
                zone,
                site,
                AskRequest { question: question.into(), ..Default::default() },
            )
            .await;
        let text = speech(&reply.unwrap_or_else(refusal).answer);
        // Rhasspy itself ends the session of an intent that it did not recognise.
        match heard["sessionId"].as_str().filter(|_| heard.get("intent").is_some()) {
            Some(session) => self.passing.send(
                "hermes/dialogueManager/endSession".into(),
                json!({"sessionId": session, "text": text}).to_string(),
                false,
            ),
            None => self.passing.send(
                SAY_TOPIC.into(),
                json!({"siteId": site, "text": text}).to_string(),
                false,
            ),
        }
    }

    async fn request_in(&self, payload: &[u8]) -> Result<AskRequest, String> {
        let question = match (audio_format(payload), &self.settings.transcriber) {
            (Some(_), _) if payload.len() > MOST_CLIP_BYTES => {
                return Err(format!("the clip is larger than {} MiB", MOST_CLIP_BYTES >> 20));
            }
            (Some(_), None) => {
                return Err(
                    "an audio clip needs a transcription server: set --transcribe-base-url".into(),
                );
            }
            (Some(format), Some(transcriber)) => transcriber
                .transcribe(payload, format)
                .await
                .map_err(|error| format!("the clip was not transcribed: {error}"))?,
            (None, _) => str::from_utf8(payload)
                .map_err(
                    |_| "the question is neither UTF-8 text nor a WAV, Ogg, FLAC, MP3 or WebM clip",
                )?
                .to_owned(),
        };
        match question.trim_start_matches('\u{feff}').trim() {
            json if json.starts_with('{') => serde_json::from_str(json)
                .map_err(|error| format!("the body is not a valid request: {error}")),
            plain => Ok(AskRequest { question: plain.into(), ..Default::default() }),
        }
    }

    async fn ask(
        &self,
        farm: FarmId,
        zone: Option<ZoneId>,
        device: &str,
        mut request: AskRequest,
    ) -> Result<AskReply, String> {
        request.conversation.get_or_insert_with(|| "spoken".into());
        request.confine_conversation(&format!(
            "mqtt/{}/{device}",
            zone.as_ref().map_or("", ZoneId::as_str)
        ));
        request.may_write = None;
        request.timeout_ms.get_or_insert(SPOKEN_TIMEOUT_MS);
        (request.zone, request.stream) = (request.zone.or(zone), None);
        request.check().map_err(|error| error.0)?;
        let patience = Duration::from_millis(request.timeout_ms()) + GRACE;
        let mut replies = self
            .state
            .questions
            .send(farm, Request::Ask(request), &Context::new())
            .await
            .map_err(|error| error.to_string())?;
        match tokio::time::timeout(patience, replies.next()).await {
            Ok(Some(Reply::Answer(reply))) => Ok(reply),
            _ => Err("no worker answered in time".into()),
        }
    }
}

fn refusal(cause: String) -> AskReply {
    AskReply { error: Some(cause.clone()), ..AskReply::unanswered(cause) }
}

fn audio_format(payload: &[u8]) -> Option<&'static str> {
    match payload {
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'A', b'V', b'E', ..] => Some("wav"),
        [b'O', b'g', b'g', b'S', 0, ..] => Some("ogg"),
        [b'f', b'L', b'a', b'C', 0 | 0x80, ..] => Some("flac"),
        [b'I', b'D', b'3', 2..=4, ..] | [0xff, 0xe2..=0xfb, ..] => Some("mp3"),
        [0x1a, 0x45, 0xdf, 0xa3, ..] => Some("webm"),
        _ => None,
    }
}
