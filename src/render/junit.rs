//! JUnit XML: a suite for each submission, a case for each test.

use std::io::Write;
use std::time::Duration;

use anyhow::Result;
use quick_junit::{NonSuccessKind, Property, TestCase, TestCaseStatus, TestSuite};

use crate::report::{Report, Submission, Verdict};
use crate::text::printable;

pub fn write(report: &Report, out: &mut dyn Write) -> Result<()> {
    let mut junit = quick_junit::Report::new("verdikt");
    junit.add_test_suites(report.submissions.iter().map(|submission| suite(report, submission)));
    for missing in &report.missing {
        let name = printable(format!("{}.{}", missing.contestant, missing.problem));
        let mut suite = TestSuite::new(&name);
        suite.add_test_case(case(&name, "submission", Verdict::Skip, "missing"));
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
                "input:\n{}\nexpected:\n{}\ngot:\n{}",
                it.input, it.expected, it.got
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
    let mut case = TestCase::new(printable(name), status);
    case.set_classname(class);
    case
}
