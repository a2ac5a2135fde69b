//! Finds the strongest isolation that works here, by trying it: refusals often come at a late step.

use std::os::fd::AsFd;
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use rustix::process::{Resource, getrlimit};

use super::view::View;
use super::{Access, Command, Isolation, Limits, MIB, Sandbox, Stream, Workspace};
use crate::blob::Blob;
use crate::interrupt;

/// Which layers to try.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Layers {
    Both,
    Namespaces,
    Landlock,
    Neither,
}

pub struct Probe {
    pub isolation: Isolation,
    /// Why stronger isolation was refused.
    pub refusals: Vec<String>,
}

const REMEDY: &str = "Use Linux 5.14 or later, with either Landlock on (add `landlock` to the `lsm=` \
    boot parameter) or user namespaces allowed (`sysctl user.max_user_namespaces=15000`, and on \
    Ubuntu `sysctl kernel.apparmor_restrict_unprivileged_userns=0`). For programs that you trust, \
    --no-sandbox runs without isolation.";

pub fn strongest(layers: Layers, workspace: &Workspace) -> Result<Probe> {
    ensure!(
        Path::new("/proc/thread-self/children").exists(),
        "cannot follow processes: /proc is not mounted, or Linux lacks CONFIG_PROC_CHILDREN"
    );
    workspace.path()?;
    let Limits { stack, written, .. } = trial_limits();
    for (resource, needed, what, flag) in [
        (Resource::Stack, stack, "the stack", 's'),
        (Resource::Fsize, written + 1, "file size", 'f'),
    ] {
        ensure!(
            getrlimit(resource).maximum.is_none_or(|most| most >= needed),
            "this shell's hard limit on {what} is too low for programs: grade from a shell without `ulimit -{flag}`"
        );
    }
    let mut refusals = Vec::new();
    for isolation in candidates(layers) {
        match try_out(isolation, workspace) {
            Ok(()) => return Ok(Probe { isolation, refusals }),
            Err(error) => {
                interrupt::check()?;
                let refusal = format!("{error:#}");
                if !refusals.contains(&refusal) {
                    refusals.push(refusal);
                }
            }
        }
    }
    bail!("no sandbox can protect the answers here: {}. {REMEDY}", refusals.join("; "))
}

/// The strongest first.
fn candidates(layers: Layers) -> Vec<Isolation> {
    let none = Isolation::default();
    let all = Isolation { namespaces: true, landlock: true, seccomp: true, supervisor: true };
    let or_unsupervised = |it: Isolation| [it, Isolation { supervisor: false, ..it }];
    let both = or_unsupervised(all);
    let filtered_namespaces = or_unsupervised(Isolation { landlock: false, ..all });
    let namespaces = or_unsupervised(Isolation { namespaces: true, supervisor: true, ..none });
    // Alone, Landlock needs the supervisor to guard signals.
    let landlock = [Isolation { namespaces: false, ..all }];
    match layers {
        Layers::Both => [&both[..], &filtered_namespaces, &landlock, &namespaces].concat(),
        Layers::Namespaces => namespaces.to_vec(),
        Layers::Landlock => landlock.to_vec(),
        Layers::Neither => or_unsupervised(Isolation { supervisor: true, ..none }).to_vec(),
    }
}

fn trial_limits() -> Limits {
    Limits::new(Duration::from_secs(2), 64 * MIB, MIB)
}

fn try_out(isolation: Isolation, workspace: &Workspace) -> Result<()> {
    let mut sandbox =
        Sandbox::new(isolation, View::new(&[], &[]), Access::default(), workspace.folder()?)?;
    let command = Command {
        arguments: ["/bin/sh", "-c", ":"].map(String::from).to_vec(),
        environment: Vec::new(),
        limits: trial_limits(),
        links: Vec::new(),
        named_files: Default::default(),
        reads_proc: false,
        to_serve: None,
    };
    let (input, output) = (Stream::input(&Blob::default())?, Stream::output()?);
    let outcome = sandbox.run(&command, [input.as_fd(), output.as_fd(), output.as_fd()])?;
    ensure!(outcome.succeeded(), "a trial of /bin/sh failed: {:?}", outcome.ending);
    Ok(())
}
