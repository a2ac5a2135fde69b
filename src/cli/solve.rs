//! `verdikt solve`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;

use super::flags::{BudgetFlags, PuzzleName, located};
use super::{Exit, console};
use crate::chomp::{self, Chomp};
use crate::puzzle::{Budget, Puzzle};
use crate::text;

#[derive(Args)]
pub struct Arguments {
    /// The problem to solve
    #[arg(value_name = "PROBLEM", value_parser = PuzzleName)]
    puzzle: &'static dyn Puzzle,
    /// The input [default: standard input]
    file: Option<PathBuf>,
    /// Follow the answer with a drawing and a proof
    #[arg(long)]
    explain: bool,
    /// List Chomp's P-positions within R rows and C columns
    #[arg(long = "box", value_name = "RxC", value_parser = dimensions, conflicts_with_all = ["file", "explain"])]
    dimensions: Option<(usize, usize)>,
    /// Print only how many there are
    #[arg(long, requires = "dimensions")]
    count: bool,
    #[command(flatten)]
    budget: BudgetFlags,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let (puzzle, budget) = (arguments.puzzle, arguments.budget.budget());
    if let Some((rows, columns)) = arguments.dimensions {
        ensure!(puzzle.name() == Chomp.name(), "--box is for chomp");
        return survey(rows, columns, arguments.count, &budget).map(|()| Exit::Done);
    }
    let (bytes, file) = console::read(arguments.file.as_deref().unwrap_or(Path::new("-")))?;
    let input = text::decode(&bytes);
    let answer = puzzle.solve(&input, &budget).map_err(|error| located(error, &file))?;
    let explanation = arguments
        .explain
        .then(|| puzzle.explain(&input, &budget))
        .transpose()
        .map_err(|error| located(error, &file))?;
    console::print(answer)?;
    if let Some(explanation) = explanation {
        console::print("\n")?;
        console::show(|screen| screen.explanation(0, &explanation))?;
    }
    Ok(Exit::Done)
}

fn survey(rows: usize, columns: usize, only_count: bool, budget: &Budget) -> Result<()> {
    let bar = console::progress(1000, "Solving [{bar:40}] {percent}%, {elapsed}");
    let progress = |fraction: f64| bar.set_position((fraction * 1000.0) as u64);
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
