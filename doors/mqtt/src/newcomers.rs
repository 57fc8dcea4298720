//! Devices that publish on topics of their own. They are shown to the grower, and followed once they have a zone.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use rumqttc::Publish;
use smartfarm_schemas::ids::Place;
use smartfarm_schemas::readings::Readings;

use crate::Door;
use crate::readings::{Followed, device_id};
use smartfarm_mqtt::dialects::Message;
use smartfarm_mqtt::topics::matches;

const ROUND: Duration = Duration::from_secs(1);
/// A topic is looked at once in so long, however often it is published on.
const PAUSE: Duration = Duration::from_secs(10);
const MOST_TOPICS: usize = 2000;
const MOST_BYTES: usize = 64 << 10;

/// When each topic was last looked at.
#[derive(Default)]
pub(crate) struct Looks(HashMap<String, Instant>);

impl Looks {
    pub fn is_due(&mut self, message: &Publish) -> bool {
        let is_due = message.payload.len() <= MOST_BYTES
            && match self.0.get(&message.topic) {
                Some(last) => last.elapsed() >= PAUSE,
                None => self.0.len() < MOST_TOPICS,
            };
        if is_due {
            self.0.insert(message.topic.clone(), Instant::now());
        }
        is_due
    }
}

impl Door {
    pub(crate) async fn hear(&self, Publish { topic, payload, .. }: &Publish) {
        let sent =
            self.described().message(topic, payload).filter(|_| self.place_of(topic).is_none());
        let Some(Message { sender, filter, body }) = sent else { return };
        if let (Ok(place), Ok(id)) =
            (Place::parse(self.settings.hermes_farm.as_str(), "none"), device_id(&sender))
        {
            self.state.devices.hear(&Readings::new(place, id, body), filter).await.ok();
        }
    }

    pub(crate) async fn follow_adopted(&self) {
        let mut told = None;
        loop {
            if let Ok(zones) = self.state.zones.list(Some(&self.settings.hermes_farm)).await {
                let topics = zones.iter().flat_map(|zone| {
                    let filters =
                        zone.record.zone.devices.values().filter_map(|own| own.topic.clone());
                    filters.map(|filter| Followed { place: zone.place.clone(), filter })
                });
                // A second subscription would bring each message twice.
                let is_flagged = |own: &Followed| {
                    self.settings
                        .followed
                        .iter()
                        .any(|flag| matches(&own.filter.replace('+', "_"), &flag.filter))
                };
                let now = Vec::from_iter(topics.filter(|own| !is_flagged(own)));
                let before = self.adopted.send_replace(Some(now.clone())).unwrap_or_default();
                let has = |all: &[Followed], own: &Followed| {
                    all.iter().any(|other| other.filter == own.filter)
                };
                let connection = self.kept.connection();
                before
                    .iter()
                    .filter(|own| !has(&now, own))
                    .for_each(|own| self.kept.unsubscribe(&own.filter));
                let new = now.iter().filter(|own| {
                    connection.is_some() && (connection != told || !has(&before, own))
                });
                new.for_each(|own| self.kept.subscribe(&own.filter));
                told = connection;
            }
            tokio::time::sleep(ROUND).await;
        }
    }
}
