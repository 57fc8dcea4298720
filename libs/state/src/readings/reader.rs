//! Reads messages from the packs and from the log, missing none that is packed meanwhile.

use std::collections::{HashMap, VecDeque};

use smartfarm_jetstream::BusError;
use smartfarm_jetstream::streams::{next_message, stored_message};
use smartfarm_schemas::ids::{DeviceId, Place};

use super::ReadingsLog;
use super::pack::{self, Kept, packed_subject};

pub struct Reader<'a> {
    log: &'a ReadingsLog,
    loose: Position,
    packed: Position,
    at_hand: VecDeque<Kept>,
    /// Nothing up to this sequence is wanted.
    after: u64,
    /// A message is in both streams for a while.
    last_given: HashMap<DeviceId, u64>,
}

struct Position {
    filter: String,
    passed: u64,
}

impl<'a> Reader<'a> {
    /// `device` may be a wildcard.
    pub(super) fn new(
        log: &'a ReadingsLog,
        place: &Place,
        device: &str,
        after: u64,
        after_pack: u64,
    ) -> Self {
        let loose = Position {
            filter: format!("{}.{device}", place.subject("in.readings")),
            passed: after,
        };
        let packed = Position { filter: packed_subject(place, device), passed: after_pack };
        Self { log, loose, packed, at_hand: VecDeque::new(), after, last_given: HashMap::new() }
    }

    pub async fn next(&mut self) -> Result<Option<Kept>, BusError> {
        loop {
            while let Some(kept) = self.at_hand.pop_front() {
                let last = self.last_given.entry(kept.message.device.clone()).or_insert(self.after);
                if kept.sequence > *last {
                    *last = kept.sequence;
                    return Ok(Some(kept));
                }
            }
            // In this order, since a message leaves the log only once it is in a pack.
            let loose =
                next_message(&self.log.stream, &self.loose.filter, self.loose.passed + 1).await?;
            let packed =
                next_message(&self.log.packed, &self.packed.filter, self.packed.passed + 1).await?;
            match (packed, loose) {
                (Some(packed), _) => {
                    self.packed.passed = packed.sequence;
                    self.at_hand = pack::open(&stored_message(&packed))?.into();
                }
                (None, Some(loose)) => {
                    self.loose.passed = loose.sequence;
                    self.at_hand.extend(Kept::of(&loose));
                }
                (None, None) => return Ok(None),
            }
        }
    }
}
