//! Entries, holds and amounts in words.

use jiff::tz::TimeZone;
use smartfarm_language::say;
use smartfarm_schemas::journal::{Entry, Hold, HoldKind};
use smartfarm_sensors::Words;

/// To four figures, or to the unit if it has more.
pub fn amount(value: f64, unit: &str) -> String {
    let scale = 10f64.powi((3 - value.abs().max(1e-9).log10().floor() as i32).max(0));
    format!("{} {unit}", (value * scale).round() / scale).trim_end().to_owned()
}

/// "a spray in house 2 on 3 May 09:00: Sumilex, 1:1000, 500 L".
pub fn told_entry(words: Words, place: &str, entry: &Entry, clock: &TimeZone) -> String {
    let details = [
        entry.product.clone(),
        entry.dilution.map(|parts| say!(words, "dilution", parts)),
        entry.volume_l.map(|litres| amount(litres, "L")),
        entry.amount.map(|own| amount(own, entry.unit.as_deref().unwrap_or_default())),
        entry.target.clone(),
        entry.note.as_ref().map(|own| own.split_whitespace().collect::<Vec<_>>().join(" ")),
    ];
    let (work, time) =
        (say!(words, "work", kind = entry.kind.as_str()), words.time(entry.time.0, clock));
    let details = Vec::from_iter(details.into_iter().flatten()).join(", ");
    format!(
        "{}{}{details}",
        say!(words, "entry", work, place, time),
        if details.is_empty() { "" } else { ": " }
    )
}

pub fn told_hold(words: Words, place: &str, hold: &Hold, clock: &TimeZone) -> String {
    let (product, sprayed) = (&hold.product, words.time(hold.sprayed.0, clock));
    match (hold.kind, hold.until.map(|time| words.time(time.0, clock))) {
        (HoldKind::Harvest, Some(until)) => {
            say!(words, "hold-harvest", place, until, product, sprayed)
        }
        (HoldKind::Reentry, Some(until)) => {
            say!(words, "hold-reentry", place, until, product, sprayed)
        }
        (HoldKind::Harvest, None) => say!(words, "hold-harvest-unknown", place, product, sprayed),
        (HoldKind::Reentry, None) => say!(words, "hold-reentry-unknown", place, product, sprayed),
    }
}

/// A comma is a decimal one, unless it can part thousands.
pub fn figure(text: &str) -> Option<f64> {
    let groups = Vec::from_iter(text.split(','));
    let plain = match groups[..] {
        [whole, part] if (part.len() != 3 || whole == "0") && !text.contains('.') => {
            format!("{whole}.{part}")
        }
        _ => groups.concat(),
    };
    plain.parse().ok()
}
