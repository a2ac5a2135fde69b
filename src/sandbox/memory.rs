//! How much memory there is for programs. A machine that swaps would slow them down, or kill them.

use std::fs::read_to_string;
use std::path::Path;

/// How many programs could each use `limit` bytes at once.
pub fn programs_that_fit(limit: u64) -> usize {
    let facts = read_to_string("/proc/meminfo").unwrap_or_default();
    let available = facts.lines().find_map(|line| {
        line.strip_prefix("MemAvailable:")?.trim().strip_suffix(" kB")?.parse::<u64>().ok()
    });
    // A container or a batch job may have less than the machine.
    let groups = read_to_string("/proc/self/cgroup").unwrap_or_default();
    let own = groups.lines().find_map(|line| line.strip_prefix("0::/")).unwrap_or_default();
    let bound = |group: &Path| {
        read_to_string(Path::new("/sys/fs/cgroup").join(group).join("memory.max"))
            .ok()?
            .trim()
            .parse()
            .ok()
    };
    let bytes =
        Path::new(own).ancestors().filter_map(bound).chain(available.map(|kib| kib * 1024)).min();
    bytes.map_or(usize::MAX, |bytes| (bytes / limit.max(1)) as usize).max(1)
}
