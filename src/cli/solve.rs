//! `verdikt solve`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;

use super::console::Bar;
use super::flags::BudgetFlags;
use super::lookup::GivenInput;
use super::session::{MachineFlags, Session};
use super::{Exit, console};
use crate::blob::Blob;
use crate::formats;
use crate::jury::Jury;
use crate::progress::Progress;
use crate::puzzles::chomp::{self, Chomp};
use crate::puzzles::{Budget, Puzzle};
use crate::settings::Options;

#[derive(Args)]
pub struct Arguments {
    /// chomp, domino, or the path of a package
    problem: PathBuf,
    /// The input [default: standard input]
    file: Option<PathBuf>,
    /// Follow the answer with a drawing and a proof, for a built-in problem
    #[arg(long)]
    explain: bool,
    /// List Chomp's P-positions within R rows and C columns
    #[arg(long = "box", value_name = "RxC", value_parser = dimensions)]
    #[arg(conflicts_with_all = ["file", "explain"])]
    dimensions: Option<(usize, usize)>,
    /// Print only how many there are
    #[arg(long, requires = "dimensions")]
    count: bool,
    #[command(flatten)]
    budget: BudgetFlags,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    machine: MachineFlags,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let budget = arguments.budget.budget();
    let mut session = Session::start(&arguments.machine)?;
    let problem = formats::load_for_data(&arguments.problem, &arguments.options, &session.machine)?;
    if let Some((rows, columns)) = arguments.dimensions {
        ensure!(problem.is_built_in() && problem.name == Chomp.name(), "--box is for chomp");
        return survey(rows, columns, arguments.count, &budget).map(|()| Exit::Done);
    }
    ensure!(problem.is_built_in() || !arguments.explain, "--explain is for the built-in problems");
    ensure!(
        problem.interactor.is_none(),
        "{} is interactive, so it has no answer to print: use run",
        problem.name
    );
    let mut jury = Jury::new(session.prepare_for(&problem, []), &problem);
    jury.budget = budget;
    // Without a reference, it must not wait for standard input.
    jury.reference()?;
    let given = GivenInput::read(arguments.file.as_deref().unwrap_or(Path::new("-")), &problem)?;
    let answer = given.solve(&mut jury)?;
    let mut explanation = None;
    if arguments.explain
        && let Some(extras) = problem.extras()
    {
        let explained = extras.explain(&given.input.read_text()?, &budget);
        explanation = Some(explained.with_context(|| given.file.clone())?);
    }

    console::pass_on(&answer, &Blob::default())?;
    if let Some(explanation) = explanation {
        console::print("\n")?;
        console::show(|screen| screen.explanation(0, &explanation))?;
    }
    Ok(Exit::Done)
}

fn survey(rows: usize, columns: usize, only_count: bool, budget: &Budget) -> Result<()> {
    let bar = Bar::default();
    bar.start("Solving", "percent", 100);
    let progress = |fraction: f64| bar.set((fraction * 100.0) as u64);
    if only_count {
        let count = chomp::count(rows, columns, budget, &progress)?;
        drop(bar);
        return console::print(format!("{count}\n"));
    }
    let survey = chomp::survey(rows, columns, budget, &progress)?;
    drop(bar);
    console::stream(|out| Ok(survey.for_each(&mut |position| write_position(out, position))?))
}

fn write_position(out: &mut dyn Write, rows: &[u32]) -> io::Result<()> {
    for (index, length) in rows.iter().enumerate() {
        write!(out, "{}{length}", if index == 0 { "" } else { " " })?;
    }
    writeln!(out)
}

fn dimensions(text: &str) -> Result<(usize, usize)> {
    let side = |text: &str| {
        text.trim().parse::<usize>().ok().filter(|side| (1..=1_000_000_000).contains(side))
    };
    let sides =
        text.split_once(['x', 'X', '×']).and_then(|(rows, columns)| side(rows).zip(side(columns)));
    sides.context("expected rows and columns from 1 to 10^9, as in 10x12")
}
