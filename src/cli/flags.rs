//! Flags that several commands share, and the readers of their values.

use std::ffi::OsStr;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::builder::{PossibleValue, TypedValueParser};
use clap::{Arg, Args, Command};

use crate::formats::builtin;
use crate::puzzles::{Budget, Puzzle};
use crate::settings::positive;

#[derive(Args)]
#[command(next_help_heading = "Tests")]
pub struct TestFlags {
    /// A folder with a folder of tests for each built-in problem [default: ./testdata, or else generated tests]
    #[arg(long, value_name = "DIR")]
    pub tests: Option<PathBuf>,
    /// Generate the tests from a number, or from `random`, and write none
    #[arg(long, value_name = "N", value_parser = Seed::parse, conflicts_with = "tests")]
    pub seed: Option<Seed>,
}

#[derive(Args)]
#[command(next_help_heading = "Limits of the built-in solvers")]
pub struct BudgetFlags {
    /// Refuse input that needs more memory than this
    #[arg(long, value_name = "MIB", default_value_t = Budget::default().memory_mib)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=1 << 30))]
    max_memory: u64,
    /// Refuse input that needs more steps than this
    #[arg(long, value_name = "BILLIONS", default_value_t = Budget::default().work)]
    #[arg(value_parser = |text: &str| positive(text, 1e15))]
    max_work: f64,
}

impl BudgetFlags {
    pub fn budget(&self) -> Budget {
        Budget { memory_mib: self.max_memory, work: self.max_work }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Seed {
    Fixed(u64),
    Random,
}

impl Seed {
    pub fn parse(text: &str) -> Result<Self> {
        match text {
            "random" => Ok(Self::Random),
            _ => text
                .parse()
                .map(Self::Fixed)
                .ok()
                .context("expected a whole number below 2^64, or `random`"),
        }
    }

    /// A random seed stays below 2^53, which every reader of JSON holds exactly.
    pub fn draw(self) -> Result<u64> {
        match self {
            Self::Fixed(seed) => Ok(seed),
            Self::Random => Ok(u64::from_ne_bytes(random_bytes()?) >> 11),
        }
    }
}

pub fn random_bytes<const N: usize>() -> Result<[u8; N]> {
    let mut bytes = [0; N];
    rustix::rand::getrandom(&mut bytes, rustix::rand::GetRandomFlags::empty())?;
    Ok(bytes)
}

/// Reads the name of a built-in problem, and offers the names to help and completions.
#[derive(Clone)]
pub struct PuzzleName;

impl TypedValueParser for PuzzleName {
    type Value = &'static dyn Puzzle;

    fn parse_ref(
        &self,
        command: &Command,
        argument: Option<&Arg>,
        value: &OsStr,
    ) -> Result<Self::Value, clap::Error> {
        builtin::named.parse_ref(command, argument, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(builtin::names().into_iter().map(PossibleValue::new)))
    }
}
