//! A bucket of JSON records under `FARM.NAME`, changed by compare-and-set and mirrored in memory.

use std::collections::BTreeMap;
use std::sync::Arc;

use async_nats::jetstream::kv;
use serde::Serialize;
use serde::de::DeserializeOwned;
use smartfarm_jetstream::BusError;
use smartfarm_jetstream::streams::{change_entry, next_message, stored_json};
use smartfarm_schemas::ids::FarmId;
use smartfarm_schemas::wire::to_json;
use tokio::sync::Mutex;

pub type ByFarm<T> = BTreeMap<FarmId, BTreeMap<String, Arc<T>>>;

pub struct Records<T> {
    bucket: kv::Store,
    /// The newest that this release reads.
    format: u32,
    /// With how far the bucket has been read.
    mirror: Mutex<(u64, Arc<ByFarm<T>>)>,
}

impl<T: Serialize + DeserializeOwned> Records<T> {
    pub fn new(bucket: kv::Store, format: u32) -> Self {
        Self { bucket, format, mirror: Mutex::default() }
    }

    /// An empty value is a record that was removed.
    fn parse(&self, bytes: &[u8]) -> Result<Option<T>, BusError> {
        match stored_json::<serde_json::Value>(bytes)?["format"].as_u64() {
            Some(format) if format > self.format.into() => Err(BusError::Invalid(format!(
                "format {format} of {} needs a later release",
                self.bucket.name
            ))),
            _ => stored_json(bytes),
        }
    }

    /// With every change that was stored before this call.
    pub async fn all(&self) -> Result<Arc<ByFarm<T>>, BusError> {
        let (mut mirror, filter) = (self.mirror.lock().await, format!("{}*.*", self.bucket.prefix));
        while let Some(message) = next_message(&self.bucket.stream, &filter, mirror.0 + 1).await? {
            let (farm, name) =
                message.subject[self.bucket.prefix.len()..].split_once('.').unwrap_or_default();
            let all = Arc::make_mut(&mut mirror.1);
            match (farm.parse(), self.parse(&message.payload)) {
                (Ok(farm), Ok(Some(record))) => {
                    drop(all.entry(farm).or_default().insert(name.to_owned(), Arc::new(record)))
                }
                (Ok(farm), Ok(None)) => drop(all.entry(farm).or_default().remove(name)),
                _ => tracing::error!(subject = %message.subject, "skipped a record"),
            }
            mirror.0 = message.sequence;
        }
        Ok(mirror.1.clone())
    }

    pub async fn of(&self, farm: &FarmId) -> Result<BTreeMap<String, Arc<T>>, BusError> {
        Ok(self.all().await?.get(farm).cloned().unwrap_or_default())
    }

    /// Applies `change` to the current record, again if another writer came between.
    pub async fn change<R>(
        &self,
        farm: &FarmId,
        name: &str,
        change: impl Fn(&mut Option<T>) -> R,
    ) -> Result<R, BusError> {
        let changed = |stored: &[u8]| {
            let mut record = self.parse(stored)?;
            let result = change(&mut record);
            Ok((record.as_ref().map(to_json).unwrap_or_default(), result))
        };
        Ok(change_entry(&self.bucket, &format!("{farm}.{name}"), changed).await?.0)
    }
}
