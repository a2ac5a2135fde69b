//! The judge's handle on a helper.

use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Stdio};

use anyhow::{Context, Result, anyhow};
use rustix::event::{PollFd, PollFlags};

use super::channel::{Channel, Reply, Request, Setup};
use super::view::View;
use super::{Access, Command, Folder, HELPER_ARGUMENT, Isolation, Outcome, Places, Workspace};
use crate::interrupt;

/// What all the sandboxes of one command share.
pub struct Host<'a> {
    pub isolation: Isolation,
    pub workspace: &'a Workspace,
    /// Real paths that are never readable, even inside a system folder or a toolchain.
    pub hidden: Vec<PathBuf>,
}

impl Host<'_> {
    pub fn sandbox(&self, access: Access) -> Result<Sandbox> {
        let home = self.workspace.folder()?;
        let setup = Setup {
            isolation: self.isolation,
            view: View::new(&access.readable, &self.hidden),
            program: access.program,
            work: access.work,
            home: home.path().to_owned(),
        };
        Ok(Sandbox { helper: Helper::spawn(&setup)?, setup, used: false, _home: home })
    }
}

pub struct Sandbox {
    setup: Setup,
    helper: Helper,
    used: bool,
    /// Removed here if the helper was killed before it could.
    _home: Folder,
}

impl Sandbox {
    pub fn places(&self) -> Places {
        self.setup.places()
    }

    /// Runs `command` to its end on the given standard streams.
    pub fn run(&mut self, command: &Command, streams: [BorrowedFd<'_>; 3]) -> Result<Outcome> {
        self.begin(command, &streams)?;
        self.finish()
    }

    /// Starts `command` on three streams. A fourth, the writing end of its input, is held open.
    pub fn begin(&mut self, command: &Command, streams: &[BorrowedFd<'_>]) -> Result<()> {
        // Without the filter a program can leave things in the namespaces: keys, shared memory.
        let may_hold_leftovers = self.setup.isolation.namespaces && !self.setup.isolation.seccomp;
        if self.used && may_hold_leftovers {
            self.helper.end();
            std::fs::create_dir(&self.setup.home)?;
            self.helper = Helper::spawn(&self.setup)?;
        }
        self.used = true;
        self.helper.channel.send(&Request::Run(command.clone()), streams)
    }

    /// Kills the running command.
    pub fn stop(&self) -> Result<()> {
        self.helper.channel.send(&Request::Stop, &[])
    }

    /// Closes the held end of the command's input, once it has read all and waits for more.
    pub fn end_input(&self) -> Result<()> {
        self.helper.channel.send(&Request::EndInput, &[])
    }

    pub fn finish(&mut self) -> Result<Outcome> {
        interrupt::wait_for(&mut [PollFd::new(&self.helper.channel, PollFlags::IN)])?;
        let reply = self.helper.channel.receive::<Reply>()?;
        let (reply, _) = reply.context("the sandbox's helper process was killed")?;
        reply.map_err(|cause| anyhow!(cause))
    }
}

/// Readable when [`Sandbox::finish`] would not wait.
impl AsFd for Sandbox {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.helper.channel.as_fd()
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        self.helper.end();
    }
}

struct Helper {
    process: Child,
    channel: Channel,
}

impl Helper {
    fn spawn(setup: &Setup) -> Result<Self> {
        let (channel, theirs) = Channel::pair()?;
        // This path still works after the binary has been replaced on disk.
        let process = std::process::Command::new("/proc/self/exe")
            .arg0("verdikt")
            .arg(HELPER_ARGUMENT)
            .env_clear()
            .current_dir("/")
            .stdin(theirs)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()
            .context("cannot start the sandbox's helper process")?;
        channel.send(setup, &[])?;
        Ok(Self { process, channel })
    }

    /// Returns when the helper and all that it ran are gone.
    fn end(&mut self) {
        self.channel.close();
        let _ = self.process.wait();
    }
}
