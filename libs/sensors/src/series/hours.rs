//! What is kept of a series once its readings have expired: what each hour came to.

use std::collections::BTreeMap;
use std::io::Read;

use flate2::Compression;
use flate2::bufread::{ZlibDecoder, ZlibEncoder};
use smartfarm_schemas::time::HOUR;
use smartfarm_schemas::wire::{Malformed, to_json};

use crate::series::{Sample, Summary};

const FORMAT: u8 = 1;

/// By the time at which the hour begins.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hours(pub BTreeMap<i64, Summary>);

/// The hours since 1970, and a summary's fields in their order, with times from the hour's start.
type Row = (i64, u64, u64, f64, Option<Sample>, Option<Sample>, Option<i64>);

fn moved(summary: Summary, by: i64) -> Summary {
    let [min, max] = [summary.min, summary.max].map(|own| own.map(|(at, value)| (at + by, value)));
    Summary { min, max, last: summary.last.map(|at| at + by), ..summary }
}

impl Hours {
    /// The samples are in order of time.
    pub fn of(metric: &str, samples: &[Sample]) -> Self {
        let start = |sample: &Sample| sample.0.div_euclid(HOUR) * HOUR;
        let hours = samples.chunk_by(|one, other| start(one) == start(other));
        Self(hours.map(|own| (start(&own[0]), Summary::of(metric, own.iter().copied()))).collect())
    }

    /// The format's number, and then a JSON list of rows in zlib.
    pub fn to_bytes(&self) -> Vec<u8> {
        let row = |(start, summary): (&i64, &Summary)| -> Row {
            let Summary { count, flagged, sum, min, max, last } = moved(summary.clone(), -start);
            (start / HOUR, count, flagged, sum, min, max, last)
        };
        let (rows, mut bytes) = (to_json(&Vec::from_iter(self.0.iter().map(row))), vec![FORMAT]);
        let mut encoder = ZlibEncoder::new(&rows[..], Compression::default());
        encoder.read_to_end(&mut bytes).expect("reading memory cannot fail");
        bytes
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Malformed> {
        let rows: Option<Vec<Row>> = match bytes {
            [] => Some(vec![]),
            [FORMAT, rows @ ..] => {
                let mut json = Vec::new();
                let read = ZlibDecoder::new(rows).read_to_end(&mut json);
                read.ok().and_then(|_| serde_json::from_slice(&json).ok())
            }
            _ => None,
        };
        let hour = |(hour, count, flagged, sum, min, max, last): Row| {
            (hour * HOUR, moved(Summary { count, flagged, sum, min, max, last }, hour * HOUR))
        };
        let damaged = || Malformed("roll-ups are damaged, or need a later release".into());
        Ok(Self(rows.ok_or_else(damaged)?.into_iter().map(hour).collect()))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use smartfarm_schemas::time::DAY;

    use super::*;

    #[test]
    fn format_1_opens_whole_and_a_damaged_page_is_an_error() {
        let stored = b"\x01\x78\x9c\x05\xc1\x81\x09\x00\x40\x08\x03\xb1\x85\x0e\x51\x1f\x41\x67\x29\xdd\x7f\x8d\x4f\xa4\
            \xa6\x29\xde\xc6\xa0\xa3\x36\xd2\x68\xe8\x8c\x31\x67\x7f\x85\x83\x07\xd7";
        let samples = [(2 * HOUR + 5, 20.5), (2 * HOUR + 7, 900.0), (2 * HOUR + 9, 18.0)];
        assert_eq!(Hours::from_bytes(stored).unwrap(), Hours::of("air_temperature", &samples));
        for damaged in [&stored[..stored.len() - 1], b"\x01", b"\x02"] {
            assert!(Hours::from_bytes(damaged).is_err(), "{damaged:?}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn stored_hours_add_up_to_what_their_readings_did(
            values in prop::collection::btree_map(0..2 * DAY, -200i16..200, 0..200),
        ) {
            let samples = Vec::from_iter(values.into_iter().map(|(time, value)| (time, f64::from(value) / 2.0)));
            let hours = Hours::from_bytes(&Hours::of("air_temperature", &samples).to_bytes()).unwrap();
            let whole = hours.0.into_values().fold(Summary::default(), Summary::and);
            prop_assert_eq!(whole, Summary::of("air_temperature", samples));
        }
    }
}
