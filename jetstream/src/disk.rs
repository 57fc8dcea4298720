//! Keeps the disk from ever being quite full, which NATS and the stores do not all survive.

use std::path::PathBuf;

use crate::bus::Bus;
use crate::error::BusError;

/// Enough for the work that is in hand when the doors close, and for erasing.
const LEAST_FREE_BYTES: u64 = 64 << 20;

impl Bus {
    /// From now on, new input is refused and ingest waits while this folder's disk is nearly full.
    pub fn watch_disk(&self, folder: PathBuf) {
        self.disk.set(folder).ok();
    }

    /// None if no disk is watched.
    pub fn free_bytes(&self) -> Option<u64> {
        let disk = rustix::fs::statvfs(self.disk.get()?).ok()?;
        Some(disk.f_bavail * disk.f_frsize)
    }

    pub fn require_room(&self, bytes: u64) -> Result<(), BusError> {
        match self.free_bytes().filter(|free| *free < LEAST_FREE_BYTES + bytes) {
            Some(free) => Err(BusError::Full(format!(
                "{} MiB are free, and {} are needed",
                free >> 20,
                (LEAST_FREE_BYTES + bytes).div_ceil(1 << 20)
            ))),
            None => Ok(()),
        }
    }
}
