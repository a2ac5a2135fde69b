//! `verdikt spec`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Args;

use super::console::Bar;
use super::session::{MachineFlags, Session};
use super::{Exit, console};
use crate::blob::Blob;
use crate::jury::Jury;
use crate::notice::Command;
use crate::problem::{INPUT, Purpose};
use crate::progress::Progress;
use crate::settings::Options;
use crate::testset::{Maker, Mode, drafting};
use crate::{formats, interrupt, stress};

#[derive(Args)]
pub struct Arguments {
    /// The path of a package or a folder of tests
    problem: PathBuf,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    machine: MachineFlags,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    ensure!(arguments.options.spec.is_none(), "`spec` makes a new draft, and takes no --spec");
    let mut session = Session::start(&arguments.machine)?;
    let problem =
        formats::load_for_draft(&arguments.problem, &arguments.options, &session.machine)?;
    ensure!(!problem.is_built_in(), "{} is built in, and knows its own inputs", problem.name);
    let machine = session.prepare_for(&problem, []);
    for validator in stress::skipped_validators(&problem) {
        console::notice(Command::ValidatorSkipped { validator });
    }

    let bar = Bar::default();
    let mut specs = [&problem.tests[..], &problem.other_tests].concat();
    specs.retain(|test| test.info.purpose == Purpose::Judging);
    // Only the inputs matter, so no reference has to run.
    for test in specs.iter_mut().filter(|test| test.stored.contains_key(INPUT)) {
        test.info.purpose = Purpose::Other;
    }
    let maker = Maker { machine, problem: &problem, seed: problem.seed, mode: Mode::Verify };
    let tests = maker.make(&specs, &bar)?.tests;

    bar.start("Studying", "tests", 0);
    let mut jury = Jury::new(machine, &problem);
    if let Some(smallest) = tests.iter().min_by_key(|made| made.test.input.len()) {
        stress::require_valid(&mut jury, &smallest.test)?;
    }
    let mut inputs: Vec<&Blob> = tests.iter().map(|made| &made.test.input).collect();
    inputs.sort_by_key(|input| input.len());
    let draft = drafting::whole_draft(&mut jury, &problem, &inputs)?;
    interrupt::check()?;
    bar.clear();

    let draft = draft
        .with_context(|| format!("the inputs of {} are empty, or are not text", problem.name))?;
    console::print(draft.to_string())?;
    Ok(Exit::Done)
}
