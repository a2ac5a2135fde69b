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

mod allocation;
mod channel;
mod client;
mod gate;
mod helper;
mod landlock;
mod launch;
mod meter;
mod namespaces;
mod probe;
mod scratch;
mod seccomp;
mod stream;
mod tree;
mod view;
mod watch;
mod workspace;

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use client::{Host, Sandbox};
pub use helper::{HELPER_ARGUMENT, serve};
pub use probe::{Layers, Probe, probe};
pub use scratch::{empty_folder, folder_size};
pub use stream::Stream;
pub use view::is_system_path;
pub use workspace::{Folder, Workspace};

pub const MIB: u64 = 1 << 20;

/// A program may run to this multiple of its CPU limit, so that a near miss can be told.
pub const CPU_GRACE: f64 = 1.2;

/// The mechanisms in force.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Isolation {
    pub namespaces: bool,
    pub landlock: bool,
    pub seccomp: bool,
    /// The helper is asked before forks, signals and huge allocations.
    pub gate: bool,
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
pub struct Places {
    pub program: PathBuf,
    pub work: PathBuf,
    pub scratch: PathBuf,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    pub cpu: Duration,
    /// Time spent waiting for a core does not count.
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
        // Past the limit, so that endless recursion or a large local array is MLE and not a crash.
        // Not endless, since it is also the size that glibc gives to each thread's stack.
        let stack = memory + 768 * MIB;
        Self { cpu, wall, memory, stack, output, written: output, tasks: 64 }
    }

    pub fn with_cpu(self, cpu: Duration) -> Self {
        Self::new(cpu, self.memory, self.output)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Command {
    /// The first is the path of the executable.
    pub arguments: Vec<String>,
    /// `NAME=value`. Nothing is inherited.
    pub environment: Vec<String>,
    pub limits: Limits,
    /// Files of the program to link into the scratch folder, for it to open by name.
    pub linked_files: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Limit {
    Cpu,
    Wall,
    Memory,
    Output,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Ending {
    Exited(i32),
    Signalled(i32),
    /// Ended by the helper: past a limit, or on request.
    Stopped,
    /// The kernel would not execute it; holds the error number.
    NotStarted(i32),
}

/// What a process tree did. It says nothing of right or wrong.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Outcome {
    pub ending: Ending,
    /// The limit that was passed first.
    pub passed: Option<Limit>,
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: u64,
    /// The size of an allocation that the machine could not grant.
    pub refused_allocation: Option<u64>,
    /// Whether the input was ended, after [`Sandbox::end_input`], while the program still ran.
    pub saw_end_of_input: bool,
}

impl Outcome {
    pub fn succeeded(&self) -> bool {
        self.passed.is_none() && self.ending == Ending::Exited(0)
    }
}
