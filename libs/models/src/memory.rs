//! How much memory a model can be given. In a container, /proc/meminfo speaks of the whole machine.

use std::fs::read_to_string;
use std::path::Path;

/// For versions 2 and 1 of control groups: where they are, the limit, the use, and the file cache in that use.
const GROUPS: [[&str; 4]; 2] = [
    ["sys/fs/cgroup", "memory.max", "memory.current", ""],
    ["sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_"],
];

/// In bytes. None where the system does not say.
pub fn free_memory() -> Option<u64> {
    free_below(Path::new("/"))
}

fn figure(file: &Path, label: &str) -> Option<u64> {
    let report = read_to_string(file).ok()?;
    report
        .lines()
        .find_map(|line| line.strip_prefix(label))?
        .split_whitespace()
        .next()?
        .parse()
        .ok()
}

fn free_below(root: &Path) -> Option<u64> {
    let memberships = read_to_string(root.join("proc/self/cgroup")).unwrap_or_default();
    let own = memberships.lines().filter_map(|line| {
        let (controllers, path) = line.split_once(':')?.1.split_once(":/")?;
        Some((GROUPS[["", "memory"].iter().position(|own| *own == controllers)?], path))
    });
    let in_groups = own.flat_map(|([mount, limit, used, total], path)| {
        Path::new(path).ancestors().filter_map(move |group| {
            let figure =
                |file, label: &str| figure(&root.join(mount).join(group).join(file), label);
            let cached = ["active", "inactive"]
                .map(|kind| figure("memory.stat", &format!("{total}{kind}_file ")));
            let held = figure(used, "")?.saturating_sub(cached.into_iter().flatten().sum());
            Some(figure(limit, "")?.saturating_sub(held))
        })
    });
    in_groups.chain(figure(&root.join("proc/meminfo"), "MemAvailable:").map(|kib| kib << 10)).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn free(files: &[(&str, &str)]) -> Option<u64> {
        let root = tempfile::tempdir().unwrap();
        for (name, text) in
            [("proc/meminfo", "MemTotal: 9 kB\nMemAvailable: 8 kB\n")].iter().chain(files)
        {
            std::fs::create_dir_all(root.path().join(name).parent().unwrap()).unwrap();
            std::fs::write(root.path().join(name), text).unwrap();
        }
        free_below(root.path())
    }

    #[test]
    fn the_tightest_limit_counts_and_the_file_cache_is_free() {
        assert_eq!(free(&[]), Some(8192));
        let in_a_service = [
            ("proc/self/cgroup", "0::/box/farm\n"),
            ("sys/fs/cgroup/box/farm/memory.max", "max\n"),
            ("sys/fs/cgroup/box/farm/memory.current", "100\n"),
            ("sys/fs/cgroup/box/memory.max", "2000\n"),
            ("sys/fs/cgroup/box/memory.current", "1500\n"),
            ("sys/fs/cgroup/box/memory.stat", "anon 900\ninactive_file 400\nactive_file 200\n"),
        ];
        assert_eq!(free(&in_a_service), Some(1100));
        let in_an_old_container = [
            ("proc/self/cgroup", "5:cpu:/docker/1\n4:memory:/docker/1\n"),
            ("sys/fs/cgroup/memory/memory.limit_in_bytes", "3000\n"),
            ("sys/fs/cgroup/memory/memory.usage_in_bytes", "1000\n"),
        ];
        assert_eq!(free(&in_an_old_container), Some(2000));
    }
}
