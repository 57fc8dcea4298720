//! Many messages of one device as one: in zlib, a line of JSON that lists them, and then their bodies.

use std::collections::BTreeMap;
use std::io::Read;
use std::time::SystemTime;

use async_nats::jetstream::message::StreamMessage;
use bytes::Bytes;
use flate2::Compression;
use flate2::bufread::{ZlibDecoder, ZlibEncoder};
use serde::{Deserialize, Serialize};
use smartfarm_jetstream::BusError;
use smartfarm_jetstream::streams::stored_message;
use smartfarm_schemas::ids::Place;
use smartfarm_schemas::readings::Readings;
use smartfarm_schemas::time::Time;
use smartfarm_schemas::wire::{Decode, Encode, RawMessage, to_json};

const FORMAT: u32 = 1;
const LAST_HEADER: &str = "Smartfarm-Last-Sequence";

/// A message with what the log knows of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Kept {
    pub sequence: u64,
    pub stored_at: Time,
    pub message: Readings,
}

impl Kept {
    /// None if its subject names no zone and device.
    pub(super) fn of(stored: &StreamMessage) -> Option<Self> {
        let message = Readings::decode(&stored_message(stored)).ok()?;
        Some(Self {
            sequence: stored.sequence,
            stored_at: SystemTime::from(stored.time).into(),
            message,
        })
    }
}

/// A step is from the message before, since steps repeat.
#[derive(Default, Serialize, Deserialize)]
struct Listing {
    format: u32,
    sequence_steps: Vec<u64>,
    time_steps: Vec<i64>,
    sizes: Vec<usize>,
    /// By the place of a message that has any.
    headers: BTreeMap<usize, BTreeMap<String, String>>,
}

pub fn packed_subject(place: &Place, device: &str) -> String {
    format!("{}.{device}", place.subject("packed"))
}

/// Of a pack's messages.
pub fn last_sequence(pack: &RawMessage) -> u64 {
    pack.header(LAST_HEADER).and_then(|own| own.parse().ok()).unwrap_or(0)
}

/// There is at least one message, and they are in order.
pub fn close(all: &[Kept]) -> RawMessage {
    let (mut listing, mut bodies) = (Listing { format: FORMAT, ..Default::default() }, Vec::new());
    let mut before = (0, 0);
    for (at, Kept { sequence, stored_at, message }) in all.iter().enumerate() {
        listing.sequence_steps.push(sequence - before.0);
        listing.time_steps.push(stored_at.0 - before.1);
        listing.sizes.push(message.body.len());
        let headers = message.encode().headers;
        listing.headers.extend((!headers.is_empty()).then_some((at, headers)));
        bodies.extend(&message.body);
        before = (*sequence, stored_at.0);
    }
    let (plain, mut body) = ([&to_json(&listing)[..], b"\n", &bodies].concat(), Vec::new());
    let mut encoder = ZlibEncoder::new(&plain[..], Compression::default());
    encoder.read_to_end(&mut body).expect("reading memory cannot fail");
    RawMessage {
        subject: packed_subject(&all[0].message.place, all[0].message.device.as_str()),
        headers: [(LAST_HEADER.to_owned(), before.0.to_string())].into(),
        body: body.into(),
    }
}

/// An empty message holds none.
pub fn open(pack: &RawMessage) -> Result<Vec<Kept>, BusError> {
    if pack.body.is_empty() {
        return Ok(vec![]);
    }
    let cause = || format!("the readings in {} are damaged, or need a later release", pack.subject);
    contents(pack).ok_or_else(|| BusError::Invalid(cause()))
}

fn contents(pack: &RawMessage) -> Option<Vec<Kept>> {
    let mut plain = Vec::new();
    ZlibDecoder::new(&pack.body[..]).read_to_end(&mut plain).ok()?;
    let (end, mut bodies) = (plain.iter().position(|byte| *byte == b'\n')?, Bytes::from(plain));
    let listing = serde_json::from_slice(&bodies.split_to(end + 1)).ok();
    let mut listing: Listing = listing.filter(|own: &Listing| own.format == FORMAT)?;
    let ["smartfarm", farm, "packed", zone, device] =
        pack.subject.split('.').collect::<Vec<_>>()[..]
    else {
        return None;
    };
    let subject = format!("smartfarm.{farm}.in.readings.{zone}.{device}");
    let (mut sequence, mut time, mut all) = (0, 0, Vec::new());
    for (at, size) in listing.sizes.into_iter().enumerate() {
        sequence += listing.sequence_steps.get(at)?;
        time += listing.time_steps.get(at)?;
        let raw = RawMessage {
            subject: subject.clone(),
            headers: listing.headers.remove(&at).unwrap_or_default(),
            body: (size <= bodies.len()).then(|| bodies.split_to(size))?,
        };
        all.push(Kept { sequence, stored_at: Time(time), message: Readings::decode(&raw).ok()? });
    }
    Some(all)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use smartfarm_schemas::readings::DateOrder;

    use super::*;

    fn kept(sequence: u64, time: i64, body: &[u8], is_history: bool) -> Kept {
        let place = Place::parse("packed", "house-1").unwrap();
        let message = Readings::new(place, "probe".parse().unwrap(), body.to_vec().into());
        let date_order = is_history.then_some(DateOrder::Dmy);
        Kept {
            sequence,
            stored_at: Time(time),
            message: Readings { is_history, date_order, ..message },
        }
    }

    #[test]
    fn format_1_opens_whole_and_a_damaged_pack_is_an_error() {
        let stored = include_bytes!("../../../../tests/fixtures/pack-1.zlib");
        let subject = "smartfarm.packed.packed.house-1.probe";
        let pack = |body: &'static [u8]| RawMessage {
            subject: subject.into(),
            body: body.into(),
            ..Default::default()
        };
        assert_eq!(
            open(&pack(stored)).unwrap(),
            [kept(7, 1000, b"{\"co2\":400}", false), kept(9, 900, b"a\nb", true)]
        );
        assert!(open(&pack(&stored[..stored.len() - 1])).is_err());
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_messages_come_back_as_they_were(
            sent in prop::collection::btree_map(1u64..1 << 40, (0i64..1 << 42, any::<Vec<u8>>(), any::<bool>()), 1..20),
        ) {
            let all = Vec::from_iter(sent.iter().map(|(sequence, (time, body, is_history))| kept(*sequence, *time, body, *is_history)));
            let pack = close(&all);
            prop_assert_eq!(last_sequence(&pack), all[all.len() - 1].sequence);
            prop_assert_eq!(open(&pack).unwrap(), all);
        }
    }
}
