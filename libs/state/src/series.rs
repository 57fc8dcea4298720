//! Series in key-value: a block for each day, and a page of daily summaries for each 32 days.

use std::collections::BTreeMap;
use std::ops::Range;

use async_nats::jetstream::kv;
use futures::future::try_join_all;
use futures::{StreamExt, TryStreamExt, stream};
use sha2::{Digest, Sha256};
use smartfarm_jetstream::streams::{change_entry, entry, stored_json};
use smartfarm_jetstream::{Bus, BusError, Doing, async_trait};
use smartfarm_schemas::ids::Place;
use smartfarm_schemas::limits::{MAX_POINTS_A_DAY, MAX_SERIES};
use smartfarm_schemas::time::DAY;
use smartfarm_schemas::wire::to_json;
use smartfarm_schemas::zones::{Probe, Series};
use smartfarm_sensors::series::{Block, Hours, POINT_BYTES, Point, Sample, Summary};
use smartfarm_sensors::{READS_AT_ONCE, SeriesSource};

pub type ZoneView = smartfarm_sensors::ZoneView<SeriesStore>;

pub(crate) const PAGE_DAYS: i64 = 32;
const HEADER_ROOM: usize = 4096;

/// By day: the revision of the block that was summed up, so that a slower writer cannot put back an older sum.
type Page = BTreeMap<i64, (u64, Summary)>;

/// Starts the keys of all that a zone has in a bucket.
pub(crate) fn key(Place { farm, zone }: &Place) -> String {
    format!("{farm}.{zone}")
}

pub(crate) fn probe_key(probe: &Probe) -> String {
    let name = Sha256::digest(to_json(&(&probe.metric, &probe.unit, &probe.device, &probe.column)));
    hex::encode(&name[..8])
}

fn prefix(place: &Place, epoch: u32, probe: &Probe) -> String {
    format!("{}.{epoch}.{}", key(place), probe_key(probe))
}

pub(crate) fn pages(days: &Range<i64>) -> Range<i64> {
    if days.is_empty() { 0..0 } else { days.start / PAGE_DAYS..(days.end - 1) / PAGE_DAYS + 1 }
}

pub(crate) fn days(series: &Series, range: &Range<i64>) -> Range<i64> {
    if range.is_empty() {
        return 0..0;
    }
    range.start.div_euclid(DAY).max(series.first_day)
        ..(range.end - 1).div_euclid(DAY).min(series.last_day) + 1
}

pub struct SeriesStore {
    pub(crate) bus: Bus,
    pub(crate) bucket: kv::Store,
    pub(crate) roll_ups: kv::Store,
}

impl SeriesStore {
    /// How many values a series may have in a day. Its block must fit one message.
    pub(crate) fn day_room(&self) -> usize {
        let payload = self.bus.client.server_info().max_payload;
        MAX_POINTS_A_DAY.min(payload.saturating_sub(HEADER_ROOM) / POINT_BYTES)
    }

    /// Takes points by day. Returns those for which their day had no room.
    pub async fn merge(
        &self,
        place: &Place,
        epoch: u32,
        probe: &Probe,
        points: &BTreeMap<i64, Vec<Point>>,
    ) -> Result<Vec<Point>, BusError> {
        let (prefix, mut refused) = (&prefix(place, epoch, probe), Vec::new());
        for page in Vec::from_iter(points).chunk_by(|a, b| a.0 / PAGE_DAYS == b.0 / PAGE_DAYS) {
            let merges = page
                .iter()
                .map(|(day, points)| self.merge_day(prefix, &probe.metric, **day, points));
            let merged = try_join_all(merges.collect::<Vec<_>>()).await?;
            refused.extend(merged.iter().flat_map(|(_, _, own)| own));
            let sum_up = |stored: &[u8]| {
                let mut page: Page = stored_json(stored)?;
                for (day, summed, _) in &merged {
                    if page.get(day).is_none_or(|(revision, _)| *revision < summed.0) {
                        page.insert(*day, summed.clone());
                    }
                }
                Ok((to_json(&page), ()))
            };
            change_entry(&self.bucket, &format!("{prefix}.page.{}", page[0].0 / PAGE_DAYS), sum_up)
                .await?;
        }
        Ok(refused)
    }

    async fn merge_day(
        &self,
        prefix: &str,
        metric: &str,
        day: i64,
        points: &[Point],
    ) -> Result<(i64, (u64, Summary), Vec<Point>), BusError> {
        let merge = |stored: &[u8]| {
            let mut block = Block::from_bytes(stored)?;
            let refused = block.merge_within(points, self.day_room());
            Ok((block.to_bytes().into(), (Summary::of(metric, block.samples(day)), refused)))
        };
        let ((summary, refused), revision) =
            change_entry(&self.bucket, &format!("{prefix}.day.{day}"), merge).await?;
        Ok((day, (revision, summary), refused))
    }

    pub(crate) async fn block(
        &self,
        place: &Place,
        epoch: u32,
        probe: &Probe,
        day: i64,
    ) -> Result<Block, BusError> {
        let key = format!("{}.day.{day}", prefix(place, epoch, probe));
        Ok(Block::from_bytes(&entry(&self.bucket, &key).await?.0)?)
    }

