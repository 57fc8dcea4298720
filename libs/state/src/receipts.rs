//! How a door hands readings in. It works out what `measure` will do with them, so that the receipt is true.

use std::sync::Arc;
use std::time::Duration;

use opentelemetry::Context;
use smartfarm_jetstream::topology::READINGS;
use smartfarm_jetstream::{Bus, BusError};
use smartfarm_schemas::StageName;
use smartfarm_schemas::ids::DeviceId;
use smartfarm_schemas::limits::{MAX_LOG_BYTES, MAX_SERIES};
use smartfarm_schemas::readings::{Readings, Receipt};
use smartfarm_schemas::time::Time;
use smartfarm_schemas::wire::Malformed;
use smartfarm_schemas::zones::{Probe, ZoneRecord};
use smartfarm_sensors::readings::{Body, Gathered, holds_true, nothing_measured};
use tokio::sync::Mutex;

use crate::csv_headers::CsvHeaders;
use crate::readings::ReadingsLog;
use crate::series::SeriesStore;
use crate::zones::Zones;

/// Fits one message on a server with the default `max_payload`.
const PIECE_BYTES: usize = 512 << 10;
/// How long a log waits for the one before it to be measured.
const MEASURE_PATIENCE: Duration = Duration::from_secs(60);

/// Readings that have been read once, and cut into messages.
struct Prepared {
    messages: Vec<Readings>,
    receipt: Receipt,
    points: Gathered,
}

/// What storing some points would come to.
#[derive(Default)]
struct Forecast {
    /// The most values of one column that find no room, and why.
    refused: Option<(usize, String)>,
    /// Stored values that would be overwritten with others.
    replaced: usize,
    /// Imported values that would give way to live ones.
    overruled: usize,
    /// The zone as it would be.
    record: ZoneRecord,
}

impl Prepared {
    fn new(whole: Readings, body: Body, record: &ZoneRecord) -> Result<Self, Malformed> {
        let (mut points, now) = (Gathered::default(), Time::now());
        let receipt = match (body.parse(&whole, &record.zone, now), &body) {
            // They become a dead letter, so nothing is lost.
            (Err(cause), Body::Rows(rows)) if !whole.is_history => {
                let rows = rows.trim().lines().count() as u64;
                let mut receipt = Receipt { rows, ..Default::default() };
                receipt.reject_many(rows, cause.0);
                receipt
            }
            (Ok(parsed), Body::Table(_))
                if parsed.columns.is_empty() && parsed.receipt.rows > 1 =>
            {
                return Err(nothing_measured(&parsed.receipt));
            }
            (Ok(parsed), _) if parsed.tracks.len() > MAX_SERIES => {
                let count = parsed.tracks.len();
                return Err(Malformed(format!(
                    "it holds {count} series, and a zone may have {MAX_SERIES}"
                )));
            }
            (parsed, _) => points.add(parsed?, &whole, (u64::MAX, now), &record.expiry),
        };
        let messages = match body {
            _ if whole.body.len() <= PIECE_BYTES => vec![whole],
            Body::Table(table) => {
                let date_order = Some(table.date_order());
                let piece = |(text, lines_left_out): (String, u64)| Readings {
                    body: text.into(),
                    lines_left_out,
                    date_order,
                    ..whole.clone()
                };
                table.pieces(PIECE_BYTES).into_iter().map(piece).collect()
            }
            _ => {
                return Err(Malformed(format!(
                    "JSON or bare rows may take {} KiB: send less at once, or CSV with its header",
                    PIECE_BYTES >> 10
                )));
            }
        };
        Ok(Self { messages, receipt, points })
    }

    fn rename(&mut self, device: &str) -> Result<(), Malformed> {
        self.points.rename(self.messages[0].device.as_str(), device);
        let device: DeviceId = device.parse()?;
        self.messages.iter_mut().for_each(|message| message.device = device.clone());
        Ok(())
    }
}

async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Malformed> + Send + 'static,
) -> Result<T, BusError> {
    let crashed = |_| BusError::Invalid("the parser crashed".into());
    Ok(tokio::task::spawn_blocking(work).await.map_err(crashed)??)
}

pub struct Receipts {
    pub(crate) bus: Bus,
    pub(crate) csv_headers: Arc<CsvHeaders>,
    pub(crate) readings: Arc<ReadingsLog>,
    pub(crate) series: Arc<SeriesStore>,
    pub(crate) zones: Arc<Zones>,
}

