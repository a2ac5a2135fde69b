//! `verdikt gen`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;

use super::flags::{PuzzleName, Seed};
use super::{Exit, console, undecided};
use crate::problem::builtin::{DEFAULT_SEED, PUZZLES};
use crate::problem::testset::{Manifest, TestSet};
use crate::puzzle::Puzzle;
use crate::text;

#[derive(Args)]
pub struct Arguments {
    /// [default: all]
    #[arg(value_name = "PROBLEM", value_parser = PuzzleName)]
    puzzles: Vec<&'static dyn Puzzle>,
    /// A number, or `random` [default: 1; with --check, the manifest's]
    #[arg(long, value_name = "N", value_parser = Seed::parse)]
    seed: Option<Seed>,
    /// The tests go in DIR/PROBLEM
    #[arg(long, value_name = "DIR", default_value = "testdata")]
    out: PathBuf,
    /// Write nothing; compare the folder with what the seed gives
    #[arg(long)]
    check: bool,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    ensure!(
        !(arguments.check && arguments.seed == Some(Seed::Random)),
        "no folder can match a fresh seed: --check reads the seed from the manifest"
    );
    let seed = arguments.seed.map(Seed::draw).transpose()?;
    let mut exit = Exit::Done;
    for &puzzle in if arguments.puzzles.is_empty() { PUZZLES } else { &arguments.puzzles } {
        let folder = arguments.out.join(puzzle.name());
        let act = if arguments.check { check } else { write };
        exit = exit.max(act(puzzle, seed, &folder)?);
    }
    Ok(exit)
}

fn write(puzzle: &'static dyn Puzzle, seed: Option<u64>, folder: &Path) -> Result<Exit> {
    let seed = seed.unwrap_or(DEFAULT_SEED);
    let set = TestSet::generate(puzzle, seed).map_err(undecided)?;
    for kept in set
        .write(folder)
        .with_context(|| format!("cannot write the tests in {}", folder.display()))?
    {
        console::warning(&format!(
            "an edited test file is kept as {}",
            folder.join(kept).display()
        ));
    }
    console::show(|screen| {
        screen.field(
            0,
            puzzle.name(),
            &format!("wrote {} tests of seed {seed} in {}", set.count(), folder.display()),
        )
    })?;
    Ok(Exit::Done)
}

fn check(puzzle: &'static dyn Puzzle, seed: Option<u64>, folder: &Path) -> Result<Exit> {
    let recorded = || Manifest::load(folder).ok().flatten().map(|manifest| manifest.seed);
    let seed = seed.or_else(recorded).unwrap_or(DEFAULT_SEED);
    let differences = TestSet::generate(puzzle, seed).map_err(undecided)?.differences(folder);
    console::show(|screen| {
        let finding = match differences.len() {
            0 => "holds the tests".to_owned(),
            count => format!("has {} from the tests", text::count(count, "difference")),
        };
        screen.field(0, puzzle.name(), &format!("{} {finding} of seed {seed}", folder.display()));
        differences.iter().take(10).for_each(|difference| screen.field(0, "", difference));
    })?;
    Ok(if differences.is_empty() { Exit::Done } else { Exit::No })
}
