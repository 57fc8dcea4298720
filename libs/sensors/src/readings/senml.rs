//! SenML packs.

use serde_json::{Map, Value};

use crate::readings::times::Written;
use crate::readings::tracks::{Label, Tracks};

type Object = Map<String, Value>;

pub fn is_record(fields: &Object) -> bool {
    const LABELS: &str = "bn bt bu bv bs bver n u v vs vb vd s t ut";
    ["n", "bn", "v", "bt"].iter().any(|key| fields.contains_key(*key))
        && fields
            .keys()
            .all(|key| key.ends_with('_') || LABELS.split(' ').any(|label| label == key))
}

/// RFC 8428. `base` carries the base fields on from record to record.
pub fn add(record: &Object, base: &mut Object, tracks: &mut Tracks<'_>) -> Result<(), String> {
    /// A smaller time counts from now.
    const FIRST_ABSOLUTE: f64 = (1u32 << 28) as f64;
    if let Some(key) = record.keys().find(|key| key.ends_with('_')) {
        return Err(format!("SenML says that {key:?} must be understood, and it is not"));
    }
    base.extend(
        record
            .iter()
            .filter(|(key, _)| key.starts_with('b'))
            .map(|(key, value)| (key.clone(), value.clone())),
    );
    let get = |key: &str| record.get(key).or(base.get(key));
    let (text, figure) = (
        |key| get(key).and_then(Value::as_str),
        |key| get(key).and_then(Value::as_f64).unwrap_or(0.0),
    );
    let Some(value) = record.get("v").or(record.get("vb")) else { return Ok(()) };
    let value = value
        .as_f64()
        .map(|value| value + figure("bv"))
        .or(value.as_bool().map(f64::from))
        .ok_or("its value is not a number")?;
    let seconds = figure("bt") + figure("t");
    let since = if seconds < FIRST_ABSOLUTE { tracks.received.0 } else { 0 };
    let written = Written::from_unix(since.saturating_add((seconds * 1000.0).round() as i64))
        .ok_or("its time is out of range")?;
    let time = tracks.time(Some(written), smartfarm_schemas::readings::DateOrder::Ymd)?;

    let (unit, name) = (
        text("u").or(text("bu")).unwrap_or_default(),
        [text("bn"), text("n")].into_iter().flatten().collect::<String>(),
    );
    let (device, own) =
        name.rsplit_once([':', '/']).filter(|_| text("n").is_some()).unwrap_or((&name, ""));
    // A record may be named by its device alone, and then its unit says what it is.
    let by_unit = match unit {
        "Cel" | "K" => "temperature",
        "%RH" => "humidity",
        "S/m" => "conductivity",
        other => other,
    };
    let (device, header) = match own {
        "" if text("n").is_some_and(|own| own == name) && !name.contains(':') => {
            ("", name.as_str())
        }
        "" => (device, by_unit),
        own if own.chars().all(|c| c.is_ascii_hexdigit()) => (name.as_str(), by_unit),
        own => (device, own),
    };
    let unit = if unit == "/" || (unit == "%" && value <= 1.0) { "ratio" } else { unit };
    tracks.add(Label { device, header, below: &[unit], repeat: 0, known: None }, time, value);
    Ok(())
}
