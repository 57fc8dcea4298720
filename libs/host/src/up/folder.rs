//! The data folder. `nats/` is the truth; `views/` can be made again from it.

use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use serde::{Deserialize, Serialize};
use smartfarm_client::drafts::write_whole;

use crate::args::Profile;

const FORMAT: u32 = 2;
const IDENTITY: &str = "folder.json";
pub const ENDPOINTS: &str = "endpoints.json";
/// A process that was killed keeps its lock until the disk has finished its writes.
const LOCK_PATIENCE: Duration = Duration::from_secs(10);

pub struct DataFolder {
    root: PathBuf,
    /// The last run was not stopped by anyone: it was killed, or the power failed.
    pub was_abandoned: bool,
    /// The kernel releases it however this process ends.
    lock: File,
}

#[derive(Serialize, Deserialize)]
struct Identity {
    format: u32,
    models: Profile,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Endpoints {
    pub http: String,
    pub nats: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mqtt: Option<String>,
}

impl DataFolder {
    pub fn root(given: Option<&Path>) -> anyhow::Result<PathBuf> {
        let usual = || dirs::data_local_dir().map(|folder| folder.join("smartfarm"));
        let root = given.map(Path::to_owned).or_else(usual);
        Ok(std::path::absolute(root.context("there is no home folder: give --data-dir")?)?)
    }

    pub async fn lock(root: Option<&Path>) -> anyhow::Result<Self> {
        let (root, started) = (Self::root(root)?, Instant::now());
        loop {
            if let Some(folder) = Self::try_lock(&root)? {
                return Ok(folder);
            }
            ensure!(
                started.elapsed() < LOCK_PATIENCE,
                "the data folder {} is already in use by another `smartfarm up`",
                root.display()
            );
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
    }

    /// The folder stays locked for as long as any process has this open.
    pub fn shared_lock(&self) -> std::io::Result<File> {
        self.lock.try_clone()
    }

    /// None if it is in use.
    pub fn try_lock(root: &Path) -> anyhow::Result<Option<Self>> {
        let open =
            || fs::create_dir_all(root.join("logs")).and_then(|()| File::create(root.join("lock")));
        let lock =
            open().with_context(|| format!("cannot use {} as the data folder", root.display()))?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => return Ok(None),
            result => result?,
        }
        let folder =
            Self { root: root.to_owned(), was_abandoned: root.join(ENDPOINTS).exists(), lock };
        // Left by a process that was killed, it would say that we are ready.
        folder.withdraw_endpoints();
        Ok(Some(folder))
    }

    pub fn path(&self, below: &str) -> PathBuf {
        self.root.join(below)
    }

    pub fn profile(&self) -> anyhow::Result<Option<Profile>> {
        Self::profile_in(&self.root)
    }

    pub fn profile_in(root: &Path) -> anyhow::Result<Option<Profile>> {
        let path = root.join(IDENTITY);
        let json = match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            json => json?,
        };
        let damaged = || format!("{} is damaged", path.display());
        let identity: serde_json::Value = serde_json::from_slice(&json).with_context(damaged)?;
        ensure!(
            identity["format"] == FORMAT,
            "the data folder has format {}, and this release reads {FORMAT}: a higher one needs a later release",
            identity["format"]
        );
        Ok(Some(serde_json::from_value::<Identity>(identity).with_context(damaged)?.models))
    }

    pub fn remember_profile(&self, models: Profile) -> anyhow::Result<()> {
        write_whole(
            &self.path(IDENTITY),
            &serde_json::to_vec(&Identity { format: FORMAT, models })?,
        )
    }

    pub fn announce(&self, endpoints: &Endpoints) -> anyhow::Result<()> {
        write_whole(&self.path(ENDPOINTS), &serde_json::to_vec(endpoints)?)
    }

    pub fn withdraw_endpoints(&self) {
        fs::remove_file(self.path(ENDPOINTS)).ok();
    }
}
