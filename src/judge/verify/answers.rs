//! Checks the answers with `answer_validators/`, and those with `data/invalid_answer`. Both are
//! conventions of BAPCtools.

use anyhow::Result;

use super::Verification;
use crate::jury::Jury;
use crate::problem::{Checker, Problem, Protocol, Purpose, Test, Tool};
use crate::progress::Progress;
use crate::{interrupt, pool, text};

/// The others are recorded in `verification` as skipped.
pub fn runnable_validators<'a>(
    problem: &'a Problem,
    verification: &mut Verification,
) -> Vec<&'a Tool> {
    let mut runnable = Vec::new();
    for validator in &problem.answer_validators {
        let name = format!("answer validator {}", validator.name());
        if problem.interactor.is_some() {
            verification.skipped.push((name, "the problem is interactive".to_owned()));
        } else if let Err(error) = validator.check_runnable() {
            verification.skipped.push((name, format!("{error:#}")));
        } else {
            runnable.push(validator);
        }
    }
    runnable
}

/// Whether some program can reject an invalid answer, and all that might do so can run.
pub fn can_reject(problem: &Problem, validators: &[&Tool]) -> bool {
    let has_program = !validators.is_empty() || !problem.checker.tools().is_empty();
    let can_all_run = validators.len() == problem.answer_validators.len();
    has_program && can_all_run && problem.interactor.is_none()
}

pub fn check(
    juries: &mut [Jury<'_>],
    problem: &Problem,
    validators: &[&Tool],
    tests: &[&Test],
    progress: &dyn Progress,
    verification: &mut Verification,
) -> Result<()> {
    let mut valid = Vec::new();
    let mut invalid = Vec::new();
    for &test in tests {
        match test.info.purpose {
            Purpose::InvalidAnswer => invalid.push(test),
            Purpose::InvalidInput | Purpose::Other => {}
            _ if test.lacks_answer => {}
            _ => valid.push(test),
        }
    }

    for validator in validators {
        progress.start("Validating", "answers", valid.len());
        let fault = fault_of_validator(juries, validator, &valid, progress);
        interrupt::check()?;
        // A validator that is broken must not stop the checks that do not need it.
        verification.faults.extend(fault.unwrap_or_else(|error| Some(format!("{error:#}"))));
    }

    let faults = pool::map(juries, &invalid, |jury, test| {
        let fault = fault_of_invalid_answer(jury, problem, validators, test);
        interrupt::check()?;
        Ok(fault)
    })?;
    verification.faults.extend(faults.into_iter().flatten());
    Ok(())
}

/// One fault for all the answers that it rejects.
fn fault_of_validator(
    juries: &mut [Jury<'_>],
    validator: &Tool,
    tests: &[&Test],
    progress: &dyn Progress,
) -> Result<Option<String>> {
    let rejections = pool::map(juries, tests, |jury, test| {
        interrupt::check()?;
        progress.advance(1);
        let cause = jury.validate_answer_cached(validator, test)?;
        Ok(cause.map(|cause| (test.info.name.clone(), cause)))
    })?;
    let (names, causes): (Vec<String>, Vec<String>) = rejections.into_iter().flatten().unzip();
    let Some((first, others)) = names.split_first() else { return Ok(None) };

    let validator = validator.name();
    let mut fault = format!("{validator} rejects the answer of test {first} {}", causes[0]);
    if !others.is_empty() {
        fault += &format!("; it also rejects {}", text::some_of(others, 3));
    }
    Ok(Some(fault))
}

/// A program that crashes on an invalid answer has rejected it, as in BAPCtools.
fn fault_of_invalid_answer(
    jury: &mut Jury<'_>,
    problem: &Problem,
    validators: &[&Tool],
    test: &Test,
) -> Option<String> {
    let name = &test.info.name;
    if test.lacks_answer {
        return Some(format!("{name}.ans is missing"));
    }

    for validator in validators {
        if !matches!(jury.validate_answer_cached(validator, test), Ok(None)) {
            return None;
        }
    }

    // An answer is held to a stricter format than a contestant's output.
    if let Checker::Tools(_, protocol) = problem.checker {
        let mut strict = test.clone();
        if protocol == Protocol::Icpc {
            let flags = ["case_sensitive", "space_change_sensitive"].map(String::from);
            strict.info.checker_arguments.extend(flags);
        }
        if !jury.check(&strict, &test.answer).is_ok_and(|ruling| ruling.accepted) {
            return None;
        }
    }
    Some(format!("no validator rejects {name}.ans"))
}
