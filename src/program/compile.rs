//! Compiling, in the sandbox like everything else.

use std::fs::{self, Permissions};
use std::io::{self, Read};
use std::os::fd::AsFd;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use walkdir::WalkDir;

use super::flags::has_word;
use super::runner::Fillings;
use super::{BuildInput, Language, Machine, Program, StatedFlags, jar, messages};
use crate::blame::{self, Blame, Blaming};
use crate::blob::Blob;
use crate::sandbox::{Access, Ending, Limit, Limits, MIB, NamedFiles, Outcome, Stream, ulimit};

/// The exit code with which a validator accepts its input.
const VALID: i32 = 42;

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

#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct CompileLimits {
    pub cpu: Duration,
    pub memory: u64,
}

impl Default for CompileLimits {
    fn default() -> Self {
        Self { cpu: Duration::from_secs(30), memory: 2048 * MIB }
    }
}

impl CompileLimits {
    fn in_full(self) -> Limits {
        let limits = Limits::new(self.cpu, self.memory, 4 * MIB);
        Limits { stack: 256 * MIB, written: self.memory, tasks: 256, ..limits }
    }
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

/// One run of a list of commands in a program's folder.
pub(super) struct Attempt {
    /// Of the command that failed.
    pub failure: Option<Outcome>,
    /// All that the commands printed.
    said: String,
}

/// An error is the judge's fault. A source is blamed only if another does compile.
pub(super) fn build(machine: &Machine, input: &BuildInput, limits: CompileLimits) -> Result<Build> {
    let build = compile(machine, input, limits).blame(Blame::Judge)?;
    let known = input.language.under(&input.compile_flags);
    if build.program.is_ok() {
        known.has_compiled.store(true, Ordering::Relaxed);
    } else if !known.has_compiled.load(Ordering::Relaxed) {
        machine.check_toolchain(&input.language, &input.compile_flags)?;
    }
    Ok(build)
}

impl Machine {
    /// Compiles and runs the language's test program, once for each set of the user's flags.
    pub fn check_toolchain(&self, language: &Arc<Language>, flags: &StatedFlags) -> Result<()> {
        language.toolchain()?;
        let check = || {
            let name = &language.recipe.name;
            let context = format!("{name} does not work here, not even for a trivial program");
            let result = self.run_test_program(language, flags).blame(Blame::Judge);
            Ok(result.map_err(|error| error.context(context))?)
        };
        blame::shared(language.under(flags).health.get_or_init(check)).copied()
    }

    /// All that the compiler says when it looks for variables that are never set. It is empty if
    /// the language has no such check.
    pub fn check_for_unset_variables(
        &self,
        input: &BuildInput,
        limits: CompileLimits,
    ) -> Result<String> {
        let recipe = &input.language.recipe;
        if recipe.unset_variable_flags.is_empty() || !recipe.takes_flags() {
            return Ok(String::new());
        }
        let stated = self.flag_files(&input.language, &input.compile_flags)?;
        let last_flags = [&stated.words[..], &recipe.unset_variable_flags].concat();

        let _shared = self.share_cores();
        let mut said = String::new();
        for Way { steps, ref flags, left_out } in ways_to_compile(input)? {
            let fillings =
                Fillings { flags, last_flags: &last_flags, left_out, ..Fillings::default() };
            let (_, attempt) = attempt_build(self, input, steps, fillings, limits)?;
            ensure!(!attempt.is_disturbed(input), "the compiler was killed");
            said.push_str(&attempt.said);
            if attempt.failure.is_none() {
                break;
            }
        }
        Ok(said)
    }

    /// The first greeting that compiles, if the language has any.
    ///
    /// It is built just as a submission is, with the same flags. Only that shows that a submission
    /// could have compiled: with warnings turned off, a wrong flag might go unnoticed.
    fn build_greeting(
        &self,
        language: &Arc<Language>,
        flags: &StatedFlags,
    ) -> Result<Option<Arc<Program>>> {
        let Some(extension) = language.recipe.extensions.first() else { return Ok(None) };
        let name = format!("hello.{extension}");

        let mut first_failure = None;
        for source in language.recipe.greeting.sources() {
            let mut input = BuildInput::new(language, vec![(name.clone(), source.clone().into())])?;
            input.compile_flags = flags.clone();
            let build = compile(self, &input, CompileLimits::default())?;
            // The flags may bring the course's own `main`, which calls a contestant's functions.
            if !flags.is_empty() && messages::has_second_main(&build.output) {
                return Ok(None);
            }
            match build.into_program(&name, Blame::Judge) {
                Ok(program) => return Ok(Some(program)),
                Err(error) => _ = first_failure.get_or_insert(error),
            }
        }
        first_failure.map_or(Ok(None), Err)
    }

