//! Readings on their way in, and as they are shown.

use bytes::Bytes;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::ids::{DeviceId, Place, ZoneId};
use crate::time::Time;
use crate::wire::{Decode, Encode, Malformed, RawMessage};

pub const HISTORY_HEADER: &str = "Smartfarm-History";
const LINES_HEADER: &str = "Smartfarm-Lines-Left-Out";
const ORDER_HEADER: &str = "Smartfarm-Date-Order";

/// The device of a log that was imported under no other name.
pub const IMPORT_DEVICE: &str = "import";
/// The device of readings that came over HTTP under no other name.
pub const HTTP_DEVICE: &str = "http";
/// Stands for the devices that a zone has no room to keep apart.
pub const OTHER_DEVICES: &str = "others";
/// Whatever comes from this device is called simulated.
pub const SIMULATED_DEVICE: &str = "simulated";

/// The zone of a file that lies under `readings/ZONE/`.
pub fn zone_of_log(path: &str) -> Option<Result<ZoneId, Malformed>> {
    Some(path.strip_prefix("readings/")?.split_once('/')?.0.parse())
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum DateOrder {
    Dmy,
    Mdy,
    Ymd,
}

impl DateOrder {
    pub const ALL: [Self; 3] = [Self::Dmy, Self::Mdy, Self::Ymd];

    pub fn as_str(self) -> &'static str {
        ["dmy", "mdy", "ymd"][self as usize]
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Readings {
    pub place: Place,
    pub device: DeviceId,
    pub body: Bytes,
    pub is_history: bool,
    /// Of a piece of a long log: how many lines lay between its header and its first row.
    pub lines_left_out: u64,
    /// Of a piece of a long log: what the whole of it showed.
    pub date_order: Option<DateOrder>,
}

impl Readings {
    pub fn new(place: Place, device: DeviceId, body: Bytes) -> Self {
        Self { place, device, body, is_history: false, lines_left_out: 0, date_order: None }
    }

    pub fn subject(&self) -> String {
        format!("{}.{}", self.place.subject("in.readings"), self.device)
    }
}

impl Encode for Readings {
    fn encode(&self) -> RawMessage {
        let headers = [
            (HISTORY_HEADER, self.is_history.then(|| "true".to_owned())),
            (LINES_HEADER, (self.lines_left_out > 0).then(|| self.lines_left_out.to_string())),
            (ORDER_HEADER, self.date_order.map(|order| order.as_str().to_owned())),
        ];
        let headers = headers
            .into_iter()
            .filter_map(|(name, value)| Some((name.to_owned(), value?)))
            .collect();
        RawMessage { subject: self.subject(), headers, body: self.body.clone() }
    }
}

impl Decode for Readings {
    fn decode(raw: &RawMessage) -> Result<Self, Malformed> {
        let ["smartfarm", farm, "in", "readings", zone, device] = raw.tokens()[..] else {
            return Err(raw.unexpected_subject());
        };
        Ok(Self {
            is_history: raw
                .header(HISTORY_HEADER)
                .is_some_and(|value| value.eq_ignore_ascii_case("true")),
            lines_left_out: raw
                .header(LINES_HEADER)
                .and_then(|lines| lines.parse::<u32>().ok())
                .unwrap_or(0)
                .into(),
            date_order: DateOrder::ALL
                .into_iter()
                .find(|order| raw.header(ORDER_HEADER) == Some(order.as_str())),
            ..Self::new(Place::parse(farm, zone)?, device.parse()?, raw.body.clone())
        })
    }
}

pub enum MeasureInput {
    Readings(Readings),
    /// The zone's settings have changed, so all its readings are to be read again.
    Again(Place),
}

impl MeasureInput {
    pub fn again(place: &Place) -> RawMessage {
        RawMessage::event(place.subject("work.zone"), "zone", &())
    }
}

impl Decode for MeasureInput {
    fn decode(raw: &RawMessage) -> Result<Self, Malformed> {
        match raw.tokens()[..] {
            ["smartfarm", farm, "work", "zone", zone] => Place::parse(farm, zone).map(Self::Again),
            _ => Readings::decode(raw).map(Self::Readings),
        }
    }
}

/// A zone's series have new points.
pub struct Measured(pub Place);

impl Encode for Measured {
    fn encode(&self) -> RawMessage {
        RawMessage::event(self.0.subject("work.points"), "points", &())
    }
}

impl Decode for Measured {
    fn decode(raw: &RawMessage) -> Result<Self, Malformed> {
        let ["smartfarm", farm, "work", "points", zone] = raw.tokens()[..] else {
            return Err(raw.unexpected_subject());
        };
        raw.event_body::<()>("points")?;
        Place::parse(farm, zone).map(Self)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RejectedRow {
    /// Counts from 1. In JSON it is the item's place.
    pub line: u64,
    pub cause: String,
    pub text: String,
}

/// What came of one message or log.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Receipt {
    pub rows: u64,
    pub rejected: u64,
    /// The first hundred of them.
    pub rejected_rows: Vec<RejectedRow>,
    /// What had to be assumed, and which setting decides it.
    pub warnings: Vec<String>,
    /// Its place on the log; of a long log, that of its last piece.
    pub sequence: u64,
    /// What a door stored it as.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub device: Option<DeviceId>,
}

impl Receipt {
    pub fn reject(&mut self, line: u64, cause: String, text: &str) {
        const KEPT_ROWS: usize = 100;
        const KEPT_CHARS: usize = 300;
        self.rejected += 1;
        if self.rejected_rows.len() < KEPT_ROWS {
            let [cause, text] =
                [&cause, text].map(|words| words.chars().take(KEPT_CHARS).collect());
            self.rejected_rows.push(RejectedRow { line, cause, text });
        }
    }

    /// For rows that were read, and of which values found no room.
    pub fn reject_many(&mut self, rows: u64, cause: String) {
        let before = self.rejected;
        self.reject(0, cause, "");
        self.rejected = (before + rows).min(self.rows);
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Rejection {
    pub zone: ZoneId,
    pub device: DeviceId,
    #[serde(flatten)]
    pub receipt: Receipt,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RejectionPage {
    pub messages: Vec<Rejection>,
    /// Give it as `after` for the next page.
    pub next: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Flag {
    Implausible,
    Stuck,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ShownPoint {
    pub time: Time,
    pub value: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub flag: Option<Flag>,
}

/// One metric of one zone over one window. Implausible values are counted as `flagged`, and in no other figure.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Figures {
    pub zone: ZoneId,
    pub metric: String,
    pub unit: Option<String>,
    pub from: Time,
    pub to: Time,
    pub count: u64,
    pub flagged: u64,
    pub min: Option<f64>,
    pub max: Option<f64>,
    pub mean: Option<f64>,
    /// The time of its last value in the window.
    pub last: Option<Time>,
    pub devices: Vec<String>,
}
