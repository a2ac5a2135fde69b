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
use crate::jury::Jury;
use crate::notice::Command;
use crate::problem::{Problem, Test, TestSpec};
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
    let input = find_input(arguments.input.as_deref().unwrap_or(Path::new("-")), &problem)?;
    let (_, mut source) = lookup::program(&arguments.source, &[&problem.name], &session.machine)?;
    problem.complete(&mut source);
    problem.add_compile_flags(&mut source);

    let machine = session.prepare_for(&problem, [arguments.source.clone()]);
    machine.try_compile_flags(&source.language, &source.compile_flags)?;
    let program = machine
        .build(&source, problem.compile_limits())?
        .into_program(&arguments.source.display().to_string(), Blame::Contestant)?;
    let mut runner = TestRunner::new(machine, &problem, &program)?;
    let test = match input {
        Input::Own(spec) => {
            let maker = Maker { machine, problem: &problem, seed: problem.seed, mode: Mode::Judge };
            let mut made = maker.make(std::slice::from_ref(spec), &())?.tests;
            Prepared::Checked(made.pop().context("there is no such test")?.test)
        }
        Input::Given(given) => {
            let wants_verdict = arguments.problem.is_some() || !problem.references.is_empty();
            prepare(*given, &mut runner.jury, &problem, wants_verdict)?
        }
    };

    let is_checked = matches!(test, Prepared::Checked(_));
    let (Prepared::Checked(test) | Prepared::Unchecked(test)) = test;
    let (record, run) =
        if is_checked { runner.judge(&test, &mut || {})? } else { runner.run_unchecked(&test)? };
    console::pass_on(&run.output(&problem.settings.named_files()), &run.stderr)?;
    let mut diagnosis = None;
    if arguments.debug {
        diagnosis = Some(debug::diagnose(machine, &problem, source, &test)?);
    }

    let message = record.detail(&test, runner.excerpts).message;
    let Record { result, evidence, .. } = record;
    console::show_beside(true, |screen| {
        if is_checked || result.verdict != Verdict::Ac {
            screen.verdict(result.verdict, &message, &evidence.unwrap_or_default());
        }
        screen.usage(&result);
        if let Some(diagnosis) = &diagnosis {
            screen.diagnosis(0, diagnosis);
        }
    })?;
    Ok(if result.verdict == Verdict::Ac { Exit::Done } else { Exit::No })
}

enum Input<'a> {
    /// One of the problem's tests.
    Own(&'a TestSpec),
    Given(Box<GivenInput<'a>>),
}

/// Whether a test has an answer to check the output against.
enum Prepared {
    Checked(Test),
    Unchecked(Test),
}

/// A file wins over a test of the same name.
fn find_input<'a>(argument: &Path, problem: &'a Problem) -> Result<Input<'a>> {
    let mut tests = problem.tests.iter().chain(problem.samples_apart());
    match tests.find(|test| test.info.is_called(&argument.to_string_lossy())) {
        Some(test) if !argument.exists() => Ok(Input::Own(test)),
        _ => Ok(Input::Given(GivenInput::read(argument, problem)?.into())),
    }
}

fn prepare(
    mut given: GivenInput<'_>,
    jury: &mut Jury<'_>,
    problem: &Problem,
    wants_verdict: bool,
) -> Result<Prepared> {
    if wants_verdict {
        match answer(&mut given, jury, problem) {
            Ok(test) => return Ok(Prepared::Checked(test)),
            Err(error) if Blame::of(&error) == Blame::Judge => return Err(error),
            Err(error) => {
                console::notice(Command::NoVerdict { error: format!("{error:#}").into() })
            }
        }
    }
    Ok(Prepared::Unchecked(Test::new(given.info, given.input, None)?))
}

fn answer(given: &mut GivenInput<'_>, jury: &mut Jury<'_>, problem: &Problem) -> Result<Test> {
    if let Some(cause) = jury.rejection(&given.info, &given.input)? {
        bail!("{} is invalid: {cause}", given.file);
    }
    if let Some(tidy) = jury.tidy(&given.input)? {
        given.input = tidy;
    }
    given.with_answer(jury, problem, None, None)
}
