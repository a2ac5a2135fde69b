//! JUnit XML: a suite for each submission, a case for each test.

use std::io::Write;
use std::time::Duration;

use anyhow::Result;
use quick_junit::{NonSuccessKind, Property, TestCase, TestCaseStatus, TestSuite};

use super::words;
use crate::gradesheet::{Conditions, Gradesheet, Work};
use crate::report::{TestDetail, Verdict};
use crate::text::printable;
use crate::view::{Secrets, SubmissionView};

pub fn write(sheet: &Gradesheet<'_>, secrets: Secrets, out: &mut dyn Write) -> Result<()> {
    let mut junit = quick_junit::Report::new("verdikt");
    for work in &sheet.work {
        let name = printable(format!("{}.{}", work.contestant, work.problem));
        let mut suite = match SubmissionView::for_teacher(sheet, work, secrets) {
            Some(view) if !view.may_be_other_file => submitted(&name, &view, &sheet.conditions),
            _ => not_judged(&name, sheet, work),
        };
        if let Some(decided) = sheet.row(work.contestant).and_then(|row| sheet.decided(row)) {
            suite.add_property(property("decision", words::decision(&decided)));
        }
        junit.add_test_suite(suite);
    }
    Ok(junit.serialize(out)?)
}

/// It has no failed case, because a reader would count those as a score.
fn not_judged(name: &str, sheet: &Gradesheet<'_>, work: &Work<'_>) -> TestSuite {
    let message = match sheet.notices_of_choice(work).last() {
        Some(notice) => format!("{}: {notice}", words::NOT_JUDGED),
        None => words::MISSING.to_owned(),
    };
    let mut suite = TestSuite::new(name);
    suite.add_test_case(case(name, "submission", Verdict::Skip, &message));
    suite
}

fn submitted(
    name: &str,
    submission: &SubmissionView<'_>,
    conditions: &Conditions<'_>,
) -> TestSuite {
    let mut suite = TestSuite::new(name);
    suite.add_property(property("source", submission.source));
    if submission.score.is_some() {
        suite.add_property(property("score", words::score(submission.score, submission.max_score)));
    }
    if let Some(isolation) = words::isolation(conditions) {
        suite.add_property(property("sandbox", isolation));
    }
    for note in &submission.notes {
        suite.add_property(property("note", note.to_string()));
    }

    if submission.groups.is_empty() {
        let mut build = case(name, "build", submission.verdict, &submission.message);
        build.set_system_err(printable(submission.compiler_output));
        suite.add_test_case(build);
    }
    for test in submission.tests() {
        let mut case = case(name, test.name, test.verdict, &test.message);
        case.set_time(Duration::try_from_secs_f64(test.wall_ms / 1e3).unwrap_or_default());
        if let Some(detail) = submission.details.iter().find(|detail| detail.test == test.name) {
            case.status.set_description(printable(describe(detail)));
        }
        suite.add_test_case(case);
    }
    suite
}

fn describe(detail: &TestDetail) -> String {
    let TestDetail { verdict, message, input, expected, got, .. } = detail;
    let meaning = verdict.meaning();
    format!("{meaning}: {message}\ninput:\n{input}\nexpected:\n{expected}\ngot:\n{got}")
}

fn property(name: &str, value: impl AsRef<[u8]>) -> Property {
    Property::new(name, printable(value))
}

fn case(class: &str, name: &str, verdict: Verdict, message: &str) -> TestCase {
    let mut status = match verdict {
        Verdict::Ac => TestCaseStatus::success(),
        Verdict::Skip => TestCaseStatus::skipped(),
        Verdict::Je => TestCaseStatus::non_success(NonSuccessKind::Error),
        _ => TestCaseStatus::non_success(NonSuccessKind::Failure),
    };
    let meaning = verdict.meaning();
    status.set_type(verdict.to_string());
    status.set_message(printable(if message.is_empty() { meaning } else { message }));
    // GitLab shows only the element's text.
    if verdict.is_failure() {
        status.set_description(printable(format!("{meaning}: {message}").trim_end_matches(": ")));
    }

    let mut case = TestCase::new(printable(name), status);
    case.set_classname(class);
    case
}
