//! `verdikt stress`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use clap::Args;

use super::console::Bar;
use super::flags::Seed;
use super::session::{MachineFlags, Session};
use super::{Exit, console, lookup};
use crate::blame::Blame;
use crate::formats::{self, builtin};
use crate::judge::Task;
use crate::problem::{Family, GeneratorCall, InputValidator, Problem, SEED_MARK};
use crate::program::{BuildInput, Machine};
use crate::settings::{Options, Seconds};
use crate::stress::{self, Command, Stress};
use crate::testset::Mode;
use crate::{files, interrupt, notice};

const USUAL_BUDGET: Duration = Duration::from_secs(10);

#[derive(Args)]
pub struct Arguments {
    /// A source file, an executable, or the folder of one program
    source: PathBuf,
    /// chomp, domino, or the path of a package [default: told from the source's name; none with --reference]
    #[arg(long, short, value_name = "PROBLEM")]
    problem: Option<PathBuf>,
    /// Prints an input; in its arguments, {seed} is a fresh seed and {1..100} a number, low ones first; repeatable
    #[arg(long = "generator", value_name = "'FILE ARG...'")]
    generators: Vec<String>,
    /// Reads an input, and exits with 0 or 42 if it is valid; shrinking needs one
    #[arg(long, value_name = "FILE")]
    validator: Option<PathBuf>,
    /// An input that is known to fail
    #[arg(long, value_name = "INPUT")]
    start: Option<PathBuf>,
    /// Of the random inputs: a number, or `random` [default: 1]
    #[arg(long, value_name = "N", value_parser = Seed::parse)]
    seed: Option<Seed>,
    /// Write the failing input here
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// How long to search [default: 10, and then up to 30 to shrink]
    #[arg(long, value_name = "SECONDS")]
    budget: Option<Seconds>,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    machine: MachineFlags,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let seed = arguments.seed.map_or(Ok(builtin::DEFAULT_SEED), Seed::draw)?;
    let to_standard_output = arguments.out.as_deref().is_some_and(console::is_standard_stream);
    let mut session = Session::start(&arguments.machine)?;
    let (mut problem, mut source) = find_program(arguments, &session.machine)?;
    let commands = add_tools(arguments, &mut problem, &session.machine)?;
    if let Some(out) = &arguments.out
        && !to_standard_output
    {
        check_out(out, arguments, &problem)?;
    }
    if let Some(obstacle) = stress::obstacle(&problem) {
        bail!("cannot search or shrink the inputs of {}: {obstacle}", problem.name);
    }
    ensure!(
        !commands.is_empty() || !problem.tests.is_empty() || arguments.start.is_some(),
        "there are no inputs to try: give --generator or --start"
    );
    let mut start = None;
    if let Some(path) = &arguments.start {
        let (input, _) = console::read(path)?;
        start = Some(lookup::cleaned(&problem, input)?);
    }

    problem.complete(&mut source);
    problem.add_compile_flags(&mut source);
    let machine = session.prepare_for(&problem, [arguments.source.clone()]);
    machine.try_compile_flags(&source.language, &source.compile_flags)?;
    let bar = Bar::default();
    let program = machine
        .build(&source, problem.compile_limits())?
        .into_program(&arguments.source.display().to_string(), Blame::Contestant)?;
    let uses_tests = !problem.is_built_in() && start.is_none() && arguments.generators.is_empty();
    let Task { problem, tests, .. } = if uses_tests {
        Task::load(machine, problem, None, Mode::Judge, &bar)?
    } else {
        Task::new(problem, Vec::new())
    };

    let budget = arguments.budget.map_or(USUAL_BUDGET, |budget| budget.0);
    // Shrinking is what the user came for, so it gets time even at the end of the budget.
    let shrinking = if arguments.budget.is_none() && !problem.is_built_in() {
        stress::SHRINKING
    } else {
        budget / 2
    };
    let mut stress = Stress::new(machine, &problem, &program, &commands, seed, &bar)?;
    let finding = stress.search(start, &tests, budget, shrinking)?;
    bar.clear();
    let Some(finding) = finding else {
        let unit = problem.extras().map_or("token", |extras| extras.unit());
        console::show_beside(to_standard_output, |screen| {
            screen.coverage(stress.coverage(), unit, seed)
        })?;
        return Ok(Exit::Done);
    };
    console::show_beside(to_standard_output, |screen| {
        screen.finding_of_stress(&finding.shrunk, &repeating_command(seed))
    })?;
    if let Some(out) = &arguments.out {
        console::write(out, |out| Ok(std::io::copy(&mut finding.input.reader()?, out).map(drop)?))?;
    }
    Ok(if interrupt::requested() { Exit::Interrupted } else { Exit::No })
}

