//! `verdikt check`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Args;

use super::flags::{BudgetFlags, located};
use super::selection::puzzle_or_package;
use super::session::{MachineFlags, Session};
use super::{Exit, console, undecided};
use crate::explanation::Explanation;
use crate::judge::{Checking, Task};
use crate::problem::{Checker, Data, Problem, Test, icpc};
use crate::puzzle::{Judgement, Puzzle};
use crate::sandbox::Isolation;
use crate::{diff, text};

#[derive(Args)]
pub struct Arguments {
    /// chomp, domino, or the path of a package
    problem: PathBuf,
    /// The test's input
    input: PathBuf,
    /// What a program printed; `-` is standard input
    output: PathBuf,
    /// The jury's answer, for a package [default: that of the test with this input]
    #[arg(long, value_name = "FILE")]
    answer: Option<PathBuf>,
    #[command(flatten)]
    budget: BudgetFlags,
    #[command(flatten)]
    machine: MachineFlags,
}

struct Finding {
    judgement: Judgement,
    diff: Option<String>,
    explanation: Explanation,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let puzzle = puzzle_or_package(&arguments.problem)?;
    let (output, _) = console::read(&arguments.output)?;
    let Finding { judgement, diff, explanation } = match puzzle {
        Some(puzzle) => against_solver(puzzle, arguments, &output)?,
        None => against_package(arguments, &text::decode_unicode(&output))?,
    };
    console::show(|screen| screen.judgement(&judgement, diff.as_deref(), &explanation))?;
    Ok(if judgement == Judgement::Accepted { Exit::Done } else { Exit::No })
}

fn against_solver(puzzle: &dyn Puzzle, arguments: &Arguments, output: &[u8]) -> Result<Finding> {
    ensure!(
        arguments.answer.is_none(),
        "--answer is for packages; {} is solved afresh",
        puzzle.name()
    );
    ensure!(
        !console::is_standard_stream(&arguments.input) || arguments.input != arguments.output,
        "only one file can come from standard input"
    );
    let (input, file) = console::read(&arguments.input)?;
    let input = text::decode(&input);
    // This file has been through somebody's editor, unlike a program's output.
    let output = text::decode(output).replace(['\u{a0}', '\u{202f}'], " ").into_bytes();
    if puzzle.proves_itself(&input, &output) {
        return Ok(Finding { judgement: Judgement::Accepted, diff: None, explanation: Vec::new() });
    }
    let answer =
        puzzle.solve(&input, &arguments.budget.budget()).map_err(|error| located(error, &file))?;
    let judgement = puzzle.check(&input, &answer, &output).map_err(undecided)?;
    let is_rejected = judgement != Judgement::Accepted;
    let diff = (is_rejected && puzzle.has_one_right_answer())
        .then(|| diff::bounded(answer.as_bytes(), &output));
    let explanation =
        if is_rejected { puzzle.explain_rejection(&input, &output) } else { Explanation::new() };
    Ok(Finding { judgement, diff, explanation })
}

fn against_package(arguments: &Arguments, output: &[u8]) -> Result<Finding> {
    let session = Session::start(&arguments.machine)?;
    let icpc::Package { problem, warnings, .. } =
        icpc::load(&arguments.problem, &session.languages, &session.workspace)?;
    warnings.iter().for_each(|warning| console::warning(warning));
    ensure!(
        !problem.is_interactive(),
        "{} is interactive, so there is no output file to check: use grade",
        problem.name
    );
    let test = find_test(&problem, arguments)?;
    let judge = match problem.checker {
        Checker::Tokens => session.judge_with(Isolation::default(), &[], 0),
        _ => session.judge(std::slice::from_ref(&arguments.problem), 0)?,
    };
    let task = Task::new(&problem);
    let ruling = Checking::new(&judge, &task)
        .and_then(|mut checking| checking.check(&test, output))
        .map_err(undecided)?;
    let diff = (!ruling.accepted && problem.has_one_right_answer())
        .then(|| test.answer.read().map(|answer| diff::bounded(&answer, output)))
        .transpose()?;
    let judgement =
        if ruling.accepted { Judgement::Accepted } else { Judgement::Rejected(ruling.message) };
    Ok(Finding { judgement, diff, explanation: Explanation::new() })
}

/// The package's own test if the input is one, so that its group's flags apply.
fn find_test(problem: &Problem, arguments: &Arguments) -> Result<Test> {
    let input = Data::load(&arguments.input)?;
    let path = arguments.input.with_extension("");
    let same =
        || problem.tests.iter().filter(|test| test.input.fingerprint() == input.fingerprint());
    let own = same().find(|test| path.ends_with(&test.name)).or_else(|| same().next());
    let beside = ["ans", "out"]
        .map(|extension| arguments.input.with_extension(extension))
        .into_iter()
        .find(|it| it.exists() && *it != arguments.output);
    let answer =
        match (&arguments.answer, own, beside) {
            (Some(path), ..) => Data::load(path)?,
            (None, Some(test), _) => test.answer.clone(),
            (None, None, beside) => Data::load(&beside.context(
                "the input is none of the package's tests: give its answer with --answer",
            )?)?,
        };
    Ok(Test {
        input,
        answer,
        ..own.or(problem.tests.last()).context("the package has no tests")?.clone()
    })
}
