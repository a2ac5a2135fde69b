//! `verdikt run`.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::Args;

use super::lookup::{self, GivenInput};
use super::session::{MachineFlags, Session};
use super::{Exit, console};
use crate::blame::Blame;
use crate::formats::{self, settings::ProblemSettings};
use crate::judge::{Record, TestRunner, debug};
use crate::problem::{Problem, Test};
use crate::report::Verdict;

#[derive(Args)]
pub struct Arguments {
    /// A source file, an executable, or the folder of one program
    source: PathBuf,
    /// A file, or the name of one of the problem's tests [default: standard input]
    input: Option<PathBuf>,
    /// Run under this problem's limits, and give the verdict
    #[arg(long, short, value_name = "PROBLEM")]
    problem: Option<PathBuf>,
    /// Run again with the language's checks, and find the line of an error
    #[arg(long)]
    debug: bool,
    #[command(flatten)]
    settings: ProblemSettings,
    #[command(flatten)]
    machine: MachineFlags,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let mut session = Session::start(&arguments.machine)?;
    let problem = match &arguments.problem {
        Some(problem) => formats::load(problem, &arguments.settings, &session.machine)?,
        None => formats::unnamed(&arguments.settings, &session.machine)?,
    };
    let mut given =
        GivenInput::read(arguments.input.as_deref().unwrap_or(Path::new("-")), &problem)?;
    let (_, mut source) = lookup::program(&arguments.source, &[&problem.name], &session.machine)?;
    problem.complete(&mut source);
    let machine = session.prepare_for(&problem, [arguments.source.clone()]);
    let program = machine
        .build(&source, problem.compile_limits)?
        .into_program(&arguments.source.display().to_string(), Blame::Contestant)?;
    let mut runner = TestRunner::new(machine, &problem, &program)?;
    let wants_verdict = arguments.problem.is_some() || !problem.references.is_empty();
    let answered = wants_verdict.then(|| answered(&mut runner, &problem, &mut given)).transpose();
    let (test, (record, run), has_verdict) = match answered {
        Ok(Some(test)) => (test.clone(), runner.judge(&test, &mut || {})?, true),
        Err(error) if Blame::of(&error) == Blame::Judge => return Err(error),
        unanswered => {
            unanswered
                .err()
                .iter()
                .for_each(|error| console::warning(&format!("there is no verdict: {error:#}")));
            let test = Test::new(given.info, given.input, None)?;
            (test.clone(), runner.run_unchecked(&test)?, false)
        }
    };
    console::pass_on(&run.output(&problem.named_files), &run.stderr)?;
    let diagnosis =
        arguments.debug.then(|| debug::diagnose(machine, &problem, source, &test)).transpose()?;
    let (detail, Record { result, evidence, .. }) = (record.detail(&test, runner.excerpts), record);
    console::show_beside(true, |screen| {
        if has_verdict || result.verdict != Verdict::Ac {
            screen.verdict(result.verdict, &detail.message, &evidence.unwrap_or_default());
        }
        screen.usage(&result);
        diagnosis.iter().for_each(|diagnosis| screen.diagnosis(0, diagnosis));
    })?;
    Ok(if result.verdict == Verdict::Ac { Exit::Done } else { Exit::No })
}

fn answered(
    runner: &mut TestRunner<'_>,
    problem: &Problem,
    given: &mut GivenInput<'_>,
) -> Result<Test> {
    if let Some(cause) = runner.jury.rejection(&given.info, &given.input)? {
        bail!("{} is invalid: {cause}", given.file);
    }
    given.input = runner.jury.tidy(&given.input)?.unwrap_or(given.input.clone());
    given.with_answer(&mut runner.jury, problem, None, None)
}
