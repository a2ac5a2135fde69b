//! Checks a problem against its own validators and the jury's submissions.

mod answers;
mod damage;
mod data;
mod examples;
mod invalid_inputs;
mod program_tests;
mod pypy;
mod scope;
mod summary;
mod wrong_outputs;

use std::sync::Arc;

use anyhow::Result;

pub use scope::Scope;
pub use summary::{ContestRow, State, Summary};

use super::{Excerpts, Task};
use crate::interrupt;
use crate::jury::{Jury, Role};
use crate::notice::{Kind, Notice, Package, TestData};
use crate::problem::{Problem, Tool};
use crate::program::Machine;
use crate::progress::Progress;
use crate::report::{PUBLIC_SEED, ProblemInfo, Submission};
use crate::testset::Mode;

pub struct Verification {
    /// Shared, so that a check can use it while it adds to the other fields.
    pub task: Arc<Task>,
    pub scope: Scope,
    /// Whether Ctrl-C came before the end.
    pub is_interrupted: bool,
    /// False if that was before the limit was derived.
    pub has_time_limit: bool,
    /// The submissions of which no test had run by then.
    pub not_reached: Vec<String>,
    pub problem: ProblemInfo,
    /// The input validators that ran.
    pub validators: Vec<String>,
    /// How many tests were used to test the validators themselves.
    pub validator_tests: usize,
    /// What is wrong with the tests and the limits.
    pub faults: Vec<String>,
    pub examples: Vec<ExampleResult>,
    /// What was not checked, each with the reason.
    pub skipped: Vec<(String, String)>,
    /// The slowest run that must be in time: its milliseconds, and the submission's name.
    pub slowest: Option<(f64, String)>,
    pub notices: Vec<Notice>,
    has_stale_tests: bool,
}

pub struct ExampleResult {
    pub submission: Submission,
    /// Whether its folder, its tag or submissions.yaml states an expected result.
    pub is_expected: bool,
    /// How the result differs from the expected one.
    pub fault: Option<String>,
    /// False if `--test` or Ctrl-C left out tests that its expected result may depend on.
    pub is_whole: bool,
    /// The compiler's first error.
    pub compile_error: Option<String>,
    /// Its result with PyPy, if it was too slow with CPython.
    pub with_pypy: Option<Submission>,
}

/// Is told of results as soon as they are known.
pub trait Watcher: Sync {
    /// Comes once, before any submission's result.
    fn data_checked(&self, verification: &Verification);
    /// In the order of the submissions. `verification` has those before this one.
    fn example_judged(&self, verification: &Verification, example: &ExampleResult);
}

impl Verification {
    /// Whether a judge error left one of the jury's submissions without a result.
    pub fn is_undecided(&self) -> bool {
        self.examples.iter().any(|example| example.submission.has_judge_error())
    }

    pub fn fault_count(&self) -> usize {
        self.faults.len() + self.examples.iter().filter(|example| example.fault.is_some()).count()
    }

    /// The parts of the problem that could not be checked.
    pub fn unchecked(&self) -> Vec<&'static str> {
        let mut parts = Vec::new();
        if self.has_stale_tests {
            parts.push("the stored tests are out of date");
        }
        if self.is_interrupted || !self.scope.is_whole() {
            return parts;
        }
        if self.validators.is_empty() {
            parts.push("no input validator ran");
        }
        if !self.examples.iter().any(|example| example.is_expected) {
            parts.push("no submission with an expected result was judged");
        }
        parts
    }
}

/// After Ctrl-C it returns what is known, unless the tests were not even read.
pub fn verify(
    machine: &Machine,
    mut problem: Problem,
    seed: Option<u64>,
    scope: &Scope,
    progress: &dyn Progress,
    watcher: &dyn Watcher,
) -> Result<Verification> {
    pypy::follow_contest(machine, &mut problem);
    progress.start("Compiling", "programs", 0);
    Jury::new(machine, &problem).build_all(&all_programs(&problem, scope));

    let seed = if problem.tests.is_empty() { seed.or(Some(PUBLIC_SEED)) } else { seed };
    let had_no_names = problem.can_make_tests_from_spec();
    let mut task = Task::load(machine, problem, seed, Mode::Verify, progress)?;
    if had_no_names {
        scope.check_test_names(&[&task.problem])?;
    }
    let has_time_limit = unless_interrupted(task.derive_time_limit(machine, progress))?;
    let mut task = scope.narrow(task);
    task.excerpts = Excerpts::Nothing;
    let task = Arc::new(task);

    let mut verification = Verification {
        task: Arc::clone(&task),
        scope: scope.clone(),
        is_interrupted: false,
        has_time_limit,
        not_reached: Vec::new(),
        problem: task.problem.info(Some(&task.tests)),
        validators: Vec::new(),
        validator_tests: 0,
        faults: Vec::new(),
        examples: Vec::new(),
        skipped: Vec::new(),
        slowest: None,
        notices: Vec::new(),
        has_stale_tests: task.problem.has_stale_tests(),
    };
    for notice in task.problem.named_notices() {
        match notice.kind {
            Kind::Package(Package::NotAValidator { file }) => {
                verification.skipped.push((file, "not a program".to_owned()));
            }
            // Checking the data lists it as skipped.
            Kind::TestData(TestData::ValidatorSkipped { .. }) if scope.includes_data() => {}
            _ => verification.notices.push(notice),
        }
    }

    if scope.includes_data() {
        let checked = data::check(machine, &task, progress, &mut verification);
        if !unless_interrupted(checked)? {
            verification.validators.clear();
            verification.validator_tests = 0;
        }
    }
    watcher.data_checked(&verification);

    examples::check(machine, &task, progress, watcher, &mut verification);
    verification.is_interrupted = interrupt::requested();
    Ok(verification)
}

/// Whether a step has finished. It is no error if Ctrl-C has stopped it.
pub fn unless_interrupted(step: Result<()>) -> Result<bool> {
    match step {
        Ok(()) => Ok(true),
        Err(_) if interrupt::requested() => Ok(false),
        Err(error) => Err(error),
    }
}

fn all_programs(problem: &Problem, scope: &Scope) -> Vec<(Tool, Role)> {
    let mut programs = Vec::new();
    for checker in problem.checker.tools() {
        programs.push((checker.clone(), Role::Checker));
    }
    if let Some((interactor, _)) = &problem.interactor {
        programs.push((interactor.clone(), Role::Checker));
    }
    if scope.includes_data() {
        for validator in &problem.input_validators {
            programs.push((validator.tool.clone(), Role::InputValidator));
        }
        for validator in &problem.answer_validators {
            programs.push((validator.clone(), Role::AnswerValidator));
        }
    }
    for example in problem.examples.iter().filter(|example| scope.includes_example(example)) {
        programs.push((Tool::Program(example.program.clone()), Role::Reference));
    }
    programs
}
