//! Spoken questions, on our own topics and on Rhasspy's Hermes topics.

use smartfarm_schemas::limits::SPOKEN_TIMEOUT_MS;
use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use opentelemetry::Context;
use rumqttc::Publish;
use serde_json::{Value, json};
use smartfarm_answers::spoken_reply;
use smartfarm_language::Language;
use smartfarm_models::{Hints, audio_format};
use smartfarm_schemas::api::{AskReply, AskRequest};
use smartfarm_schemas::ids::{FarmId, Place, ZoneId};
use smartfarm_schemas::question::{Reply, Request};
use smartfarm_sensors::Words;
use tokio::sync::Semaphore;

use crate::Door;
use crate::broker::Events;
use crate::discovery::STATUS_TOPICS;
use crate::newcomers::Looks;
use smartfarm_mqtt::dialects::USUAL_TOPICS;
use smartfarm_mqtt::topics::matches;

/// Of the intents, only the one called `smartfarm` is ours: the others switch someone's lights.
pub(crate) const TOPICS: [&str; 3] =
    ["greenhouse/+/+/ask/+", "hermes/nlu/intentNotRecognized", "hermes/intent/smartfarm"];
pub(crate) const SAY_TOPIC: &str = "hermes/tts/say";
const MOST_AT_ONCE: usize = 64;
const GRACE: Duration = Duration::from_secs(20);

impl Door {
    /// Takes what comes on the connection that keeps nothing.
    pub(crate) async fn listen(self: &Arc<Self>, mut events: Events) {
        let (room, mut looks) = (Arc::new(Semaphore::new(MOST_AT_ONCE)), Looks::default());
        loop {
            let message = events.next().await;
            let is_among =
                |filters: &[&str]| filters.iter().any(|own| matches(&message.topic, own));
            if is_among(&STATUS_TOPICS) {
                self.changed.notify_one();
            } else if self.described().learn(&message.topic, &message.payload)
                || message.payload.is_empty()
            {
                continue;
            } else if is_among(&TOPICS) && !message.retain {
                let (door, turn) = (self.clone(), room.clone().try_acquire_owned());
                tokio::spawn(async move {
                    match turn {
                        Ok(_turn) => door.answer(&message).await,
                        Err(_) => {
                            tracing::warn!(topic = message.topic, "too many questions at once")
                        }
                    }
                });
            } else if is_among(&USUAL_TOPICS) && looks.is_due(&message) {
                let door = self.clone();
                tokio::spawn(async move { door.hear(&message).await });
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
        let place = Place::parse(farm, zone).map_err(|error| error.0);
        let asked = async { self.request_in(&place.clone()?, &message.payload).await };
        let asked = asked.await;
        let language = match &asked {
            Ok(request) => Language::of_asker(&request.question),
            Err(_) => self.language_of(place.as_ref().ok()).await,
        };
        let reply = match (place, asked) {
            (Ok(place), Ok(request)) => {
                self.ask(place.farm, Some(place.zone), device, request).await
            }
            (Err(cause), _) | (_, Err(cause)) => Err(cause),
        };
        let mut reply = reply.unwrap_or_else(AskReply::refused);
        reply.speech = Some(spoken_reply(&reply, language));
        self.passing.send(
            format!("greenhouse/{farm}/{zone}/answer/{device}"),
            json!(reply).to_string(),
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
        let text =
            spoken_reply(&reply.unwrap_or_else(AskReply::refused), Language::of_asker(question));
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

    /// For a clip that was not understood, whose own language is not known.
    async fn language_of(&self, place: Option<&Place>) -> Language {
        let zones = self.state.zones.list(place.map(|own| &own.farm)).await.unwrap_or_default();
        let zone = zones.iter().find(|own| Some(&own.place) == place);
        zone.map_or(Language::English, |own| Words::of_zone(&own.record.zone).into())
    }

    async fn request_in(&self, place: &Place, payload: &[u8]) -> Result<AskRequest, String> {
        let question = match (audio_format(payload), &self.transcriber) {
            (Some(_), None) => {
                return Err("an audio clip needs a speech model: set --speech-model or --transcribe-base-url".into());
            }
            (Some(_), Some(transcriber)) => {
                let names = self.state.journal.spoken_names(&place.farm).await.unwrap_or_default();
                let heard =
                    transcriber.transcribe(payload.to_vec(), Hints { language: None, names }).await;
                let heard =
                    heard.map_err(|error| format!("the clip was not transcribed: {error}"))?;
                Some(heard)
                    .filter(|text| !text.is_empty())
                    .ok_or("no speech was made out in the clip")?
            }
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
