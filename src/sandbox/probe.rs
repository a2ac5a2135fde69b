//! Finds the strongest isolation that works here, by trying it: refusals often come at a late step.

use std::os::fd::AsFd;
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, bail, ensure};

use super::{Access, Command, Host, Isolation, Limits, MIB, Stream, Workspace};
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

pub fn probe(layers: Layers, workspace: &Workspace) -> Result<Probe> {
    ensure!(
        Path::new("/proc/thread-self/children").exists(),
        "cannot follow processes: /proc is not mounted, or Linux lacks CONFIG_PROC_CHILDREN"
    );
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
    let of = |namespaces: bool, landlock: bool, seccomp: bool, gate: bool| Isolation {
        namespaces,
        landlock,
        seccomp,
        gate,
    };
    let both = [of(true, true, true, true), of(true, true, true, false)];
    let filtered_namespaces = [of(true, false, true, true), of(true, false, true, false)];
    let namespaces = [of(true, false, false, true), of(true, false, false, false)];
    // Alone, Landlock needs the gate to guard signals.
    let landlock = [of(false, true, true, true)];
    match layers {
        Layers::Both => [&both[..], &filtered_namespaces, &landlock, &namespaces].concat(),
        Layers::Namespaces => namespaces.to_vec(),
        Layers::Landlock => landlock.to_vec(),
        Layers::Neither => vec![of(false, false, false, true), Isolation::default()],
    }
}

fn try_out(isolation: Isolation, workspace: &Workspace) -> Result<()> {
    let mut sandbox =
        Host { isolation, workspace, hidden: Vec::new() }.sandbox(Access::default())?;
    let command = Command {
        arguments: ["/bin/sh", "-c", ":"].map(String::from).to_vec(),
        environment: Vec::new(),
        limits: Limits::new(Duration::from_secs(2), 64 * MIB, MIB),
        linked_files: Vec::new(),
    };
    let (input, output) = (Stream::input(b"")?, Stream::output()?);
    let outcome = sandbox.run(&command, [input.as_fd(), output.as_fd(), output.as_fd()])?;
    ensure!(outcome.succeeded(), "a trial of /bin/sh failed: {:?}", outcome.ending);
    Ok(())
}
