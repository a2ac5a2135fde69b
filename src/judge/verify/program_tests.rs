//! Runs a Polygon package's tests of its checker and its validators.

use anyhow::{Context, Result};

use super::Verification;
use crate::blob::Blob;
use crate::jury::Jury;
use crate::problem::{CheckerResult, CheckerTest, Problem, Test, TestInfo, Tool, ValidatorTest};
use crate::{interrupt, pool};

pub fn check(
    juries: &mut [Jury<'_>],
    problem: &Problem,
    verification: &mut Verification,
) -> Result<()> {
    let tests = &problem.program_tests;
    verification.skipped.extend(tests.unusable.iter().cloned());

    let mut validator_tests: Vec<&ValidatorTest> = tests.of_validators.iter().collect();
    validator_tests
        .retain(|test| problem.input_validators[test.validator].tool.check_runnable().is_ok());
    if validator_tests.len() < tests.of_validators.len() {
        let reason = "their validator cannot run here".to_owned();
        verification.skipped.push(("validator tests".to_owned(), reason));
    }
    let faults = pool::map(juries, &validator_tests, |jury, test| {
        interrupt::check()?;
        validator_fault(jury, problem, test)
            .with_context(|| format!("validator test {}", test.number))
    })?;
    verification.validator_tests += faults.len();
    verification.faults.extend(faults.into_iter().flatten());

    if !tests.of_checker.is_empty()
        && let Err(error) = problem.checker.tools().iter().try_for_each(Tool::check_runnable)
    {
        verification.skipped.push(("checker tests".to_owned(), format!("{error:#}")));
        return Ok(());
    }
    let faults =
        pool::map(juries, &tests.of_checker, |jury, test| checker_fault(jury, problem, test))?;
    verification.validator_tests += faults.len();
    verification.faults.extend(faults.into_iter().flatten());
    Ok(())
}

fn validator_fault(
    jury: &mut Jury<'_>,
    problem: &Problem,
    test: &ValidatorTest,
) -> Result<Option<String>> {
    let validator = &problem.input_validators[test.validator];
    let info = TestInfo { arguments: test.arguments.clone(), ..TestInfo::default() };
    let rejection = jury.validate_cached(validator, &info, &with_line_feeds(&test.input)?)?;

    let name = validator.tool.name();
    let number = test.number;
    Ok(match rejection {
        Some(cause) if test.is_valid => {
            Some(format!("{name} rejects validator test {number}, which is valid {cause}"))
        }
        None if !test.is_valid => {
            Some(format!("{name} accepts validator test {number}, which is invalid"))
        }
        _ => None,
    })
}

fn checker_fault(
    jury: &mut Jury<'_>,
    problem: &Problem,
    test: &CheckerTest,
) -> Result<Option<String>> {
    // The checker may ask for a group, or give points. The last test is the least likely to be a
    // sample, which has no points.
    let info = problem.tests.last().map(|last| last.info.clone()).unwrap_or_default();
    let files =
        Test::new(info, with_line_feeds(&test.input)?, Some(with_line_feeds(&test.answer)?))?;
    let ruling = jury.check(&files, &with_line_feeds(&test.output)?);
    interrupt::check()?;

    let (result, message) = match ruling {
        Ok(ruling) if ruling.accepted || ruling.points.is_some() => {
            (CheckerResult::Accepts, ruling.message)
        }
        Ok(ruling) => (CheckerResult::Rejects, ruling.message),
        Err(error) => (CheckerResult::Fails, format!("{error:#}")),
    };
    if result == test.expected {
        return Ok(None);
    }

    let verdict = |result| match result {
        CheckerResult::Accepts => "AC",
        CheckerResult::Rejects => "WA",
        CheckerResult::Fails => "a failure",
    };
    let mut fault = format!(
        "checker test {} gives {}, where {} is expected",
        test.number,
        verdict(result),
        verdict(test.expected)
    );
    if !message.is_empty() {
        fault += &format!(": {message}");
    }
    Ok(Some(fault))
}

/// Polygon runs these tests on Windows, and stores them with its line ends.
fn with_line_feeds(file: &Blob) -> Result<Blob> {
    Ok(file.cleaned()?.unwrap_or_else(|| file.clone()))
}
