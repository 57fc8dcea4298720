//! The devices of a farm: those on its log, and those that were only heard on the MQTT broker.

use std::sync::Arc;

use async_nats::jetstream::kv;
use opentelemetry::Context;
use smartfarm_jetstream::streams::{change_entry, entry, last_message};
use smartfarm_jetstream::{BusError, Doing};
use smartfarm_schemas::devices::{DeviceColumn, DeviceStatus};
use smartfarm_schemas::ids::{DeviceId, FarmId, Place};
use smartfarm_schemas::readings::{Readings, SIMULATED_DEVICE};
use smartfarm_schemas::time::Time;
use smartfarm_schemas::wire::{Malformed, to_json};
use smartfarm_schemas::zones::{Device, Zone};
use smartfarm_sensors::readings::Body;
use smartfarm_sensors::series::standard;

use crate::csv_headers::CsvHeaders;
use crate::readings::{Kept, ReadingsLog, first_subjects};
use crate::series::ZoneView;
use crate::zones::Zones;

/// Of those in a zone, and of those in none.
const MOST_LISTED: usize = 500;
const MOST_COLUMNS: usize = 100;
const SHOWN_CHARS: usize = 2000;

pub struct Devices {
    pub(crate) heard: kv::Store,
    pub(crate) csv_headers: Arc<CsvHeaders>,
    pub(crate) readings: Arc<ReadingsLog>,
    pub(crate) zones: Arc<Zones>,
}

/// As one message shows it.
fn status(
    message: &Readings,
    body: Result<Body, Malformed>,
    zone: &Zone,
    at: Time,
) -> DeviceStatus {
    let (mut columns, problem) = match body.and_then(|body| body.parse(message, zone, at)) {
        Ok(own) => (own.columns, own.receipt.rejected_rows.into_iter().next().map(|row| row.cause)),
        Err(cause) => (vec![], Some(cause.0)),
    };
    columns.truncate(MOST_COLUMNS);
    let confirmed = zone.devices.get(&message.device);
    DeviceStatus {
        id: message.device.clone(),
        zone: Some(message.place.zone.clone()),
        topic: confirmed.and_then(|own| own.topic.clone()),
        is_confirmed: confirmed.is_some(),
        last_seen: at,
        last_payload: shown(&String::from_utf8_lossy(&message.body)),
        problem,
        columns,
    }
}

/// Without the key with which a weather station also signs in at its maker's.
fn shown(payload: &str) -> String {
    let keyless = payload.strip_prefix("PASSKEY=").and_then(|rest| rest.split_once('&'));
    keyless.map_or(payload, |(_, rest)| rest).chars().take(SHOWN_CHARS).collect()
}

/// Some devices send each value in a message of its own.
fn add_columns(device: &mut DeviceStatus, earlier: impl IntoIterator<Item = DeviceColumn>) {
    for column in std::mem::take(&mut device.columns).into_iter().chain(earlier) {
        let all = &mut device.columns;
        if all.len() < MOST_COLUMNS && all.iter().all(|own| own.name != column.name) {
            all.push(column);
        }
    }
    device.columns.sort_by(|a, b| a.name.cmp(&b.name));
}

impl Devices {
    pub async fn list(&self, farm: &FarmId) -> Result<Vec<DeviceStatus>, BusError> {
        let (zones, mut all) = (self.zones.list(Some(farm)).await?, Vec::new());
        for last in self.readings.latest(farm, MOST_LISTED).await? {
            all.extend(self.on_the_log(last, &zones).await?);
        }
        for subject in first_subjects(
            &self.heard.stream,
            format!("{}{farm}.*", self.heard.prefix),
            MOST_LISTED,
        )
        .await?
        {
            let stored = last_message(&self.heard.stream, &subject).await?;
            let heard = stored.and_then(|own| serde_json::from_slice(&own.payload).ok());
            let Some(heard @ DeviceStatus { .. }) = heard else { continue };
            let home = zones.iter().find(|own| {
                own.record.zone.devices.get(&heard.id).is_some_and(|own| own.topic.is_some())
            });
            let zone = home.map(|own| own.place.zone.clone());
            // What is on the log is the newer, if a flag has come to follow its topic.
            all.retain(|own| {
                own.id != heard.id || own.zone == zone || own.last_seen > heard.last_seen
            });
            if all.iter().all(|own| own.id != heard.id || (zone.is_some() && own.zone != zone)) {
                all.push(DeviceStatus { is_confirmed: zone.is_some(), zone, ..heard });
            }
        }
        // The zone that it was moved from only has what it sent before.
        let placed = Vec::from_iter(
            all.iter()
                .filter(|own| own.topic.is_some() && own.zone.is_some())
                .map(|own| own.id.clone()),
        );
        all.retain(|own| own.topic.is_some() || !placed.contains(&own.id));
        all.sort_by_key(|own| (own.is_confirmed, own.zone.is_some()));
        Ok(all)
    }

