//! `verdikt check`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;

use super::flags::BudgetFlags;
use super::lookup::{self, GivenInput};
use super::session::{MachineFlags, Session};
use super::{Exit, console};
use crate::formats;
use crate::judge::Evidence;
use crate::jury::Jury;
use crate::ruling::Ruling;
use crate::settings::Options;

#[derive(Args)]
pub struct Arguments {
    /// chomp, domino, or the path of a package or a folder of tests
    problem: PathBuf,
    /// The test's input
    input: PathBuf,
    /// What a program printed; `-` is standard input
    output: PathBuf,
    /// The jury's answer, for a package [default: that of the test with this input, or the reference's]
    #[arg(long, value_name = "FILE")]
    answer: Option<PathBuf>,
    #[command(flatten)]
    budget: BudgetFlags,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    machine: MachineFlags,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let mut session = Session::start(&arguments.machine)?;
    let problem = formats::load(&arguments.problem, &arguments.options, &session.machine)?;
    let name = &problem.name;
    ensure!(
        problem.interactor.is_none(),
        "{name} is interactive, so there is no output file to check: use grade"
    );
    ensure!(
        arguments.answer.is_none()
            || !problem.is_built_in()
            || arguments.options.reference.is_some(),
        "--answer is for packages; {name} is solved afresh"
    );
    ensure!(
        !console::is_standard_stream(&arguments.input) || arguments.input != arguments.output,
        "only one file can come from standard input"
    );
    let (output, _) = console::read(&arguments.output)?;
    let given = GivenInput::read(&arguments.input, &problem)?;

    let mut jury = Jury::new(session.prepare_for(&problem, []), &problem);
    jury.budget = arguments.budget.budget();
    let mut ruling = Ruling::accepted();
    let mut evidence = Evidence::default();
    if !jury.proves_itself(&given.input, &output)? {
        let answer = arguments.answer.as_deref();
        let test = given.with_answer(&mut jury, &problem, answer, Some(&arguments.output))?;
        ruling = jury.check(&test, &output)?;
        if !ruling.accepted {
            // Converting line ends would hide them where they are the mistake.
            let counts_spaces = problem.comparison(&test)?.tokens.space_change_sensitive;
            let output = if counts_spaces { output } else { lookup::cleaned(&problem, output)? };
            evidence = Evidence::of_rejection(&problem, &test, &output)?;
        }
    }
    console::show(|screen| screen.ruling(&ruling, &evidence))?;
    Ok(if ruling.accepted { Exit::Done } else { Exit::No })
}
