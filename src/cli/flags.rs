//! Flags that several commands share, and the readers of their values.

use std::ffi::OsStr;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use clap::builder::{PossibleValue, TypedValueParser};
use clap::{Arg, Args, Command};

use crate::problem::{Problem, builtin};
use crate::puzzle::{Budget, Puzzle, SolveError};
use crate::sandbox::{Limits, MIB};

#[derive(Args)]
#[command(next_help_heading = "Limits")]
pub struct LimitFlags {
    /// CPU time for each test; the wall clock gets three times this and a second
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub time_limit: Option<Duration>,
    /// Resident memory for each test
    #[arg(long, value_name = "MIB", value_parser = mebibytes)]
    pub memory_limit: Option<u64>,
    /// What a test may print and write
    #[arg(long, value_name = "MIB", value_parser = mebibytes)]
    pub output_limit: Option<u64>,
    /// CPU time for compiling [default: 30, or the package's]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub compile_time_limit: Option<Duration>,
}

impl LimitFlags {
    pub fn apply(&self, problem: &mut Problem) {
        let Limits { cpu, memory, output, .. } = problem.limits;
        problem.limits = Limits::new(
            self.time_limit.unwrap_or(cpu),
            self.memory_limit.unwrap_or(memory),
            self.output_limit.unwrap_or(output),
        );
        problem.compile_limits.cpu = self.compile_time_limit.unwrap_or(problem.compile_limits.cpu);
    }
}

#[derive(Args)]
#[command(next_help_heading = "Limits of the solver")]
pub struct BudgetFlags {
    /// Refuse input that needs more memory than this
    #[arg(long, value_name = "MIB", default_value_t = Budget::default().memory_mib, value_parser = clap::value_parser!(u64).range(1..=1 << 30))]
    max_memory: u64,
    /// Refuse input that needs more steps than this
    #[arg(long, value_name = "BILLIONS", default_value_t = Budget::default().work, value_parser = |text: &str| positive(text, 1e15))]
    max_work: f64,
}

impl BudgetFlags {
    pub fn budget(&self) -> Budget {
        Budget { memory_mib: self.max_memory, work: self.max_work }
    }
}

/// A solver's refusal, with the file and line where there is one.
pub fn located(error: SolveError, file: &str) -> anyhow::Error {
    match error {
        SolveError::Input(error) => anyhow!("{file}: {error}"),
        SolveError::TooLarge(reason) => anyhow!("{file}: {reason}"),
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
        let Self::Fixed(seed) = self else {
            let mut bytes = [0; 8];
            rustix::rand::getrandom(&mut bytes, rustix::rand::GetRandomFlags::empty())?;
            return Ok(u64::from_ne_bytes(bytes) >> 11);
        };
        Ok(seed)
    }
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

pub fn seconds(text: &str) -> Result<Duration> {
    Ok(Duration::from_secs_f64(positive(text, Limits::MAX_SECONDS)?.max(0.001)))
}

pub fn mebibytes(text: &str) -> Result<u64> {
    let size = text.parse::<u64>().ok().filter(|size| (1..=Limits::MAX_MIB).contains(size));
    Ok(size.with_context(|| format!("expected a whole number from 1 to {}", Limits::MAX_MIB))?
        * MIB)
}

fn positive(text: &str, most: f64) -> Result<f64> {
    let number = text.parse::<f64>().ok().filter(|number| *number > 0.0 && *number <= most);
    number.with_context(|| format!("expected a number above 0, and at most {most}"))
}