    fn run_test_program(&self, language: &Arc<Language>, flags: &StatedFlags) -> Result<()> {
        let Some(program) = self.build_greeting(language, flags)? else { return Ok(()) };
        let limits = Limits::new(Duration::from_secs(10), 256 * MIB, MIB);
        let mut runner = program.start(&self.host, None)?;
        let run = runner.run(&[], &Blob::default(), limits, &NamedFiles::default(), &mut || {})?;
        let errors = run.stderr.excerpt(10, 1000)?;
        if language.recipe.for_validators {
            let accepts = matches!(run.outcome.ending, Ending::Exited(VALID));
            ensure!(accepts, "{}\n{errors}", run.outcome.describe(&limits));
            return Ok(());
        }
        ensure!(run.outcome.succeeded(), "{}\n{errors}", run.outcome.describe(&limits));
        ensure!(!run.stdout.is_empty(), "it printed nothing\n{errors}");
        Ok(())
    }
}

struct Way<'a> {
    steps: &'a [Vec<String>],
    /// The language's own.
    flags: Vec<String>,
    /// Words of `steps` to go without.
    left_out: &'a [String],
}

/// The variant that applies, and then the usual way. If the user has stated flags, the last way is
/// the user's own command, so that the language's flags never cause a CE.
fn ways_to_compile(input: &BuildInput) -> Result<Vec<Way<'_>>> {
    let recipe = &input.language.recipe;
    let mut ways = Vec::new();
    if let Some(variant) = input.variant()? {
        let steps = variant.compile.as_ref().unwrap_or(&recipe.compile);
        let flags = variant.flags.as_ref().unwrap_or(&recipe.flags).clone();
        ways.push(Way { steps, flags, left_out: &[] });
    }
    ways.push(Way { steps: &recipe.compile, flags: recipe.flags.clone(), left_out: &[] });

    let left_out = &recipe.optional_flags;
    if !input.compile_flags.is_empty() && !left_out.is_empty() {
        let flags = recipe.flags.iter().filter(|flag| !left_out.contains(flag)).cloned().collect();
        ways.push(Way { steps: &recipe.compile, flags, left_out });
    }
    Ok(ways)
}

/// The language's flags, unless one of the others may turn a warning into an error.
fn safe_warnings<'a>(input: &'a BuildInput, flags: &[String]) -> &'a [String] {
    let is_strict =
        flags.iter().chain(&input.compile_flags.words).any(|flag| flag.contains("error"));
    if is_strict { &[] } else { &input.language.recipe.warning_flags }
}

/// Tries each way, so that what builds in either does.
fn compile(machine: &Machine, input: &BuildInput, limits: CompileLimits) -> Result<Build> {
    let recipe = &input.language.recipe;
    let debug_flags = if input.is_for_debugging { &recipe.debug_flags[..] } else { &[] };
    let stated = machine.flag_files(&input.language, &input.compile_flags)?;
    let last_flags = [&stated.words, debug_flags].concat();

    let mut failure: Option<Build> = None;
    for Way { steps, ref flags, left_out } in ways_to_compile(input)? {
        let warnings =
            if has_word(steps, "{warnings}") { safe_warnings(input, flags) } else { &[] };
        let mut plain =
            Fillings { flags, last_flags: &last_flags, warnings, left_out, ..Fillings::default() };
        let can_use_prebuilt = failure.is_none() && has_word(steps, "{prebuilt}");
        let prebuilt = can_use_prebuilt.then(|| machine.prebuilt_for(input, flags)).flatten();
        let fillings = Fillings { prebuilt: prebuilt.as_ref().map(|it| it.folder.path()), ..plain };
        let (mut program, mut attempt) = attempt_build(machine, input, steps, fillings, limits)?;

        // Neither the prebuilt files nor a passing fault of the machine may cause a failure.
        if attempt.is_disturbed(input) || (attempt.is_plain_failure() && prebuilt.is_some()) {
            (program, attempt) = attempt_build(machine, input, steps, plain, limits)?;
        }
        // Nor may the warnings that only the judge has asked for.
        if !warnings.is_empty() && attempt.may_have_failed_by_warnings() {
            plain.warnings = &[];
            (program, attempt) = attempt_build(machine, input, steps, plain, limits)?;
        }

        let output = attempt.output();
        let reason = match &attempt.failure {
            None if has_product(&program) => {
                open_up(program.folder.path())?;
                if let Some(name) = &recipe.jar {
                    jar::name_main_class(&program.folder.path().join(name), &input.entry)?;
                }
                remove_compiler_files(input, program.folder.path())?;
                return Ok(Build { program: Ok(Arc::new(program)), output });
            }
            None => "it compiles, but not to a program".to_owned(),
            Some(outcome) => {
                let is_short =
                    ["emory", "alloc", "reserve", "thread"].iter().any(|it| output.contains(it));
                ulimit::rule_out_unless(
                    outcome,
                    &limits.in_full(),
                    !is_short && matches!(outcome.ending, Ending::Exited(_)),
                )?;
                ensure!(
                    !attempt.is_disturbed(input),
                    "the compiler was killed, or failed for want of something on this machine\n{output}"
                );
                reason(outcome, limits)
            }
        };
        // The first way knows the most of the language. But its flags may cause warnings that the
        // user's own command does not give.
        let is_in_doubt = |first: &Build| messages::has_warning_as_error(&first.output);
        if failure.as_ref().is_none_or(|first| !left_out.is_empty() && is_in_doubt(first)) {
            failure = Some(Build { program: Err(reason), output });
        }
    }
    failure.ok_or_else(|| Blame::Judge.error("there is no way to compile it"))
}

