//! `verdikt stress`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, anyhow, bail, ensure};
use clap::Args;

use super::flags::{self, LimitFlags, PuzzleName, Seed};
use super::session::{MachineFlags, Session};
use super::{Exit, console, undecided};
use crate::files;
use crate::judge::Task;
use crate::problem::builtin::{self, DEFAULT_SEED, PUZZLES};
use crate::program::{Build, Draft};
use crate::puzzle::Puzzle;
use crate::roster::Finder;
use crate::stress::Stress;

#[derive(Args)]
pub struct Arguments {
    /// A source file, an executable, or the folder of one program
    source: PathBuf,
    /// [default: told from the source's name]
    #[arg(long = "problem", short, value_name = "PROBLEM", value_parser = PuzzleName)]
    puzzle: Option<&'static dyn Puzzle>,
    /// Of the random inputs: a number, or `random` [default: 1]
    #[arg(long, value_name = "N", value_parser = Seed::parse)]
    seed: Option<Seed>,
    /// Write the failing input here
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// How long to search
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = flags::seconds)]
    budget: Duration,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    machine: MachineFlags,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let seed = arguments.seed.map_or(Ok(DEFAULT_SEED), Seed::draw)?;
    let to_standard_output = arguments.out.as_deref().is_some_and(console::is_standard_stream);
    if let Some(out) = arguments.out.as_ref().filter(|_| !to_standard_output) {
        ensure!(
            !out.exists() || out.canonicalize().ok() != arguments.source.canonicalize().ok(),
            "--out would replace the source"
        );
        files::check_writable(out, false)
            .map_err(|error| error.context(format!("cannot write {}", out.display())))?;
    }
    let session = Session::start(&arguments.machine)?;
    let (puzzle, mut draft) = find_program(arguments, &session)?;
    let mut problem = builtin::bare(puzzle);
    arguments.limits.apply(&mut problem);
    problem.complete(&mut draft);
    let judge = session.judge(std::slice::from_ref(&arguments.source), problem.limits.memory)?;
    let Build { program, output } =
        judge.build(&draft, problem.compile_limits).map_err(undecided)?;
    let program =
        program.map_err(|reason| anyhow!("{}: {reason}\n{output}", arguments.source.display()))?;

    let bar = console::progress(0, "{spinner} Searching: {pos} inputs tried, {elapsed}");
    let (task, progress) = (Task::new(&problem), || bar.inc(1));
    let mut stress = Stress::new(&judge, &task, puzzle, &program, &progress).map_err(undecided)?;
    let finding = stress.search(seed, arguments.budget).map_err(undecided)?;
    bar.finish_and_clear();
    let Some(finding) = finding else {
        let unit = puzzle.search_space().unit();
        return console::show_beside(to_standard_output, |screen| {
            screen.coverage(&stress.coverage, unit, seed)
        })
        .map(|()| Exit::Done);
    };
    console::show_beside(to_standard_output, |screen| {
        screen.finding_of_stress(&finding.shrunk, &repeating_command(seed))
    })?;
    if let Some(out) = &arguments.out {
        console::write(out, |out| Ok(out.write_all(finding.input.as_bytes())?))?;
    }
    Ok(Exit::No)
}

fn find_program(arguments: &Arguments, session: &Session) -> Result<(&'static dyn Puzzle, Draft)> {
    let puzzles: Vec<&'static dyn Puzzle> =
        arguments.puzzle.map_or(PUZZLES.to_vec(), |puzzle| vec![puzzle]);
    let names: Vec<&str> = puzzles.iter().map(|puzzle| puzzle.name()).collect();
    let finder = Finder::new(&names, &builtin::names(), &session.languages, &session.workspace);
    let roster = finder.find(std::slice::from_ref(&arguments.source))?;
    match roster.submissions().collect::<Vec<_>>()[..] {
        [(_, problem, chosen)] => Ok((puzzles[problem], Draft::load(&chosen.source)?)),
        [] => bail!("{} holds no program for {}", arguments.source.display(), names.join(" or ")),
        _ => bail!(
            "{} holds several programs: name one, or give --problem",
            arguments.source.display()
        ),
    }
}

/// The command as it was typed, with the seed made definite.
fn repeating_command(seed: u64) -> String {
    let mut words = vec!["verdikt".to_owned()];
    let mut typed = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
    while let Some(word) = typed.next() {
        match word.as_str() {
            "--seed" => drop(typed.next()),
            _ if word.starts_with("--seed=") => {}
            _ => words.push(quoted(&word)),
        }
    }
    words.insert(2.min(words.len()), format!("--seed {seed}"));
    words.join(" ")
}

fn quoted(word: &str) -> String {
    let is_safe =
        !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_./=+:,".contains(c));
    if is_safe { word.to_owned() } else { format!("'{}'", word.replace('\'', "'\\''")) }
}
