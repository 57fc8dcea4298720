//! The folder of shards. One that is not in use is closed, since each open one takes tens of megabytes.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock};
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use walkdir::WalkDir;
use walkdir::os::unix::MetadataExt;

use crate::shard::Shard;

/// Those that were used last stay open however long ago that was, so a box with a few farms never waits.
const ALWAYS_OPEN: usize = 4;

pub struct Shards {
    folder: PathBuf,
    by_name: Mutex<HashMap<String, Arc<Mutex<Slot>>>>,
    /// Shared by writes. A shard that is being copied has it alone.
    pub writing: tokio::sync::RwLock<()>,
    /// Shared by all calls. The exchange of a shard for its copy has it alone.
    in_use: RwLock<()>,
}

/// Is locked while its shard is opened or closed, which holds up no other farm.
#[derive(Default)]
struct Slot {
    shard: Option<Arc<Shard>>,
    used: Option<Instant>,
    /// How many vectors had come since its last packing, when it was closed.
    unpacked: Option<usize>,
}

#[derive(Clone, Copy)]
pub enum Access {
    /// With so many dimensions, if there is none yet.
    Create(usize),
    Use,
    /// Leaves a closed shard closed.
    Check,
}

fn locked<T>(own: &Mutex<T>) -> MutexGuard<'_, T> {
    own.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Slot {
    fn fill(&mut self, shard: Shard) {
        if let Some(unpacked) = self.unpacked.take() {
            shard.packer().unpacked = unpacked;
        }
        self.shard = Some(Arc::new(shard));
    }

    /// A shard flushes when it is dropped, so one that is in use stays open.
    fn close(&mut self) -> bool {
        if let Some(shard) = self.shard.take_if(|shard| Arc::strong_count(shard) == 1) {
            self.unpacked = Some(shard.packer().unpacked);
        }
        self.shard.is_none()
    }
}

impl Shards {
    /// Loads each shard once, so that damage shows at the start and not at a question.
    pub fn open(folder: &Path) -> anyhow::Result<Self> {
        let (by_name, writing, in_use) = Default::default();
        let shards = Self { folder: folder.to_owned(), by_name, writing, in_use };
        for (at, entry) in fs::read_dir(folder)?.enumerate() {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().into_owned();
            if entry.path().extension().is_none() {
                let access = if at < ALWAYS_OPEN { Access::Use } else { Access::Check };
                shards
                    .with(&name, access, |_| Ok(()))
                    .with_context(|| format!("cannot load the shard {name}"))?;
            } else {
                // What a crash left of a shard that was being built, copied or deleted.
                fs::remove_dir_all(entry.path()).ok();
            }
        }
        Ok(shards)
    }

    /// The default, if there is no such shard.
    pub fn with<T: Default>(
        &self,
        name: &str,
        access: Access,
        work: impl FnOnce(&Shard) -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        let _in_use = self.in_use.read().unwrap_or_else(PoisonError::into_inner);
        let Some(shard) = self.get(name, access)? else { return Ok(T::default()) };
        let result = work(&shard);
        drop(shard);
        if matches!(access, Access::Check) {
            let slot = self.slot(name);
            let mut slot = locked(&slot);
            if slot.used.is_none() {
                slot.close();
            }
        }
        result
    }

    fn slot(&self, name: &str) -> Arc<Mutex<Slot>> {
        locked(&self.by_name).entry(name.to_owned()).or_default().clone()
    }

    fn slots(&self) -> Vec<(String, Arc<Mutex<Slot>>)> {
        Vec::from_iter(locked(&self.by_name).clone())
    }

    fn get(&self, name: &str, access: Access) -> anyhow::Result<Option<Arc<Shard>>> {
        let folder = self.folder.join(name);
        if !matches!(access, Access::Create(_)) && !folder.exists() {
            return Ok(None);
        }
        let slot = self.slot(name);
        let mut slot = locked(&slot);
        if slot.shard.is_none() {
            slot.fill(match access {
                Access::Create(dimensions) => Shard::load_or_create(&folder, dimensions)?,
                _ if !folder.exists() => return Ok(None),
                _ => Shard::load(&folder)?,
            });
        }
        if !matches!(access, Access::Check) {
            slot.used = Some(Instant::now());
        }
        Ok(slot.shard.clone())
    }

    /// Closes those that have not been used for so long. One that is to stay open is opened anew
    /// if its write-ahead log has grown, since only that trims it.
    pub fn close_idle(&self, idle: Duration) {
        let _in_use = self.in_use.read().unwrap_or_else(PoisonError::into_inner);
        let mut slots = self.slots();
        slots.sort_by_cached_key(|(_, slot)| Reverse(locked(slot).used));
        for (rank, (name, slot)) in slots.iter().enumerate() {
            let (mut slot, folder) = (locked(slot), self.folder.join(name));
            if slot.shard.is_none() || slot.used.is_some_and(|used| used.elapsed() < idle) {
                continue;
            }
            if rank >= ALWAYS_OPEN {
                slot.used = None;
                slot.close();
            } else if Shard::has_old_log(&folder) && slot.close() {
                // If this fails, the next call tries again and tells why.
                Shard::load(&folder).map(|shard| slot.fill(shard)).ok();
            }
        }
    }

    /// The library only marks a point as deleted, and keeps it in its write-ahead log besides.
    pub fn rewrite(&self, name: &str, dimensions: usize) -> anyhow::Result<()> {
        let _writing = self.writing.blocking_write();
        let Some(shard) = self.get(name, Access::Use)? else { return Ok(()) };
        let folder = self.folder.join(name);
        ensure!(has_room_for_copy(&folder)?, "the disk has no room for a copy of {name}");
        let (copy, doomed) = (folder.with_extension("copy"), folder.with_extension("old"));
        shard.copy_to(&copy, dimensions).inspect_err(|_| drop(fs::remove_dir_all(&copy)))?;

        let _in_use = self.in_use.write().unwrap_or_else(PoisonError::into_inner);
        drop(shard);
        locked(&self.slot(name)).shard = None;
        // A crash between the two leaves no shard, and the next start writes it again from the log.
        fs::remove_dir_all(&doomed).ok();
        fs::rename(&folder, &doomed).and_then(|()| fs::rename(copy, folder))?;
        Ok(fs::remove_dir_all(doomed)?)
    }

    /// One that a search still holds is left for next time.
    pub fn discard(&self, is_unwanted: impl Fn(&str) -> bool) -> anyhow::Result<()> {
        for (name, slot) in self.slots().iter().filter(|(name, _)| is_unwanted(name)) {
            let (mut slot, folder) = (locked(slot), self.folder.join(name));
            if slot.close() && folder.exists() {
                *slot = Slot::default();
                // A crash leaves no half of a shard under its name.
                let doomed = folder.with_extension("old");
                fs::remove_dir_all(&doomed).ok();
                fs::rename(folder, &doomed).and_then(|()| fs::remove_dir_all(doomed))?;
            }
        }
        Ok(())
    }
}

/// A copy writes each point twice, once to its log, and must leave the doors their room.
fn has_room_for_copy(folder: &Path) -> anyhow::Result<bool> {
    const SPARE_BYTES: u64 = 128 << 20;
    let files = WalkDir::new(folder).into_iter().flatten();
    let bytes: u64 = files.filter_map(|file| Some(512 * file.metadata().ok()?.blocks())).sum();
    let disk = rustix::fs::statvfs(folder)?;
    Ok(disk.f_bavail * disk.f_frsize >= 2 * bytes + SPARE_BYTES)
}