fn attempt_build(
    machine: &Machine,
    input: &BuildInput,
    steps: &[Vec<String>],
    fillings: Fillings<'_>,
    limits: CompileLimits,
) -> Result<(Program, Attempt)> {
    let program = Program::new(machine, input)?;
    for (name, content) in input.visible_files().chain(&program.flag_files.files) {
        program.folder.write(name, &content.clone().into())?;
    }
    let attempt = run_steps(machine, &program, steps, fillings, limits)?;
    Ok((program, attempt))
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
    fn may_have_failed_by_warnings(&self) -> bool {
        self.failure.is_some_and(|outcome| {
            outcome.exceeded.is_some() || messages::has_warning_as_error(&self.said)
        })
    }

    fn is_plain_failure(&self) -> bool {
        self.failure.is_some_and(|outcome| outcome.exceeded.is_none())
    }

    /// Whether the machine made it fail. A compiler also quotes the source, which proves nothing.
    fn is_disturbed(&self, input: &BuildInput) -> bool {
        let is_quoted = |mark: &str| {
            input.files.values().any(|it| memchr::memmem::find(it, mark.as_bytes()).is_some())
        };
        let is_said = |mark: &&str| self.said.contains(mark) && !is_quoted(mark);
        self.failure.is_some_and(|outcome| outcome.may_be_disturbed())
            || (self.is_plain_failure() && MACHINE_FAULTS.iter().any(is_said))
    }
}

/// A library compiles well, but leaves nothing to run.
fn has_product(program: &Program) -> bool {
    let product = program.language.recipe.run[0].strip_prefix("{program}/");
    let Some(name) = product.filter(|name| !name.contains('{')) else { return true };
    let (path, mut magic) = (program.folder.path().join(name), [0; 4]);
    path.symlink_metadata().is_ok_and(|it| it.is_file())
        && fs::File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok()
        && (magic == *b"\x7fELF" || magic.starts_with(b"#!"))
}

fn reason(outcome: &Outcome, limits: CompileLimits) -> String {
    match (outcome.exceeded, outcome.ending) {
        (Some(Limit::Cpu | Limit::Wall), _) => {
            format!("compiling took longer than the limit of {} s", limits.cpu.as_secs_f64())
        }
        (Some(Limit::Memory), _) => {
            format!("compiling took more than {} MiB of memory", limits.memory / MIB)
        }
        (Some(Limit::Output(_)), _) => "the compiler wrote too much".to_owned(),
        (None, Ending::Signalled(signal)) => format!("the compiler crashed with signal {signal}"),
        (None, _) => "it does not compile".to_owned(),
    }
}

/// `folder` has no links left, so no name leads out of it.
fn remove_compiler_files(input: &BuildInput, folder: &Path) -> Result<()> {
    for path in input.only_for_compiler().map(|name| folder.join(name)) {
        if path.is_file() {
            fs::remove_file(path)?;
        }
    }
    Ok(())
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
