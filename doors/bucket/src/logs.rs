//! An object under `readings/ZONE/` is a sensor log. Deleting it later deletes no readings.

use opentelemetry::Context;
use smartfarm_formats::{is_packed, sheets_as_text};
use smartfarm_jetstream::{Failure, Outcome};
use smartfarm_schemas::ids::{FarmId, Place, ZoneId};
use smartfarm_schemas::limits::MAX_LOG_BYTES;
use smartfarm_schemas::readings::{IMPORT_DEVICE, Readings};
use smartfarm_schemas::wire::Malformed;
use smartfarm_sensors::readings::log_among;
use tokio::fs::File;
use tokio::io::{AsyncReadExt, AsyncSeekExt};

use crate::Bucket;

impl Bucket {
    pub(crate) async fn import(
        &self,
        farm: &FarmId,
        zone: Result<ZoneId, Malformed>,
        mut file: File,
        trace: &Context,
    ) -> Outcome {
        let (refused, mut bytes) = (|error: Malformed| Failure::Rejected(error.0), Vec::new());
        let place = Place { farm: farm.clone(), zone: zone.map_err(refused)? };
        let read = async {
            file.rewind().await?;
            file.take(MAX_LOG_BYTES as u64 + 1).read_to_end(&mut bytes).await
        };
        read.await.map_err(|error| Failure::Retry(error.to_string()))?;
        if is_packed(&bytes) {
            let text =
                tokio::task::spawn_blocking(|| sheets_as_text(bytes).and_then(log_among)).await;
            let crashed = |_| Failure::Rejected("the parser crashed".into());
            bytes = text.map_err(crashed)?.map_err(refused)?.into();
        }
        let log = Readings {
            is_history: true,
            ..Readings::new(place, IMPORT_DEVICE.parse().map_err(refused)?, bytes.into())
        };
        self.state.receipts.take(log, false, trace).await?;
        Ok(())
    }
}
