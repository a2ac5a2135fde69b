//! Runs a Polygon package's tests of its checker and its validators.

use anyhow::{Context, Result};

use super::finding::Finding;
use super::subject::Subject;
use crate::blob::Blob;
use crate::jury::Jury;
use crate::notice::{CheckerResult, Difference, Skipped};
use crate::problem::{CheckerTest, Problem, Test, TestInfo, Tool, ValidatorTest};

pub fn validators_pass_their_tests(
    subject: &Subject<'_>,
    juries: &mut [Jury<'_>],
) -> Result<Vec<Finding>> {
    let problem = subject.problem;
    let all = &problem.program_tests.of_validators;
    let mut tests: Vec<&ValidatorTest> = all.iter().collect();
    tests.retain(|test| problem.input_validators[test.validator].tool.check_runnable().is_ok());

    let mut findings = subject.in_each(juries, &tests, |jury, test| {
        validator_fault(jury, problem, test)
            .with_context(|| format!("validator test {}", test.number))
    })?;
    findings.push(Finding::Trials(tests.len()));
    for (name, cause) in problem.program_tests.unusable.iter().cloned() {
        findings.push(Skipped::Part { name, cause }.into());
    }
    if tests.len() < all.len() {
        findings.push(Skipped::ValidatorTests.into());
    }
    Ok(findings)
}

pub fn checker_passes_its_tests(
    subject: &Subject<'_>,
    juries: &mut [Jury<'_>],
) -> Result<Vec<Finding>> {
    let problem = subject.problem;
    let tests = &problem.program_tests.of_checker;
    if !tests.is_empty()
        && let Err(error) = problem.checker.tools().iter().try_for_each(Tool::check_runnable)
    {
        return Ok(vec![Skipped::CheckerTests { cause: format!("{error:#}") }.into()]);
    }
    let mut findings =
        subject.in_each(juries, tests, |jury, test| checker_fault(jury, problem, test))?;
    findings.push(Finding::Trials(tests.len()));
    Ok(findings)
}

fn validator_fault(
    jury: &mut Jury<'_>,
    problem: &Problem,
    test: &ValidatorTest,
) -> Result<Option<Difference>> {
    let validator = &problem.input_validators[test.validator];
    let info = TestInfo { arguments: test.arguments.clone(), ..TestInfo::default() };
    let rejection = jury.validate_cached(validator, &info, &with_line_feeds(&test.input)?)?;

    if rejection.is_none() == test.is_valid {
        return Ok(None);
    }
    let validator = validator.tool.name().to_owned();
    Ok(Some(Difference::ValidatorTestFails { validator, number: test.number, rejection }))
}

fn checker_fault(
    jury: &mut Jury<'_>,
    problem: &Problem,
    test: &CheckerTest,
) -> Result<Option<Difference>> {
    // The checker may ask for a group, or give points. The last test is the least likely to be a
    // sample, which has no points.
    let info = problem.tests.last().map(|last| last.info.clone()).unwrap_or_default();
    let files =
        Test::new(info, with_line_feeds(&test.input)?, Some(with_line_feeds(&test.answer)?))?;
    let (got, message) = match jury.check(&files, &with_line_feeds(&test.output)?) {
        Ok(ruling) if ruling.accepted || ruling.points.is_some() => {
            (CheckerResult::Accepts, ruling.message)
        }
        Ok(ruling) => (CheckerResult::Rejects, ruling.message),
        Err(error) => (CheckerResult::Fails, format!("{error:#}")),
    };
    let CheckerTest { number, expected, .. } = *test;
    Ok((got != expected).then_some(Difference::CheckerTestFails { number, got, expected, message }))
}

/// Polygon runs these tests on Windows, and stores them with its line ends.
fn with_line_feeds(file: &Blob) -> Result<Blob> {
    Ok(file.cleaned()?.unwrap_or_else(|| file.clone()))
}
