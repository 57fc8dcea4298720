//! Readings on the log: how a door hands them in, each device's CSV headers, and the rows that were rejected.

use std::collections::BTreeMap;

use futures::TryStreamExt;
use opentelemetry::Context;
use serde::{Deserialize, Serialize};
use smartfarm_readings::Body;
use smartfarm_schemas::ids::{FarmId, Place};
use smartfarm_schemas::limits::{MAX_LOG_BYTES, MAX_SERIES};
use smartfarm_schemas::readings::{Readings, Receipt, Rejection, RejectionPage};
use smartfarm_schemas::time::Time;
use smartfarm_schemas::wire::{Decode, Encode, Malformed, RawMessage, to_json};
use smartfarm_schemas::zones::Zone;

use crate::bus::{Bus, entry, next_message, stored_json, stored_message};
use crate::error::{BusError, Doing};
use crate::telemetry::traced;
use crate::zones::key;

/// Fits one message on a server with the default `max_payload`.
const PIECE_BYTES: usize = 512 << 10;
const KEPT_HEADERS: usize = 20;
const MESSAGES_BETWEEN_SAVES: u64 = 1000;

/// Readings that have been read once, and cut into messages.
pub struct Prepared {
    messages: Vec<Readings>,
    receipt: Receipt,
}

impl Prepared {
    /// Blocks for as long as parsing takes.
    pub fn new(whole: Readings, zone: &Zone) -> Result<Self, Malformed> {
        if whole.body.len() > MAX_LOG_BYTES {
            return Err(Malformed(format!(
                "the log is larger than {} MiB: split it",
                MAX_LOG_BYTES >> 20
            )));
        }
        let body = Body::of(&whole.body)?;
        let receipt = match &body {
            // Only `measure` knows the header that they come under.
            Body::Rows(rows) if !whole.is_history => {
                Receipt { rows: rows.trim().lines().count() as u64, ..Default::default() }
            }
            _ => match body.parse(&whole, zone, Time::now())? {
                parsed if parsed.tracks.len() > MAX_SERIES => {
                    return Err(Malformed(format!(
                        "it holds {} series, and a farm may have {MAX_SERIES}",
                        parsed.tracks.len()
                    )));
                }
                parsed => parsed.receipt,
            },
        };
        let messages = match body {
            _ if whole.body.len() <= PIECE_BYTES => vec![whole],
            Body::Table(table) => {
                let date_order = Some(table.date_order());
                let piece = |(text, lines_left_out): (String, u64)| Readings {
                    body: text.into(),
                    lines_left_out,
                    date_order,
                    ..whole.clone()
                };
                table.pieces(PIECE_BYTES).into_iter().map(piece).collect()
            }
            _ => {
                return Err(Malformed(format!(
                    "JSON or bare rows may take {} KiB: send less at once, or CSV with its header",
                    PIECE_BYTES >> 10
                )));
            }
        };
        Ok(Self { messages, receipt })
    }
}

/// The CSV headers that one device has sent, by the sequence of the first message with each.
#[derive(Default, Serialize, Deserialize)]
pub struct Headers {
    /// The log has been searched up to here.
    through: u64,
    by_sequence: BTreeMap<u64, String>,
    #[serde(skip)]
    unsaved: u64,
}

impl Headers {
    pub fn before(&self, sequence: u64) -> Option<&str> {
        self.by_sequence.range(..sequence).next_back().map(|(_, header)| header.as_str())
    }

    /// Takes the device's next message. Returns whether it brought another header.
    pub fn note(&mut self, sequence: u64, message: &Readings) -> bool {
        (self.through, self.unsaved) = (sequence, self.unsaved + 1);
        // An imported log may have other columns than the rows that the device goes on sending.
        match Body::of(&message.body) {
            Ok(Body::Table(table))
                if !message.is_history && self.before(sequence) != Some(table.header()) =>
            {
                self.by_sequence.insert(sequence, table.header().to_owned());
                if self.by_sequence.len() > KEPT_HEADERS {
                    self.by_sequence.pop_first();
                }
                true
            }
            _ => false,
        }
    }
}

