//! Checks the answers with `answer_validators/`, and those with `data/invalid_answer`. Both are
//! conventions of BAPCtools.

use anyhow::Result;

use super::finding::Finding;
use super::subject::Subject;
use crate::jury::Jury;
use crate::notice::Difference;
use crate::problem::{ANSWER, Checker, Protocol, Purpose, Test};
use crate::{interrupt, pool};

/// One difference for all the answers that a validator rejects.
pub fn answers_are_valid(subject: &Subject<'_>, juries: &mut [Jury<'_>]) -> Result<Vec<Finding>> {
    let mut tests =
        subject.tests(|purpose| !matches!(purpose, Purpose::InvalidInput | Purpose::InvalidAnswer));
    tests.retain(|test| !test.lacks_answer);

    let mut findings = Vec::new();
    for validator in &subject.answer_validators {
        subject.progress.start("Validating", "answers", tests.len());
        let rejections = pool::map(juries, &tests, |jury, test| {
            interrupt::check()?;
            subject.progress.advance(1);
            let cause = jury.validate_answer_cached(validator, test)?;
            Ok(cause.map(|cause| (test.info.name.clone(), cause)))
        })?;
        let (tests, causes): (Vec<String>, Vec<String>) = rejections.into_iter().flatten().unzip();
        if let Some(cause) = causes.into_iter().next() {
            let validator = validator.name().to_owned();
            findings.push(Difference::AnswersRejected { validator, tests, cause }.into());
        }
    }
    Ok(findings)
}

pub fn invalid_answers_are_rejected(
    subject: &Subject<'_>,
    juries: &mut [Jury<'_>],
) -> Result<Vec<Finding>> {
    let tests = subject.tests(|purpose| purpose == Purpose::InvalidAnswer);
    subject.in_each(juries, &tests, |jury, own| {
        let test = own.info.name.clone();
        if own.lacks_answer {
            return Ok(Some(Difference::MissingFile { test, extension: ANSWER }));
        }
        Ok(is_accepted(subject, jury, own).then_some(Difference::InvalidAnswerAccepted { test }))
    })
}

/// A program that crashes on an invalid answer has rejected it, as in BAPCtools.
fn is_accepted(subject: &Subject<'_>, jury: &mut Jury<'_>, test: &Test) -> bool {
    for validator in &subject.answer_validators {
        if !matches!(jury.validate_answer_cached(validator, test), Ok(None)) {
            return false;
        }
    }

    let Checker::Tools(_, protocol) = subject.problem.checker else { return true };
    if !subject.problem.answers_are_outputs {
        return true;
    }
    // An answer is held to a stricter format than a contestant's output.
    let mut strict = test.clone();
    if protocol == Protocol::Icpc {
        let flags = ["case_sensitive", "space_change_sensitive"].map(String::from);
        strict.info.checker_arguments.extend(flags);
    }
    jury.check(&strict, &test.answer).is_ok_and(|ruling| ruling.accepted)
}
