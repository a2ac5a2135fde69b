//! One compiler that builds many programs in turn, for a language whose compiler is slow to start.
//!
//! It runs no contestant's code, and its folder holds one program at a time. It is trusted only when
//! a program compiles with no message. Anything else is compiled again in the plain way, so no
//! message ever comes from here.
//!
//! A request is a line with the names of the sources, and a zero byte between them. The reply is one
//! byte, and so is the sign that it has started.

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::AsFd;
use std::time::Duration;

use anyhow::{Result, ensure};
use rustix::event::{PollFd, PollFlags};

use super::recipe::Server;
use super::runner::{Fillings, Program};
use super::{BuildInput, CompileLimits};
use crate::blob::Blob;
use crate::sandbox::{Access, Folder, Host, Limits, Sandbox, Stream, empty_folder};
use crate::{files, interrupt};

/// Under a lower limit, the start that is saved could decide whether a program compiles in time.
const LEAST_CPU: Duration = Duration::from_secs(10);
/// It waits between programs.
const LIFETIME: Duration = Duration::from_secs(24 * 60 * 60);
const CLEAN: u8 = b'1';

#[derive(Default)]
pub(super) struct CompileServer {
    demand: u32,
    has_failed: bool,
    running: Option<Running>,
}

struct Running {
    /// All its work together has the limits of one compilation. Then another is started.
    limits: CompileLimits,
    requests: PipeWriter,
    replies: PipeReader,
    _sandbox: Sandbox,
    folder: Folder,
}

impl CompileServer {
    /// Flags or other files could make a compiler load code, such as a plug-in.
    pub fn suits(input: &BuildInput, limits: CompileLimits) -> bool {
        let is_source =
            |name: &String| input.language.is_source(name) && !name.contains(char::is_control);
        input.language.recipe.compile_server.is_stated()
            && input.compile_flags.is_empty()
            && !input.is_for_debugging
            && input.visible_files().all(|(name, _)| is_source(name))
            && limits.cpu >= LEAST_CPU
    }

    /// Whether it has filled the empty `program`.
    pub fn build(
        &mut self,
        host: &Host,
        input: &BuildInput,
        program: &Program,
        limits: CompileLimits,
    ) -> bool {
        let recipe = &input.language.recipe.compile_server;
        self.demand += 1;
        if self.has_failed || self.demand < recipe.pays_from {
            return false;
        }
        self.running.take_if(|running| running.limits != limits);
        if self.running.is_none() {
            self.running = Running::start(host, recipe, program, limits).ok();
            self.has_failed = self.running.is_none();
        }

        let Some(running) = &mut self.running else { return false };
        running.build(input, program).unwrap_or_else(|_| {
            self.running = None;
            false
        })
    }
}

impl Running {
    fn start(
        host: &Host,
        recipe: &Server,
        program: &Program,
        limits: CompileLimits,
    ) -> Result<Self> {
        let folder = host.workspace.folder()?;
        folder.write(&recipe.script, &recipe.source()?)?;
        let readable = program.language.toolchain()?.readable.clone();
        let mut sandbox =
            host.sandbox(Access { program: None, work: Some(folder.path().into()), readable })?;

        let lasting = Limits { wall: LIFETIME, ..limits.in_full() };
        let command =
            program.command(&recipe.command, &sandbox.paths(), lasting, Fillings::default())?;
        let ((input, requests), (replies, output)) = (io::pipe()?, io::pipe()?);
        sandbox.begin(&command, &[input.as_fd(), output.as_fd(), Stream::output()?.as_fd()])?;
        drop((input, output));

        let mut running = Self { limits, requests, replies, _sandbox: sandbox, folder };
        ensure!(running.reply()?, "it has not started");
        Ok(running)
    }

    fn build(&mut self, input: &BuildInput, program: &Program) -> Result<bool> {
        empty_folder(self.folder.path())?;
        for (name, content) in input.visible_files() {
            self.folder.write(name, &Blob::from(content.clone()))?;
        }
        let sources: Vec<String> = program.sources().collect();
        self.requests.write_all(format!("{}\n", sources.join("\0")).as_bytes())?;
        if !self.reply()? {
            return Ok(false);
        }
        for (name, content) in files::read_tree(self.folder.path())? {
            program.folder.write(&name, &content.into())?;
        }
        Ok(true)
    }

    fn reply(&mut self) -> Result<bool> {
        interrupt::wait_for(&mut [PollFd::new(&self.replies, PollFlags::IN)])?;
        let mut reply = [0];
        self.replies.read_exact(&mut reply)?;
        Ok(reply == [CLEAN])
    }
}
