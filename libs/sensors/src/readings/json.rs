//! JSON in our own shape, and the uplinks of ChirpStack, The Things Stack, Zigbee2MQTT, Tasmota and Ecowitt.

use crate::series::standard;
use std::borrow::Cow;
use std::sync::LazyLock;

use jiff::tz::TimeZone;
use regex::Regex;
use serde_json::{Deserializer, Map, Value};
use smartfarm_language::pattern;
use smartfarm_schemas::readings::DateOrder;
use smartfarm_schemas::time::{DAY, Time};
use smartfarm_schemas::wire::Malformed;

use crate::readings::cells::{is_gap, number, unit_after};
use crate::readings::makes::{self, Known};
use crate::readings::names::{names_a_metric, open_base, shared_unit};
use crate::readings::tracks::{Label, Tracks};
use crate::readings::{senml, times};

const TIME_KEYS: [&str; 10] = [
    "time",
    "timestamp",
    "ts",
    "datetime",
    "received_at",
    "created_at",
    "last_seen",
    "date",
    "시간",
    "일시",
];
const DEVICE_KEYS: [&str; 4] = ["device", "device_id", "deveui", "sensor_id"];
/// Together, these may say what `value` is.
const NAME_KEYS: [&str; 7] =
    ["sensor", "type", "measurement", "parameter", "variable", "field", "key"];
/// About the radio or the firmware.
const NO_READINGS: [&str; 4] = ["update", "linkquality", "id", "endpoint"];

/// SenseCAP sends a fault as a value from here up.
const SENSECAP_FAULTS: f64 = 2e6;

type Object = Map<String, Value>;

/// A weather station's upload, which is a web form, as JSON. None for any other text.
pub fn of_form(text: &str) -> Option<String> {
    static FORM: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\w+=[^&\n]*(&\w+=[^&\n]*)+&?$"));
    let form = Some(text.trim()).filter(|own| FORM.is_match(own))?;
    let field = |(key, value): (Cow<'_, str>, Cow<'_, str>)| match &*key {
        "dateutc" => {
            let (date, clock) = value.split_once(' ')?;
            let clock = Vec::from_iter(clock.split(':').map(|part| format!("{part:0>2}")));
            Some(("time".into(), format!("{date} {} UTC", clock.join(":")).into()))
        }
        _ => Some((key.into_owned(), value.into_owned().into())),
    };
    let fields = url::form_urlencoded::parse(form.as_bytes()).filter_map(field);
    Some(Value::Object(fields.collect()).to_string())
}

/// One value, an array of them, or one on each line.
pub fn read(text: &str, tracks: &mut Tracks<'_>) -> Result<(), Malformed> {
    let is_lines = text.trim().lines().count() > 1
        && text
            .trim()
            .lines()
            .next()
            .is_some_and(|first| serde_json::from_str::<Object>(first).is_ok());
    let mut items: Vec<(u64, Result<Value, String>)> = Vec::new();
    if is_lines {
        let lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
        items.extend(lines.map(|(number, line)| {
            (number, serde_json::from_str(line).map_err(|_| line.to_owned()))
        }));
    } else {
        let values: Result<Vec<Value>, _> = Deserializer::from_str(text).into_iter().collect();
        let values = values
            .map_err(|error| Malformed(format!("the readings are not valid JSON: {error}")))?;
        let each = values
            .into_iter()
            .flat_map(|value| if let Value::Array(items) = value { items } else { vec![value] });
        items.extend((1..).zip(each.map(Ok)));
    }
    let mut senml_base = Object::new();
    for (line, item) in items {
        tracks.receipt.rows += 1;
        let added = match &item {
            Ok(Value::Object(fields)) if senml::is_record(fields) => {
                senml::add(fields, &mut senml_base, tracks)
            }
            Ok(Value::Object(fields)) => uplink(fields, tracks),
            _ => Err("it is not a JSON object".into()),
        };
        added.unwrap_or_else(|cause| {
            tracks.receipt.reject(
                line,
                cause,
                &item.map_or_else(|text| text, |value| value.to_string()),
            )
        });
    }
    Ok(())
}

