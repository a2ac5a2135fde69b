//! A runtime that starts once, and is forked for each run of one program.
//!
//! The server is launched just as the program would be, with the same limits and filters. It stops
//! before any of the program's code, so every fork starts from the same state. A fork is left to the
//! helper as an orphan, and is then measured and ended like any other program.
//!
//! On its channel, descriptor 3, the server sends a number when it is ready. It then gets three
//! streams for each run, and answers with the id of the fork.

use std::os::fd::{AsFd, BorrowedFd};
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

use super::channel::Channel;
use super::launch::{Launched, Launcher};
use super::meter::Start;
use super::supervisor::{Log, SyscallSupervisor};
use super::watch::{self, Storage};
use super::{Command, Stream, tree};

/// A server that takes longer to answer is given up.
const PATIENCE: Duration = Duration::from_secs(2);

pub struct ForkServer {
    /// What its forks run.
    pub command: Command,
    pub start: Start,
    channel: Channel,
}

impl ForkServer {
    /// After an error, the caller must end what is left of it.
    pub fn launch(
        launcher: &Launcher,
        command: &Command,
        (folder, ruleset): (&Path, Option<BorrowedFd<'_>>),
        supervisor: Option<&SyscallSupervisor>,
        storage: &Storage<'_>,
    ) -> Result<Self> {
        let mut serving = command.clone();
        serving.environment.extend(command.to_serve.clone());
        serving.limits.tasks += 1;
        // A runtime sets up its streams by their kind, so these are files too.
        let [input, output, errors] = [Stream::output()?, Stream::output()?, Stream::output()?];
        let (mut channel, theirs) = Channel::pair()?;
        let streams = [input.as_fd(), output.as_fd(), errors.as_fd(), theirs.as_fd()];
        let Launched::Running(id) = launcher.launch(&serving, folder, &streams, ruleset)? else {
            bail!("it cannot start");
        };
        drop(theirs);

        let deadline = Instant::now() + PATIENCE;
        while let [false, call] =
            watch::wait([Some(channel.as_fd()), supervisor.map(AsFd::as_fd)], deadline)?
        {
            ensure!(Instant::now() < deadline, "it is not ready");
            if call && let Some(supervisor) = supervisor {
                supervisor.answer(&mut Log::default(), serving.limits.tasks, storage);
            }
        }
        channel.receive::<i32>()?.context("it has ended")?;
        ensure!(output.into_blob()?.is_empty() && errors.into_blob()?.is_empty(), "it has printed");

        let server = id.unsigned_abs();
        let memory = tree::Process::read(server).context("it has ended")?.resident;
        let cpu = tree::time_run(server).context("its time is not known")?;
        Ok(Self { command: command.clone(), start: Start { server, cpu, memory }, channel })
    }

    /// The id of the new process. After an error, the caller must end the server and its forks.
    pub fn fork(&mut self, streams: &[BorrowedFd<'_>]) -> Result<i32> {
        self.channel.send(&0, streams)?;
        let [has_answered] = watch::wait([Some(self.channel.as_fd())], Instant::now() + PATIENCE)?;
        ensure!(has_answered, "it does not answer");
        Ok(self.channel.receive()?.context("it has ended")?.0)
    }
}
