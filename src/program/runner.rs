//! A built program, and running it in a sandbox.

use std::os::fd::AsFd;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Result, ensure};

use super::flag_files::{self, FlagFiles};
use super::{BuildInput, Language, StatedFlags};
use crate::blame::Blame;
use crate::blob::Blob;
use crate::sandbox::{
    Access, Command, Ended, Folder, Host, Limits, MIB, NamedFiles, Outcome, Paths, Sandbox, Stream,
};
use crate::text;

/// In a program's folder, it holds the script of the language's fork server.
pub(super) const FORK_SERVER_FOLDER: &str = "verdikt.start";

pub struct Program {
    pub language: Arc<Language>,
    pub folder: Folder,
    entry: String,
    other_sources: Vec<String>,
    header_folders: Vec<String>,
    data_files: Vec<String>,
    main_class: String,
    is_for_debugging: bool,
    pub(super) compile_flags: StatedFlags,
    /// Shared by all programs of its language and flags.
    pub(super) has_any_run: Arc<AtomicBool>,
    pub(super) flag_files: Arc<FlagFiles>,
}

#[derive(Clone)]
pub struct Build {
    /// The program, or why the source does not compile.
    pub program: Result<Arc<Program>, String>,
    /// What the compiler said, cut short and safe to print.
    pub output: String,
}

impl Build {
    /// A source that does not compile is an error, and `author` is to blame.
    pub fn into_program(self, name: &str, author: Blame) -> Result<Arc<Program>> {
        self.program.map_err(|reason| author.error(format!("{name}: {reason}\n{}", self.output)))
    }
}

/// What the placeholders of a command stand for.
#[derive(Clone, Copy, Default)]
pub(super) struct Fillings<'a> {
    pub flags: &'a [String],
    /// What must overrule all else: the user's flags, and then those for debugging.
    pub last_flags: &'a [String],
    pub warnings: &'a [String],
    /// The folder of the prebuilt files, if they are used.
    pub prebuilt: Option<&'a Path>,
    /// The parts to prebuild.
    pub wanted: &'a [String],
    /// Words of the language's own that the command goes without.
    pub left_out: &'a [String],
    /// Where a running program finds the libraries that the user's flags name.
    pub library_folders: &'a [String],
}

/// A program in its own sandbox, ready for one run after another.
pub struct Runner {
    pub program: Arc<Program>,
    pub sandbox: Sandbox,
    /// A name for its folder, as the program sees it in its own path.
    pub alias: Option<String>,
    /// `NAME=VALUE` settings beyond its language's.
    pub environment: Vec<String>,
    /// Whether it may be forked from a runtime that has started already.
    pub may_fork: bool,
}

pub struct Run {
    pub outcome: Outcome,
    pub stdout: Blob,
    pub stderr: Blob,
    /// The named output file, or else one that a program with no output left behind.
    pub written: Option<(String, Blob)>,
}

impl Program {
    /// With an empty folder, which is about to hold the build of `input`.
    pub(super) fn new(
        host: &Host,
        input: &BuildInput,
        flag_files: Arc<FlagFiles>,
        has_any_run: Arc<AtomicBool>,
    ) -> Result<Self> {
        let mut data_files = input.data_files();
        // The linker may have noted a library by its relative path.
        if !flag_files.files.is_empty() && !data_files.iter().any(|it| it == flag_files::FOLDER) {
            data_files.push(flag_files::FOLDER.to_owned());
        }
        Ok(Self {
            language: Arc::clone(&input.language),
            folder: host.workspace.folder()?,
            entry: input.entry.clone(),
            other_sources: input.other_sources(),
            header_folders: input.header_folders(),
            data_files,
            main_class: input.main_class(),
            is_for_debugging: input.is_for_debugging,
            compile_flags: input.compile_flags.clone(),
            has_any_run,
            flag_files,
        })
    }

    /// `work` is a folder to run in, instead of a fresh scratch folder.
    pub fn start(self: &Arc<Self>, host: &Host, work: Option<&Path>) -> Result<Runner> {
        let access = Access {
            program: Some(self.folder.path().to_owned()),
            work: work.map(Path::to_owned),
            readable: self.language.toolchain()?.readable.clone(),
        };
        Ok(Runner {
            program: Arc::clone(self),
            sandbox: host.sandbox(access)?,
            alias: None,
            environment: Vec::new(),
            may_fork: !self.is_for_debugging,
        })
    }

    pub(super) fn sources(&self) -> impl Iterator<Item = String> {
        [&self.entry].into_iter().chain(&self.other_sources).map(relative)
    }

