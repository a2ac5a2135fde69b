//! `verdikt run`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::Args;

use super::lookup::{self, GivenInput};
use super::session::{MachineFlags, Session};
use super::{Exit, console};
use crate::blame::Blame;
use crate::formats;
use crate::judge::{Record, TestRunner, debug};
use crate::problem::{Problem, Test};
use crate::report::Verdict;
use crate::settings::Options;
use crate::testset::{Maker, Mode};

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
    options: Options,
    #[command(flatten)]
    machine: MachineFlags,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let mut session = Session::start(&arguments.machine)?;
    let problem = match &arguments.problem {
        Some(problem) => formats::load(problem, &arguments.options, &session.machine)?,
        None => formats::unnamed(&arguments.options, &session.machine)?,
    };
    let path = arguments.input.as_deref().unwrap_or(Path::new("-"));
    let mut tests =
        problem.tests.iter().chain(problem.other_tests.iter().filter(|it| it.info.is_sample));
    let named = tests.find(|test| !path.exists() && test.info.is_called(&path.to_string_lossy()));
    let given = named.is_none().then(|| GivenInput::read(path, &problem)).transpose()?;
    let (_, mut source) = lookup::program(&arguments.source, &[&problem.name], &session.machine)?;
    problem.complete(&mut source);
    let machine = session.prepare_for(&problem, [arguments.source.clone()]);
    let program = machine
        .build(&source, problem.compile_limits())?
        .into_program(&arguments.source.display().to_string(), Blame::Contestant)?;
    let mut runner = TestRunner::new(machine, &problem, &program)?;
    let wants_verdict = arguments.problem.is_some() || !problem.references.is_empty();
    let (test, has_verdict) = match given {
        Some(given) => test_of(given, &mut runner, &problem, wants_verdict)?,
        None => {
            let maker = Maker { machine, problem: &problem, seed: problem.seed, mode: Mode::Judge };
            let mut made = maker.make(&Vec::from_iter(named.cloned()), &())?.tests;
            (made.pop().context("there is no such test")?.test, true)
        }
    };
    let (record, run) =
        if has_verdict { runner.judge(&test, &mut || {})? } else { runner.run_unchecked(&test)? };
    console::pass_on(&run.output(&problem.settings.named_files()), &run.stderr)?;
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

/// Also says whether it has an answer to check against.
fn test_of(
    mut given: GivenInput<'_>,
    runner: &mut TestRunner<'_>,
    problem: &Problem,
    wants_verdict: bool,
) -> Result<(Test, bool)> {
    let answered = || {
        if let Some(cause) = runner.jury.rejection(&given.info, &given.input)? {
            bail!("{} is invalid: {cause}", given.file);
        }
        given.input = runner.jury.tidy(&given.input)?.unwrap_or(given.input.clone());
        given.with_answer(&mut runner.jury, problem, None, None)
    };
    match wants_verdict.then(answered) {
        Some(Ok(test)) => return Ok((test, true)),
        Some(Err(error)) if Blame::of(&error) == Blame::Judge => return Err(error),
        Some(Err(error)) => console::warning(&format!("there is no verdict: {error:#}")),
        None => {}
    }
    Ok((Test::new(given.info, given.input, None)?, false))
}
