//! The CSV headers of each device, under which its bare rows are read.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use smartfarm_jetstream::streams::{entry, stored_json};
use smartfarm_jetstream::{BusError, Doing};
use smartfarm_schemas::readings::Readings;
use smartfarm_schemas::wire::to_json;
use smartfarm_sensors::readings::Body;
use tokio::sync::Mutex;

use crate::readings::ReadingsLog;
use crate::series::{SeriesStore, key};

const KEPT_HEADERS: usize = 20;
const MESSAGES_BETWEEN_SAVES: u64 = 1000;
/// Devices whose headers are kept at hand.
const MOST_DEVICES: usize = 10_000;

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

pub struct CsvHeaders {
    pub(crate) by_subject: Mutex<HashMap<String, Headers>>,
    pub(crate) readings: Arc<ReadingsLog>,
    pub(crate) series: Arc<SeriesStore>,
}

impl CsvHeaders {
    /// Bare rows under the last header that their device sent before `sequence`. Other bodies stay as they are.
    pub async fn apply(
        &self,
        body: Body,
        message: &Readings,
        sequence: u64,
    ) -> Result<Body, BusError> {
        if !matches!(body, Body::Rows(_)) {
            return Ok(body);
        }
        let mut all = self.by_subject.lock().await;
        if all.len() > MOST_DEVICES {
            all.clear();
        }
        let known = all.entry(message.subject()).or_default();
        self.search_headers(message, known, sequence).await?;
        Ok(match known.before(sequence) {
            Some(header) => body.under(header),
            None => body,
        })
    }

    /// Brings `known` up to a sequence from the log itself, so that it does not matter which worker saw a header, or when.
    async fn search_headers(
        &self,
        message: &Readings,
        known: &mut Headers,
        up_to: u64,
    ) -> Result<(), BusError> {
        let key = format!("{}.headers.{}", key(&message.place), message.device);
        if known.through == 0 {
            *known = stored_json(&entry(&self.series.bucket, &key).await?.0)?;
        }
        if known.through >= up_to {
            return Ok(());
        }
        let mut has_changed = false;
        let mut log = self.readings.of_device(message, known.through).await?;
        while known.through < up_to
            && let Some(next) = log.next().await?
        {
            has_changed |= known.note(next.sequence, &next.message);
        }
        if has_changed || known.unsaved >= MESSAGES_BETWEEN_SAVES {
            self.series.bucket.put(key, to_json(known)).await.doing("note a header")?;
            known.unsaved = 0;
        }
        Ok(())
    }
}
