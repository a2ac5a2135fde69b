//! `verdikt verify`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::console::Bar;
use super::flags::{Seed, TestFlags};
use super::session::{MachineFlags, Session};
use super::{Exit, console};
use crate::grade::{Request, Selection};
use crate::judge::verify;
use crate::settings::{ClassOptions, Options};

#[derive(Args)]
pub struct Arguments {
    /// chomp, domino, or the path of a package or a folder of tests
    problem: PathBuf,
    #[command(flatten)]
    tests: TestFlags,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    machine: MachineFlags,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let (seed, mut session) =
        (arguments.tests.seed.map(Seed::draw).transpose()?, Session::start(&arguments.machine)?);
    let options = Options { seed, ..arguments.options.clone() };
    let class_options = ClassOptions { tests: arguments.tests.tests.clone(), ..Default::default() };
    let request =
        Request::new(std::slice::from_ref(&arguments.problem), &options, class_options, None);
    let selection = Selection::load(&request, &session.machine)?;
    let (machine, mut exit) =
        (session.prepare(selection.private_paths(), selection.most_memory()), Exit::Done);
    for (place, selected) in selection.problems.into_iter().enumerate() {
        let verification = verify::verify(machine, selected.problem, seed, &Bar::default())?;
        console::print(if place > 0 { "\n" } else { "" })?;
        console::show(|screen| screen.verification(&verification))?;
        exit = exit.max(match (verification.is_undecided(), verification.fault_count()) {
            (true, _) => Exit::Undecided,
            (false, 0) => Exit::Done,
            (false, _) => Exit::No,
        });
    }
    Ok(exit)
}
