//! Readings from our own topics and from those of other gateways. Each is acknowledged once JetStream has it.

use serde_json::json;
use smartfarm_mqtt::dialects::{Message, bare_value};
use smartfarm_mqtt::topics::matches;
use smartfarm_sensors::readings::Body;
use std::str::FromStr;
use std::time::Duration;
use tokio::time::Instant;

use anyhow::{Context as _, ensure};
use opentelemetry::Context;
use rumqttc::Publish;
use smartfarm_jetstream::BusError;
use smartfarm_schemas::ids::{DeviceId, Place};
use smartfarm_schemas::readings::Readings;
use smartfarm_schemas::wire::Malformed;

use crate::Door;
use crate::broker::Events;

/// The second is for a gateway that puts topics of its own below ours.
pub(crate) const TOPICS: [&str; 2] = ["greenhouse/+/+/readings/+", "greenhouse/+/+/readings/+/+/#"];
/// The broker gives what it has kept for us before the descriptions that say how to read it.
const DESCRIPTIONS_COME_IN: Duration = Duration::from_secs(1);

/// A gateway's own topics, as `FARM/ZONE=FILTER`.
#[derive(Clone, PartialEq)]
pub struct Followed {
    pub(crate) place: Place,
    pub(crate) filter: String,
}

impl FromStr for Followed {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Self> {
        let (place, filter) = text.split_once('=').context("write it as [FARM/]ZONE=TOPIC")?;
        let (farm, zone) = place.split_once('/').unwrap_or(("default", place));
        ensure!(rumqttc::valid_filter(filter), "{filter:?} is not a topic or a filter");
        Ok(Self { place: Place::parse(farm, zone)?, filter: filter.to_owned() })
    }
}

/// A name of any letters as an id. Those that an id cannot hold are written in hexadecimal.
pub(crate) fn device_id(name: &str) -> Result<DeviceId, Malformed> {
    let spelled = |c: char| match c.to_ascii_lowercase() {
        plain @ ('a'..='z' | '0'..='9' | '_') => plain.to_string(),
        other if other.is_ascii() => "-".into(),
        other => format!("{:x}", u32::from(other)),
    };
    let id: String = name.chars().map(spelled).collect();
    id[id.len().saturating_sub(64)..].parse()
}

impl Door {
    pub(crate) async fn store_readings(&self, mut events: Events) {
        let described_by = Instant::now() + DESCRIPTIONS_COME_IN;
        loop {
            let message = events.next().await;
            match self.readings_in(&message, described_by).await {
                Ok(Some(readings)) => self.store(&readings).await,
                Ok(None) => {}
                Err(cause) => self.bury(&message, &cause.0).await,
            }
            self.kept.acknowledge(&message);
        }
    }

    /// The zone that a flag or a confirmed device gives a gateway's topic to.
    pub(crate) fn place_of(&self, topic: &str) -> Option<Place> {
        let adopted = self.adopted.borrow();
        let mut all = self.settings.followed.iter().chain(adopted.iter().flatten());
        all.find(|own| matches(topic, &own.filter)).map(|own| own.place.clone())
    }

    async fn readings_in(
        &self,
        message: &Publish,
        described_by: Instant,
    ) -> Result<Option<Readings>, Malformed> {
        let Publish { topic, payload, .. } = message;
        let is_description = self.described().learn(topic, payload);
        // The broker repeats what is retained at each connection, and it would be taken for new.
        if is_description || message.retain || payload.is_empty() {
            return Ok(None);
        }
        let (place, own_levels) = match topic.split('/').collect::<Vec<_>>()[..] {
            ["greenhouse", farm, zone, "readings", device] => {
                return Ok(Some(Readings::new(
                    Place::parse(farm, zone)?,
                    device_id(device)?,
                    payload.clone(),
                )));
            }
            ["greenhouse", farm, zone, "readings", _, ..] => (Some(Place::parse(farm, zone)?), 4),
            // A wide filter also brings what we send ourselves.
            // An ESPHome node may be called "greenhouse", and sends bare values.
            ["greenhouse", _, _, "state", ..] if payload.starts_with(b"{") => return Ok(None),
            ["greenhouse", _, _, "advisory" | "ask" | "answer", ..]
            | ["greenhouse", _, "$ha", ..]
            | ["homeassistant", .., "status"]
            | ["hermes", ..] => return Ok(None),
            // On the embedded broker it brings the bus too, and each reading would lead to more.
            ["smartfarm" | "_INBOX" | "feed", ..] if self.settings.broker.is_embedded => {
                return Ok(None);
            }
            _ if topic.starts_with('$') => return Ok(None),
            _ => {
                self.adopted.subscribe().wait_for(Option::is_some).await.ok();
                (self.place_of(topic), 0)
            }
        };
        tokio::time::sleep_until(described_by).await;
        let sent = self.described().message(topic, payload);
        let Some((place, Message { sender, body, .. })) = place.zip(sent) else { return Ok(None) };
        let name = sender.splitn(own_levels + 1, '/').last().unwrap_or_default();
        let readings = Readings::new(place, device_id(name)?, body);
        // A bare value is a row if its device has sent a header, and is otherwise named by its topic.
        let Some((value, (device, key))) = bare_value(&readings.body).zip(name.rsplit_once('/'))
        else {
            return Ok(Some(readings));
        };
        Ok(Some(
            match self
                .state
                .csv_headers
                .apply(Body::Rows(value.to_string()), &readings, u64::MAX)
                .await
            {
                Ok(Body::Rows(_)) => Readings::new(
                    readings.place,
                    device_id(device)?,
                    json!({key: value}).to_string().into(),
                ),
                _ => readings,
            },
        ))
    }

    async fn store(&self, readings: &Readings) {
        loop {
            match self.state.readings.store(readings, &Context::new()).await {
                Ok(_) => return,
                Err(BusError::Invalid(cause)) => {
                    return self
                        .state
                        .dead_letters
                        .bury_at_door(&readings.subject(), readings.body.clone(), &cause)
                        .await;
                }
                Err(BusError::Unavailable(_) | BusError::Full(_)) => {
                    tokio::time::sleep(Duration::from_millis(500)).await
                }
            }
        }
    }

    async fn bury(&self, message: &Publish, cause: &str) {
        let farm = message
            .topic
            .split('/')
            .nth(1)
            .unwrap_or_default()
            .replace(|c: char| !c.is_ascii_graphic() || c == '.', "?");
        self.state
            .dead_letters
            .bury_at_door(
                &format!("smartfarm.{farm}.in.readings"),
                message.payload.clone(),
                &format!("the topic {:?}: {cause}", message.topic),
            )
            .await;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_followed_topic_may_be_korean() {
        let followed: Followed = "house-2=온실/#".parse().unwrap();
        assert_eq!(
            ["온실/센서1", "창고/센서1"].map(|topic| matches(topic, &followed.filter)),
            [true, false]
        );
    }
}
