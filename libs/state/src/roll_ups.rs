//! The hourly roll-ups of readings that have expired. Nothing could rebuild them, so they belong to no epoch.

use std::ops::Range;

use futures::{StreamExt, TryStreamExt, stream};
use smartfarm_jetstream::BusError;
use smartfarm_jetstream::streams::{change_entry, entry};
use smartfarm_schemas::ids::Place;
use smartfarm_schemas::time::{DAY, HOUR};
use smartfarm_schemas::zones::{Probe, Series};
use smartfarm_sensors::series::Hours;
use smartfarm_sensors::{READS_AT_ONCE, SeriesSource};

use crate::series::{PAGE_DAYS, SeriesStore, days, key, pages, probe_key};

fn page_key(place: &Place, probe: &Probe, page: i64) -> String {
    format!("{}.{}.{page}", key(place), probe_key(probe))
}

impl SeriesStore {
    /// Ranges that follow one another share no hour and leave none out. One within an hour gets that hour.
    pub(crate) async fn stored_hours(
        &self,
        place: &Place,
        series: &Series,
        range: Range<i64>,
    ) -> Result<Hours, BusError> {
        let read = |page| async move {
            let stored = entry(&self.roll_ups, &page_key(place, &series.probe, page)).await?.0;
            Ok::<_, BusError>(Hours::from_bytes(&stored)?.0)
        };
        let pages = stream::iter(pages(&days(series, &range))).map(read).buffered(READS_AT_ONCE);
        let all = pages.try_collect::<Vec<_>>().await?.into_iter().flatten();
        let [first, end] = [range.start, range.end].map(|time| time.div_euclid(HOUR) * HOUR);
        let starts = first..end.max(first + HOUR);
        Ok(Hours(all.filter(|(start, _)| starts.contains(start)).collect()))
    }

    /// What the readings of some days come to.
    pub(crate) async fn roll_up(
        &self,
        place: &Place,
        series: &Series,
        days: Range<i64>,
    ) -> Result<Hours, BusError> {
        let mut hours = Hours::default();
        for day in self.summed_days(place, series, days).await?.into_keys() {
            let samples = self.samples(place, series, day * DAY..(day + 1) * DAY).await?;
            hours.0.extend(Hours::of(&series.probe.metric, &samples).0);
        }
        Ok(hours)
    }

    /// Replaces the roll-ups of some days, which lie on one page.
    pub(crate) async fn store_hours(
        &self,
        place: &Place,
        probe: &Probe,
        days: Range<i64>,
        made: &Hours,
    ) -> Result<(), BusError> {
        let replace = |stored: &[u8]| {
            let mut hours = Hours::from_bytes(stored)?;
            hours.0.retain(|start, _| !days.contains(&(start / DAY)));
            hours.0.extend(made.0.clone());
            Ok((if hours.0.is_empty() { vec![] } else { hours.to_bytes() }.into(), ()))
        };
        let key = page_key(place, probe, days.start / PAGE_DAYS);
        change_entry(&self.roll_ups, &key, replace).await.map(drop)
    }
}
