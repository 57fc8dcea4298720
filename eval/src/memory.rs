//! The most memory that this process and all its children have held together.

use std::fs;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

/// A look walks the page tables, so more of them would slow what is measured.
const INTERVAL: Duration = Duration::from_secs(1);

pub(crate) struct PeakMemory(Arc<AtomicU64>);

impl PeakMemory {
    /// Looks until this is dropped.
    pub fn watch() -> Self {
        let kilobytes = Arc::new(AtomicU64::new(0));
        let shared = Arc::downgrade(&kilobytes);
        std::thread::spawn(move || {
            while shared.upgrade().inspect(|peak| look(peak)).is_some() {
                std::thread::sleep(INTERVAL);
            }
        });
        Self(kilobytes)
    }

    /// None where the system does not say.
    pub fn megabytes(&self) -> Option<u64> {
        look(&self.0);
        Some(self.0.load(Ordering::Relaxed) * 1024 / 1_000_000).filter(|megabytes| *megabytes > 0)
    }
}

/// Counts a page that several processes share only once.
fn look(peak: &AtomicU64) {
    let held = family().into_iter().filter_map(|id| field(id, "smaps_rollup", "Pss:")).sum();
    peak.fetch_max(held, Ordering::Relaxed);
}

fn family() -> Vec<u64> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    let ids = entries.filter_map(|entry| entry.file_name().to_str()?.parse::<u64>().ok());
    let parents = Vec::from_iter(ids.filter_map(|id| Some((id, field(id, "status", "PPid:")?))));
    let (mut family, mut unvisited) = (Vec::new(), vec![u64::from(std::process::id())]);
    while let Some(member) = unvisited.pop() {
        unvisited.extend(parents.iter().filter(|(_, parent)| *parent == member).map(|(id, _)| id));
        family.push(member);
    }
    family
}

fn field(process: u64, file: &str, name: &str) -> Option<u64> {
    let text = fs::read_to_string(format!("/proc/{process}/{file}")).ok()?;
    text.lines().find_map(|line| line.strip_prefix(name))?.split_whitespace().next()?.parse().ok()
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn a_peak_outlasts_its_memory_and_a_child_is_counted() {
        let memory = PeakMemory::watch();
        let held = std::hint::black_box(vec![1u8; 200_000_000]);
        assert!(memory.megabytes() > Some(200));
        drop(held);
        assert!(memory.megabytes() > Some(200));

        let mut child = std::process::Command::new("sleep").arg("60").spawn().unwrap();
        let is_counted = family().contains(&child.id().into());
        child.kill().and_then(|()| child.wait()).unwrap();
        assert!(is_counted);
    }
}
