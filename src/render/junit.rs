//! JUnit XML: a suite for each submission, a case for each test.

use std::collections::HashMap;
use std::io::Write;
use std::time::Duration;

use anyhow::Result;
use quick_junit::{NonSuccessKind, Property, TestCase, TestCaseStatus, TestSuite};

use super::decisions;
use crate::report::{Report, Submission, Verdict};
use crate::text::printable;

pub fn write(report: &Report, out: &mut dyn Write) -> Result<()> {
    let mut junit = quick_junit::Report::new("verdikt");
    let by_contestant = report.by_contestant();
    let decisions: HashMap<&str, String> = report
        .ranking
        .iter()
        .filter_map(|it| {
            Some((it.contestant.as_str(), decisions::summary(report, &by_contestant, it)?))
        })
        .collect();
    let missing = report.missing.iter().map(|missing| {
        let name = printable(format!("{}.{}", missing.contestant, missing.problem));
        let mut suite = TestSuite::new(&name);
        suite.add_test_case(case(
            &name,
            "submission",
            Verdict::Skip,
            &missing.warning().unwrap_or("missing".to_owned()),
        ));
        (&missing.contestant, suite)
    });
    for (contestant, mut suite) in
        report.submissions.iter().map(|it| (&it.contestant, suite(report, it))).chain(missing)
    {
        suite.add_properties(
            decisions.get(contestant.as_str()).map(|it| Property::new("decision", printable(it))),
        );
        junit.add_test_suite(suite);
    }
    Ok(junit.serialize(out)?)
}

fn suite(report: &Report, submission: &Submission) -> TestSuite {
    let name = printable(format!("{}.{}", submission.contestant, submission.problem));
    let mut suite = TestSuite::new(&name);
    suite.add_property(Property::new("source", printable(&submission.source)));
    suite
        .add_property(Property::new("score", super::score(submission.score, submission.max_score)));
    suite.add_properties(
        super::isolation(report).map(|isolation| Property::new("sandbox", printable(isolation))),
    );
    suite
        .add_properties(submission.notes.iter().map(|note| Property::new("note", printable(note))));
    if submission.tests.is_empty() {
        let mut build = case(&name, "build", submission.verdict, &submission.message);
        build.set_system_err(printable(&submission.compiler_output));
        suite.add_test_case(build);
    }
    for test in &submission.tests {
        let mut case = case(&name, &test.name, test.verdict, &test.message);
        case.set_time(Duration::try_from_secs_f64(test.wall_ms / 1e3).unwrap_or_default());
        if let Some(it) = submission.failures.iter().find(|failure| failure.test == test.name) {
            case.status.set_description(printable(format!(
                "{}: {}\ninput:\n{}\nexpected:\n{}\ngot:\n{}",
                it.verdict.meaning(),
                it.message,
                it.input,
                it.expected,
                it.got
            )));
        }
        suite.add_test_case(case);
    }
    suite
}

fn case(class: &str, name: &str, verdict: Verdict, message: &str) -> TestCase {
    let mut status = match verdict {
        Verdict::Ac => TestCaseStatus::success(),
        Verdict::Skip => TestCaseStatus::skipped(),
        Verdict::Je => TestCaseStatus::non_success(NonSuccessKind::Error),
        _ => TestCaseStatus::non_success(NonSuccessKind::Failure),
    };
    status.set_type(verdict.to_string());
    status.set_message(if message.is_empty() {
        verdict.meaning().to_owned()
    } else {
        printable(message)
    });
    // GitLab shows only the element's text.
    if verdict.is_failure() {
        status.set_description(printable(
            [verdict.meaning(), message].join(": ").trim_end_matches(": "),
        ));
    }
    let mut case = TestCase::new(printable(name), status);
    case.set_classname(class);
    case
}
