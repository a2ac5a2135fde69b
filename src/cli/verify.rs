//! `verdikt verify`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::console::Bar;
use super::flags::{Seed, TestFlags};
use super::grade::at_least_one;
use super::session::{MachineFlags, Session};
use super::{Exit, console, verify_stress};
use crate::grade::{Request, Selection};
use crate::judge::verify::{self, Verification};
use crate::problem::Problem;
use crate::program::Machine;
use crate::settings::{ClassOptions, Options, Seconds, StressLimits};

#[derive(Args)]
pub struct Arguments {
    /// chomp, domino, or the path of a package or a folder of tests
    problem: PathBuf,
    /// Search for inputs on which accepted solutions disagree, and for bounds that no test reaches
    /// [default: 20 seconds for each problem]
    #[arg(long, value_name = "SECONDS", require_equals = true)]
    stress: Option<Option<Seconds>>,
    /// Search, and stop after N inputs for each problem; there is no time limit unless you give one
    #[arg(long, value_name = "N", value_parser = at_least_one)]
    stress_inputs: Option<NonZeroUsize>,
    #[command(flatten)]
    tests: TestFlags,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    machine: MachineFlags,
}

impl Arguments {
    fn stress_limits(&self) -> Option<StressLimits> {
        if self.stress.is_none() && self.stress_inputs.is_none() {
            return None;
        }
        Some(StressLimits::new(self.stress.flatten(), self.stress_inputs.map(NonZeroUsize::get)))
    }
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let seed = arguments.tests.seed.map(Seed::draw).transpose()?;
    let mut session = Session::start(&arguments.machine)?;
    anyhow::ensure!(
        arguments.options.compile_flags.is_empty(),
        "--compile-flags is for contestants' programs, and `verify` runs only the jury's"
    );
    let options = Options { seed, ..arguments.options.clone() };
    let class_options = ClassOptions { tests: arguments.tests.tests.clone(), ..Default::default() };
    let request =
        Request::new(std::slice::from_ref(&arguments.problem), &options, class_options, None);
    let selection = Selection::load(&request, &session.machine)?;
    let machine = session.prepare(selection.private_paths(), selection.most_memory());

    let mut exit = Exit::Done;
    for (place, selected) in selection.selected.into_iter().enumerate() {
        if place > 0 {
            console::print("\n")?;
        }
        let verification = verify_one(arguments, machine, selected.problem, seed)?;
        if verification.is_undecided() {
            exit = Exit::Undecided;
        } else if verification.fault_count() > 0 {
            exit = exit.max(Exit::No);
        }
    }
    Ok(exit)
}

/// Checks one problem, and prints its part of the output.
fn verify_one(
    arguments: &Arguments,
    machine: &Machine,
    problem: Problem,
    seed: Option<u64>,
) -> Result<Verification> {
    let mut verification = verify::verify(machine, problem, seed, &Bar::default())?;
    console::show(|screen| screen.verification_rows(&verification))?;

    if let Some(limits) = arguments.stress_limits() {
        verify_stress::run(machine, &mut verification, limits)?;
    }

    console::print("\n")?;
    console::show(|screen| screen.verification_findings(&verification))?;
    Ok(verification)
}
