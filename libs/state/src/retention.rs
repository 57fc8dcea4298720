//! Lets the readings of zones that have a `keep_days` expire. Any number of processes may do so at once.

use std::sync::Arc;

use smartfarm_jetstream::topology::READINGS;
use smartfarm_jetstream::{Bus, BusError};
use smartfarm_schemas::StageName;
use smartfarm_schemas::retention::Expiry;
use smartfarm_schemas::time::{DAY, HOUR, Time};
use smartfarm_schemas::zones::{Probe, Series, Zone, ZoneRecord};
use smartfarm_sensors::SeriesSource;
use smartfarm_sensors::readings::{Days, mapping_of};

use crate::readings::ReadingsLog;
use crate::series::{PAGE_DAYS, ZoneView, days, pages};
use crate::zones::Zones;

/// From closing some days to rolling them up: for writes under way, and for a slip to be undone.
const GRACE: i64 = HOUR;
/// So that a probe which has fallen silent still has its last value, and its rhythm.
const LAST_DAYS: i64 = 3;

pub struct Retention {
    pub(crate) bus: Bus,
    pub(crate) readings: Arc<ReadingsLog>,
    pub(crate) zones: Arc<Zones>,
}

impl Retention {
    /// Takes the zone's next step, if one is due. A step that is cut short is taken again.
    pub async fn step(&self, zone: &ZoneView, now: Time) -> Result<(), BusError> {
        let (record, expiry) = (&zone.record, zone.record.expiry);
        let due_before = record.zone.keep_days.map_or(0, |days| now.0 / DAY - i64::from(days));
        // What a held column is has yet to be said, and only its readings can then be read anew.
        let is_settled = record.shown == record.epoch && record.held_series().next().is_none();
        let next = if expiry.rolled_before > now.0 / DAY {
            // The clock was far ahead, and has been put right.
            let today = now.0 / DAY;
            let freed_before = expiry.freed_before.min(today);
            Expiry { closed_before: today, rolled_before: today, freed_before, ..expiry }
        } else if expiry.freed_before < expiry.rolled_before {
            self.free(zone).await?;
            Expiry { freed_before: expiry.rolled_before, ..expiry }
        } else if expiry.closed_before > due_before.max(expiry.rolled_before) {
            Expiry { closed_before: expiry.rolled_before, ..expiry }
        } else if is_settled && expiry.rolled_before < expiry.closed_before {
            if now.0 < expiry.closed_at.0 + GRACE || !self.roll_up(zone).await? {
                return Ok(());
            }
            Expiry { rolled_before: expiry.closed_before, ..expiry }
        } else if is_settled && expiry.closed_before < due_before {
            let closed_after = self.bus.extent(READINGS).await?.1;
            Expiry { closed_before: due_before, closed_at: now, closed_after, ..expiry }
        } else {
            return Ok(());
        };
        let advance = |stored: &mut ZoneRecord| {
            if is_unchanged(record, stored) {
                stored.expiry = next;
            }
        };
        self.zones.update_existing(&zone.place, advance).await.map(drop)
    }

    /// Copies into a new epoch the last days of the probes that fell silent before the horizon, which
    /// the log no longer gives. Returns those that were live, since their alarms must stay open.
    pub async fn carry_over(
        &self,
        ZoneView { series, place, record }: &ZoneView,
        epoch: u32,
    ) -> Result<Vec<Probe>, BusError> {
        let is_carried = |own: &&Series| {
            own.last_day < record.expiry.rolled_before && !is_remapped(&own.probe, &record.zone)
        };
        let mut live = Vec::new();
        for own in Vec::from_iter(record.shown_series().filter(is_carried)) {
            let (end, mut last) = ((own.last_day + 1) * DAY, Days::new());
            for (day, point) in series.points(place, own, end - LAST_DAYS * DAY..end).await? {
                last.entry(day).or_default().push(point);
            }
            series.merge(place, epoch, &own.probe, &last).await?;
            live.extend(own.is_live.then(|| own.probe.clone()));
        }
        Ok(live)
    }

    /// Returns whether all of it was done.
    async fn roll_up(
        &self,
        ZoneView { series, place, record }: &ZoneView,
    ) -> Result<bool, BusError> {
        let Expiry { rolled_before, closed_before, closed_after, .. } = record.expiry;
        if self.bus.done_through(StageName::Measure, READINGS).await? < closed_after {
            return Ok(false);
        }
        // What was measured last may have brought a series that `record` lacks.
        let current = self.zones.get(place).await?.record;
        for own in Vec::from_iter(current.shown_series()) {
            let due = days(own, &(rolled_before * DAY..closed_before * DAY));
            for page in pages(&due) {
                let days = due.start.max(page * PAGE_DAYS)..due.end.min((page + 1) * PAGE_DAYS);
                let hours = series.roll_up(place, own, days.clone()).await?;
                // Otherwise another process may have freed these days while they were read.
                if !is_unchanged(record, &self.zones.get(place).await?.record) {
                    return Ok(false);
                }
                series.store_hours(place, &own.probe, days, &hours).await?;
            }
        }
        Ok(true)
    }

    async fn free(&self, ZoneView { series, place, record }: &ZoneView) -> Result<(), BusError> {
        for own in Vec::from_iter(record.shown_series()) {
            let before = record.expiry.rolled_before.min(own.last_day + 1 - LAST_DAYS);
            series.drop_days(place, own, before).await?;
        }
        // A device with a wrong time zone dates its readings up to a day ahead.
        self.readings.drop_packs(place, Time(record.expiry.horizon() - DAY)).await
    }
}

fn is_remapped(probe: &Probe, zone: &Zone) -> bool {
    let sender = probe.device.split('/').next();
    let device = zone.devices.iter().find(|(id, _)| Some(id.as_str()) == sender);
    let told = device.and_then(|(_, own)| mapping_of(&probe.column, &own.columns));
    told.or(mapping_of(&probe.column, &zone.columns)).is_some_and(|own| own.metric != probe.metric)
}

fn is_unchanged(before: &ZoneRecord, now: &ZoneRecord) -> bool {
    let basis =
        |own: &ZoneRecord| (own.expiry, own.epoch, own.zone.keep_days, own.held_series().count());
    basis(before) == basis(now)
}
