//! Compiling, in the sandbox like everything else.

use std::fs::{self, Permissions};
use std::io::{self, Read};
use std::os::fd::AsFd;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow, bail, ensure};
use walkdir::WalkDir;

use super::{Draft, Language, Program};
use crate::sandbox::{Access, Ending, Host, Limit, Limits, MIB, Outcome, Stream};
use crate::text;

#[derive(Clone, Copy, Debug)]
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

pub struct Build {
    /// The program, or why the source does not compile.
    pub program: Result<Program, String>,
    /// What the compiler said, cut short and safe to print.
    pub output: String,
}

/// An error is the judge's fault. A source is blamed only if a greeting does compile.
pub fn build(host: &Host<'_>, draft: &Draft, limits: CompileLimits) -> Result<Build> {
    let build = compile(host, draft, limits)?;
    if build.program.is_err() {
        check_health(host, &draft.language)?;
    }
    Ok(build)
}

/// Compiles and runs the language's greeting, once.
pub fn check_health(host: &Host<'_>, language: &Arc<Language>) -> Result<()> {
    language.toolchain()?;
    let health =
        language.health.get_or_init(|| greet(host, language).map_err(|it| format!("{it:#}")));
    let name = &language.recipe.name;
    health
        .clone()
        .map_err(|cause| anyhow!("{name} does not work here, not even for a greeting: {cause}"))
}

fn greet(host: &Host<'_>, language: &Arc<Language>) -> Result<()> {
    let recipe = &language.recipe;
    let Some((greeting, extension)) = recipe.greeting.as_ref().zip(recipe.extensions.first())
    else {
        return Ok(());
    };
    let draft =
        Draft::new(language, vec![(format!("greeting.{extension}"), greeting.clone().into())])?;
    let Build { program, output } = compile(host, &draft, CompileLimits::default())?;
    let program = program.map_err(|reason| anyhow!("{reason}\n{output}"))?;
    let limits = Limits::new(Duration::from_secs(10), 256 * MIB, MIB);
    let run = program.start(host, None)?.run(&[], b"", limits)?;
    let errors = text::excerpt(run.stderr.head(4096)?, 10, 1000);
    ensure!(run.outcome.succeeded(), "running it ended with {:?}\n{errors}", run.outcome.ending);
    ensure!(!run.stdout.head(1)?.is_empty(), "it printed nothing\n{errors}");
    Ok(())
}

fn compile(host: &Host<'_>, draft: &Draft, limits: CompileLimits) -> Result<Build> {
    let program = Program::new(draft, host.workspace.folder()?);
    for (name, content) in &draft.files {
        program.folder.write(name, content)?;
    }
    let steps = &draft.language.recipe.compile;
    if steps.is_empty() {
        return Ok(Build { program: Ok(program), output: String::new() });
    }
    let readable = draft.language.toolchain()?.readable.clone();
    let mut sandbox =
        host.sandbox(Access { program: None, work: Some(program.folder.path().into()), readable })?;
    let mut places = sandbox.places();
    places.program = places.work.clone();
    let said = Stream::output()?;
    let mut failure = None;
    for step in steps {
        let command = program.command(step, &places, limits.in_full())?;
        let outcome =
            sandbox.run(&command, [Stream::input(b"")?.as_fd(), said.as_fd(), said.as_fd()])?;
        if let Ending::NotStarted(error) = outcome.ending {
            bail!("cannot start {}: {}", command.arguments[0], io::Error::from_raw_os_error(error));
        }
        if !outcome.succeeded() {
            failure = Some(reason(&outcome, limits));
            break;
        }
    }
    drop(sandbox);
    let output = text::excerpt(said.head(4 * MIB)?, 60, 6000);
    // A library compiles well, but leaves nothing to run.
    let product =
        draft.language.recipe.run[0].strip_prefix("{program}/").filter(|name| !name.contains('{'));
    let is_absent = product.is_some_and(|name| !is_executable(&program.folder.path().join(name)));
    match failure.or_else(|| is_absent.then(|| "it compiles, but not to a program".to_owned())) {
        Some(reason) => Ok(Build { program: Err(reason), output }),
        None => open_up(&program).map(|()| Build { program: Ok(program), output }),
    }
}

fn is_executable(path: &Path) -> bool {
    let mut magic = [0; 4];
    path.symlink_metadata().is_ok_and(|it| it.is_file())
        && fs::File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok()
        && (magic == *b"\x7fELF" || magic.starts_with(b"#!"))
}

fn reason(outcome: &Outcome, limits: CompileLimits) -> String {
    match (outcome.passed, outcome.ending) {
        (Some(Limit::Cpu | Limit::Wall), _) => {
            format!("compiling took longer than the limit of {} s", limits.cpu.as_secs_f64())
        }
        (Some(Limit::Memory), _) => {
            format!("compiling took more than {} MiB of memory", limits.memory / MIB)
        }
        (Some(Limit::Output), _) => "the compiler wrote too much".to_owned(),
        (None, Ending::Signalled(signal)) => format!("the compiler was killed by signal {signal}"),
        (None, _) => "it does not compile".to_owned(),
    }
}

/// Makes the build executable, which a confined linker may not do itself, and drops links and
/// other odd files, so that whoever copies the build is not led elsewhere.
fn open_up(program: &Program) -> Result<()> {
    for entry in WalkDir::new(program.folder.path()) {
        let entry = entry?;
        if entry.file_type().is_dir() || entry.file_type().is_file() {
            fs::set_permissions(entry.path(), Permissions::from_mode(0o755))?;
        } else {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}
