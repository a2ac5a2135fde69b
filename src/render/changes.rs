//! Who has changed between two gradings, from what to what, and on which tests.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::words;
use crate::gradesheet::{Cell, Gradesheet, Hold, Status};
use crate::report::{Points, Submission, Verdict};
use crate::text;

/// How many tests a line names.
const NAMED_TESTS: usize = 20;

#[derive(Default)]
pub struct Changes {
    /// Contestants whose total, or whose points for some problem, have changed. With
    /// `--more-tests`, also those who fail more tests than before.
    pub new_grade: Vec<Change>,
    /// Contestants who keep their points, but with other verdicts or decisions.
    pub same_grade: Vec<Change>,
    /// Contestants who had full marks and still have them, though the maximum has changed.
    pub still_full: usize,
    pub unchanged: usize,
}

pub struct Change {
    pub summary: String,
    pub details: Vec<String>,
}

pub fn between(old: &Gradesheet<'_>, new: &Gradesheet<'_>) -> Changes {
    let names: BTreeSet<&str> = old.rows.iter().chain(&new.rows).map(|row| row.name()).collect();
    let problems: BTreeSet<&str> =
        old.columns.iter().chain(&new.columns).map(|column| column.name).collect();

    // More tests raise everybody's total, which would bury those who fail them.
    let adds_more_tests = new.conditions.has_more_tests;

    let mut changes = Changes::default();
    for name in names {
        let mut details = Vec::new();
        let mut other_details = Vec::new();
        let mut fails_new_tests = false;
        for problem in &problems {
            let before = old.row(name).and_then(|row| row.cell(problem));
            let after = new.row(name).and_then(|row| row.cell(problem));
            let lines = of_problem(problem, before, after);
            // A new test that is failed adds no points, and takes none away.
            let fails_more = adds_more_tests && failures(after) > failures(before);
            fails_new_tests |= fails_more;
            if points(before) == points(after) && !fails_more {
                other_details.extend(lines);
            } else {
                details.extend(lines);
            }
        }
        let has_new_points = !details.is_empty();

        let decided = decisions(new, name);
        if decided != decisions(old, name) {
            let now = if decided.is_empty() { "none now" } else { &decided };
            details.push(format!("decision: {now}"));
        }

        let before = total(old, name);
        let after = total(new, name);
        let summary = format!("{name}: from {before} to {after}");
        let stays_full = is_full(old, name) && is_full(new, name) && !fails_new_tests;
        if adds_more_tests && before != after && stays_full {
            changes.still_full += 1;
        } else if before != after || has_new_points {
            changes.new_grade.push(Change { summary, details });
        } else if details.is_empty() && other_details.is_empty() {
            changes.unchanged += 1;
        } else {
            other_details.extend(details);
            changes.same_grade.push(Change { summary, details: other_details });
        }
    }
    changes
}

/// None if the grade is held.
fn points(cell: Option<&Cell<'_>>) -> Option<Points> {
    cell.map_or(Some(Points(0.0)), |cell| cell.status.points())
}

fn total(sheet: &Gradesheet<'_>, name: &str) -> String {
    match sheet.row(name) {
        Some(row) => words::score(row.total, sheet.max_total),
        None => "absent".to_owned(),
    }
}

fn failures(cell: Option<&Cell<'_>>) -> usize {
    let tests = cell.and_then(Cell::submission).map_or(&[][..], |submission| &submission.tests);
    tests.iter().filter(|test| test.verdict.is_failure()).count()
}

fn is_full(sheet: &Gradesheet<'_>, name: &str) -> bool {
    let total = sheet.row(name).and_then(|row| row.total);
    sheet.max_total.0 > 0.0 && total == Some(sheet.max_total)
}

fn decisions(sheet: &Gradesheet<'_>, name: &str) -> String {
    let Some(decided) = sheet.row(name).and_then(|row| sheet.decided(row)) else {
        return String::new();
    };
    decided.clauses.iter().map(words::clause).collect::<Vec<String>>().join("; ")
}

/// No lines if nothing has changed.
fn of_problem(problem: &str, old: Option<&Cell<'_>>, new: Option<&Cell<'_>>) -> Vec<String> {
    let mut first = format!("{problem}: from {} to {}", result(old), result(new));
    let mut tests = Vec::new();
    if let (Some(old), Some(new)) = (old.and_then(Cell::submission), new.and_then(Cell::submission))
    {
        tests = changed_tests(old, new);
        if old.source_sha256 != new.source_sha256 {
            first += ", with another source";
        }
    }
    if tests.is_empty() && result(old) == result(new) {
        return Vec::new();
    }
    [vec![first], tests].concat()
}

fn result(cell: Option<&Cell<'_>>) -> String {
    let Some(cell) = cell else { return words::MISSING.to_owned() };
    match cell.submission() {
        None => words::absence(cell.tested).to_owned(),
        Some(submission) if cell.tested == Status::Held(Hold::UnjudgedFile) => {
            format!("{} ({} for {})", words::NOT_JUDGED, submission.verdict, submission.source)
        }
        Some(submission) => format!("{} {}", submission.verdict, words::points(cell.work.score())),
    }
}

/// A line for each pair of verdicts, as in "WA to AC on 2 tests: 1, 2".
fn changed_tests(old: &Submission, new: &Submission) -> Vec<String> {
    if old.tests.is_empty() {
        return Vec::new();
    }
    let old_tests: HashMap<&str, _> = old.tests.iter().map(|test| (&*test.name, test)).collect();
    let mut by_change: BTreeMap<(Option<Verdict>, Verdict), Vec<&str>> = BTreeMap::new();
    for test in &new.tests {
        let before = old_tests.get(test.name.as_str());
        if before.is_none_or(|old| old.verdict != test.verdict || old.score != test.score) {
            let change = (before.map(|old| old.verdict), test.verdict);
            by_change.entry(change).or_default().push(&test.name);
        }
    }

    let mut lines = Vec::new();
    for ((before, after), tests) in by_change {
        let change = match before {
            Some(before) => format!("{before} to {after}"),
            None => format!("new and {after}"),
        };
        let count = text::count(tests.len(), "test");
        lines.push(format!("{change} on {count}: {}", text::some_of(&tests, NAMED_TESTS)));
    }
    lines
}
