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
        let verification = verify::verify(machine, selected.problem, seed, &Bar::default())?;
        if place > 0 {
            console::print("\n")?;
        }
        console::show(|screen| screen.verification(&verification))?;
        if verification.is_undecided() {
            exit = Exit::Undecided;
        } else if verification.fault_count() > 0 {
            exit = exit.max(Exit::No);
        }
    }
    Ok(exit)
}
