//! Runs a compiler's commands in a program's folder.

use std::fs::{self, Permissions};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use anyhow::{Result, bail};
use walkdir::WalkDir;

use super::flags::has_word;
use super::runner::Fillings;
use super::{BuildInput, CompileLimits, Machine, Program, messages};
use crate::blob::Blob;
use crate::sandbox::{Access, Ending, MIB, Outcome, Stream};

/// What compilers say when a part of them was killed, or the machine has run out of something.
const MACHINE_FAULTS: &[&str] = &[
    "signal terminated program",
    "terminated with signal",
    "signal: killed",
    "signal: terminated",
    "SIGKILL",
    "command: Killed",
    "(Exit code: -9)",
    "No space left on device",
    "no space left on device",
    "Disk quota exceeded",
    "Resource temporarily unavailable",
    "Too many open files",
    "GOTOOLCHAIN=local",
];

/// One run of a list of commands in a program's folder.
pub(super) struct Attempt {
    /// Of the command that failed.
    pub failure: Option<Outcome>,
    /// All that the commands printed.
    pub said: String,
}

pub(super) fn run_steps(
    machine: &Machine,
    program: &Program,
    steps: &[Vec<String>],
    fillings: Fillings<'_>,
    limits: CompileLimits,
) -> Result<Attempt> {
    if steps.is_empty() {
        return Ok(Attempt { failure: None, said: String::new() });
    }
    // Commands with no place of their own for the last flags get them after the others.
    let joined = [fillings.flags, fillings.last_flags].concat();
    let flags = if has_word(steps, "{compile_flags}") { fillings.flags } else { &joined };
    let fillings = Fillings { flags, ..fillings };

    let mut readable = program.language.toolchain()?.readable.clone();
    readable.extend(fillings.prebuilt.map(Path::to_owned));
    let work = Some(program.folder.path().into());
    let mut sandbox = machine.host.sandbox(Access { program: None, work, readable })?;
    let mut paths = sandbox.paths();
    paths.program = paths.work.clone();
    let (nothing, said) = (Stream::input(&Blob::default())?, Stream::output()?);
    let mut failure = None;
    for step in steps {
        let command = program.command(step, &paths, limits.in_full(), fillings)?;
        let outcome = sandbox.run(&command, [nothing.as_fd(), said.as_fd(), said.as_fd()])?;
        if let Ending::NotStarted(error) = outcome.ending {
            bail!("cannot start {}: {}", command.arguments[0], io::Error::from_raw_os_error(error));
        }
        if !outcome.succeeded() {
            failure = Some(outcome);
            break;
        }
    }
    let said = String::from_utf8_lossy(&said.into_blob()?.head(4 * MIB)?).into_owned();
    Ok(Attempt { failure, said })
}

impl Attempt {
    pub fn output(&self) -> String {
        messages::excerpt(&self.said, self.failure.is_some())
    }

    /// Warnings take time and room, and a `#pragma` or a compiler's wrapper can make them errors.
    pub fn may_have_failed_by_warnings(&self) -> bool {
        self.failure.is_some_and(|outcome| {
            outcome.exceeded.is_some() || messages::has_warning_as_error(&self.said)
        })
    }

    pub fn is_plain_failure(&self) -> bool {
        self.failure.is_some_and(|outcome| outcome.exceeded.is_none())
    }

    /// Whether the machine made it fail. A compiler also quotes the source, which proves nothing.
    pub fn is_disturbed(&self, input: &BuildInput) -> bool {
        let is_quoted = |mark: &str| {
            input.files.values().any(|it| memchr::memmem::find(it, mark.as_bytes()).is_some())
        };
        let is_said = |mark: &&str| self.said.contains(mark) && !is_quoted(mark);
        self.failure.is_some_and(|outcome| outcome.may_be_disturbed())
            || (self.is_plain_failure() && MACHINE_FAULTS.iter().any(is_said))
    }
}

/// Makes the build executable, which a confined linker may not do itself, and drops links and
/// other odd files, so that whoever copies the build is not led elsewhere.
pub(super) fn open_up(folder: &Path) -> Result<()> {
    for entry in WalkDir::new(folder) {
        let entry = entry?;
        if entry.file_type().is_dir() || entry.file_type().is_file() {
            fs::set_permissions(entry.path(), Permissions::from_mode(0o755))?;
        } else {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}