/// The failing input must replace none of the user's files.
fn check_out(out: &Path, arguments: &Arguments, problem: &Problem) -> Result<()> {
    let would_replace = |path: &PathBuf| match (out.canonicalize(), path.canonicalize()) {
        (Ok(out), Ok(path)) => out.starts_with(path),
        _ => false,
    };
    ensure!(!would_replace(&arguments.source), "--out would replace the source");
    ensure!(
        !problem.private.iter().chain(&arguments.start).any(would_replace),
        "--out would replace {}, which is an input",
        out.display()
    );
    files::check_writable(out, false).with_context(|| format!("cannot write {}", out.display()))
}

fn find_program(arguments: &Arguments, machine: &Machine) -> Result<(Problem, BuildInput)> {
    let Arguments { source, options, .. } = arguments;
    let problem = match (&arguments.problem, &options.reference) {
        (Some(problem), _) => formats::load(problem, options, machine)?,
        (None, Some(_)) => formats::unnamed(options, machine)?,
        (None, None) => {
            let names = builtin::names();
            let (place, source) = lookup::program(source, &names, machine)
                .context("with no --problem or --reference, the problem is a built-in one")?;
            return Ok((formats::load(Path::new(names[place]), options, machine)?, source));
        }
    };
    lookup::program(source, &[&problem.name], machine).map(|(_, source)| (problem, source))
}

/// The user's programs take the place of the problem's. Returns the commands that make inputs.
fn add_tools(
    arguments: &Arguments,
    problem: &mut Problem,
    machine: &Machine,
) -> Result<Vec<Command>> {
    if let Some(path) = &arguments.validator {
        let tool = formats::own_tool(path, problem, &machine.languages)?;
        tool.check_runnable()?;
        problem.input_validators =
            vec![InputValidator { tool, accepts: &[0, 42], is_only_for_verify: false }];
    }
    if arguments.generators.is_empty() {
        return Ok(Command::of_problem(problem));
    }
    problem.family = Family::Custom;
    let mut commands = Vec::new();
    for typed in &arguments.generators {
        let words =
            if Path::new(typed).exists() { Some(vec![typed.clone()]) } else { shlex::split(typed) };
        let Some((generator, words)) = words.as_deref().and_then(<[String]>::split_first) else {
            bail!("--generator needs 'FILE ARG...', with its quotes closed")
        };
        if !problem.generators.contains_key(generator) || Path::new(generator).exists() {
            let tool = formats::own_tool(Path::new(generator), problem, &machine.languages)
.context(
                "--generator starts with the generator's file, and needs no interpreter before it",
            )?;
            problem.generators.insert(generator.clone(), tool);
        }
        let call = GeneratorCall {
            generator: generator.clone(),
            arguments: words.to_vec(),
            ..GeneratorCall::default()
        };
        let command = Command::typed(
            call,
            problem.tests.last().map(|test| test.info.clone()).unwrap_or_default(),
        )?;
        if !typed.contains(SEED_MARK) {
            console::notice(notice::Command::GeneratorWithoutSeed { command: typed.clone() });
        }
        commands.push(command);
    }
    Ok(commands)
}

/// The command as it was typed, with the seed made definite.
fn repeating_command(seed: u64) -> String {
    let mut words = vec!["verdikt".to_owned()];
    let mut typed = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
    while let Some(word) = typed.next() {
        match word.as_str() {
            "--seed" => drop(typed.next()),
            _ if word.starts_with("--seed=") => {}
            _ => words.push(word),
        }
    }
    let at = words.len().min(2);
    words.splice(at..at, ["--seed".to_owned(), seed.to_string()]);
    console::command(words)
}
