//! Zone records in key-value: changed by compare-and-set, and mirrored in memory for reading.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use async_nats::jetstream::kv;
use opentelemetry::Context;
use smartfarm_jetstream::streams::{change_entry, entry, next_message, stored_json};
use smartfarm_jetstream::telemetry::traced;
use smartfarm_jetstream::{Bus, BusError, Doing};
use smartfarm_schemas::advice::{Advisory, FarmAdvisory};
use smartfarm_schemas::ids::{FarmId, Place};
use smartfarm_schemas::readings::MeasureInput;
use smartfarm_schemas::time::time_zone;
use smartfarm_schemas::wire::to_json;
use smartfarm_schemas::zones::{ZONE_FORMAT, Zone, ZoneRecord};
use tokio::sync::Mutex;

use crate::advisories::Advisories;
use crate::readings::ReadingsLog;
use crate::scrubs::{Deleted, Scrubs};
use crate::series::{SeriesStore, ZoneView, key};

#[derive(Default)]
pub struct ZoneMirror {
    sequence: u64,
    records: BTreeMap<Place, Arc<ZoneRecord>>,
}

fn parse(bytes: &[u8]) -> Result<ZoneRecord, BusError> {
    match stored_json::<ZoneRecord>(bytes)? {
        record if record.format > ZONE_FORMAT => {
            Err(BusError::Invalid(format!("zone format {} needs a later release", record.format)))
        }
        _ if bytes.is_empty() => {
            let zone = Zone { timezone: MACHINE_TIME_ZONE.clone(), ..Default::default() };
            Ok(ZoneRecord { format: ZONE_FORMAT, zone, ..Default::default() })
        }
        record => Ok(ZoneRecord { format: ZONE_FORMAT, ..record }),
    }
}

/// None on a machine that keeps UTC, which says nothing of where the farm is.
static MACHINE_TIME_ZONE: LazyLock<Option<String>> = LazyLock::new(|| {
    let name = std::env::var("TZ").ok().or_else(|| iana_time_zone::get_timezone().ok())?;
    let name = name.trim_start_matches(':');
    (time_zone(name).is_ok() && !name.ends_with("UTC")).then(|| name.to_owned())
});

pub struct Zones {
    pub(crate) bus: Bus,
    pub(crate) bucket: kv::Store,
    pub(crate) mirror: Mutex<ZoneMirror>,
    pub(crate) advisories: Arc<Advisories>,
    pub(crate) readings: Arc<ReadingsLog>,
    pub(crate) scrubs: Arc<Scrubs>,
    pub(crate) series: Arc<SeriesStore>,
}

impl Zones {
    /// Those of one farm or of all, with every change that was stored before this call.
    pub async fn list(&self, farm: Option<&FarmId>) -> Result<Vec<ZoneView>, BusError> {
        let (mut mirror, filter) = (self.mirror.lock().await, format!("{}*.*", self.bucket.prefix));
        while let Some(message) =
            next_message(&self.bucket.stream, &filter, mirror.sequence + 1).await?
        {
            let (farm, zone) =
                message.subject[self.bucket.prefix.len()..].split_once('.').unwrap_or_default();
            match (Place::parse(farm, zone), parse(&message.payload)) {
                (Ok(place), _) if message.payload.is_empty() => drop(mirror.records.remove(&place)),
                (Ok(place), Ok(record)) => drop(mirror.records.insert(place, Arc::new(record))),
                _ => tracing::error!(subject = %message.subject, "skipped a zone's record"),
            }
            mirror.sequence = message.sequence;
        }
        let own =
            mirror.records.iter().filter(|(place, _)| farm.is_none_or(|farm| place.farm == *farm));
        Ok(own
            .map(|(place, record)| ZoneView {
                series: self.series.clone(),
                place: place.clone(),
                record: record.clone(),
            })
            .collect())
    }

    /// A zone that does not exist is an empty one.
    pub async fn get(&self, place: &Place) -> Result<ZoneView, BusError> {
        let record = parse(&entry(&self.bucket, &key(place)).await?.0)?;
        Ok(ZoneView { series: self.series.clone(), place: place.clone(), record: Arc::new(record) })
    }