    /// Fills in a command of the language table. No shell is involved.
    pub(super) fn command(
        &self,
        template: &[String],
        paths: &Paths,
        limits: Limits,
        fillings: Fillings<'_>,
    ) -> Result<Command> {
        let (recipe, toolchain) = (&self.language.recipe, self.language.toolchain()?);
        let memory_mib = limits.memory / MIB;
        let heap_mib = memory_mib.saturating_sub(recipe.runtime_mib.into()).max(memory_mib / 2);
        let stack_mib = memory_mib.min(1000);
        let in_program = |name: &String| paths.program.join(name).display().to_string();
        let value = |name: &str| -> Option<String> {
            Some(match name {
                "tool" => toolchain.tool.display().to_string(),
                "bin" => toolchain.bin.display().to_string(),
                "runtime" => toolchain.runtime.as_ref()?.display().to_string(),
                "packages" => toolchain.packages.as_ref()?.display().to_string(),
                "prebuilt_folder" => fillings.prebuilt?.display().to_string(),
                "entry_folder" => {
                    format!("./{}", self.entry.rsplit_once('/').map_or("", |it| it.0))
                }
                "program" => paths.program.display().to_string(),
                "class_path" => {
                    let mut list = vec![paths.program.display().to_string()];
                    list.extend(self.flag_files.paths.iter().map(in_program));
                    list.join(":")
                }
                "library_path" => {
                    Vec::from_iter(fillings.library_folders.iter().map(in_program)).join(":")
                }
                "scratch" => paths.scratch.display().to_string(),
                "entry" => relative(&self.entry),
                "main_class" => self.main_class.clone(),
                "memory_mib" => memory_mib.to_string(),
                "twice_memory_mib" => (2 * memory_mib).to_string(),
                "heap_mib" => heap_mib.to_string(),
                "heap_hex" => format!("{:#x}", heap_mib * MIB),
                "lacks_icu" => u8::from(!toolchain.has_icu).to_string(),
                "stack_mib" => stack_mib.to_string(),
                "stack_kib" => (stack_mib * 1024).to_string(),
                _ => return None,
            })
        };
        let mut arguments = Vec::new();
        let is_kept = |word: &&String| !fillings.left_out.contains(word);
        for word in template.iter().filter(is_kept) {
            match word.as_str() {
                "{sources}" => arguments.extend(self.sources()),
                "{flags}" => arguments.extend_from_slice(fillings.flags),
                "{compile_flags}" => arguments.extend_from_slice(fillings.last_flags),
                "{run_flags}" => arguments.extend(recipe.flags_for_run(&self.compile_flags)),
                "{warnings}" => arguments.extend_from_slice(fillings.warnings),
                "{wanted}" => arguments.extend_from_slice(fillings.wanted),
                "{prebuilt}" => {
                    let prebuilt = recipe.prebuilt.iter().filter(|_| fillings.prebuilt.is_some());
                    arguments.extend(prebuilt.flat_map(|it| &it.words).map(|it| fill(it, value)));
                }
                "{others}" => arguments.extend(self.other_sources.iter().map(relative)),
                // After the system's folders, so that no file can stand in for a standard header.
                "{includes}" => arguments
                    .extend(self.header_folders.iter().map(|it| format!("-idirafter./{it}"))),
                _ => arguments.push(fill(word, value)),
            }
        }
        ensure!(!arguments.is_empty(), "a command of {} is empty", recipe.name);
        let runtime = toolchain.runtime.as_deref().and_then(Path::parent);
        let own_folders =
            runtime.into_iter().chain((!recipe.tools.is_empty()).then_some(&*toolchain.bin));
        let path: String = own_folders.map(|folder| format!("{}:", folder.display())).collect();
        let path = format!("PATH={path}/usr/local/bin:/usr/bin:/bin");
        let mut own = recipe.environment.clone();
        if self.is_for_debugging {
            own.extend(recipe.debug_environment.clone());
        }
        let own = own.iter().map(|(name, value)| format!("{name}={value}"));
        let usual = [&path, "HOME={scratch}", "TMPDIR={scratch}", "LANG=C.UTF-8", "ONLINE_JUDGE=1"]
            .map(String::from);
        let environment = own.chain(usual).map(|setting| fill(&setting, value)).collect();
        let tasks = recipe.tasks.map_or(limits.tasks, |tasks| limits.tasks.max(tasks.into()));
        let is_sanitized = recipe
            .compile
            .iter()
            .flatten()
            .chain(&recipe.flags)
            .chain(&self.compile_flags.words)
            .any(|it| it.starts_with("-fsanitize"));
        Ok(Command {
            arguments,
            environment,
            limits: Limits { tasks, ..limits },
            links: Vec::new(),
            to_serve: None,
            named_files: NamedFiles::default(),
            reads_proc: recipe.reads_proc || self.is_for_debugging || is_sanitized,
        })
    }
}

