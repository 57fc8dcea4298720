//! Builds a zone's series anew from the log, beside those that are shown, and then shows them.

use std::collections::HashMap;

use smartfarm_jetstream::{BusError, Outcome};
use smartfarm_schemas::ids::{DeviceId, Place};
use smartfarm_schemas::zones::ZoneRecord;
use smartfarm_sensors::readings::Body;
use smartfarm_state::{Headers, Kept};

use crate::Measure;
use crate::batch::{BATCH_BYTES, Batch};

impl Measure {
    pub(crate) async fn read_again(&self, place: &Place) -> Outcome {
        let record = self.state.zones.get(place).await?.record;
        let (epoch, earlier) = (record.epoch, record.shown);
        if epoch == earlier {
            return Ok(());
        }
        let (mut batch, mut bytes, mut log) =
            (Batch::default(), 0, self.state.readings.of_zone(place));
        let mut headers: HashMap<DeviceId, Headers> = HashMap::new();
        while let Some(Kept { sequence, stored_at, message }) = log.next().await? {
            let known = headers.entry(message.device.clone()).or_default();
            known.note(sequence, &message);
            if let Ok(body) = Body::of(&message.body) {
                let body = if let Some(header) = known.before(sequence) {
                    body.under(header)
                } else {
                    body
                };
                // What cannot be read became a dead letter when it came.
                batch.add(&body, &message, sequence, stored_at, &record).ok();
            }
            bytes += message.body.len();
            if bytes > BATCH_BYTES {
                if self.is_deleted(place, epoch).await? {
                    return Ok(());
                }
                std::mem::take(&mut batch).store(&self.state, place, &[epoch].into()).await?;
                bytes = 0;
            }
        }
        let zone = self.state.zones.get(place).await?;
        let live = self.state.retention.carry_over(&zone, epoch).await?;
        if self.is_deleted(place, epoch).await? {
            return Ok(());
        }
        batch.store(&self.state, place, &[epoch].into()).await?;
        let show = |record: &mut ZoneRecord| {
            // The zone may have been deleted meanwhile, and then counts from 0 again.
            record.show(record.shown.max(epoch.min(record.epoch)));
            for own in record.series.iter_mut().filter(|own| own.epoch == epoch) {
                own.is_live |= live.contains(&own.probe);
            }
        };
        let record = self.state.zones.update_existing(place, show).await?;
        for old in earlier..record.shown {
            self.state.series.purge_epoch(place, old).await?;
        }
        Ok(())
    }

    /// If so, what was written since is purged as well.
    async fn is_deleted(&self, place: &Place, epoch: u32) -> Result<bool, BusError> {
        let is_deleted = self.state.zones.get(place).await?.record.epoch < epoch;
        if is_deleted {
            self.state.series.purge_epoch(place, epoch).await?;
        }
        Ok(is_deleted)
    }
}
