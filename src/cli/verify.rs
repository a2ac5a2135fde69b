//! `verdikt verify`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;

use super::console::Bar;
use super::contest::Contest;
use super::flags::{Seed, TestFlags};
use super::grade::at_least_one;
use super::session::{MachineFlags, Session};
use super::{Exit, console};
use crate::grade::{Request, Selection};
use crate::interrupt;
use crate::problem::Problem;
use crate::program::Machine;
use crate::settings::{ClassOptions, Options, Seconds, StressLimits};
use crate::verify::{self, ExampleResult, Scope, Verification, Watcher};

#[derive(Args)]
pub struct Arguments {
    /// chomp, domino, or the path of a package, a folder of tests or a folder of packages
    problem: PathBuf,
    /// Judge only this file or folder, relative to submissions/; repeatable
    #[arg(long = "submission", value_name = "PATH")]
    only_submissions: Vec<String>,
    /// Use only this test or group; repeatable
    #[arg(long = "test", value_name = "NAME", conflicts_with_all = ["stress", "stress_inputs"])]
    only_tests: Vec<String>,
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
    fn scope(&self) -> Scope {
        Scope { submissions: self.only_submissions.clone(), tests: self.only_tests.clone() }
    }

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
    let load = |path: &Path| {
        let request = Request::new(&[path.to_owned()], &options, class_options.clone(), None);
        Selection::load(&request, &session.machine)
    };

    let contest = Contest::load(&arguments.problem, load)?;
    contest.check_names(&arguments.scope())?;
    let machine = session.prepare(contest.private_paths.clone(), contest.most_memory());

    let is_in_contest = contest.has_several_problems();
    contest.verify_each(&arguments.scope(), |problem| {
        verify_one(arguments, machine, problem, seed, is_in_contest)
    })
}

/// Checks one problem, and prints its part of the output.
fn verify_one(
    arguments: &Arguments,
    machine: &Machine,
    problem: Problem,
    seed: Option<u64>,
    is_in_contest: bool,
) -> Result<Verification> {
    let rows = Rows(Bar::default());
    let mut verification =
        verify::verify(machine, problem, seed, &arguments.scope(), &rows.0, &rows)?;
    drop(rows);
    console::show(|screen| screen.verification_legend(&verification))?;

    if let Some(limits) = arguments.stress_limits()
        && !verification.is_interrupted
    {
        let audit = verify::search(machine, &mut verification, limits, &Bar::default());
        console::print("\n")?;
        console::show(|screen| screen.audit(&audit))?;
        verification.is_interrupted = interrupt::requested();
    }

    console::print("\n")?;
    console::show(|screen| screen.verification_findings(&verification, is_in_contest))?;
    Ok(verification)
}

/// Prints results above the progress bar. If that fails, so does printing the last line, which
/// reports the error.
struct Rows(Bar);

impl Watcher for Rows {
    fn data_checked(&self, verification: &Verification) {
        let _ = self.0.suspend(|| console::show(|screen| screen.what_is_verified(verification)));
    }

    fn example_judged(&self, verification: &Verification, example: &ExampleResult) {
        let _ =
            self.0.suspend(|| console::show(|screen| screen.example_row(verification, example)));
    }
}
