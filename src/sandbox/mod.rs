//! Spawns, confines, measures and reaps untrusted programs. The home of unsafe code.
//!
//! ```text
//! judge ── socket ──> helper ── vfork, exec ──> program ──> its descendants
//! ```
//!
//! A [`Sandbox`] is one *helper*: this binary, started again with [`HELPER_ARGUMENT`]. It pays once
//! for the dear parts (namespaces, mounts, filters) and then runs one command at a time. Being
//! small, it also keeps the judge's memory out of the program's peak figure. It adopts every
//! orphan, and when its socket closes, however the judge ended, it kills them all and leaves.
//!
//! Two layers confine a program, and either protects the answers alone: `namespaces` builds a
//! world that holds only what [`Access`] names, while `landlock` and `seccomp` deny the rest.
#![allow(unsafe_code)]

mod addresses;
mod allocation;
mod channel;
mod client;
mod describe;
mod fork_server;
mod helper;
mod host;
mod landlock;
mod launch;
mod memory;
mod meter;
mod namespaces;
mod probe;
mod scratch;
mod seccomp;
mod stream;
mod supervisor;
mod tree;
pub mod ulimit;
mod view;
mod watch;
mod workspace;

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use addresses::can_fix_addresses;
pub use channel::Event;
pub use client::{Ended, Sandbox};
pub use helper::{HELPER_ARGUMENT, serve};
pub use host::Host;
pub use memory::programs_that_fit;
pub use probe::{Layers, Probe};
pub use scratch::{empty_folder, folder_size};
pub use stream::Stream;
pub use view::is_system_path;
pub use workspace::{Folder, Workspace};

pub const MIB: u64 = 1 << 20;

/// A program may run to this multiple of its CPU limit, so that a close call can be told.
pub const CPU_GRACE: f64 = 1.2;

/// The mechanisms in force.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Isolation {
    pub namespaces: bool,
    pub landlock: bool,
    pub seccomp: bool,
    /// The helper is asked before forks, signals and huge allocations.
    pub supervisor: bool,
}

impl Isolation {
    pub fn is_on(self) -> bool {
        self.namespaces || self.landlock
    }

    pub fn mechanisms(self) -> Vec<String> {
        [(self.namespaces, "namespaces"), (self.landlock, "landlock"), (self.seccomp, "seccomp")]
            .into_iter()
            .filter(|&(on, _)| on)
            .map(|(_, name)| name.to_owned())
            .collect()
    }
}

/// What a program may reach besides the system's libraries and its scratch folder.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Access {
    /// The program's own files, read-only.
    pub program: Option<PathBuf>,
    /// A writable folder to work in, instead of the scratch folder. It outlasts the run.
    pub work: Option<PathBuf>,
    /// Toolchains, read-only.
    pub readable: Vec<PathBuf>,
}

/// Where the folders of an [`Access`] are, as the program sees them.
#[derive(Clone, Debug)]
pub struct Paths {
    pub program: PathBuf,
    pub work: PathBuf,
    pub scratch: PathBuf,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    pub cpu: Duration,
    /// A program that exceeds `cpu` is stopped at this multiple of it.
    pub grace: f64,
    /// Time spent waiting for a core, or suspended along with the judge, does not count.
    pub wall: Duration,
    /// Resident bytes of the whole process tree.
    pub memory: u64,
    pub stack: u64,
    /// Bytes on standard output and standard error together.
    pub output: u64,
    /// Bytes of output and written files together.
    pub written: u64,
    /// Processes and threads at once.
    pub tasks: u64,
}

impl Limits {
    /// The most that anybody may ask for, which keeps all arithmetic on limits in range.
    pub const MAX_SECONDS: f64 = 86_400.0;
    pub const MAX_MIB: u64 = 1 << 20;

    pub fn new(cpu: Duration, memory: u64, output: u64) -> Self {
        let wall = cpu * 3 + Duration::from_secs(1);
        // Above the limit, so that endless recursion or a large local array is MLE and not a crash.
        // Not endless, since it is also the size that glibc gives to each thread's stack.
        let stack = memory + 768 * MIB;
        Self { cpu, grace: CPU_GRACE, wall, memory, stack, output, written: output, tasks: 64 }
    }

    pub fn with_cpu(self, cpu: Duration) -> Self {
        Self::new(cpu, self.memory, self.output)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Command {
    /// The first is the path of the executable.
    pub arguments: Vec<String>,
    /// `NAME=value`. Nothing is inherited.
    pub environment: Vec<String>,
    pub limits: Limits,
    /// Links to make in the scratch folder: each name, and its target among the program's files.
    pub links: Vec<(String, String)>,
    pub named_files: NamedFiles,
    /// It needs its own memory map and the like from /proc, as Mono and the sanitizers do.
    pub reads_proc: bool,
    /// With this `NAME=value` too, the command is a server that can be forked for each run.
    pub to_serve: Option<String>,
}

/// Files in the scratch folder that stand in for the standard streams.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct NamedFiles {
    pub input: Option<String>,
    pub output: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Limit {
    Cpu,
    Wall,
    Memory,
    Output(Sink),
}

/// Where most of a program's output went.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Sink {
    StandardOutput,
    StandardError,
    Files,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Ending {
    Exited(i32),
    Signalled(i32),
    /// Ended by the helper: for exceeding a limit, or on request.
    Stopped,
    /// The kernel would not execute it; holds the error number.
    NotStarted(i32),
}

/// What a process tree did. It says nothing of right or wrong.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Outcome {
    pub ending: Ending,
    /// The limit that was exceeded first.
    pub exceeded: Option<Limit>,
    pub cpu: Duration,
    pub wall: Duration,
    /// 0 if it was too little to measure.
    pub memory: u64,
    /// The size of an allocation that the machine could not grant.
    pub refused_allocation: Option<u64>,
    /// Whether the input was ended, after [`Sandbox::end_input`], while the program still ran.
    pub saw_end_of_input: bool,
    /// It had been sent SIGSTOP, by itself or from outside, when its wall-clock time ran out.
    pub was_suspended: bool,
}

impl Outcome {
    /// Of a run that used nothing.
    pub fn of(ending: Ending) -> Self {
        Self {
            ending,
            exceeded: None,
            cpu: Duration::ZERO,
            wall: Duration::ZERO,
            memory: 0,
            refused_allocation: None,
            saw_end_of_input: false,
            was_suspended: false,
        }
    }

    /// Whether a signal that may have come from outside decided it.
    pub fn may_be_disturbed(&self) -> bool {
        use libc::{SIGHUP, SIGINT, SIGKILL, SIGTERM};
        let is_killed =
            matches!(self.ending, Ending::Signalled(SIGKILL | SIGTERM | SIGINT | SIGHUP));
        self.was_suspended || (is_killed && self.exceeded.is_none())
    }

    pub fn succeeded(&self) -> bool {
        self.exceeded.is_none() && self.ending == Ending::Exited(0)
    }
}
