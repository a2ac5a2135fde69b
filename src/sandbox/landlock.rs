//! The second layer's rules for files.

use std::ffi::CStr;
use std::os::fd::{AsRawFd, OwnedFd, RawFd};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr,
    Scope, path_beneath_rules,
};
use rustix::fs::{Mode, OFlags};
use rustix::io::Errno;

use super::channel::Setup;
use super::view::DEVICES;

/// Runtimes size themselves by these. The rest of the host's /proc shows others' command lines.
const MACHINE_FACTS: &[&str] =
    &["/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/sys/devices/system/cpu"];

const OWN_PROCESS: [&CStr; 4] =
    [c"/proc/self/maps", c"/proc/self/environ", c"/proc/self/cmdline", c"/proc/self/status"];

/// A ruleset that each program applies to itself, so that each is a domain of its own.
///
/// The first Landlock is required. What later ones add is welcome, but `seccomp` and the `supervisor`
/// deny the same things (truncation, signals, sockets), so nothing rests on best effort.
pub fn ruleset(setup: &Setup) -> Result<OwnedFd> {
    let paths = setup.paths();
    let mut readable = setup.view.whole_trees();
    readable.extend(setup.program.as_ref().map(|_| paths.program));
    let facts = if setup.isolation.namespaces { &["/proc"] } else { MACHINE_FACTS };
    readable.extend(facts.iter().map(PathBuf::from));
    let mut writable = vec![paths.scratch];
    writable.extend(setup.work.as_ref().map(|_| paths.work));

    let newest = ABI::V6;
    let special_files = AccessFs::MakeChar | AccessFs::MakeBlock | AccessFs::MakeSock;
    let device_access = AccessFs::ReadFile | AccessFs::WriteFile | AccessFs::Truncate;
    let ruleset = Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(AccessFs::from_all(ABI::V1))
        .context("the kernel has no Landlock")?
        .set_compatibility(CompatLevel::BestEffort)
        .handle_access(AccessFs::from_all(newest))?
        .scope(Scope::from_all(newest))?
        .create()?
        .add_rules(path_beneath_rules(readable, AccessFs::from_read(newest)))?
        .add_rules(path_beneath_rules(DEVICES.iter().map(Path::new), device_access))?
        .add_rules(path_beneath_rules(writable, AccessFs::from_all(newest) & !special_files))?;
    Option::<OwnedFd>::from(ruleset).context("the kernel has no Landlock")
}

/// Called by the child, since the files exist only once it does. It allocates nothing.
pub fn allow_own_process(ruleset: RawFd) -> Result<(), Errno> {
    /// `landlock_path_beneath_attr`.
    #[repr(C, packed)]
    struct Rule(u64, RawFd);
    const PATH_BENEATH: i32 = 1;
    for path in OWN_PROCESS {
        let file = rustix::fs::open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
        let rule = Rule(AccessFs::ReadFile as u64, file.as_raw_fd());
        // SAFETY: the kernel only reads the rule, which has the layout of landlock_add_rule(2).
        if unsafe {
            libc::syscall(libc::SYS_landlock_add_rule, ruleset, PATH_BENEATH, &raw const rule, 0)
        } < 0
        {
            return Err(
                Errno::from_io_error(&std::io::Error::last_os_error()).unwrap_or(Errno::INVAL)
            );
        }
    }
    Ok(())
}