fn uplink(fields: &Object, tracks: &mut Tracks<'_>) -> Result<(), String> {
    let field = |keys: &[&str]| {
        keys.iter()
            .find_map(|key| {
                fields.iter().find(|(own, value)| own.eq_ignore_ascii_case(key) && !value.is_null())
            })
            .map(|(_, value)| value)
    };
    let undecoded =
        "the uplink has no decoded payload: give its device a codec or payload formatter";
    let (device, values) = if let Some(device) = fields.get("deviceInfo") {
        (device.get("devEui"), fields.get("object").and_then(Value::as_object).ok_or(undecoded)?)
    } else if let Some(device) = fields.get("end_device_ids") {
        let payload =
            fields.get("uplink_message").and_then(|uplink| uplink["decoded_payload"].as_object());
        (device.get("device_id"), payload.ok_or(undecoded)?)
    } else {
        (field(&DEVICE_KEYS), fields)
    };
    let as_text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let stated = field(&TIME_KEYS).filter(|time| {
        tracks.reads_times() && !(tracks.is_live() && is_uptime(time, tracks.received))
    });
    let is_tasmota = fields.contains_key("Time") && fields.values().any(Value::is_object);
    tracks.stated.is_current |= is_tasmota;
    let written = stated.map(|time| {
        let text = as_text(time);
        let with_date = || times::parse(&format!("{} {text}", fields.get("date")?.as_str()?));
        times::parse(&text).or_else(with_date).ok_or_else(|| times::fault_of(&text))
    });
    let written = written.transpose()?;
    let (order, doubt) = times::date_order(written.iter(), tracks.zone.date_order, tracks.received);
    tracks.receipt.warnings.extend(doubt.filter(|_| tracks.receipt.warnings.is_empty()));
    let time = tracks.time(written, order)?;
    let mut row = Row {
        device: device.map(as_text).unwrap_or_default(),
        time,
        top: fields,
        added: 0,
        fault: None,
    };
    match values.get("messages").or(values.get("data").and_then(|data| data.get("messages"))) {
        Some(messages @ Value::Array(_)) => row.add_sensecap(messages, tracks),
        _ => row.add("", values, tracks),
    }
    row.fault.or((row.added == 0).then(|| "it holds no number".into())).map_or(Ok(()), Err)
}

/// A board with no clock sends the time since its start, which may look like 20260513 or a spreadsheet's date.
fn is_uptime(time: &Value, received: Time) -> bool {
    let Some(number) = time.as_f64() else { return false };
    let Some(written) = times::parse(&time.to_string()) else { return true };
    let is_near = |date| {
        times::instants(date, Some(0), &TimeZone::UTC)
            .is_some_and(|[own, _]| (own - received.0).abs() < 31 * DAY)
    };
    written.offset.is_none()
        && number < 1e10
        && !written.wall_clock(DateOrder::Ymd).is_some_and(is_near)
}

struct Row<'a> {
    device: String,
    time: i64,
    top: &'a Object,
    added: usize,
    fault: Option<String>,
}

