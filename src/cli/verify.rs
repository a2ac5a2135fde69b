//! `verdikt verify`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::console::Bar;
use super::flags::{Seed, TestFlags};
use super::session::{MachineFlags, Session};
use super::{Exit, console};
use crate::formats::settings::ProblemSettings;
use crate::grade::{ProblemRequest, Request, Selection};
use crate::judge::verify;

#[derive(Args)]
pub struct Arguments {
    /// chomp, domino, or the path of a package or a folder of tests
    problem: PathBuf,
    #[command(flatten)]
    tests: TestFlags,
    #[command(flatten)]
    settings: ProblemSettings,
    #[command(flatten)]
    machine: MachineFlags,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let (seed, mut session) =
        (arguments.tests.seed.map(Seed::draw).transpose()?, Session::start(&arguments.machine)?);
    let own = ProblemRequest {
        argument: arguments.problem.clone(),
        settings: arguments.settings.clone(),
        seed,
        ..ProblemRequest::default()
    };
    let request =
        Request { problems: vec![own], tests: arguments.tests.tests.clone(), ..Request::default() };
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
