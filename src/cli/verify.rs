//! `verdikt verify`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;

use super::flags::LimitFlags;
use super::selection::{Selected, Selection, TestFlags};
use super::session::{MachineFlags, Session};
use super::{Exit, console, undecided};
use crate::files;
use crate::problem::builtin;
use crate::problem::icpc::{Jury, TimeRule, Version};

#[derive(Args)]
pub struct Arguments {
    /// chomp, domino, or the path of a package
    problem: PathBuf,
    #[command(flatten)]
    tests: TestFlags,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    machine: MachineFlags,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let session = Session::start(&arguments.machine)?;
    let mut selection = Selection::new(
        std::slice::from_ref(&arguments.problem),
        &arguments.tests,
        &arguments.limits,
        &session,
    )?;
    let judge = session.judge(&selection.private, selection.most_memory())?;
    selection.derive_time_limits(&arguments.limits, &judge, &session)?;
    let Selected { problem, package } =
        selection.problems.pop().context("there is no problem to verify")?;
    let (jury, rule) = match problem.puzzle() {
        Some(puzzle) => {
            let root = session.workspace.folder()?.keep();
            files::write_tree(&root, &builtin::files_of(puzzle, ""))?;
            (Jury::new(root), TimeRule::of(Version::Current))
        }
        None => package.context("a problem is built in, or a package")?,
    };
    let validators = jury.input_validators(&session.languages)?;
    let examples = jury.examples(&session.languages, &mut selection.warnings)?;
    let bar = console::test_progress(
        examples.iter().filter(|it| it.draft.is_ok()).count() * problem.tests.len(),
    );
    let verification = judge
        .verify(&problem, &jury, &validators, &examples, &|tests| bar.inc(tests as u64))
        .map_err(undecided)?;
    bar.finish_and_clear();
    console::show(|screen| {
        screen.verification(&problem.info(1.0), &verification, rule, &selection.warnings)
    })?;
    Ok(match (verification.is_undecided(), verification.fault_count()) {
        (true, _) => Exit::Undecided,
        (false, 0) => Exit::Done,
        (false, _) => Exit::No,
    })
}
