//! The journal of a farm's work, its list of products, and the holds that follow from them.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use unicode_normalization::UnicodeNormalization;

use crate::binary::Binary;
use crate::ids::{EntryId, FarmId, ZoneId};
use crate::limits::MAX_LABEL_CHARS;
use crate::time::{DAY, Time};
use crate::wire::{Decode, Encode, Malformed, RawMessage, first_fault, to_json};

pub const PRODUCT_FORMAT: u32 = 1;
const MOST_NOTE_CHARS: usize = 2000;
const LONGEST_DAYS: f64 = 730.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Work {
    Spray,
    Feed,
    Scouting,
    Harvest,
    Planting,
}

impl Work {
    pub const ALL: [Self; 5] =
        [Self::Spray, Self::Feed, Self::Scouting, Self::Harvest, Self::Planting];

    pub fn as_str(self) -> &'static str {
        ["spray", "feed", "scouting", "harvest", "planting"][self as usize]
    }
}

/// One job in one zone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Entry {
    pub zone: ZoneId,
    pub kind: Work,
    /// When the work ended. By default now.
    #[serde(default = "Time::now")]
    // A schema would state the moment at which it was made.
    #[schemars(transform = |schema: &mut schemars::Schema| drop(schema.remove("default")))]
    pub time: Time,
    /// What was sprayed, fed or planted.
    pub product: Option<String>,
    /// 1000 for one part in a thousand.
    pub dilution: Option<f64>,
    /// Of the spray or the feed as it was mixed.
    pub volume_l: Option<f64>,
    /// Of the product or the harvest, in `unit`.
    pub amount: Option<f64>,
    pub unit: Option<String>,
    /// The pest or disease.
    pub target: Option<String>,
    pub operator: Option<String>,
    pub note: Option<String>,
    /// These take the place of the product list's.
    #[serde(flatten)]
    pub intervals: Intervals,
}

/// Null where it is not known. 0 says that the label has none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Intervals {
    pub harvest_interval_days: Option<f64>,
    pub reentry_hours: Option<f64>,
}

fn is_label(text: &str) -> bool {
    !text.trim().is_empty()
        && text.chars().count() <= MAX_LABEL_CHARS
        && !text.contains(char::is_control)
}

fn is_interval(days: f64) -> bool {
    (0.0..=LONGEST_DAYS).contains(&days)
}

impl Intervals {
    fn check(self) -> Result<(), Malformed> {
        let days = self
            .harvest_interval_days
            .into_iter()
            .chain(self.reentry_hours.map(|hours| hours / 24.0));
        first_fault([(
            !days.into_iter().all(is_interval),
            format!("an interval is from 0 to {LONGEST_DAYS} days"),
        )])
    }
}

impl Entry {
    pub fn new(zone: ZoneId, kind: Work, time: Time) -> Self {
        Self {
            zone,
            kind,
            time,
            product: None,
            dilution: None,
            volume_l: None,
            amount: None,
            unit: None,
            target: None,
            operator: None,
            note: None,
            intervals: Intervals::default(),
        }
    }

    pub fn check(&self, now: Time) -> Result<(), Malformed> {
        self.intervals.check()?;
        let labels = [&self.product, &self.unit, &self.target, &self.operator];
        let figures = [self.dilution, self.volume_l, self.amount];
        first_fault([
            (
                self.kind == Work::Spray && self.product.is_none(),
                "a spray needs its `product`".into(),
            ),
            (
                self.time.0 > now.0 + DAY,
                "the journal is for work that is done, and this `time` is more than a day ahead"
                    .into(),
            ),
            (
                !labels.into_iter().flatten().all(|own| is_label(own)),
                format!(
                    "a product, unit, target or operator is one line of 1 to {MAX_LABEL_CHARS} characters"
                ),
            ),
            (
                self.note.as_ref().is_some_and(|own| own.chars().count() > MOST_NOTE_CHARS),
                format!("a note may have {MOST_NOTE_CHARS} characters"),
            ),
            (
                !figures.into_iter().flatten().all(|own| own > 0.0 && own < 1e9),
                "a dilution, volume or amount is above 0".into(),
            ),
            (self.amount.is_some() && self.unit.is_none(), "an `amount` needs its `unit`".into()),
        ])
    }
}

/// The same text always gives the same id, so that what is sent twice is entered once.
pub fn entry_id(origin: &[u8]) -> EntryId {
    hex::encode(&Sha256::digest(origin)[..8]).parse().expect("hexadecimal digits are an id")
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct NewEntry {
    #[serde(flatten)]
    pub entry: Entry,
    /// JPEG, PNG or WebP. A correction without one keeps the entry's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub photo: Option<Binary>,
}

/// An entry as it stands. The log keeps each earlier state.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Logged {
    pub id: EntryId,
    #[serde(flatten)]
    pub entry: Entry,
    /// When it was written or last corrected.
    pub written: Time,
    pub has_photo: bool,
    pub is_corrected: bool,
    pub is_struck_out: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct EntryList {
    pub entries: Vec<Logged>,
}

pub struct JournalEvent {
    pub farm: FarmId,
    pub logged: Logged,
}

impl Encode for JournalEvent {
    fn encode(&self) -> RawMessage {
        RawMessage::event(
            format!("smartfarm.{}.journal.entry.{}", self.farm, self.logged.id),
            "journal",
            &self.logged,
        )
    }
}

impl Decode for JournalEvent {
    fn decode(raw: &RawMessage) -> Result<Self, Malformed> {
        let ["smartfarm", farm, "journal", "entry", _] = raw.tokens()[..] else {
            return Err(raw.unexpected_subject());
        };
        Ok(Self { farm: farm.parse()?, logged: raw.event_body("journal")? })
    }
}

/// What the grower has read from a product's label.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Product {
    /// What else people call it.
    pub aliases: Vec<String>,
    #[serde(flatten)]
    pub intervals: Intervals,
    /// The harvest interval of these crops, in days, in place of the one for all.
    pub by_crop: BTreeMap<String, f64>,
    /// The label's document.
    pub label: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct NamedProduct {
    pub name: String,
    #[serde(flatten)]
    pub product: Product,
}

/// A name without its case, spaces and hyphens, which people write as they please.
pub fn product_key(name: &str) -> String {
    name.nfkc().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

impl NamedProduct {
    pub fn names(&self) -> impl Iterator<Item = &String> {
        [&self.name].into_iter().chain(&self.product.aliases)
    }

    pub fn is_called(&self, name: &str) -> bool {
        self.names().any(|own| product_key(own) == product_key(name))
    }

    pub fn check(&self) -> Result<(), Malformed> {
        self.product.intervals.check()?;
        first_fault([
            (
                !self.names().all(|own| is_label(own) && !product_key(own).is_empty()),
                format!(
                    "a product's name is one line of up to {MAX_LABEL_CHARS} characters, with a letter or digit"
                ),
            ),
            (
                !self.product.by_crop.values().copied().all(is_interval),
                format!("an interval is from 0 to {LONGEST_DAYS} days"),
            ),
            (to_json(self).len() > 8 << 10, "a product may take 8 KiB".into()),
        ])
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ProductRecord {
    pub format: u32,
    pub named: NamedProduct,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ProductList {
    pub products: Vec<NamedProduct>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum HoldKind {
    Harvest,
    Reentry,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Hold {
    pub kind: HoldKind,
    /// Null if the interval is not known.
    pub until: Option<Time>,
    pub product: String,
    pub sprayed: Time,
    pub entry: EntryId,
}
