//! Checks the tests with the validators, and the validators with the tests that are meant for that.
//! Then runs the other checks of the jury's own programs.

use anyhow::{Context, Result};

use super::{Verification, answers, invalid_inputs, program_tests, wrong_outputs};
use crate::blob::Blob;
use crate::judge::{Task, stored_answers};
use crate::jury::Jury;
use crate::problem::{InputValidator, Problem, Purpose, Test, TestSpec};
use crate::program::Machine;
use crate::progress::Progress;
use crate::testset::{Maker, Mode};
use crate::{interrupt, pool};

pub fn check(
    machine: &Machine,
    task: &Task,
    progress: &dyn Progress,
    verification: &mut Verification,
) -> Result<()> {
    let problem = &task.problem;
    let validators = runnable_validators(problem, verification);
    let answer_validators = answers::runnable_validators(problem, verification);

    let can_check_answers = answers::can_reject(problem, &answer_validators);
    let other_specs =
        checkable_other_tests(problem, !validators.is_empty(), can_check_answers, verification);
    let maker = Maker { machine, problem, seed: problem.seed, mode: Mode::Verify };
    let other_tests = maker.make(&other_specs, progress)?.tests;
    verification.validator_tests =
        other_tests.iter().filter(|made| made.test.info.purpose != Purpose::Judging).count();

    // Each test, with the output that its checker must accept or reject.
    let mut tests: Vec<(&Test, Option<&Blob>)> = Vec::new();
    tests.extend(task.tests.iter().map(|test| (test, None)));
    tests.extend(other_tests.iter().map(|made| (&made.test, made.output.as_ref())));

    progress.start("Validating", "tests", tests.len());
    let mut juries = Jury::for_each_worker(machine, problem);
    let faults = pool::map(&mut juries, &tests, |jury, &(test, output)| {
        interrupt::check()?;
        progress.advance(1);
        faults_of(jury, &validators, test, output)
            .with_context(|| format!("test {}", test.info.name))
    })?;
    verification.faults.extend(faults.into_iter().flatten());

    let tests: Vec<&Test> = tests.iter().map(|&(test, _)| test).collect();
    answers::check(&mut juries, problem, &answer_validators, &tests, progress, verification)?;
    program_tests::check(&mut juries, problem, verification)?;
    invalid_inputs::check(&mut juries, task, &validators, verification)?;
    wrong_outputs::check(machine, task, verification)
}

/// Also records in `verification` which validators run, and which are skipped.
fn runnable_validators<'a>(
    problem: &'a Problem,
    verification: &mut Verification,
) -> Vec<&'a InputValidator> {
    let mut runnable = Vec::new();
    for validator in &problem.input_validators {
        let name = validator.tool.name();
        if let Err(error) = validator.tool.check_runnable() {
            verification.skipped.push((format!("input validator {name}"), format!("{error:#}")));
        } else {
            verification.validators.push(name.to_owned());
            runnable.push(validator);
        }
    }
    runnable
}

/// The tests that earn no points and that can be checked here. The groups of the others are
/// recorded in `verification` as skipped.
fn checkable_other_tests(
    problem: &Problem,
    has_validator: bool,
    can_check_answers: bool,
    verification: &mut Verification,
) -> Vec<TestSpec> {
    let mut checkable = Vec::new();
    let mut skipped_groups = Vec::new();
    for spec in &problem.other_tests {
        let can_check = match spec.info.purpose {
            Purpose::Judging => true,
            Purpose::InvalidInput => has_validator,
            Purpose::InvalidAnswer => can_check_answers,
            Purpose::InvalidOutput | Purpose::ValidOutput => problem.interactor.is_none(),
            Purpose::Other => false,
        };
        if can_check {
            checkable.push(spec.clone());
        } else {
            skipped_groups.push(&spec.info.group);
        }
    }

    skipped_groups.dedup();
    for group in skipped_groups {
        let reason = "no validator here can check these tests".to_owned();
        verification.skipped.push((format!("data/{group}"), reason));
    }
    checkable
}

fn faults_of(
    jury: &mut Jury<'_>,
    validators: &[&InputValidator],
    test: &Test,
    output: Option<&Blob>,
) -> Result<Vec<String>> {
    let name = &test.info.name;

    let mut faults = Vec::new();
    for validator in validators {
        if let Some(cause) = jury.validate_cached(validator, &test.info, &test.input)? {
            let validator = validator.tool.name();
            faults.push(format!("{validator} rejects the input of test {name} {cause}"));
        }
    }

    match test.info.purpose {
        Purpose::InvalidInput => {
            // For such a test, a rejection is the right result.
            if faults.is_empty() {
                faults.push(format!("no input validator rejects {name}"));
            } else {
                faults.clear();
            }
        }
        Purpose::InvalidOutput | Purpose::ValidOutput => {
            faults.extend(checker_fault(jury, test, output)?);
        }
        // `answers` checks the rest.
        Purpose::InvalidAnswer => {}
        Purpose::Judging | Purpose::Other => {
            if test.lacks_answer {
                faults.push(format!("{name}.ans is missing"));
            } else if let Some(disagreement) = stored_answers::compare_with_solver(jury, test)? {
                faults.push(disagreement.to_string());
            }
        }
    }
    Ok(faults)
}

/// A fault if the checker does not treat the output as the test's purpose demands.
fn checker_fault(
    jury: &mut Jury<'_>,
    test: &Test,
    output: Option<&Blob>,
) -> Result<Option<String>> {
    let name = &test.info.name;
    let Some(output) = output else { return Ok(Some(format!("{name}.out is missing"))) };

    let must_accept = test.info.purpose == Purpose::ValidOutput;
    let ruling = jury.check(test, output)?;
    if ruling.accepted == must_accept {
        Ok(None)
    } else if ruling.accepted {
        Ok(Some(format!("the checker accepts {name}.out")))
    } else {
        Ok(Some(format!("the checker rejects {name}.out: {}", ruling.message)))
    }
}
