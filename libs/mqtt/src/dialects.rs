//! What Zigbee2MQTT and ESPHome publish, as messages of readings. No I/O.

use std::collections::HashMap;

use bytes::Bytes;
use serde_json::{Map, Value, json};
use smartfarm_sensors::readings::names_a_metric;

/// Where devices describe themselves.
pub const DESCRIPTIONS: [&str; 3] =
    ["+/bridge/devices", "homeassistant/sensor/+/+/config", "greenhouse/+/$ha/sensor/+/+/config"];
/// Where Zigbee2MQTT, ESPHome, Tasmota, The Things Stack and ChirpStack publish unless they are told otherwise.
pub const USUAL_TOPICS: [&str; 5] = [
    "zigbee2mqtt/#",
    "+/sensor/+/state",
    "tele/+/SENSOR",
    "v3/+/devices/+/up",
    "application/+/device/+/event/up",
];
const MOST_DESCRIBED: usize = 10_000;
const IS_SETTABLE: u64 = 2;

#[derive(Clone, Default)]
struct Property {
    is_setting: bool,
    unit: Option<String>,
    /// What it measures, as Home Assistant names it.
    class: Option<String>,
}

/// What devices have said of their values: by topic, and by key. A bare value has the empty key.
#[derive(Default)]
pub struct Described(HashMap<String, HashMap<String, Property>>);

/// One device's readings.
#[derive(Debug, PartialEq)]
pub struct Message {
    /// The part of the topic that names the device.
    pub sender: String,
    /// Matches all of its readings.
    pub filter: String,
    pub body: Bytes,
}

pub fn bare_value(payload: &[u8]) -> Option<f64> {
    str::from_utf8(payload).ok()?.trim().parse().ok().filter(|value: &f64| value.is_finite())
}

fn text(value: &Value, keys: &[&str]) -> Option<String> {
    keys.iter().find_map(|key| value[key].as_str()).map(str::to_owned)
}

/// Zigbee2MQTT's `exposes`. A thermostat has its own under `features`.
fn exposed(exposes: &Value) -> Vec<(String, Property)> {
    let read = |own: &Value| {
        let Some(name) = text(own, &["property"]) else { return exposed(&own["features"]) };
        let is_settable = own["access"].as_u64().is_some_and(|access| access & IS_SETTABLE != 0);
        let is_setting = (is_settable && name != "local_temperature")
            || own["category"] == "config"
            || (own["category"] == "diagnostic" && names_a_metric(&name));
        vec![(name, Property { is_setting, unit: text(own, &["unit"]), class: None })]
    };
    exposes.as_array().into_iter().flatten().flat_map(read).collect()
}

impl Described {
    /// Returns whether the topic is one of a description.
    pub fn learn(&mut self, topic: &str, payload: &[u8]) -> bool {
        let said = || serde_json::from_slice::<Value>(payload).unwrap_or_default();
        if self.0.len() > MOST_DESCRIBED {
            self.0.clear();
        }
        if let Some(base) = topic.strip_suffix("/bridge/devices") {
            for device in said().as_array().into_iter().flatten() {
                let name = text(device, &["friendly_name"]).unwrap_or_default();
                let properties = exposed(&device["definition"]["exposes"]);
                self.0.insert(format!("{base}/{name}"), properties.into_iter().collect());
            }
            return true;
        }
        let is_discovery = topic.ends_with("/config")
            && (topic.starts_with("homeassistant/") || topic.contains("/$ha/"));
        let config = if is_discovery { said() } else { Value::Null };
        // One farm's token may describe no other farm's device.
        let own = topic.split_once("$ha/").map_or("", |(farm, _)| farm);
        let base = text(&config, &["~"]).unwrap_or_default();
        let state = text(&config, &["stat_t", "state_topic"]).map(|to| to.replacen('~', &base, 1));
        if let Some(state) = state.filter(|to| to.contains("/sensor/") && to.starts_with(own)) {
            let property = Property {
                is_setting: text(&config, &["ent_cat", "entity_category"]).is_some(),
                unit: text(&config, &["unit_of_meas", "unit_of_measurement"]),
                class: text(&config, &["dev_cla", "device_class"]),
            };
            self.0.insert(state, [(String::new(), property)].into());
        }
        is_discovery
    }