/// It starts with ./ so that it is not taken for a flag.
fn relative(name: &String) -> String {
    format!("./{name}")
}

/// Replaces each `{name}` that has a value. Values are not searched again.
fn fill(template: &str, value: impl Fn(&str) -> Option<String>) -> String {
    let mut pieces = template.split('{');
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.split_once('}').and_then(|(name, rest)| Some((value(name)?, rest))) {
            Some((value, rest)) => filled.extend([&value, rest]),
            None => filled.extend(["{", piece]),
        }
    }
    filled
}

impl Run {
    /// What is to be checked.
    pub fn output(&self, named_files: &NamedFiles) -> Blob {
        match (&named_files.output, &self.written) {
            (None, _) => self.stdout.clone(),
            (Some(wanted), Some((name, file))) if name == wanted => file.clone(),
            (Some(_), _) => Blob::default(),
        }
    }

    /// Both ends of standard error: some runtimes name the error first, and others last.
    pub fn messages(&self) -> Result<String> {
        const LINES: usize = 5;
        let (head, tail) = (self.stderr.head(1 << 14)?, self.stderr.tail(1 << 14)?);
        let lines = |said: &[u8]| -> Vec<String> {
            said.trim_ascii()
                .split(|&byte| byte == b'\n')
                .map(|line| text::one_line(line, 200))
                .collect()
        };
        let (mut first, last) = (lines(&head), lines(&tail));
        if head != tail || first.len() > 2 * LINES + 1 {
            first.truncate(LINES);
            first.push("…".to_owned());
            first.extend_from_slice(&last[last.len().saturating_sub(LINES)..]);
        }
        Ok(first.join("\n"))
    }
}

impl Runner {
    pub fn command(&self, arguments: &[String], limits: Limits) -> Result<Command> {
        let template = &self.program.language.recipe.run;
        let mut paths = self.sandbox.paths();
        if let Some(alias) = &self.alias {
            paths.program = paths.scratch.join(alias);
        }
        let library_folders = &self.program.flag_files.folders;
        let fillings = Fillings { library_folders, ..Fillings::default() };
        let mut command = self.program.command(template, &paths, limits, fillings)?;
        command.arguments.extend_from_slice(arguments);
        command.environment.extend_from_slice(&self.environment);
        let server = &self.program.language.recipe.fork_server;
        if self.may_fork && server.is_stated() {
            let folder = paths.program.join(FORK_SERVER_FOLDER);
            command.to_serve = Some(format!("{}={}", server.variable, folder.display()));
        }
        command.links = match &self.alias {
            Some(alias) => vec![(alias.clone(), String::new())],
            None => self.program.data_files.iter().map(|it| (it.clone(), it.clone())).collect(),
        };
        Ok(command)
    }

    /// `on_idle` is called if the program stops using CPU time.
    pub fn run(
        &mut self,
        arguments: &[String],
        input: &Blob,
        limits: Limits,
        named_files: &NamedFiles,
        on_idle: &mut dyn FnMut(),
    ) -> Result<Run> {
        let command =
            Command { named_files: named_files.clone(), ..self.command(arguments, limits)? };
        let (input, stdout, stderr) = (Stream::input(input)?, Stream::output()?, Stream::output()?);
        self.sandbox.begin(&command, &[input.as_fd(), stdout.as_fd(), stderr.as_fd()])?;
        let Ended { outcome, written } = self.sandbox.finish(on_idle)?;
        if outcome.succeeded() {
            self.program.has_any_run.store(true, Ordering::Relaxed);
        }
        let stderr = stderr.into_blob()?;
        if !outcome.succeeded() && self.sandbox.lacks_shared_folders() {
            ensure!(
                !Self::says(&stderr, &self.program.language.recipe.needs_namespaces)?,
                "the program needs /dev/shm, which the sandbox has only with namespaces: \
                 see `verdikt doctor`"
            );
        }
        Ok(Run { outcome, stdout: stdout.into_blob()?, stderr, written })
    }

    /// Whether either end of `stderr` holds one of `marks`.
    fn says(stderr: &Blob, marks: &[String]) -> Result<bool> {
        let said = [b"\n".to_vec(), stderr.head(4096)?, stderr.tail(4096)?].concat();
        Ok(marks.iter().any(|mark| memchr::memmem::find(&said, mark.as_bytes()).is_some()))
    }

    pub fn says_out_of_memory(&self, stderr: &Blob) -> Result<bool> {
        Self::says(stderr, &self.program.language.recipe.out_of_memory)
    }

    pub fn says_uncaught(&self, stderr: &Blob) -> Result<bool> {
        Self::says(stderr, &self.program.language.recipe.uncaught)
    }
}
