//! Every stream that is on the disk, for all farms. The views follow from them.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Seek;
use std::time::Duration;

use futures::TryStreamExt;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use smartfarm_jetstream::topology::{
    ALERTING, ALERTS, CATALOG, FOLLOWED, INBOX, ORIGINALS, PACKED, PRODUCTS, READINGS, RECIPIENTS,
    ROLL_UPS, SETTINGS, TOKENS, ZONES,
};
use smartfarm_jetstream::{Bus, Doing, SnapshotLabel};
use smartfarm_schemas::StageName;
use smartfarm_schemas::time::Time;
use smartfarm_schemas::wire::to_json;

use super::archive::{Archive, Writer};
use super::{Result, TransferError, unreadable};
use crate::FarmState;

const FORMAT: u32 = 1;
const LABEL: &str = "backup.json";
/// Before each try. Tries that follow each other at once would all meet the same short burst of work.
const PAUSE_SECONDS: [u64; 5] = [0, 2, 4, 8, 16];
const MOST_TRIES_OF_A_BUCKET: usize = 100;

#[derive(Serialize, Deserialize)]
struct Label {
    format: u32,
    taken: Time,
    profile: Value,
    streams: BTreeMap<String, SnapshotLabel>,
}

fn member(stream: &str) -> String {
    format!("streams/{stream}.tar.s2")
}

/// The streams are copied in turn, so it starts again if a document changes or readings expire meanwhile.
pub async fn back_up(bus: &Bus, profile: Value, file: &File) -> Result<()> {
    for seconds in PAUSE_SECONDS {
        tokio::time::sleep(Duration::from_secs(seconds)).await;
        let before = joint_changes(bus).await?;
        let mut file = file.try_clone()?;
        file.set_len(0).and_then(|()| file.rewind())?;
        let (mut archive, mut streams) = (Writer::new(file), BTreeMap::new());
        for name in stored_streams(bus).await? {
            let (label, snapshot) = whole_snapshot(bus, &name).await?;
            archive.add(&member(&name), snapshot)?;
            streams.insert(name, label);
        }
        if joint_changes(bus).await? == before {
            let label = Label { format: FORMAT, taken: Time::now(), profile, streams };
            archive.add_bytes(LABEL, &to_json(&label))?;
            return Ok(archive.finish()?.sync_all()?);
        }
    }
    let why =
        "documents kept changing: back up once the ingest is over, or with the system stopped";
    Err(TransferError::Conflict(why.into()))
}

async fn whole_snapshot(bus: &Bus, stream: &str) -> Result<(SnapshotLabel, File)> {
    for _ in 0..MOST_TRIES_OF_A_BUCKET {
        let before = vital_changes(bus, stream).await?;
        let mut snapshot = tokio::fs::File::from_std(tempfile::tempfile()?);
        let label = bus.snapshot(stream, &mut snapshot).await?;
        if vital_changes(bus, stream).await? == before {
            return Ok((label, snapshot.into_std().await));
        }
    }
    Err(TransferError::Conflict(format!("{stream} kept changing: back up with the system stopped")))
}

/// A file that `back_up` made, with its checksums checked.
pub struct Backup {
    archive: Archive,
    label: Label,
}

impl Backup {
    pub fn open(file: File) -> Result<Self> {
        let archive = Archive::open(file)?;
        if !archive.has(LABEL) {
            return Err(unreadable("it is no backup; an export is for `smartfarm import`"));
        }
        Ok(Self { label: archive.label(LABEL, FORMAT)?, archive })
    }

    /// As it was given to `back_up`.
    pub fn profile(&self) -> &Value {
        &self.label.profile
    }

    /// No worker may be running.
    pub async fn restore(self, bus: &Bus) -> Result<()> {
        let replicas = bus.replicas().await?;
        for (name, label) in self.label.streams {
            bus.restore(label, replicas, self.archive.stream(&member(&name))?).await?;
        }
        // The views are gone or of another time, and readings may have come while the series were copied.
        for stage in [StageName::Index, StageName::Measure] {
            bus.rewind(stage).await?;
        }
        // The copy of the series may lack what was written meanwhile, and a rewind reads no packs.
        let zones = FarmState::open(bus.clone()).await?.zones.clone();
        for zone in zones.list(None).await? {
            zones.measure_again(&zone.place, &Default::default()).await?;
        }
        Ok(())
    }
}

/// Our streams that are on the disk, each before those that it follows from. A later snapshot
/// may hold more than an earlier one knows of, and a replay makes up for that.
async fn stored_streams(bus: &Bus) -> Result<Vec<String>> {
    let all: Vec<_> = bus.jetstream.streams().try_collect().await.doing("list streams")?;
    let is_kept = |config: &async_nats::jetstream::stream::Config| {
        let own = ["SMARTFARM_", "KV_smartfarm-", "OBJ_smartfarm-"];
        config.storage == async_nats::jetstream::stream::StorageType::File
            && own.iter().any(|prefix| config.name.starts_with(prefix))
            && !config.name.starts_with(crate::feed::STREAM_PREFIX)
    };
    let mut names: Vec<String> =
        all.into_iter().map(|info| info.config).filter(is_kept).map(|own| own.name).collect();
    // What has left the readings by their turn is in the packs by theirs.
    names.sort_by_key(|name| (name == PACKED, name == READINGS, name.clone()));
    Ok(names)
}

/// Grows with every upload, deletion and step of a document, and with every roll-up.
async fn joint_changes(bus: &Bus) -> Result<u64> {
    let mut changes = 0;
    for name in
        [INBOX, &format!("KV_{CATALOG}"), &format!("OBJ_{ORIGINALS}"), &format!("KV_{ROLL_UPS}")]
    {
        let stream = bus.jetstream.get_stream(name).await.doing("open a stream")?;
        changes += stream.cached_info().state.last_sequence;
    }
    Ok(changes)
}

/// For a bucket that nothing could rebuild: how often it has been written. A key that is
/// written while the server packs its bucket may be left out.
async fn vital_changes(bus: &Bus, stream: &str) -> Result<u64> {
    let is_vital = |bucket| {
        [ZONES, TOKENS, SETTINGS, FOLLOWED, RECIPIENTS, ALERTING, ALERTS, PRODUCTS]
            .contains(&bucket)
    };
    match stream.strip_prefix("KV_").is_some_and(is_vital) {
        true => Ok(bus.extent(stream).await?.1),
        false => Ok(0),
    }
}
