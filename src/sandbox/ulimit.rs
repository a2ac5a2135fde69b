//! Limits that the judge has inherited from the user's shell. They are never a contestant's fault.

use std::fs;
use std::os::unix::fs::MetadataExt;

use anyhow::Result;
use rustix::process::{Resource, Rlimit, getrlimit, getuid, setrlimit};

use super::{Limits, Outcome};
use crate::blame::Blame;

const INHERITED: [Resource; 6] = [
    Resource::As,
    Resource::Data,
    Resource::Cpu,
    Resource::Nproc,
    Resource::Nofile,
    Resource::Fsize,
];

/// Soft limits are only defaults, which any process may raise.
pub fn raise_soft_limits() {
    for resource in INHERITED {
        let maximum = getrlimit(resource).maximum;
        let _ = setrlimit(resource, Rlimit { current: maximum, maximum });
    }
}

/// Part of every cache key, so that no result passes to a shell with other limits.
pub fn hard_limits() -> [Option<u64>; 2] {
    [Resource::As, Resource::Data].map(|resource| getrlimit(resource).maximum)
}

/// An error if a hard limit may be why a run failed, or gave a wrong output.
pub fn rule_out(outcome: &Outcome, limits: &Limits) -> Result<()> {
    rule_out_unless(outcome, limits, outcome.succeeded())
}

/// A run that `had_room` shows no sign of wanting address space, so only a tight limit is suspect.
pub fn rule_out_unless(outcome: &Outcome, limits: &Limits, had_room: bool) -> Result<()> {
    let hard = |resource: Resource| getrlimit(resource).maximum.unwrap_or(u64::MAX);
    // Each thread reserves a stack, and allocators reserve more than they use.
    let address_space =
        limits.memory + if had_room { limits.stack } else { limits.memory + 4 * limits.stack };
    let is_short_of_tasks = || {
        hard(Resource::Nproc) < 1 << 14 && { hard(Resource::Nproc) < own_tasks() + limits.tasks }
    };
    let (flag, what) = if hard(Resource::As) < address_space {
        ('v', "address space")
    } else if hard(Resource::Data) < address_space {
        ('d', "data size")
    } else if outcome.cpu.as_secs_f64() > 0.9 * hard(Resource::Cpu) as f64
        && outcome.exceeded.is_none()
    {
        ('t', "CPU time")
    } else if hard(Resource::Nofile) < 256 {
        ('n', "open files")
    } else if is_short_of_tasks() {
        ('u', "processes")
    } else {
        return Ok(());
    };
    Err(Blame::Judge.error(format!(
        "it failed under this shell's hard limit on {what}, which may be the cause: \
         grade from a shell without `ulimit -{flag}`"
    )))
}

/// The user's processes and threads, which all count towards the limit.
fn own_tasks() -> u64 {
    let processes = fs::read_dir("/proc").into_iter().flatten().flatten();
    let tasks = processes.filter_map(|process| fs::metadata(process.path().join("task")).ok());
    // A folder has two links, and one more for each folder in it.
    tasks.filter(|it| it.uid() == getuid().as_raw()).map(|it| it.nlink().saturating_sub(2)).sum()
}
