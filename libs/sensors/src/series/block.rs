//! One series over one day in UTC. Merging is idempotent and commutative, so any worker may write in any order.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet};
use std::io::Read;

use flate2::Compression;
use flate2::bufread::{ZlibDecoder, ZlibEncoder};
use smartfarm_schemas::time::DAY;
use smartfarm_schemas::wire::Malformed;

use crate::series::Sample;

/// Format 2 is each point's fields in turn, not compressed. Format 1 is that with no marks.
const FORMAT: u8 = 3;
/// At most.
pub const POINT_BYTES: usize = 16;
/// A mark lies in the two highest bits of its offset.
const MARK_SHIFT: u32 = 30;
/// A day that is full still takes a value in each stretch of this length, so that its guards see.
const SPARSE_STEP: u32 = 10_000;

/// How a point came by its time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    Live,
    /// It alerts no one.
    Imported,
    /// Its time is that of its arrival, and so tells it from no other.
    Arrival,
    /// A copy, at its arrival, of a live point that is dated long ago. Only advice sees it.
    Echo,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    /// Milliseconds since the day began.
    pub offset: u32,
    pub value: f32,
    /// Of its message. Of two values for one time the live one stands, and then the later message's.
    pub sequence: u64,
    pub mark: Mark,
}

impl Point {
    /// Of the points that share this, one stands.
    fn slot(&self) -> (u32, u64) {
        (self.offset, if self.mark >= Mark::Arrival { self.sequence } else { 0 })
    }