impl Bus {
    /// Returns once all of it is stored.
    pub async fn submit_readings(
        &self,
        Prepared { messages, mut receipt }: Prepared,
        trace: &Context,
    ) -> Result<Receipt, BusError> {
        for message in &messages {
            receipt.sequence = self.store_readings(message, trace).await?;
        }
        Ok(receipt)
    }

    /// As it is, unread.
    pub async fn store_readings(
        &self,
        message: &Readings,
        trace: &Context,
    ) -> Result<u64, BusError> {
        self.require_room(0)?;
        self.store(traced(message.encode(), trace)).await
    }

    /// A zone's first message after a sequence, with its own and the time that it was stored. None for one that is malformed.
    pub async fn next_readings(
        &self,
        place: &Place,
        after: u64,
    ) -> Result<Option<(u64, Time, Option<Readings>)>, BusError> {
        let message =
            next_message(&self.readings, &format!("{}.*", place.subject("in.readings")), after + 1)
                .await?;
        Ok(message.map(|message| {
            let raw = stored_message(&message);
            (
                message.sequence,
                std::time::SystemTime::from(message.time).into(),
                Readings::decode(&raw).ok(),
            )
        }))
    }

    /// Brings `known` up to a sequence from the log itself, so that it does not matter which worker saw a header, or when.
    pub async fn search_headers(
        &self,
        message: &Readings,
        known: &mut Headers,
        up_to: u64,
    ) -> Result<(), BusError> {
        let key = format!("{}.headers.{}", key(&message.place), message.device);
        if known.through == 0 {
            *known = stored_json(&entry(&self.series, &key).await?.0)?;
        }
        let mut has_changed = false;
        while known.through < up_to {
            let Some(next) =
                next_message(&self.readings, &message.subject(), known.through + 1).await?
            else {
                break;
            };
            let raw = stored_message(&next);
            let earlier = Readings::decode(&raw).map_err(|error| BusError::Invalid(error.0))?;
            has_changed |= known.note(next.sequence, &earlier);
        }
        if has_changed || known.unsaved >= MESSAGES_BETWEEN_SAVES {
            self.series.put(key, to_json(known)).await.doing("note a header")?;
            known.unsaved = 0;
        }
        Ok(())
    }

    pub async fn reject_rows(&self, message: &Readings, receipt: Receipt) -> Result<(), BusError> {
        let subject = format!("{}.{}", message.place.subject("rejected"), receipt.sequence);
        let body = to_json(&Rejection {
            zone: message.place.zone.clone(),
            device: message.device.clone(),
            receipt,
        });
        self.store(RawMessage { subject, body, ..Default::default() }).await.map(drop)
    }

    pub async fn rejections(
        &self,
        farm: &FarmId,
        mut after: u64,
        limit: usize,
    ) -> Result<RejectionPage, BusError> {
        let mut page = RejectionPage::default();
        while let Some(message) =
            next_message(&self.rejected, &rejected_filter(farm), after.saturating_add(1)).await?
        {
            if page.messages.len() == limit {
                return Ok(RejectionPage { next: Some(after), ..page });
            }
            after = message.sequence;
            page.messages.extend(serde_json::from_slice(&message.payload).ok());
        }
        Ok(page)
    }

    pub async fn count_rejections(&self, farm: &FarmId) -> Result<u64, BusError> {
        let subjects = self
            .rejected
            .info_with_subjects(rejected_filter(farm))
            .await
            .doing("count rejected readings")?;
        subjects.try_fold(0, async |sum, _| Ok(sum + 1)).await.doing("count rejected readings")
    }
}

fn rejected_filter(farm: &FarmId) -> String {
    format!("smartfarm.{farm}.rejected.>")
}
