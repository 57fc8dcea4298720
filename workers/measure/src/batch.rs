//! The points of many messages of one zone, gathered so that each block is written once.

use std::collections::{BTreeMap, BTreeSet};

use futures::future::try_join_all;
use smartfarm_jetstream::{BusError, Outcome};
use smartfarm_schemas::ids::Place;
use smartfarm_schemas::readings::{OTHER_DEVICES, Readings, Receipt};
use smartfarm_schemas::time::Time;
use smartfarm_schemas::wire::Malformed;
use smartfarm_schemas::zones::{Probe, ZoneRecord};
use smartfarm_sensors::readings::{Body, Days, Gathered, holds_true};
use smartfarm_sensors::series::share;
use smartfarm_state::FarmState;

/// Once its messages come to this, a batch is stored and a new one begun.
pub const BATCH_BYTES: usize = 4 << 20;
const MOST_WARNINGS: usize = 10;

#[derive(Default)]
pub struct Batch {
    points: Gathered,
    /// By sequence.
    receipts: BTreeMap<u64, (Readings, Receipt)>,
}

/// By a message's sequence: the most values of one column that found no room, and why.
type Refusals = BTreeMap<u64, (u64, String)>;

impl Batch {
    pub fn add(
        &mut self,
        body: &Body,
        message: &Readings,
        sequence: u64,
        stored_at: Time,
        record: &ZoneRecord,
    ) -> Result<(), Malformed> {
        let parsed = body.parse(message, &record.zone, stored_at)?;
        let receipt = self.points.add(parsed, message, (sequence, stored_at), &record.expiry);
        self.receipts.insert(sequence, (message.clone(), Receipt { sequence, ..receipt }));
        Ok(())
    }

    pub fn has_live_points(&self) -> bool {
        self.points.has_live_points()
    }

    pub async fn store(
        &mut self,
        state: &FarmState,
        place: &Place,
        epochs: &BTreeSet<u32>,
    ) -> Outcome {
        let mut refusals = Refusals::new();
        for epoch in epochs.iter().filter(|_| !self.points.is_empty()) {
            refusals = self.store_epoch(state, place, *epoch).await?;
        }
        for (sequence, (message, mut receipt)) in std::mem::take(&mut self.receipts) {
            if let Some((rows, cause)) = refusals.remove(&sequence) {
                receipt.reject_many(rows, cause);
            }
            if receipt.rejected > 0 {
                state.readings.reject(&message, receipt).await?;
            }
        }
        Ok(())
    }

    async fn store_epoch(
        &self,
        state: &FarmState,
        place: &Place,
        epoch: u32,
    ) -> Result<Refusals, BusError> {
        let admit = |record: &mut ZoneRecord| {
            let admitted = self.points.admit(record, epoch);
            if epoch == record.epoch {
                let warnings = self.receipts.values().flat_map(|(_, receipt)| &receipt.warnings);
                let room = MOST_WARNINGS.saturating_sub(record.warnings.len());
                let warnings = warnings.filter(|own| holds_true(own, record)).take(room);
                record.warnings.extend(Vec::from_iter(warnings.cloned()));
            }
            admitted
        };
        // Many probes may share a series, and its blocks are still written once.
        let mut series: BTreeMap<(Probe, bool), Days> = BTreeMap::new();
        for (probe, days, stored_as) in state.zones.update(place, admit).await?.1 {
            let key = stored_as.map_or_else(|| (probe.clone(), false), |own| (own, true));
            let own = series.entry(key).or_default();
            days.iter().for_each(|(day, points)| own.entry(*day).or_default().extend(points));
        }
        let shared = series.iter_mut().filter(|((probe, _), _)| probe.device == OTHER_DEVICES);
        shared.flat_map(|(_, days)| days.values_mut()).for_each(|points| share(points));
        let merges = series.iter().map(|((probe, has_series), days)| async move {
            match has_series {
                true => state.series.merge(place, epoch, probe, days).await,
                false => Ok(days.values().flatten().copied().collect()),
            }
        });
        let mut refusals = Refusals::new();
        let refused = try_join_all(merges.collect::<Vec<_>>()).await?;
        for ((probe, has_series), mut points) in series.keys().zip(refused) {
            points.sort_by_key(|point| point.sequence);
            for own in points.chunk_by(|a, b| a.sequence == b.sequence) {
                let worst = refusals.entry(own[0].sequence).or_default();
                *worst =
                    worst.clone().max((own.len() as u64, state.series.no_room(probe, *has_series)));
            }
        }
        Ok(refusals)
    }
}
