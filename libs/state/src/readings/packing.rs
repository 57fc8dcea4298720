//! Moves the log's oldest messages into packs, which take a small part of their room, and drops packs that have expired.

use std::collections::BTreeMap;
use std::time::SystemTime;

use smartfarm_jetstream::streams::{next_message, stored_message};
use smartfarm_jetstream::topology::{PACKED, READINGS};
use smartfarm_jetstream::{BusError, Doing};
use smartfarm_schemas::StageName;
use smartfarm_schemas::ids::Place;
use smartfarm_schemas::time::{DAY, Time};
use smartfarm_sensors::readings::Body;

use super::ReadingsLog;
use super::pack::{self, Kept, packed_subject};

/// What one round holds in memory.
const ROUND_BYTES: usize = 32 << 20;
/// What a message takes there besides its body.
const MESSAGE_BYTES: usize = 200;
/// Before compression. A server takes messages of 1 MiB unless it is told otherwise.
const PACK_BYTES: usize = 512 << 10;
const ALL: &str = "smartfarm.*.in.readings.*.*";

impl ReadingsLog {
    /// Packs all but the last day, once the log holds two. A pack of a whole day compresses well.
    pub async fn pack_when_due(&self, now: Time) -> Result<(), BusError> {
        let oldest = next_message(&self.stream, ALL, 1).await?;
        if oldest.is_some_and(|own| Time::from(SystemTime::from(own.time)).0 < now.0 - 2 * DAY) {
            while self.pack_some(Time(now.0 - DAY)).await? {}
        }
        Ok(())
    }

    /// Of those that hold only what came `before`, each device's last with a CSV header stays, for the rows after it.
    pub(crate) async fn drop_packs(&self, place: &Place, before: Time) -> Result<(), BusError> {
        let (filter, mut passed, mut with_header) =
            (packed_subject(place, "*"), 0, BTreeMap::new());
        while let Some(stored) = next_message(&self.packed, &filter, passed + 1).await? {
            passed = stored.sequence;
            let all = pack::open(&stored_message(&stored))?;
            // Packs are nearly in order of time, and one that is left goes a day later.
            if all.iter().any(|kept| kept.stored_at >= before) {
                break;
            }
            let has_header = all.iter().any(|Kept { message, .. }| {
                !message.is_history && matches!(Body::of(&message.body), Ok(Body::Table(_)))
            });
            let unneeded =
                if has_header { with_header.insert(stored.subject, passed) } else { Some(passed) };
            if let Some(sequence) = unneeded {
                self.packed.delete_message(sequence).await.doing("drop expired readings")?;
            }
        }
        Ok(())
    }

    /// Returns whether there were any. It fails, with nothing lost, if another process packs or
    /// deletes a zone meanwhile.
    async fn pack_some(&self, before: Time) -> Result<bool, BusError> {
        let mut last_pack = self.bus.extent(PACKED).await?.1;
        let (by_device, through) = self.oldest(before).await?;
        for (subject, mut all) in by_device {
            // A round that was cut short has packed some already.
            let done = self.packed_through(&subject).await?.unwrap_or(0);
            all.retain(|kept| kept.sequence > done);
            let mut rest = &all[..];
            while !rest.is_empty() {
                let mut bytes = 0;
                let fitting = rest.iter().take_while(|kept| {
                    bytes += size(kept);
                    bytes <= PACK_BYTES
                });
                let (some, others) = rest.split_at(fitting.count().max(1));
                last_pack = self.store_pack(some, last_pack).await?;
                rest = others;
            }
        }
        if through > 0 {
            // With no filter, whole files go and leave no marks.
            self.stream.purge().sequence(through + 1).await.doing("drop packed readings")?;
        }
        Ok(through > 0)
    }

    /// By the subject of their packs, and the last of their sequences.
    async fn oldest(&self, before: Time) -> Result<(BTreeMap<String, Vec<Kept>>, u64), BusError> {
        let last = self.bus.extent(READINGS).await?.1;
        let measured = last.min(self.bus.done_through(StageName::Measure, READINGS).await?);
        let (mut by_device, mut through, mut bytes) = (BTreeMap::<_, Vec<_>>::new(), 0, 0);
        while bytes < ROUND_BYTES
            && let Some(stored) = next_message(&self.stream, ALL, through + 1).await?
            && stored.sequence <= measured
            && Time::from(SystemTime::from(stored.time)) < before
        {
            through = stored.sequence;
            let Some(kept) = Kept::of(&stored) else { continue };
            bytes += size(&kept);
            let subject = packed_subject(&kept.message.place, kept.message.device.as_str());
            by_device.entry(subject).or_default().push(kept);
        }
        Ok((by_device, through))
    }

    async fn store_pack(&self, some: &[Kept], last_pack: u64) -> Result<u64, BusError> {
        self.bus.require_room(0)?;
        let mut pack = pack::close(some);
        pack.headers.insert("Nats-Expected-Last-Sequence".into(), last_pack.to_string());
        match self.bus.store(pack).await {
            // It is as large as a message may be and does not compress, so it is no text and has no readings.
            Err(BusError::Invalid(_)) if matches!(some, [one] if Body::of(&one.message.body).is_err()) => {
                Ok(last_pack)
            }
            stored => stored,
        }
    }
}

fn size(kept: &Kept) -> usize {
    MESSAGE_BYTES + kept.message.body.len()
}
