//! `verdikt export`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::flags::{PuzzleName, Seed};
use super::{Exit, console};
use crate::cache::Cache;
use crate::problem::icpc::Version;
use crate::problem::{builtin, export};
use crate::puzzle::Puzzle;

#[derive(Args)]
pub struct Arguments {
    /// The problem to export
    #[arg(value_name = "PROBLEM", value_parser = PuzzleName)]
    puzzle: &'static dyn Puzzle,
    /// The package goes in DIR/PROBLEM
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Of the secret tests: a number, or `random` [default: 1]
    #[arg(long, value_name = "N", value_parser = Seed::parse)]
    seed: Option<Seed>,
    /// The version of the package format
    #[arg(long, value_name = "VERSION", default_value = "legacy")]
    format: Version,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let seed = arguments.seed.map_or(Ok(builtin::DEFAULT_SEED), Seed::draw)?;
    let problem = builtin::from_seed(arguments.puzzle, seed, &Cache::default())?;
    let destination = arguments.out.join(&problem.name);
    export::write(arguments.puzzle, &problem, arguments.format, &destination)?;
    console::show(|screen| {
        screen.say(&format!("Wrote {}, with the tests of seed {seed}.", destination.display()))
    })?;
    Ok(Exit::Done)
}
