//! Every format, drawn from one [`Report`]. Nothing here prints or writes files.
//!
//! A report may have been read from a file, so none of its text is trusted.

mod attention;
pub mod changes;
pub mod csv;
mod decisions;
pub mod feedback;
pub mod gradebook;
pub mod gradescope;
pub mod html;
pub mod junit;
pub mod terminal;

use crate::report::{ByContestant, Points, Report, Submission, TestResult, Verdict};

/// One character for a grid, which says as much without colour.
fn glyph(verdict: Verdict) -> char {
    match verdict {
        Verdict::Ac => '.',
        Verdict::Wa => 'W',
        Verdict::Tle => 'T',
        Verdict::Mle => 'M',
        Verdict::Ole => 'O',
        Verdict::Rte => 'R',
        Verdict::Ce => 'C',
        Verdict::Skip => '-',
        Verdict::Je => '!',
    }
}

/// The verdicts that some test in the report has, for a legend.
fn verdicts_in<'a>(
    submissions: impl IntoIterator<Item = &'a Submission>,
) -> std::collections::BTreeSet<Verdict> {
    submissions.into_iter().flat_map(|it| &it.tests).map(|test| test.verdict).collect()
}

fn time(milliseconds: f64) -> String {
    match milliseconds {
        ..9.95 => format!("{milliseconds:.1} ms"),
        ..999.5 => format!("{milliseconds:.0} ms"),
        _ => format!("{:.2} s", milliseconds / 1e3),
    }
}

fn memory(kib: u64) -> String {
    let mib = kib as f64 / 1024.0;
    if mib < 99.95 { format!("{mib:.1} MiB") } else { format!("{mib:.0} MiB") }
}

/// "87/100". An undecided score is never shown as a number.
fn score(points: Option<Points>, most: Points) -> String {
    let points = points.map_or("?".to_owned(), |points| points.to_string());
    if most.0 > 0.0 { format!("{points}/{most}") } else { points }
}

/// The most CPU time and memory that any of the tests took.
fn peaks(tests: &[TestResult]) -> (f64, u64) {
    tests.iter().fold((0.0, 0), |(cpu, kib), test| (test.cpu_ms.max(cpu), test.memory_kib.max(kib)))
}

fn accepted(tests: &[TestResult]) -> usize {
    tests.iter().filter(|test| test.verdict == Verdict::Ac).count()
}

/// What the reader should know about a submission, besides its verdict. It names nobody else.
fn remarks(submission: &Submission) -> Vec<String> {
    let mut remarks = submission.notes.clone();
    if submission.constant_output {
        remarks.push("it prints the same answer on every test".to_owned());
    }
    let close: Vec<&str> = submission
        .tests
        .iter()
        .filter(|test| test.close_call)
        .map(|test| test.name.as_str())
        .collect();
    if !close.is_empty() {
        remarks.push(format!("close to the time limit, and run again alone: {}", close.join(", ")));
    }
    remarks
}

/// Why a contestant has no submission for a problem.
fn absence(by_contestant: &ByContestant<'_>, contestant: &str, problem: &str) -> &'static str {
    if by_contestant.unjudged(contestant, problem).is_empty() { "missing" } else { "not judged" }
}

/// Which tests were left out on purpose.
fn skipping(report: &Report) -> Option<String> {
    let skipped = [
        (!report.only_tests.is_empty()).then(|| {
            format!("all tests but {}, so the scores are no grades", report.only_tests.join(", "))
        }),
        report.skips_settled.then(|| "tests that could no longer change a score".to_owned()),
        report.max_timeouts.map(|most| {
            format!("the rest of a group after {} in a row", crate::text::count(most, "time-out"))
        }),
    ];
    Some(skipped.into_iter().flatten().collect::<Vec<String>>().join("; "))
        .filter(|it| !it.is_empty())
}

fn isolation(report: &Report) -> Option<String> {
    Some(match report.isolation.as_deref()? {
        [] => "none (--no-sandbox): the programs could read the answers".to_owned(),
        mechanisms => mechanisms.join(", "),
    })
}
