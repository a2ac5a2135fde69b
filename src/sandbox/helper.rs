//! The helper process: it sets up once, then runs commands until the judge leaves.

use std::fs::File;
use std::os::fd::{AsFd, BorrowedFd, FromRawFd, OwnedFd};
use std::os::unix::fs::{MetadataExt, symlink};
use std::path::Path;
use std::{io, ptr};

use anyhow::{Context, Result, bail, ensure};
use rustix::fs::{Mode, OFlags};
use rustix::process::DumpableBehavior;

use super::channel::{Channel, Event, Reply, Request, Setup};
use super::fork_server::ForkServer;
use super::launch::{Identity, Launched, Launcher};
use super::meter::Meter;
use super::namespaces::{self, Side};
use super::scratch::{self, Scratch};
use super::supervisor::SyscallSupervisor;
use super::watch::{self, Storage, Watch, size};
use super::{Command, Ending, Limit, MIB, Outcome, Paths, allocation, landlock, ulimit};

/// The first argument that turns this binary into a helper. Its socket is standard input.
pub const HELPER_ARGUMENT: &str = "--sandbox-helper";

pub fn serve() -> Result<()> {
    let child_ended = take_over_process()?;
    let mut channel = Channel::new(io::stdin().as_fd().try_clone_to_owned()?);
    let Some((setup, _)) = channel.receive::<Setup>()? else { return Ok(()) };
    if let Err(error) = confine_and_serve(&setup, &mut channel, child_ended) {
        channel.send(&Reply::Err(format!("{error:#}")), &[])?;
    }
    if std::process::id() != 1 {
        scratch::remove_folder(&setup.home)?;
    }
    Ok(())
}

/// Drops what the user's shell passed down. Returns a descriptor that tells when a child ends.
fn take_over_process() -> Result<OwnedFd> {
    rustix::process::umask(Mode::from_raw_mode(0o022));
    ulimit::raise_soft_limits();
    // SAFETY: nothing in this new process owns a descriptor past the standard three or needs a
    // signal handler. The set is initialised before use, and `signalfd` returns a new descriptor.
    unsafe {
        ensure!(
            libc::syscall(libc::SYS_close_range, 3, u32::MAX, 0) == 0,
            "Linux is older than 5.14"
        );
        for signal in 1..libc::SIGRTMAX() {
            libc::signal(signal, libc::SIG_DFL);
        }
        // Only the closing of its socket ends the helper, so that it always cleans up.
        let mut signals: libc::sigset_t = std::mem::zeroed();
        libc::sigfillset(&mut signals);
        libc::sigprocmask(libc::SIG_SETMASK, &signals, ptr::null_mut());
        libc::sigemptyset(&mut signals);
        libc::sigaddset(&mut signals, libc::SIGCHLD);
        let descriptor = libc::signalfd(-1, &signals, libc::SFD_CLOEXEC | libc::SFD_NONBLOCK);
        ensure!(descriptor >= 0, io::Error::last_os_error());
        Ok(OwnedFd::from_raw_fd(descriptor))
    }
}

fn confine_and_serve(setup: &Setup, channel: &mut Channel, child_ended: OwnedFd) -> Result<()> {
    let mut identity = Identity::User;
    if setup.isolation.namespaces {
        let Side::Inside { has_nobody } = namespaces::fork()? else { return Ok(()) };
        namespaces::build_root(setup)?;
        if has_nobody {
            identity = Identity::Nobody;
        } else if !rustix::process::geteuid().is_root() {
            identity = Identity::UserApart;
        }
    }
    if setup.isolation.namespaces && !setup.isolation.seccomp {
        let join = libc::KEYCTL_JOIN_SESSION_KEYRING;
        // SAFETY: a null name asks for a new, empty keyring in place of the user's.
        unsafe { libc::syscall(libc::SYS_keyctl, join, ptr::null::<u8>()) };
    }
    // Otherwise a program could read this binary, solvers and all, through /proc.
    rustix::process::set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
    rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?;
    let (launcher, supervisor) = Launcher::start(setup.isolation, identity, setup.work.is_none())?;
    let paths = setup.paths();
    let scratch = Scratch::new(paths.scratch.clone(), setup.isolation.namespaces);
    // Only a PID namespace ends a fork when the helper is killed.
    let may_fork = identity != Identity::User && setup.isolation.seccomp;
    let (ruleset, server) = (None, None);
    let mut helper = Helper {
        setup,
        paths,
        launcher,
        supervisor,
        child_ended,
        scratch,
        ruleset,
        server,
        may_fork,
    };

    while let Some((request, streams)) = channel.receive()? {
        // Any other request was meant for a run that has just ended.
        let Request::Run(command) = request else { continue };
        match helper.run(*command, streams, channel) {
            Ok((outcome, written)) => {
                let (name, file) = written.unzip();
                let files = Vec::from_iter(file.as_ref().map(AsFd::as_fd));
                channel.send(&Reply::Ok(Event::Ended((outcome, name))), &files)?;
            }
            Err(error) => channel.send(&Reply::Err(format!("{error:#}")), &[])?,
        }
    }
    Ok(())
}