    pub fn sample(&self, day: i64) -> Sample {
        (day * DAY + i64::from(self.offset), widened(self.value))
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Block {
    points: Vec<Point>,
    /// It is of format 1, whose points all pass for live ones.
    is_unmarked: bool,
}

impl Block {
    /// Of two points of one message with one time, the later in `points` stands.
    pub fn merge(&mut self, points: &[Point]) {
        // A day that is imported again was imported before, and its values must give way.
        if std::mem::take(&mut self.is_unmarked)
            && points.iter().any(|own| own.mark == Mark::Imported)
        {
            self.points.iter_mut().for_each(|own| own.mark = Mark::Imported);
        }
        // Format 1 had no mark for them, so the same message's point may be here as a live one.
        let arrivals = points.iter().filter(|own| own.mark == Mark::Arrival);
        let arrivals = BTreeSet::from_iter(arrivals.map(Point::slot));
        self.points.retain(|own| {
            own.mark != Mark::Live || !arrivals.contains(&(own.offset, own.sequence))
        });
        self.points.extend(points);
        self.points.reverse();
        self.points.sort_by_key(|point| (point.slot(), point.mark, Reverse(point.sequence)));
        self.points.dedup_by_key(|point| point.slot());
    }

    /// Merges what fits into `room` points, and returns the others.
    pub fn merge_within(&mut self, points: &[Point], room: usize) -> Vec<Point> {
        let dense_room = room.saturating_sub(DAY as usize / SPARSE_STEP as usize);
        if self.points.len() + points.len() <= dense_room {
            self.merge(points);
            return vec![];
        }
        let mut slots: HashSet<_> = self.points.iter().map(Point::slot).collect();
        let mut steps: HashSet<_> =
            self.points.iter().map(|point| point.offset / SPARSE_STEP).collect();
        let (taken, refused): (Vec<Point>, _) = points.iter().partition(|point| {
            let opens_step = steps.insert(point.offset / SPARSE_STEP);
            let fits = opens_step || slots.len() < dense_room || slots.contains(&point.slot());
            slots.extend(fits.then(|| point.slot()));
            fits
        });
        self.merge(&taken);
        refused
    }

    /// How many of these have another value than the point that stands at their time.
    pub fn contradictions(&self, points: &[Point]) -> usize {
        let contradicts = |point: &&Point| {
            let found = self.points.binary_search_by_key(&point.slot(), Point::slot);
            found.is_ok_and(|at| self.points[at].value != point.value)
        };
        points.iter().filter(contradicts).count()
    }

    /// In order of time.
    pub fn points(&self) -> &[Point] {
        &self.points
    }

    /// All that is shown of it.
    pub fn samples(&self, day: i64) -> impl Iterator<Item = Sample> {
        self.points
            .iter()
            .filter(|point| point.mark != Mark::Echo)
            .map(move |point| point.sample(day))
    }

    /// The format's number, and then in zlib, little-endian: all offsets, all values, all sequences.
    /// An offset or a sequence is written as its step from the one before, since steps repeat.
    pub fn to_bytes(&self) -> Vec<u8> {
        let (mut offsets, mut values, mut sequences) = (Vec::new(), Vec::new(), Vec::new());
        let mut before = (0, 0);
        for point in &self.points {
            let offset = point.offset | (point.mark as u32) << MARK_SHIFT;
            offsets.extend(offset.wrapping_sub(before.0).to_le_bytes());
            values.extend(point.value.to_le_bytes());
            sequences.extend(point.sequence.wrapping_sub(before.1).to_le_bytes());
            before = (offset, point.sequence);
        }
        let (columns, mut bytes) = ([offsets, values, sequences].concat(), vec![FORMAT]);
        let mut encoder = ZlibEncoder::new(&columns[..], Compression::new(2));
        encoder.read_to_end(&mut bytes).expect("reading memory cannot fail");
        bytes
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Malformed> {
        let points = match bytes {
            [] => Some(vec![]),
            [1 | 2, rows @ ..] => points_in_rows(rows),
            [FORMAT, compressed @ ..] => points_in_columns(compressed),
            _ => None,
        };
        let damaged =
            || Malformed("a block of readings is damaged, or needs a later release".into());
        Ok(Self { points: points.ok_or_else(damaged)?, is_unmarked: bytes.first() == Some(&1) })
    }
}

fn stored_point(marked_offset: u32, value: u32, sequence: u64) -> Point {
    let marks = [Mark::Live, Mark::Imported, Mark::Arrival, Mark::Echo];
    let (offset, mark) =
        (marked_offset % (1 << MARK_SHIFT), marks[(marked_offset >> MARK_SHIFT) as usize]);
    Point { offset, value: f32::from_bits(value), sequence, mark }
}

fn points_in_rows(bytes: &[u8]) -> Option<Vec<Point>> {
    let (rows, []) = bytes.as_chunks::<POINT_BYTES>() else { return None };
    let rows = rows.iter().map(|row| u128::from_le_bytes(*row));
    Some(rows.map(|row| stored_point(row as u32, (row >> 32) as u32, (row >> 64) as u64)).collect())
}

fn points_in_columns(compressed: &[u8]) -> Option<Vec<Point>> {
    let mut columns = Vec::new();
    ZlibDecoder::new(compressed)
        .read_to_end(&mut columns)
        .ok()
        .filter(|size| size % POINT_BYTES == 0)?;
    let (short, sequences) = columns.split_at(columns.len() / 2);
    let (offsets, values) = short.split_at(short.len() / 2);
    let (mut offset, mut sequence) = (0u32, 0u64);
    let rows = offsets.as_chunks().0.iter().zip(values.as_chunks().0).zip(sequences.as_chunks().0);
    let points = rows.map(|((offset_step, value), sequence_step)| {
        offset = offset.wrapping_add(u32::from_le_bytes(*offset_step));
        sequence = sequence.wrapping_add(u64::from_le_bytes(*sequence_step));
        stored_point(offset, u32::from_le_bytes(*value), sequence)
    });
    Some(points.collect())
}

/// To the seven digits that it has, so that 12.58 does not come back as 12.579999923.
fn widened(value: f32) -> f64 {
    let value = f64::from(value);
    let scale = 10f64.powi(6 - value.abs().log10().floor().clamp(-12.0, 6.0) as i32);
    (value * scale).round() / scale
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use proptest::prelude::*;

    use super::*;

    #[test]
    fn format_1_opens_whole() {
        let stored = b"\x01\xe8\x03\0\0\xae\x47\x49\x41\x07\0\0\0\0\0\0\0";
        let block = Block::from_bytes(stored).unwrap();
        assert_eq!(block.samples(5).collect::<Vec<_>>(), [(5 * DAY + 1000, 12.58)]);
        let written = block.to_bytes();
        assert_eq!(
            Block::from_bytes(&written).unwrap().points(),
            [point(1000, 12.58, 7, Mark::Live)]
        );
        for damaged in [&stored[..9], &written[..written.len() - 1], b"\x03", b"\x04"] {
            assert!(Block::from_bytes(damaged).is_err(), "{damaged:?}");
        }
        let mut again = block.clone();
        again.merge(&[point(1000, 12.58, 7, Mark::Arrival)]);
        assert_eq!(again.points().len(), 1);
        let mut corrected = block;
        corrected.merge(&[point(1000, 13.0, 8, Mark::Imported)]);
        assert_eq!(corrected.samples(0).collect::<Vec<_>>(), [(1000, 13.0)]);
    }

    #[test]
    fn formats_2_and_3_open_whole() {
        let second = b"\x02\xe8\x03\0\x40\xae\x47\x49\x41\x07\0\0\0\0\0\0\0";
        let third =
            b"\x03\x78\x9c\x7b\xc1\xcc\xe0\xb0\xce\xdd\xd3\x91\x9d\x01\x02\x00\x22\x8d\x02\xb2";
        for stored in [&second[..], third] {
            assert_eq!(
                Block::from_bytes(stored).unwrap().points(),
                [point(1000, 12.58, 7, Mark::Imported)]
            );
        }
    }

    fn point(offset: u32, value: f32, sequence: u64, mark: Mark) -> Point {
        Point { offset, value, sequence, mark }
    }

    #[test]
    fn an_import_replaces_no_live_value_and_arrivals_of_one_instant_all_stay() {
        let mut block = Block::default();
        block.merge(&[
            point(0, 1.0, 1, Mark::Live),
            point(0, 2.0, 2, Mark::Imported),
            point(5, 3.0, 3, Mark::Arrival),
            point(5, 4.0, 4, Mark::Arrival),
            point(5, 4.0, 4, Mark::Arrival),
            point(9, 5.0, 5, Mark::Echo),
        ]);
        let block = Block::from_bytes(&block.to_bytes()).unwrap();
        assert_eq!(block.samples(0).collect::<Vec<_>>(), [(0, 1.0), (5, 3.0), (5, 4.0)]);
        assert_eq!(block.points()[3].mark, Mark::Echo);
    }

    #[test]
    fn a_full_day_tells_what_it_refuses_and_goes_on_taking_a_value_every_ten_seconds() {
        let twice_a_second: Vec<Point> =
            (0..172_800).map(|half| point(half * 500, 20.0, 1, Mark::Live)).collect();
        let mut block = Block::default();
        let refused = block.merge_within(&twice_a_second, 100_000);
        assert_eq!(block.points().len() + refused.len(), twice_a_second.len());
        assert!(block.points().len() <= 100_000);
        assert_eq!(block.points().last().unwrap().offset, DAY as u32 - SPARSE_STEP);
        assert_eq!(block.merge_within(&twice_a_second, 100_000), refused);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_order_and_duplication_gives_the_same_series(
            messages in prop::collection::vec(prop::collection::vec((0u32..12, -50i8..50), 0..6), 1..10),
            picks in prop::collection::vec(any::<prop::sample::Index>(), 0..30),
        ) {
            let in_order: BTreeMap<i64, f64> = messages.iter().flatten().map(|(time, value)| (i64::from(*time), f64::from(*value))).collect();
            let mut block = Block::default();
            for at in picks.iter().map(|pick| pick.index(messages.len())).chain((0..messages.len()).rev()) {
                let point = |(offset, value): &(u32, i8)| Point { offset: *offset, value: f32::from(*value), sequence: at as u64, mark: Mark::Live };
                block.merge(&messages[at].iter().map(point).collect::<Vec<_>>());
                block = Block::from_bytes(&block.to_bytes()).unwrap();
            }
            prop_assert_eq!(block.samples(0).collect::<Vec<_>>(), Vec::from_iter(in_order));
        }
    }
}