    /// None for a log that was imported, for simulated readings, and for a device that is retired.
    async fn on_the_log(
        &self,
        Kept { sequence, stored_at, message }: Kept,
        zones: &[ZoneView],
    ) -> Result<Option<DeviceStatus>, BusError> {
        let (zone, id) =
            (zones.iter().find(|own| own.place == message.place), message.device.as_str());
        let settings = zone.map(|own| own.record.zone.clone()).unwrap_or_default();
        if message.is_history || id == SIMULATED_DEVICE || settings.has_retired(id) {
            return Ok(None);
        }
        let body = match Body::of(&message.body) {
            Ok(body) => Ok(self.csv_headers.apply(body, &message, sequence).await?),
            unreadable => unreadable,
        };
        let mut device = status(&message, body, &settings, stored_at);
        let mut earlier = Vec::new();
        if let Some(zone) = zone {
            let shown = zone.record.series.iter().filter(|own| own.epoch == zone.record.shown);
            for series in shown.filter(|own| own.probe.device == id) {
                let probe = &series.probe;
                if device.columns.iter().all(|own| own.name != probe.column) {
                    earlier.push(DeviceColumn {
                        name: probe.column.clone(),
                        value: zone
                            .latest_of(&probe.metric, series)
                            .await?
                            .map(|own| own.point.value),
                        metric: standard(&probe.metric).map(|_| probe.metric.clone()),
                        unit: None,
                        looks_like: series.doubt,
                    });
                }
            }
        }
        let told = settings.devices.get(&message.device).into_iter().flat_map(|own| &own.columns);
        earlier.extend(told.map(|(name, mapping)| DeviceColumn {
            name: name.clone(),
            value: None,
            metric: Some(mapping.metric.clone()),
            unit: mapping.unit.clone(),
            looks_like: None,
        }));
        add_columns(&mut device, earlier);
        Ok(Some(device))
    }

    /// Notes a message that no zone takes, if it measures anything that smartfarm knows.
    pub async fn hear(&self, message: &Readings, topic: String) -> Result<(), BusError> {
        let heard = status(message, Body::of(&message.body), &Zone::default(), Time::now());
        let is_known =
            |column: &DeviceColumn| column.metric.as_deref().and_then(standard).is_some();
        let heard = DeviceStatus { zone: None, topic: Some(topic), ..heard };
        let note = |stored: &[u8]| {
            let (mut device, earlier) =
                (heard.clone(), serde_json::from_slice::<DeviceStatus>(stored));
            add_columns(&mut device, earlier.map(|own| own.columns).unwrap_or_default());
            Ok((
                if device.columns.iter().any(is_known) {
                    to_json(&device)
                } else {
                    Default::default()
                },
                (),
            ))
        };
        change_entry(&self.heard, &format!("{}.{}", message.place.farm, message.device), note)
            .await
            .map(drop)
    }

    /// The one that it was heard on, or that a zone takes it from.
    pub async fn topic(&self, farm: &FarmId, id: &DeviceId) -> Result<Option<String>, BusError> {
        let zones = self.zones.list(Some(farm)).await?;
        let taken = zones.iter().find_map(|own| own.record.zone.devices.get(id)?.topic.clone());
        let (heard, _) = entry(&self.heard, &format!("{farm}.{id}")).await?;
        Ok(taken.or_else(|| serde_json::from_slice::<DeviceStatus>(&heard).ok()?.topic))
    }

    /// One that was taken from its own topic is again among those that no zone takes.
    pub async fn forget(
        &self,
        place: &Place,
        id: &DeviceId,
        trace: &Context,
    ) -> Result<(), BusError> {
        let mut all = self.list(&place.farm).await?.into_iter();
        let taken = all.find(|own| {
            own.id == *id && own.zone.as_ref() == Some(&place.zone) && own.topic.is_some()
        });
        self.zones.change(place, |zone| drop(zone.devices.remove(id)), trace).await?;
        if let Some(taken) = taken {
            let heard = DeviceStatus { zone: None, is_confirmed: false, ..taken };
            self.heard
                .put(format!("{}.{id}", place.farm), to_json(&heard))
                .await
                .doing("note a device")?;
        }
        Ok(())
    }

    /// A topic's readings go to one zone, so any other zone lets go of it.
    pub async fn confirm(
        &self,
        place: &Place,
        id: &DeviceId,
        device: &Device,
        trace: &Context,
    ) -> Result<(), BusError> {
        let insert = |zone: &mut Zone| drop(zone.devices.insert(id.clone(), device.clone()));
        self.zones.change(place, insert, trace).await?;
        for other in self.zones.list(Some(&place.farm)).await? {
            let takes_it = other.record.zone.devices.get(id).is_some_and(|own| own.topic.is_some());
            if device.topic.is_some() && takes_it && other.place != *place {
                // Its columns stay, since they say what the readings that it left there are.
                let let_go = |zone: &mut Zone| {
                    zone.devices.get_mut(id).into_iter().for_each(|own| own.topic = None)
                };
                self.zones.change(&other.place, let_go, trace).await?;
            }
        }
        Ok(())
    }
}
