//! Every format, drawn from one gradesheet. Nothing here decides a grade, prints or writes files.
//!
//! What a contestant receives is drawn from a `ContestantView` and nothing else.
//!
//! A report may have been read from a file, so none of its text is trusted.

pub mod changes;
pub mod csv;
pub mod feedback;
pub mod gradebook;
pub mod gradescope;
pub mod html;
pub mod junit;
mod mistakes;
pub mod results_file;
mod suggestions;
pub mod terminal;
pub mod weak_tests;
mod words;

use std::collections::BTreeSet;

use crate::gradesheet::Gradesheet;
use crate::report::Verdict;
use crate::view::{SubmissionView, TestView};

/// The most CPU time and memory that any of some tests took.
#[derive(Default)]
struct Peaks {
    cpu_ms: f64,
    memory_kib: u64,
}

impl Peaks {
    /// Each item is a test's CPU time and memory.
    fn of(tests: impl Iterator<Item = (f64, u64)>) -> Self {
        let mut peaks = Self::default();
        for (cpu_ms, memory_kib) in tests {
            peaks.cpu_ms = peaks.cpu_ms.max(cpu_ms);
            peaks.memory_kib = peaks.memory_kib.max(memory_kib);
        }
        peaks
    }

    fn of_group(tests: &[TestView<'_>]) -> Self {
        Self::of(tests.iter().map(|test| (test.cpu_ms, test.memory_kib)))
    }
}

/// "3/5". It looks like a score, so it is empty if the grade is held.
fn passed(tests: &[TestView<'_>], submission: &SubmissionView<'_>) -> String {
    if submission.score.is_none() {
        return String::new();
    }
    let accepted = tests.iter().filter(|test| test.verdict == Verdict::Ac).count();
    format!("{accepted}/{}", tests.len())
}

/// The verdicts that some test has, for a legend.
fn verdicts_in(sheet: &Gradesheet<'_>) -> BTreeSet<Verdict> {
    sheet.submissions().flat_map(|submission| &submission.tests).map(|test| test.verdict).collect()
}
