//! `verdikt stress`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use clap::Args;

use super::console::Bar;
use super::flags::Seed;
use super::session::{MachineFlags, Session};
use super::{Exit, console, lookup};
use crate::blame::Blame;
use crate::blob::Blob;
use crate::formats::{self, builtin};
use crate::judge::Task;
use crate::jury::Jury;
use crate::problem::{Family, GeneratorCall, INPUT, Problem, SEED_MARK};
use crate::program::{BuildInput, Machine, add_constants};
use crate::report::PUBLIC_SEED;
use crate::settings::{Options, Seconds};
use crate::stress::{self, Command, Effort, Obstacle, Stress};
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
    /// Stop after this many inputs; the same number and seed give the same result
    #[arg(long, value_name = "N")]
    inputs: Option<NonZeroUsize>,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    machine: MachineFlags,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let seed = arguments.seed.map_or(Ok(PUBLIC_SEED), Seed::draw)?;
    let to_standard_output = arguments.out.as_deref().is_some_and(console::is_standard_stream);
    let mut session = Session::start(&arguments.machine)?;
    let (mut problem, mut source) = find_program(arguments, &session.machine)?;
    let typed_commands = add_tools(arguments, &mut problem, &session.machine)?;
    if let Some(out) = &arguments.out
        && !to_standard_output
    {
        check_out(out, arguments, &problem)?;
    }
    if let Some(obstacle) = Obstacle::to_one_program(&problem) {
        bail!("cannot search or shrink the inputs of {}: {obstacle}", problem.name);
    }
    ensure!(
        !typed_commands.is_empty()
            || !problem.tests.is_empty()
            || problem.spec().is_some()
            || arguments.start.is_some(),
        "there are no inputs to try: give --spec, --generator or --start"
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
    let uses_tests = !problem.is_built_in() && start.is_none() && typed_commands.is_empty();
    let task = if uses_tests {
        Task::load(machine, problem, None, Mode::Judge, &bar)?
    } else {
        Task::new(problem, Vec::new())
    };

    for validator in stress::skipped_validators(&task.problem) {
        console::notice(notice::Command::ValidatorSkipped { validator });
    }
    let effort = effort(arguments, &task.problem);
    let mut more_inputs = unloaded_inputs(&task);
    if let Some(input) = &start {
        let info = task.problem.widest_test();
        if let Some(cause) = Jury::new(machine, &task.problem).rejection(&info, input)? {
            return Err(
                Blame::User.error(format!("--start cannot be used: the input is invalid: {cause}"))
            );
        }
        more_inputs.push(input.clone());
    }
    let mut material = stress::prepare(machine, &task, &more_inputs, Some(seed), effort.searching)?;
    add_constants(&mut material.constants, &source);
    if !typed_commands.is_empty() {
        check_seeds(arguments, &typed_commands, &mut Jury::new(machine, &task.problem))?;
        material.use_only(typed_commands);
    }

    let mut stress = Stress::new(machine, &task, program, &material, &bar)?;
    let finding = stress.search(start, effort)?;
    bar.clear();
    let is_failure = finding.as_ref().is_some_and(|finding| finding.breaks.is_empty());
    console::show_beside(to_standard_output, |screen| {
        if !is_failure {
            let unit = task.problem.extras().map_or("token", |extras| extras.unit());
            screen.coverage(stress.coverage(), unit, seed);
        }
        if let Some(finding) = &finding {
            screen.finding_of_stress(finding, &repeating_command(seed));
        }
    })?;
    if let Some((finding, out)) = finding.as_ref().zip(arguments.out.as_ref()) {
        let mut input = finding.input.reader()?;
        console::write(out, |out| Ok(std::io::copy(&mut input, out).map(drop)?))?;
    }

    Ok(if interrupt::requested() {
        Exit::Interrupted
    } else if is_failure {
        Exit::No
    } else {
        Exit::Done
    })
}

/// If the tests are not loaded, the inputs of those that need no generator.
fn unloaded_inputs(task: &Task) -> Vec<Blob> {
    let unloaded = task.problem.tests.iter().skip(task.tests.len());
    unloaded.filter_map(|test| test.stored.get(INPUT)).cloned().collect()
}

fn effort(arguments: &Arguments, problem: &Problem) -> Effort {
    let most_inputs = arguments.inputs.map_or(usize::MAX, NonZeroUsize::get);
    // Shrinking is what the user came for, so it gets time even at the end of the budget.
    let shrinking = if problem.is_built_in() { USUAL_BUDGET / 2 } else { stress::SHRINKING };
    match (arguments.budget, arguments.inputs) {
        (Some(Seconds(time)), _) => {
            Effort { searching: Some(time), most_inputs, shrinking: time / 2 }
        }
        (None, Some(_)) => Effort { searching: None, most_inputs, shrinking },
        (None, None) => Effort { searching: Some(USUAL_BUDGET), most_inputs, shrinking },
    }
}

/// Says so if a generator's inputs do not follow the seed.
fn check_seeds(arguments: &Arguments, commands: &[Command], jury: &mut Jury<'_>) -> Result<()> {
    for (typed, command) in arguments.generators.iter().zip(commands) {
        if !typed.contains(SEED_MARK) {
            console::notice(notice::Command::GeneratorWithoutSeed { command: typed.clone() });
        } else if command.ignores_its_seed(jury)? {
            console::notice(notice::Command::GeneratorIgnoresSeed { command: typed.clone() });
        }
    }
    Ok(())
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

/// The user's programs take the place of the problem's. Returns the user's generators.
fn add_tools(
    arguments: &Arguments,
    problem: &mut Problem,
    machine: &Machine,
) -> Result<Vec<Command>> {
    if arguments.generators.is_empty() {
        return Ok(Vec::new());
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
            let advice =
                "--generator starts with the generator's file, and needs no interpreter before it";
            let tool = formats::own_tool(Path::new(generator), problem, &machine.languages)
                .context(advice)?;
            problem.generators.insert(generator.clone(), tool);
        }
        let call = GeneratorCall {
            generator: generator.clone(),
            arguments: words.to_vec(),
            ..GeneratorCall::default()
        };
        let test = problem.tests.last().map(|test| test.info.clone()).unwrap_or_default();
        commands.push(Command::typed(call, test)?);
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
