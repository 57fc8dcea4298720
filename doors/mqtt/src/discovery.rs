//! Announces each zone to Home Assistant as a device, with its readings and whether an advisory is open.

use smartfarm_mqtt::topics::{HOME_ASSISTANT, home_assistant_of};
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use serde_json::{Value, json};
use smartfarm_advice::worst_value;
use smartfarm_jetstream::BusError;
use smartfarm_language::say;
use smartfarm_schemas::ids::Place;
use smartfarm_schemas::log::Metric;
use smartfarm_schemas::time::Time;
use smartfarm_sensors::Words;
use smartfarm_sensors::series::FRESH_FOR;
use smartfarm_state::ZoneView;

use crate::Door;

pub(crate) const STATUS_TOPICS: [&str; 2] = ["homeassistant/status", "greenhouse/+/$ha/status"];
const ROUND: Duration = Duration::from_secs(30);

fn state_topic(Place { farm, zone }: &Place) -> String {
    format!("greenhouse/{farm}/{zone}/state")
}

fn measured(zone: &ZoneView) -> Vec<Metric> {
    Metric::ALL.into_iter().filter(|metric| !zone.sources(metric.as_str()).is_empty()).collect()
}

/// Home Assistant's class and unit. It takes a class only with a unit of its own spelling.
fn class_of(metric: Metric) -> (&'static str, Option<&'static str>) {
    match metric {
        Metric::AirTemperature | Metric::SoilTemperature => ("temperature", Some("°C")),
        Metric::RelativeHumidity => ("humidity", Some("%")),
        Metric::Co2 => ("carbon_dioxide", Some("ppm")),
        Metric::Ec => ("conductivity", Some("mS/cm")),
        Metric::Ph => ("ph", None),
        Metric::Vpd => ("pressure", Some("kPa")),
        Metric::Illuminance => ("illuminance", Some("lx")),
    }
}

/// Each entity's configuration, by its topic below the discovery prefix.
fn entities(zone: &ZoneView) -> Vec<(String, String)> {
    let (Place { farm, zone: id }, settings) = (&zone.place, &zone.record.zone);
    // The length keeps the farm a_b's zone c apart from the farm a's zone b_c.
    let (node, words) =
        (format!("smartfarm_{}_{farm}_{id}", farm.as_str().len()), Words::of_zone(settings));
    let entity = |component: &str, object: &str, mut config: Value| {
        config["unique_id"] = format!("{node}_{object}").into();
        config["state_topic"] = state_topic(&zone.place).into();
        config["value_template"] = format!("{{{{ value_json.{object} }}}}").into();
        config["expire_after"] = (4 * ROUND.as_secs()).into();
        config["device"] = json!({"identifiers": [node], "name": words.zone(id, settings), "manufacturer": "smartfarm"});
        (format!("{component}/{node}/{object}/config"), config.to_string())
    };
    let sensor = |metric: Metric| {
        let (class, unit) = class_of(metric);
        let mut config = json!({"name": words.metric(metric.as_str()), "device_class": class, "state_class": "measurement"});
        unit.into_iter().for_each(|unit| config["unit_of_measurement"] = unit.into());
        entity("sensor", metric.as_str(), config)
    };
    // A state holds 255 characters, so the messages are attributes.
    let advisory = json!({"name": say!(words, "advisory"), "device_class": "problem", "json_attributes_topic": state_topic(&zone.place),
        "json_attributes_template": "{{ {'messages': value_json.messages} | tojson }}"});
    measured(zone)
        .into_iter()
        .map(sensor)
        .chain([entity("binary_sensor", "advisory", advisory)])
        .collect()
}

async fn payload(zone: &ZoneView) -> Result<Value, BusError> {
    let messages = Vec::from_iter(zone.record.open_advisories().map(|open| &open.message));
    let mut state =
        json!({"advisory": if messages.is_empty() { "OFF" } else { "ON" }, "messages": messages});
    for metric in measured(zone) {
        let mut all = zone.latest(metric.as_str()).await?;
        all.retain(|latest| {
            latest.point.flag.is_none() && Time::now().0 - latest.point.time.0 <= FRESH_FOR
        });
        let values: Vec<f64> = all.iter().map(|latest| latest.point.value).collect();
        let value = worst_value(&zone.record, metric.as_str(), &values);
        state[metric.as_str()] = json!(value.map(|value| (value * 100.0).round() / 100.0));
    }
    Ok(state)
}

impl Door {
    fn configurations(&self, zone: &ZoneView) -> Vec<(String, String)> {
        let for_tokens =
            self.settings.broker.is_embedded.then(|| home_assistant_of(&zone.place.farm));
        let prefixes = for_tokens.into_iter().chain([HOME_ASSISTANT.into()]);
        let below = |prefix: String| {
            entities(zone)
                .into_iter()
                .map(move |(topic, config)| (format!("{prefix}{topic}"), config))
        };
        prefixes.flat_map(below).collect()
    }

    pub(crate) async fn announce_zones(&self) {
        let (mut announced, mut told) = (BTreeMap::<String, String>::new(), None);
        loop {
            self.passing.subscribed().await;
            if let Ok(zones) = self.state.zones.list(None).await {
                let (now, connection) = (
                    zones
                        .iter()
                        .flat_map(|zone| self.configurations(zone))
                        .collect::<BTreeMap<_, _>>(),
                    self.passing.connection(),
                );
                // An empty message takes an entity away.
                for topic in announced.keys().chain(now.keys()).collect::<BTreeSet<_>>() {
                    if connection != told || now.get(topic) != announced.get(topic) {
                        self.passing.send(
                            topic.clone(),
                            now.get(topic).cloned().unwrap_or_default(),
                            true,
                        );
                    }
                }
                (announced, told) = (now, connection);
                for zone in &zones {
                    if let Ok(payload) = payload(zone).await {
                        self.passing.send(state_topic(&zone.place), payload.to_string(), false);
                    }
                }
            }
            tokio::time::timeout(ROUND, self.changed.notified()).await.ok();
        }
    }
}
