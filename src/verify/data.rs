//! Checks the tests with the validators, and the validators with the tests that are meant for that.

use anyhow::{Context, Result};

use super::finding::Finding;
use super::subject::Subject;
use crate::judge::compare_with_solver;
use crate::jury::Jury;
use crate::notice::Difference;
use crate::problem::{ANSWER, OUTPUT, Purpose, Test};

pub fn inputs_are_valid(subject: &Subject<'_>, juries: &mut [Jury<'_>]) -> Result<Vec<Finding>> {
    let tests = subject.tests(|purpose| purpose != Purpose::InvalidInput);
    subject.in_each(juries, &tests, |jury, test| rejections(subject, jury, test))
}

pub fn invalid_inputs_are_rejected(
    subject: &Subject<'_>,
    juries: &mut [Jury<'_>],
) -> Result<Vec<Finding>> {
    let tests = subject.tests(|purpose| purpose == Purpose::InvalidInput);
    subject.in_each(juries, &tests, |jury, test| {
        let is_accepted = rejections(subject, jury, test)?.is_empty();
        Ok(is_accepted.then(|| Difference::InvalidInputAccepted { test: test.info.name.clone() }))
    })
}

/// As far as the problem has an exact solver.
pub fn answers_are_right(subject: &Subject<'_>, juries: &mut [Jury<'_>]) -> Result<Vec<Finding>> {
    let tests = subject.tests(|purpose| purpose == Purpose::Judging);
    subject.in_each(juries, &tests, |jury, test| {
        if test.lacks_answer {
            let test = test.info.name.clone();
            return Ok(Some(Difference::MissingFile { test, extension: ANSWER }));
        }
        Ok(compare_with_solver(jury, test).with_context(|| name_of(test))?.map(Difference::Binding))
    })
}

pub fn outputs_get_their_verdicts(
    subject: &Subject<'_>,
    juries: &mut [Jury<'_>],
) -> Result<Vec<Finding>> {
    subject.in_each(juries, &subject.other_tests, |jury, made| {
        let test = made.test.info.name.clone();
        let must_accept = match made.test.info.purpose {
            Purpose::ValidOutput => true,
            Purpose::InvalidOutput => false,
            _ => return Ok(None),
        };
        let Some(output) = &made.output else {
            return Ok(Some(Difference::MissingFile { test, extension: OUTPUT }));
        };
        let ruling = jury.check(&made.test, output).with_context(|| name_of(&made.test))?;
        Ok(match (must_accept, ruling.accepted) {
            (false, true) => Some(Difference::InvalidOutputAccepted { test }),
            (true, false) => {
                Some(Difference::ValidOutputRejected { test, message: ruling.message })
            }
            _ => None,
        })
    })
}

fn rejections(subject: &Subject<'_>, jury: &mut Jury<'_>, test: &Test) -> Result<Vec<Difference>> {
    let mut rejections = Vec::new();
    for validator in &subject.input_validators {
        let rejection = jury.validate_cached(validator, &test.info, &test.input);
        if let Some(cause) = rejection.with_context(|| name_of(test))? {
            let (validator, test) = (validator.tool.name().to_owned(), test.info.name.clone());
            rejections.push(Difference::InputRejected { validator, test, cause });
        }
    }
    Ok(rejections)
}

fn name_of(test: &Test) -> String {
    format!("test {}", test.info.name)
}
