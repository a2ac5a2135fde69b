//! `verdikt problems`.

use anyhow::Result;
use clap::Args;

use super::flags::PuzzleName;
use super::{Exit, console};
use crate::formats::builtin::{self, PUZZLES};
use crate::puzzles::Puzzle;
use crate::sandbox::MIB;
use crate::settings::Settings;

#[derive(Args)]
pub struct Arguments {
    /// Print this problem's statement
    #[arg(value_name = "PROBLEM", value_parser = PuzzleName)]
    puzzle: Option<&'static dyn Puzzle>,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    match arguments.puzzle {
        Some(puzzle) => console::print(builtin::statement(puzzle.name()))?,
        None => console::show(|screen| {
            for &puzzle in PUZZLES {
                let limits = Settings::default().limits();
                let groups: Vec<String> = puzzle
                    .groups()
                    .iter()
                    .map(|group| format!("{} {}", group.tests, group.name))
                    .collect();
                let seconds = limits.cpu.as_secs();
                let memory = limits.memory / MIB;
                screen.field(
                    0,
                    puzzle.name(),
                    &format!("{seconds} s, {memory} MiB; tests: {}", groups.join(", ")),
                );
            }
            screen.gap();
            screen.say("`verdikt problems NAME` prints a statement.");
        })?,
    }
    Ok(Exit::Done)
}