    /// None for what is no reading.
    pub fn message(&self, topic: &str, payload: &Bytes) -> Option<Message> {
        let described = self.0.get(topic);
        let is_json = payload.starts_with(b"{");
        match topic.split('/').collect::<Vec<_>>()[..] {
            [ref node @ .., "sensor", name, "state"] if !is_json && !node.is_empty() => {
                let property = described.and_then(|own| own.get("")).cloned().unwrap_or_default();
                // That is the chip's own.
                let is_reading = !property.is_setting && !name.ends_with("internal_temperature");
                let value = bare_value(payload).filter(|_| is_reading)?;
                let class =
                    property.class.filter(|own| names_a_metric(own) && !names_a_metric(name));
                let key = class.map_or(name.into(), |class| format!("{name} {class}"));
                let body = json!({key: with_unit(value.into(), property.unit.as_deref())})
                    .to_string()
                    .into();
                Some(Message {
                    sender: node.join("/"),
                    filter: format!("{}/sensor/+/state", node.join("/")),
                    body,
                })
            }
            // ESPHome's switches and settings, its log, and whether it is there.
            [_, .., kind, _, "state" | "command"] | [_, .., kind @ "climate", _, _, "state"]
                if [
                    "binary_sensor",
                    "switch",
                    "number",
                    "select",
                    "text",
                    "button",
                    "light",
                    "fan",
                    "cover",
                    "valve",
                    "climate",
                ]
                .contains(&kind) =>
            {
                None
            }
            [.., "debug" | "status"]
                if !is_json && !payload.contains(&b',') && bare_value(payload).is_none() =>
            {
                None
            }
            [_, .., "debug"] if payload.starts_with(b"\x1b") || payload.starts_with(b"[") => None,
            ["esphome", "discover" | "ping", ..]
            | [
                ..,
                "bridge",
                "state" | "info" | "logging" | "groups" | "event" | "extensions" | "health"
                | "definitions" | "converters",
            ]
            | ["zigbee2mqtt", "bridge", ..]
            | ["zigbee2mqtt", .., "set", _]
            | [.., "set" | "get" | "availability" | "LWT" | "STATE"] => None,
            _ => {
                let body = described
                    .and_then(|own| without_settings(payload, own))
                    .unwrap_or(payload.clone());
                Some(Message { sender: topic.into(), filter: topic.into(), body })
            }
        }
    }
}

fn with_unit(value: Value, unit: Option<&str>) -> Value {
    match unit.filter(|_| value.is_number()) {
        Some(unit) => json!({"value": value, "unit": unit}),
        None => value,
    }
}

fn without_settings(payload: &[u8], properties: &HashMap<String, Property>) -> Option<Bytes> {
    let kept = |(key, value): (String, Value)| {
        let property = properties.get(&key).cloned().unwrap_or_default();
        let unit = property.unit.filter(|_| names_a_metric(&key));
        (!property.is_setting).then(|| (key, with_unit(value, unit.as_deref())))
    };
    let fields: Map<_, _> = serde_json::from_slice(payload).ok()?;
    Some(Value::Object(fields.into_iter().filter_map(kept).collect()).to_string().into())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sent(described: &Described, topic: &str, payload: &str) -> Option<(String, Value)> {
        let Message { sender, body, .. } = described.message(topic, &payload.to_owned().into())?;
        Some((sender, serde_json::from_slice(&body).unwrap()))
    }

    #[test]
    fn a_bare_value_gets_its_name_and_unit_and_the_rest_of_a_node_is_no_reading() {
        let mut described = Described::default();
        assert_eq!(
            sent(&described, "bay1/sensor/humidity/state", "78"),
            Some(("bay1".into(), json!({"humidity": 78.0})))
        );
        for (name, config) in [
            (
                "bench",
                json!({"stat_t": "bay1/sensor/bench/state", "unit_of_meas": "°F", "dev_cla": "temperature"}),
            ),
            (
                "chip",
                json!({"state_topic": "bay1/sensor/esp_temp/state", "entity_category": "diagnostic"}),
            ),
        ] {
            assert!(described.learn(
                &format!("homeassistant/sensor/bay1/{name}/config"),
                config.to_string().as_bytes()
            ));
        }
        let bench = sent(&described, "bay1/sensor/bench/state", "68").unwrap().1;
        assert_eq!(bench, json!({"bench temperature": {"value": 68.0, "unit": "°F"}}));
        for (topic, payload) in [
            ("sensor/esp_temp/state", "51"),
            ("sensor/internal_temperature/state", "51"),
            ("sensor/humidity/state", "nan"),
            ("sensor/ip/state", "192.168.0.7"),
            ("number/min_temperature/state", "2"),
            ("climate/heater/target_temperature/state", "2"),
            ("status", "online"),
            ("debug", "[D][sensor:094]: 'Temperature': Sending state 20.4, with 1 decimal"),
        ] {
            assert_eq!(sent(&described, &format!("bay1/{topic}"), payload), None, "{topic}");
        }
    }

    #[test]
    fn what_a_zigbee_bridge_calls_a_setting_is_left_out() {
        let exposes = json!([
            {"property": "room_temperature", "access": 7, "unit": "°C"},
            {"property": "temperature_2", "access": 1, "category": "diagnostic"},
            {"type": "climate", "features": [{"property": "local_temperature", "access": 5, "unit": "°F"}]},
        ]);
        let (mut described, list) = (
            Described::default(),
            json!([{"friendly_name": "Bay 1", "definition": {"exposes": exposes}}, {"definition": null}]),
        );
        assert!(described.learn("z2m/bridge/devices", list.to_string().as_bytes()));
        let state = r#"{"room_temperature": 2, "temperature_2": 40, "local_temperature": 68, "battery": 9}"#;
        let expected = json!({"local_temperature": {"value": 68, "unit": "°F"}, "battery": 9});
        assert_eq!(sent(&described, "z2m/Bay 1", state), Some(("z2m/Bay 1".into(), expected)));
    }
}