    /// Applies `change` to the current record, again if another writer came between.
    pub async fn update<T>(
        &self,
        place: &Place,
        change: impl Fn(&mut ZoneRecord) -> T,
    ) -> Result<(ZoneRecord, T), BusError> {
        let changed = |stored: &[u8]| {
            let mut record = parse(stored)?;
            let result = change(&mut record);
            Ok((to_json(&record), (record, result)))
        };
        Ok(change_entry(&self.bucket, &key(place), changed).await?.0)
    }

    /// As `update`, but a zone that was deleted stays so, and comes back as an empty record.
    pub async fn update_existing(
        &self,
        place: &Place,
        change: impl Fn(&mut ZoneRecord),
    ) -> Result<ZoneRecord, BusError> {
        let changed = |stored: &[u8]| {
            let mut record = parse(stored)?;
            if stored.is_empty() {
                return Ok((Default::default(), record));
            }
            change(&mut record);
            Ok((to_json(&record), record))
        };
        Ok(change_entry(&self.bucket, &key(place), changed).await?.0)
    }

    /// Returns false, and changes nothing, if the zone is no longer at `revision`.
    pub async fn set(
        &self,
        place: &Place,
        given: &Zone,
        revision: Option<&str>,
        trace: &Context,
    ) -> Result<bool, BusError> {
        let replace = |zone: &mut Zone| {
            let is_current = revision.is_none_or(|own| own == zone.revision());
            if is_current {
                let timezone = given.timezone.clone().or(zone.timezone.take());
                *zone =
                    Zone { timezone, devices: std::mem::take(&mut zone.devices), ..given.clone() };
            }
            is_current
        };
        self.change(place, replace, trace).await
    }

    /// If this changes how readings are read, `measure` reads them all again.
    pub async fn change<T>(
        &self,
        place: &Place,
        change: impl Fn(&mut Zone) -> T,
        trace: &Context,
    ) -> Result<T, BusError> {
        let set = |record: &mut ZoneRecord| {
            let mut zone = record.zone.clone();
            let result = change(&mut zone);
            if !record.zone.reads_like(&zone) {
                record.epoch += 1;
                record.warnings.clear();
            }
            if (&record.zone.crop, &record.zone.stage) != (&zone.crop, &zone.stage) {
                record.guards_of_manuals.clear();
            }
            record.zone = zone;
            result
        };
        let (record, result) = self.update(place, set).await?;
        if record.shown != record.epoch {
            self.bus.store(traced(MeasureInput::again(place), trace)).await?;
        }
        Ok(result)
    }

    /// Has `measure` build a zone's series anew, beside those that are shown.
    pub async fn measure_again(&self, place: &Place, trace: &Context) -> Result<(), BusError> {
        self.update_existing(place, |record| record.epoch += 1).await?;
        self.bus.store(traced(MeasureInput::again(place), trace)).await.map(drop)
    }

    /// With its readings, rules and advisories. Those who heard of an open one get `last_words`.
    pub async fn delete(&self, place: &Place, last_words: Vec<Advisory>) -> Result<(), BusError> {
        self.readings.purge(place).await?;
        let SeriesStore { bucket: blocks, roll_ups, .. } = &*self.series;
        for (stream, filter) in [
            (&self.advisories.stream, place.subject("advisory")),
            (&blocks.stream, format!("{}{}", blocks.prefix, key(place))),
            (&roll_ups.stream, format!("{}{}", roll_ups.prefix, key(place))),
        ] {
            stream.purge().filter(format!("{filter}.>")).await.doing("purge a zone")?;
        }
        self.bucket.put(key(place), Default::default()).await.doing("delete a zone")?;
        self.scrubs.note_deleted(Deleted::Zone).await?;
        for advisory in last_words {
            let advisory = FarmAdvisory { farm: place.farm.clone(), advisory };
            self.advisories.announce(&advisory, &Context::new()).await?;
        }
        Ok(())
    }
}
