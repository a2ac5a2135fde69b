//! The judge's handle on a helper.

use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::process::CommandExt;
use std::process::{Child, Stdio};
use std::time::Duration;

use anyhow::{Context, Result};
use rustix::event::{PollFd, PollFlags};

use super::channel::{Channel, Event, Reply, Request, Setup};
use super::view::View;
use super::{Access, Command, Folder, HELPER_ARGUMENT, Isolation, Outcome, Paths};
use crate::blame::{Blame, Blaming};
use crate::blob::Blob;
use crate::interrupt;

pub struct Ended {
    pub outcome: Outcome,
    /// The named output file, or else one that a program with no output left behind.
    pub written: Option<(String, Blob)>,
}

pub struct Sandbox {
    setup: Setup,
    helper: Helper,
    used: bool,
    /// Removed here if the helper was killed before it could.
    _home: Folder,
}

impl Sandbox {
    pub(super) fn new(
        isolation: Isolation,
        view: View,
        access: Access,
        home: Folder,
    ) -> Result<Self> {
        let Access { program, work, .. } = access;
        let setup = Setup { isolation, view, program, work, home: home.path().to_owned() };
        Ok(Self {
            helper: Helper::spawn(&setup).blame(Blame::Judge)?,
            setup,
            used: false,
            _home: home,
        })
    }

    pub fn paths(&self) -> Paths {
        self.setup.paths()
    }

    /// Whether `/tmp` and `/dev/shm` are closed to the program, as they are under Landlock alone.
    pub fn lacks_shared_folders(&self) -> bool {
        self.setup.isolation.landlock && !self.setup.isolation.namespaces
    }

    /// Runs `command` to its end on the given standard streams.
    pub fn run(&mut self, command: &Command, streams: [BorrowedFd<'_>; 3]) -> Result<Outcome> {
        self.begin(command, &streams)?;
        Ok(self.finish(&mut || {})?.outcome)
    }

    /// Starts `command` on three streams. A fourth, the writing end of its input, is held open.
    pub fn begin(&mut self, command: &Command, streams: &[BorrowedFd<'_>]) -> Result<()> {
        // Without the filter a program can leave things in the namespaces: keys, shared memory.
        let may_hold_leftovers = self.setup.isolation.namespaces && !self.setup.isolation.seccomp;
        if self.used && may_hold_leftovers {
            self.helper.end();
            std::fs::create_dir(&self.setup.home).blame(Blame::Judge)?;
            self.helper = Helper::spawn(&self.setup).blame(Blame::Judge)?;
        }
        self.used = true;
        self.helper.channel.send(&Request::Run(Box::new(command.clone())), streams)
    }

    /// Kills the running command.
    pub fn stop(&self) -> Result<()> {
        self.helper.channel.send(&Request::Stop, &[])
    }

    /// Closes the held end of the command's input, once it has read all and waits for more.
    /// From now on it has only `grace` to end in.
    pub fn end_input(&self, grace: Duration) -> Result<()> {
        self.helper.channel.send(&Request::EndInput(grace), &[])
    }

    /// Takes time off the running command's wall clock.
    pub fn excuse(&self, time: Duration) -> Result<()> {
        self.helper.channel.send(&Request::Excuse(time), &[])
    }

    pub fn finish(&mut self, on_idle: &mut dyn FnMut()) -> Result<Ended> {
        loop {
            match self.next_event()? {
                Event::Ended(ended) => return Ok(ended),
                Event::Idle => on_idle(),
                Event::Busy(_) => {}
            }
        }
    }

    pub fn next_event(&mut self) -> Result<Event<Ended>> {
        interrupt::wait_for(&mut [PollFd::new(&self.helper.channel, PollFlags::IN)])?;
        let reply = self.helper.channel.receive::<Reply>().blame(Blame::Judge)?;
        let (reply, mut files) =
            reply.ok_or_else(|| Blame::Judge.error("the sandbox's helper process was killed"))?;
        Ok(match reply.map_err(|cause| Blame::Judge.error(cause))? {
            Event::Idle => Event::Idle,
            Event::Busy(time) => Event::Busy(time),
            Event::Ended((outcome, name)) => {
                let file = files.pop().map(|file| Blob::of_file(file.into())).transpose()?;
                Event::Ended(Ended { outcome, written: name.zip(file) })
            }
        })
    }
}

/// Readable when [`Sandbox::next_event`] would not wait.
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