    /// The days of a range that may have points.
    async fn filled_days(
        &self,
        place: &Place,
        series: &Series,
        range: &Range<i64>,
    ) -> Result<Vec<i64>, BusError> {
        let days = days(series, range);
        Ok(match days.end - days.start > PAGE_DAYS {
            true => self.summed_days(place, series, days).await?.into_keys().collect(),
            false => days.collect(),
        })
    }

    pub(crate) async fn summed_days(
        &self,
        place: &Place,
        series: &Series,
        days: Range<i64>,
    ) -> Result<Page, BusError> {
        let prefix = &prefix(place, series.epoch, &series.probe);
        let read = |page| async move {
            stored_json::<Page>(&entry(&self.bucket, &format!("{prefix}.page.{page}")).await?.0)
        };
        let pages: Vec<Page> =
            stream::iter(pages(&days)).map(read).buffered(READS_AT_ONCE).try_collect().await?;
        Ok(pages.into_iter().flatten().filter(|(day, _)| days.contains(day)).collect())
    }

    /// Why values of a probe were not stored.
    pub fn no_room(&self, probe: &Probe, has_series: bool) -> String {
        let limit = match has_series {
            true => format!("a series may have {} values a day", self.day_room()),
            false => {
                format!("a zone may have {MAX_SERIES} series, besides those of retired devices")
            }
        };
        format!("values of {:?} find no room: {limit}", probe.column)
    }

    pub async fn purge_epoch(&self, place: &Place, epoch: u32) -> Result<(), BusError> {
        self.purge(format!("{}.{epoch}.>", key(place))).await
    }

    /// The blocks go first, so that a page still lists those that a crash has left.
    pub(crate) async fn drop_days(
        &self,
        place: &Place,
        series: &Series,
        before: i64,
    ) -> Result<(), BusError> {
        let prefix = prefix(place, series.epoch, &series.probe);
        let summed = self.summed_days(place, series, series.first_day..before).await?;
        for days in
            Vec::from_iter(summed.into_keys()).chunk_by(|a, b| a / PAGE_DAYS == b / PAGE_DAYS)
        {
            for day in days {
                self.purge(format!("{prefix}.day.{day}")).await?;
            }
            let forget = |stored: &[u8]| {
                let mut page: Page = stored_json(stored)?;
                Ok((to_json(&page.split_off(&before)), ()))
            };
            change_entry(&self.bucket, &format!("{prefix}.page.{}", days[0] / PAGE_DAYS), forget)
                .await?;
        }
        Ok(())
    }

    async fn purge(&self, keys: String) -> Result<(), BusError> {
        let purge = self.bucket.stream.purge().filter(format!("{}{keys}", self.bucket.prefix));
        purge.await.map(drop).doing("purge old series")
    }
}

#[async_trait]
impl SeriesSource for SeriesStore {
    type Error = BusError;

    async fn points(
        &self,
        place: &Place,
        series: &Series,
        range: Range<i64>,
    ) -> Result<Vec<(i64, Point)>, BusError> {
        let mut points = Vec::new();
        for day in self.filled_days(place, series, &range).await? {
            let block = self.block(place, series.epoch, &series.probe, day).await?;
            let within = |point: &&Point| range.contains(&(day * DAY + i64::from(point.offset)));
            points.extend(block.points().iter().filter(within).map(|point| (day, *point)));
        }
        Ok(points)
    }

    async fn samples(
        &self,
        place: &Place,
        series: &Series,
        range: Range<i64>,
    ) -> Result<Vec<Sample>, BusError> {
        let filled = self.filled_days(place, series, &range).await?;
        let read = |day: i64| async move {
            let block = self.block(place, series.epoch, &series.probe, day).await?;
            Ok::<Vec<Sample>, BusError>(block.samples(day).collect())
        };
        let mut samples: Vec<Sample> =
            stream::iter(filled).map(read).buffered(READS_AT_ONCE).try_concat().await?;
        samples.retain(|(time, _)| range.contains(time));
        Ok(samples)
    }

    /// Reads no block but those at the two ends, however long the range.
    async fn summary(
        &self,
        place: &Place,
        series: &Series,
        range: Range<i64>,
    ) -> Result<Summary, BusError> {
        let start = ((range.start + DAY - 1).div_euclid(DAY) * DAY).min(range.end);
        let end = (range.end.div_euclid(DAY) * DAY).max(start);
        let edge = async |range: Range<i64>| {
            if range.is_empty() { Ok(vec![]) } else { self.samples(place, series, range).await }
        };
        let (before, whole, after) = tokio::try_join!(
            edge(range.start..start),
            self.summed_days(place, series, days(series, &(start..end))),
            edge(end..range.end)
        )?;
        let edges = Summary::of(&series.probe.metric, before.into_iter().chain(after));
        Ok(whole.into_values().map(|(_, summary)| summary).fold(edges, Summary::and))
    }

    async fn hours(
        &self,
        place: &Place,
        series: &Series,
        range: Range<i64>,
    ) -> Result<Hours, BusError> {
        self.stored_hours(place, series, range).await
    }
}
