//! Readings on the log, and the rows that were rejected.

mod pack;
mod packing;
mod reader;

use std::collections::BTreeSet;

use async_nats::jetstream::message::StreamMessage;
use async_nats::jetstream::stream::Stream;
use futures::TryStreamExt;
use opentelemetry::Context;
pub use pack::Kept;
use pack::packed_subject;
pub use reader::Reader;
use smartfarm_jetstream::streams::{last_message, next_message, stored_message};
use smartfarm_jetstream::telemetry::traced;
use smartfarm_jetstream::{Bus, BusError, Doing};
use smartfarm_schemas::ids::{FarmId, Place};
use smartfarm_schemas::readings::{Readings, Receipt, Rejection, RejectionPage};
use smartfarm_schemas::wire::{Encode, RawMessage, to_json};

pub struct ReadingsLog {
    pub(crate) bus: Bus,
    pub(crate) stream: Stream,
    /// Holds what is no longer in `stream`.
    pub(crate) packed: Stream,
    pub(crate) rejected: Stream,
}

impl ReadingsLog {
    /// As it is, unread.
    pub async fn store(&self, message: &Readings, trace: &Context) -> Result<u64, BusError> {
        self.bus.require_room(0)?;
        self.bus.store(traced(message.encode(), trace)).await
    }

    /// Every message of a zone, and those of each device in their order.
    pub fn of_zone(&self, place: &Place) -> Reader<'_> {
        Reader::new(self, place, "*", 0, 0)
    }

    /// The messages after a sequence that come from the same device as this one.
    pub(crate) async fn of_device(
        &self,
        like: &Readings,
        after: u64,
    ) -> Result<Reader<'_>, BusError> {
        let (place, device) = (&like.place, like.device.as_str());
        let subject = packed_subject(place, device);
        let is_passed = |pack: &StreamMessage| pack::last_sequence(&stored_message(pack)) <= after;
        // The first pack that is needed lies between these, and years of them are not to be fetched.
        let (mut passed, mut needed) = match last_message(&self.packed, &subject).await? {
            Some(last) if !is_passed(&last) => (0, last.sequence),
            last => (last.map_or(0, |own| own.sequence), 0),
        };
        while passed + 1 < needed {
            let middle = passed.midpoint(needed);
            match next_message(&self.packed, &subject, middle).await?.filter(is_passed) {
                Some(pack) => passed = pack.sequence,
                None => needed = middle,
            }
        }
        Ok(Reader::new(self, place, device, after, passed))
    }

    /// The sequence of the last message from the same device as this one.
    pub(crate) async fn last_of_device(&self, like: &Readings) -> Result<Option<u64>, BusError> {
        if let Some(last) = last_message(&self.stream, &like.subject()).await? {
            return Ok(Some(last.sequence));
        }
        self.packed_through(&packed_subject(&like.place, like.device.as_str())).await
    }

    /// The sequence of the last message in the packs with this subject.
    async fn packed_through(&self, subject: &str) -> Result<Option<u64>, BusError> {
        let last = last_message(&self.packed, subject).await?;
        Ok(last.map(|pack| pack::last_sequence(&stored_message(&pack))))
    }

    /// The last message of each of a farm's first `most` devices.
    pub(crate) async fn latest(&self, farm: &FarmId, most: usize) -> Result<Vec<Kept>, BusError> {
        let mut devices = BTreeSet::new();
        for (stream, what) in [(&self.stream, "in.readings"), (&self.packed, "packed")] {
            let prefix = format!("smartfarm.{farm}.{what}.");
            let subjects = first_subjects(stream, format!("{prefix}*.*"), most).await?;
            devices.extend(subjects.iter().map(|subject| subject[prefix.len()..].to_owned()));
        }
        let mut latest = Vec::new();
        for device in devices.iter().take(most) {
            let last = async |stream, what| {
                last_message(stream, &format!("smartfarm.{farm}.{what}.{device}")).await
            };
            if let Some(message) = last(&self.stream, "in.readings").await? {
                latest.extend(Kept::of(&message));
            } else if let Some(packed) = last(&self.packed, "packed").await? {
                latest.extend(pack::open(&stored_message(&packed))?.pop());
            }
        }
        Ok(latest)
    }

    pub(crate) async fn purge(&self, place: &Place) -> Result<(), BusError> {
        let purge = async |stream: &Stream, what| {
            stream.purge().filter(format!("{}.>", place.subject(what))).await.doing("purge a zone")
        };
        purge(&self.stream, "in.readings").await?;
        // This makes room for the next write, where the server is full.
        purge(&self.packed, "packed").await?;
        // A packer may hold what was just purged. After this message, its packs are refused.
        self.bus
            .store(RawMessage { subject: packed_subject(place, "none"), ..Default::default() })
            .await?;
        purge(&self.packed, "packed").await?;
        purge(&self.rejected, "rejected").await.map(drop)
    }

    pub async fn reject(&self, message: &Readings, receipt: Receipt) -> Result<(), BusError> {
        let subject = format!("{}.{}", message.place.subject("rejected"), receipt.sequence);
        let body = to_json(&Rejection {
            zone: message.place.zone.clone(),
            device: message.device.clone(),
            receipt,
        });
        self.bus.store(RawMessage { subject, body, ..Default::default() }).await.map(drop)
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

/// Of a stream that has a subject for each device, in the order of their names.
pub(crate) async fn first_subjects(
    stream: &Stream,
    filter: String,
    most: usize,
) -> Result<Vec<String>, BusError> {
    let all = stream.info_with_subjects(filter).await.doing("list devices")?;
    let mut all: Vec<_> = all.map_ok(|(own, _)| own).try_collect().await.doing("list devices")?;
    all.sort();
    all.truncate(most);
    Ok(all)
}

fn rejected_filter(farm: &FarmId) -> String {
    format!("smartfarm.{farm}.rejected.>")
}
