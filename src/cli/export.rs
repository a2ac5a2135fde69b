//! `verdikt export`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::flags::{PuzzleName, Seed};
use super::session::{MachineFlags, Session};
use super::{Exit, console};
use crate::export;
use crate::formats::builtin;
use crate::formats::icpc::Version;
use crate::judge::Task;
use crate::puzzles::Puzzle;
use crate::report::PUBLIC_SEED;
use crate::settings::Settings;
use crate::testset::Mode;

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
    let seed = arguments.seed.map_or(Ok(PUBLIC_SEED), Seed::draw)?;
    let machine = &Session::start(&MachineFlags::uncached())?.machine;
    let task = Task::load(
        machine,
        builtin::load(arguments.puzzle, Settings::default(), &machine.languages),
        Some(seed),
        Mode::Judge,
        &(),
    )?;
    let destination = arguments.out.join(&task.problem.name);
    export::write(&task.problem, &task.tests, arguments.format, &destination)?;
    console::show(|screen| {
        screen.say(&format!("Wrote {}, with the tests of seed {seed}.", destination.display()))
    })?;
    Ok(Exit::Done)
}