impl Receipts {
    /// Returns once all of it is stored. `is_named` says that the sender chose the device, and so
    /// means to replace what that device has for the same times.
    pub async fn take(
        &self,
        whole: Readings,
        is_named: bool,
        trace: &Context,
    ) -> Result<Receipt, BusError> {
        static UNNAMED_LOGS: Mutex<()> = Mutex::const_new(());
        if whole.body.len() > MAX_LOG_BYTES {
            let most = MAX_LOG_BYTES >> 20;
            return Err(BusError::Invalid(format!("the log is larger than {most} MiB: split it")));
        }
        let (bytes, is_history) = (whole.body.clone(), whole.is_history);
        let body = blocking(move || Body::of(&bytes)).await?;
        let is_table = matches!(body, Body::Table(_));
        let body =
            if is_history { body } else { self.csv_headers.apply(body, &whole, u64::MAX).await? };
        let record = self.zones.get(&whole.place).await?.record;
        let mut prepared = blocking(move || Prepared::new(whole, body, &record)).await?;

        let is_a_file = is_history || (is_table && prepared.receipt.rows > 1);
        let (_turn, forecast) = match is_a_file && !is_named {
            true => (Some(UNNAMED_LOGS.lock().await), self.set_apart(&mut prepared).await?),
            false => (None, self.forecast(&prepared).await?),
        };
        let Prepared { messages, mut receipt, .. } = prepared;
        match forecast.refused {
            Some((_, cause)) if is_history => {
                return Err(BusError::Invalid(format!("{cause}, so none of the log was stored")));
            }
            Some((rows, cause)) => receipt.reject_many(rows as u64, cause),
            None => {}
        }
        receipt.warnings.retain(|warning| holds_true(warning, &forecast.record));
        if forecast.overruled > 0 {
            let cause = "the device sent other values live for these times, and those stand";
            receipt.reject_many(forecast.overruled as u64, cause.into());
        }
        if forecast.replaced > 0 {
            let count = forecast.replaced;
            receipt.warnings.push(format!(
                "{count} values replace others that this device had for the same times"
            ));
        }
        for message in messages {
            receipt.sequence = self.readings.store(&message, trace).await?;
            receipt.device = Some(message.device);
        }
        Ok(receipt)
    }

    /// A log that would overwrite other values is another logger's, and gets the next free name.
    async fn set_apart(&self, prepared: &mut Prepared) -> Result<Forecast, BusError> {
        let (usual, mut count) = (prepared.messages[0].device.clone(), 1);
        loop {
            if self.is_measured(&prepared.messages[0]).await? {
                let forecast = self.forecast(prepared).await?;
                if forecast.replaced + forecast.overruled == 0 {
                    prepared.receipt.warnings.extend((count > 1).then(|| {
                        format!("{usual} has other values for these times, so this log is kept apart as the device {usual}-{count}: to replace values, name their device")
                    }));
                    return Ok(forecast);
                }
            }
            count += 1;
            prepared.rename(&format!("{usual}-{count}"))?;
        }
    }

    /// Whether all that its device has sent is in the series, after a wait if need be.
    async fn is_measured(&self, message: &Readings) -> Result<bool, BusError> {
        let Some(last) = self.readings.last_of_device(message).await? else {
            return Ok(true);
        };
        let wait = async {
            loop {
                let record = self.zones.get(&message.place).await?.record;
                if record.shown == record.epoch
                    && self.bus.done_through(StageName::Measure, READINGS).await? >= last
                {
                    return Ok(true);
                }
                tokio::time::sleep(Duration::from_millis(20)).await;
            }
        };
        tokio::time::timeout(MEASURE_PATIENCE, wait).await.unwrap_or(Ok(false))
    }

    async fn forecast(&self, prepared: &Prepared) -> Result<Forecast, BusError> {
        let (place, mut forecast) = (&prepared.messages[0].place, Forecast::default());
        let stored = self.zones.get(place).await?.record;
        forecast.record = ZoneRecord::clone(&stored);
        let admitted = prepared.points.admit(&mut forecast.record, stored.shown);
        for (probe, days, stored_as) in admitted {
            let is_known = |own: &Probe| {
                stored
                    .series
                    .iter()
                    .any(|series| series.epoch == stored.shown && series.probe == *own)
            };
            let mut refused = 0;
            for (day, points) in days {
                let mut block = match &stored_as {
                    Some(own) if is_known(own) => {
                        self.series.block(place, stored.shown, own, *day).await?
                    }
                    Some(_) => Default::default(),
                    None => {
                        refused += points.len();
                        continue;
                    }
                };
                let differing = block.contradictions(points);
                refused += block.merge_within(points, self.series.day_room()).len();
                let overruled = block.contradictions(points).min(differing);
                forecast.replaced += differing - overruled;
                forecast.overruled += overruled;
            }
            let refusal =
                (refused > 0).then(|| (refused, self.series.no_room(probe, stored_as.is_some())));
            forecast.refused = forecast.refused.max(refusal);
        }
        Ok(forecast)
    }
}