impl Row<'_> {
    /// A nested value is named by all the keys that lead to it.
    fn add(&mut self, path: &str, fields: &Object, tracks: &mut Tracks<'_>) {
        let text = |fields: &Object, key: &str| {
            fields.get(key).and_then(Value::as_str).unwrap_or_default().to_owned()
        };
        let stated = ["unit", "units"].iter().find_map(|key| fields.get(*key)?.as_str());
        if let Some(value) = fields.get("value") {
            let name = [path, &text(fields, "metric"), &text(fields, "name")].join(" ");
            let more = NAME_KEYS.map(|key| text(fields, key)).join(" ");
            let whole =
                Vec::from_iter(name.split_whitespace().chain(more.split_whitespace())).join(" ");
            let name = if !names_a_metric(&name) && names_a_metric(&whole) { whole } else { name };
            let own = Some(name.trim()).filter(|name| !name.is_empty());
            let known = makes::of_key(own.unwrap_or("value"), self.top);
            self.add_value(
                own.unwrap_or("value"),
                stated.unwrap_or_default(),
                known,
                value,
                tracks,
            );
            // What stands beside a named value says more of it, and is no reading.
            if own.is_some() {
                return;
            }
        }
        for (key, value) in fields {
            let (lower_case, name) = (key.to_lowercase(), format!("{path} {key}"));
            let mut no_readings = TIME_KEYS.iter().chain(&DEVICE_KEYS).chain(&NO_READINGS);
            if key == "value" || no_readings.any(|own| *own == lower_case) {
                continue;
            }
            // Tasmota states each kind's unit once.
            let unit = match key.as_str() {
                "Temperature" | "DewPoint" => text(self.top, "TempUnit"),
                "Pressure" => text(self.top, "PressureUnit"),
                _ => String::new(),
            };
            let shared =
                stated.filter(|_| unit.is_empty() && value.as_str().and_then(unit_after).is_none());
            let unit =
                shared.and_then(|own| shared_unit(own, open_base(key))).map_or(unit, str::to_owned);
            match value {
                Value::Object(inner) => self.add(name.trim(), inner, tracks),
                Value::Array(items) => {
                    for (at, item) in (1..).zip(items) {
                        let is_named = ["name", "metric"].iter().any(|own| item.get(own).is_some());
                        let name = if is_named {
                            path.to_owned()
                        } else {
                            format!("{} {at}", name.trim())
                        };
                        match item {
                            Value::Object(inner) => self.add(&name, inner, tracks),
                            _ if names_a_metric(key) => self.add_value(
                                &name,
                                &unit,
                                makes::of_key(key, fields),
                                item,
                                tracks,
                            ),
                            _ => {}
                        }
                    }
                }
                _ if figure(value).is_some_and(|own| makes::is_unplugged(key, own, fields)) => {}
                _ => {
                    let known =
                        makes::of_path(name.trim(), self.top).or(makes::of_key(key, fields));
                    self.add_value(name.trim(), &unit, known, value, tracks)
                }
            }
        }
    }

    /// Its decoders give a list of measurements, or a list of such lists.
    fn add_sensecap(&mut self, message: &Value, tracks: &mut Tracks<'_>) {
        if let Value::Array(all) = message {
            return all.iter().for_each(|own| self.add_sensecap(own, tracks));
        }
        let [id, channel, value] = ["measurementId", "measurementChannel", "measurementValue"]
            .map(|key| figure(&message[key]));
        let (Some(id), Some(value)) = (id, value) else {
            // Its battery and its interval are no fault.
            self.added += usize::from(id.is_none());
            return;
        };
        let (name, unit) = makes::of_sensecap(id as u32).unwrap_or(("measurement", ""));
        let channel = channel.map(|own| format!(".{own}")).unwrap_or_default();
        let header = format!("{name} {id}{channel}");
        match value < SENSECAP_FAULTS {
            true => self.add_value(&header, unit, None, &value.into(), tracks),
            false => {
                self.fault = Some(format!("the probe of {header:?} reports the fault {value}"))
            }
        }
    }

    fn add_value(
        &mut self,
        header: &str,
        unit: &str,
        known: Option<Known>,
        value: &Value,
        tracks: &mut Tracks<'_>,
    ) {
        let is_metric =
            || known.map_or_else(|| names_a_metric(header), |(own, _)| standard(own).is_some());
        let switch = || value.as_bool().filter(|_| !is_metric()).map(f64::from);
        if let Some(figure) = figure(value).or_else(switch) {
            let written = value.as_str().and_then(unit_after).unwrap_or_default();
            let label =
                Label { device: &self.device, header, below: &[unit, written], repeat: 0, known };
            tracks.add(label, self.time, figure);
            self.added += 1;
        } else if is_metric() && !value.is_null() && !value.as_str().is_some_and(is_gap) {
            self.fault = Some(format!("{value} for {header:?} is not a number"));
        }
    }
}

fn figure(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| number(value.as_str()?, b';'))
}
