//! Checks a problem against its own validators and the jury's submissions.

mod answers;
mod damage;
mod data;
mod examples;
mod finding;
mod invalid_inputs;
mod program_tests;
mod pypy;
mod scope;
mod stress;
mod subject;
mod summary;
mod verification;
mod wrong_outputs;

use std::sync::Arc;

use anyhow::Result;

pub use finding::Finding;
pub use scope::Scope;
pub use stress::search;
pub use summary::{ContestRow, State, Summary};
pub use verification::{ExampleResult, Verification, Watcher};

use self::subject::Subject;
use crate::blame::Blame;
use crate::interrupt;
use crate::judge::{Excerpts, Task};
use crate::jury::{Jury, Role};
use crate::notice::{Kind, Package, Skipped, TestData};
use crate::problem::{Problem, Tool};
use crate::program::Machine;
use crate::progress::Progress;
use crate::report::PUBLIC_SEED;
use crate::testset::Mode;

type Check = fn(&Subject<'_>, &mut [Jury<'_>]) -> Result<Vec<Finding>>;

/// Of the tests and the jury's own programs. The submissions are judged after these.
const CHECKS: [Check; 10] = [
    data::inputs_are_valid,
    data::invalid_inputs_are_rejected,
    data::answers_are_right,
    data::outputs_get_their_verdicts,
    answers::answers_are_valid,
    answers::invalid_answers_are_rejected,
    program_tests::validators_pass_their_tests,
    program_tests::checker_passes_its_tests,
    invalid_inputs::validators_reject_damage,
    wrong_outputs::checker_rejects_only_damage,
];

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
        problem: task.problem.info(Some(&task.tests)),
        scope: scope.clone(),
        is_interrupted: false,
        has_time_limit,
        validators: Vec::new(),
        findings: findings_of_loading(&task.problem, scope),
        examples: Vec::new(),
        slowest: None,
    };
    if scope.includes_data() {
        unless_interrupted(run_checks(machine, &task, progress, &mut verification))?;
    }
    watcher.data_checked(&verification);

    examples::check(machine, &task, progress, watcher, &mut verification);
    verification.is_interrupted = interrupt::requested();
    Ok(verification)
}

fn findings_of_loading(problem: &Problem, scope: &Scope) -> Vec<Finding> {
    let mut findings = Vec::new();
    for notice in problem.named_notices() {
        match notice.kind {
            Kind::Package(Package::NotAValidator { file }) => {
                findings.push(Skipped::NotAProgram { file }.into());
            }
            // The checks list it as skipped.
            Kind::TestData(TestData::ValidatorSkipped { .. }) if scope.includes_data() => {}
            _ => findings.push(Finding::Notice(notice)),
        }
    }
    findings
}

fn run_checks(
    machine: &Machine,
    task: &Task,
    progress: &dyn Progress,
    verification: &mut Verification,
) -> Result<()> {
    let findings = &mut verification.findings;
    let subject = Subject::new(machine, task, progress, findings)?;
    let mut juries = Jury::for_each_worker(machine, &task.problem);
    for check in CHECKS {
        match check(&subject, &mut juries) {
            Ok(found) => findings.extend(found),
            Err(error) if interrupt::requested() || Blame::of(&error) == Blame::User => {
                return Err(error);
            }
            Err(error) => findings.push(Finding::Broken { error: format!("{error:#}") }),
        }
    }
    if !findings.iter().any(|finding| matches!(finding, Finding::Broken { .. })) {
        let validators = subject.input_validators.iter();
        verification.validators = validators.map(|own| own.tool.name().to_owned()).collect();
    }
    Ok(())
}

/// Whether a step has finished. It is no error if Ctrl-C has stopped it.
fn unless_interrupted(step: Result<()>) -> Result<bool> {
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
