//! Every format, drawn from one [`Report`]. Nothing here prints or writes files.
//!
//! A report may have been read from a file, so none of its text is trusted.

pub mod csv;
pub mod gradebook;
pub mod html;
pub mod junit;
pub mod terminal;

use crate::report::{Points, Report, Submission, TestResult, Verdict};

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

/// What the teacher should look into.
fn flags(report: &Report) -> Vec<String> {
    let constant = report.submissions.iter().filter(|it| it.constant_output);
    let constant = constant.map(|it| {
        format!("{} prints the same answer on every test of {}", it.contestant, it.problem)
    });
    let identical = report.identical_sources().into_iter().map(|set| {
        let names: Vec<&str> = set.iter().map(|it| it.contestant.as_str()).collect();
        format!("identical sources for {}: {}", set[0].problem, names.join(", "))
    });
    constant.chain(identical).collect()
}

fn isolation(report: &Report) -> Option<String> {
    Some(match report.isolation.as_deref()? {
        [] => "none (--no-sandbox): the programs could read the answers".to_owned(),
        mechanisms => mechanisms.join(", "),
    })
}