struct Helper<'a> {
    setup: &'a Setup,
    paths: Paths,
    launcher: Launcher,
    supervisor: Option<SyscallSupervisor>,
    child_ended: OwnedFd,
    scratch: Scratch,
    ruleset: Option<OwnedFd>,
    server: Option<ForkServer>,
    may_fork: bool,
}

impl Helper<'_> {
    fn run(
        &mut self,
        mut command: Command,
        mut streams: Vec<OwnedFd>,
        channel: &mut Channel,
    ) -> Result<(Outcome, Option<(String, OwnedFd)>)> {
        let held_input = if streams.len() > 3 { streams.pop() } else { None };
        let [input, output, errors] = &streams[..] else { bail!("a run needs three streams") };
        let standard = [input, output, errors].map(AsFd::as_fd);
        if command.named_files.input.is_some() {
            command.limits.written += size(input) + 4096;
        }
        // In a namespace, all of /proc is its own.
        command.reads_proc &= !self.setup.isolation.namespaces;
        let command = &command;
        self.prepare_scratch(command, input).context("cannot make a scratch folder")?;

        let work = self.setup.work.as_ref().map(|_| self.paths.work.clone());
        let work = work.as_deref();
        let folder = &work.unwrap_or(&self.paths.scratch).to_owned();
        let on_disk = work.is_some() || !self.setup.isolation.namespaces;
        let device = on_disk.then(|| folder.metadata()).transpose()?.map(|it| it.dev());
        let work = work.map(|work| (work, scratch::folder_size(work, u64::MAX)));

        let fork =
            if streams.iter().all(is_file) { self.fork(command, folder, &standard)? } else { None };
        if fork.is_none() {
            self.end_server();
        }
        let mut meter = Meter::start(self.server.as_ref().map(|server| server.start));
        let child_ended = self.child_ended.as_fd();
        let ruleset = self.ruleset.as_ref().map(AsFd::as_fd);
        let launched = match fork {
            Some(program) => Ok(Launched::Running(program)),
            None => self.launcher.launch(command, folder, &standard, ruleset),
        };
        let program = match launched {
            Ok(Launched::Running(program)) => program,
            Ok(Launched::NotStarted(error)) => {
                watch::end_tree(&mut meter, child_ended);
                return Ok((Outcome::of(Ending::NotStarted(error)), None));
            }
            Err(error) => {
                watch::end_tree(&mut meter, child_ended);
                return Err(error);
            }
        };
        let printed = Some(output).filter(|it| is_file(it)).map(OwnedFd::try_clone).transpose()?;
        // The reader of a pipe sees its end only when the helper's copy is closed too.
        let mut streams = streams.into_iter();
        let input = streams.next().context("a run needs three streams")?;
        let outputs: Vec<OwnedFd> = streams.filter(is_file).collect();
        let storage = Storage { outputs, scratch: &self.scratch, work, device };
        let (supervisor, limits) = (self.supervisor.as_ref(), command.limits);
        let is_compiler = self.setup.program.is_none();
        let sample_interval =
            if is_compiler { watch::COMPILER_SAMPLE_INTERVAL } else { watch::SAMPLE_INTERVAL };
        let watch = Watch {
            channel,
            child_ended,
            supervisor,
            storage,
            limits,
            input,
            held_input,
            meter: &mut meter,
            sample_interval,
        };
        let outcome = watch.until_ended(program);
        self.server.take_if(|_| meter.server.is_none());
        let mut outcome = outcome?;

        if outcome.ending == Ending::Signalled(libc::SIGSEGV)
            && outcome.refused_allocation.is_none()
        {
            outcome.refused_allocation = allocation::refused_at_load(&command.arguments[0]);
        }
        if on_disk && !outcome.succeeded() && !matches!(outcome.exceeded, Some(Limit::Output(_))) {
            let disk = rustix::fs::statvfs(folder)?;
            // A compiler removes what it could not finish, which frees some room again.
            let room = if is_compiler { 32 * MIB } else { 4 * MIB };
            let is_full = disk.f_blocks > 0 && disk.f_bavail * disk.f_frsize < room;
            ensure!(
                !is_full,
                "the disk of the temporary folder is full: free some room, or set TMPDIR"
            );
        }
        let is_silent = printed.is_some_and(|it| size(&it) == 0);
        Ok((outcome, self.written_file(command, is_silent)))
    }

    /// None if the command must be launched in the plain way.
    fn fork(
        &mut self,
        command: &Command,
        folder: &Path,
        streams: &[BorrowedFd<'_>; 3],
    ) -> Result<Option<i32>> {
        // Such runs would each need a new server, which costs more than a plain start.
        let changes_scratch =
            !command.links.is_empty() || command.named_files != Default::default();
        let is_other_command = |server: &ForkServer| server.command.arguments != command.arguments;
        self.may_fork &= !changes_scratch && !self.server.as_ref().is_some_and(is_other_command);
        if !self.may_fork || command.to_serve.is_none() {
            return Ok(None);
        }

        if self.server.as_ref().is_none_or(|server| server.command != *command) {
            self.end_server();
            let place = (folder, self.ruleset.as_ref().map(AsFd::as_fd));
            let storage =
                Storage { outputs: Vec::new(), scratch: &self.scratch, work: None, device: None };
            self.server = ForkServer::launch(
                &self.launcher,
                command,
                place,
                self.supervisor.as_ref(),
                &storage,
            )
            .ok();
        }
        if let Some(Ok(program)) = self.server.as_mut().map(|server| server.fork(streams)) {
            return Ok(Some(program));
        }

        (self.may_fork, self.server) = (false, None);
        watch::end_tree(&mut Meter::start(None), self.child_ended.as_fd());
        // A fork may have started after all.
        for output in &streams[1..] {
            rustix::fs::ftruncate(output, 0)?;
        }
        for stream in streams {
            rustix::fs::seek(stream, rustix::fs::SeekFrom::Start(0))?;
        }
        Ok(None)
    }

    fn end_server(&mut self) {
        if self.server.take().is_some() {
            watch::end_tree(&mut Meter::start(None), self.child_ended.as_fd());
        }
    }

    /// The named output file, or else any that a program with no output has written.
    fn written_file(&self, command: &Command, is_silent: bool) -> Option<(String, OwnedFd)> {
        let open = |name: String| {
            let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
            let file = rustix::fs::open(self.paths.scratch.join(&name), flags, Mode::empty()).ok();
            file.filter(is_file).map(|file| (name, file))
        };
        command.named_files.output.clone().and_then(open).or_else(|| {
            (is_silent && self.scratch.used(0) > 0).then_some(())?;
            let entries = std::fs::read_dir(&self.paths.scratch).ok()?.flatten().take(16);
            let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
            let others = names.filter(|name| Some(name) != command.named_files.input.as_ref());
            others.filter_map(open).max_by_key(|(_, file)| size(file))
        })
    }

    fn prepare_scratch(&mut self, command: &Command, input: &OwnedFd) -> Result<()> {
        let is_new = self.scratch.refresh(command.limits.written)?;
        if is_new {
            self.end_server();
        }
        if self.setup.isolation.landlock && (is_new || self.ruleset.is_none() || command.reads_proc)
        {
            self.ruleset = None;
            self.ruleset = Some(landlock::ruleset(self.setup)?);
        }
        let named = &command.named_files;
        if let Some(name) = &named.input {
            // This also leaves standard input at its end.
            io::copy(
                &mut File::from(input.try_clone()?),
                &mut File::create(self.paths.scratch.join(name))?,
            )?;
        }
        let is_free = |(name, _): &&(String, String)| {
            ![named.input.as_ref(), named.output.as_ref()].contains(&Some(name))
        };
        for (name, target) in command.links.iter().filter(is_free) {
            let link = self.paths.scratch.join(name);
            link.parent().map_or(Ok(()), std::fs::create_dir_all)?;
            symlink(self.paths.program.join(target), link)?;
        }
        Ok(())
    }
}

fn is_file(stream: &OwnedFd) -> bool {
    rustix::fs::fstat(stream).is_ok_and(|it| it.st_mode & libc::S_IFMT == libc::S_IFREG)
}
