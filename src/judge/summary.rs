//! Builds a submission's entry in the report, from its source and the records of its tests.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::{Excerpts, Record, Task, structure};
use crate::notice::Entry;
use crate::program::{BuildInput, Machine, Pattern, built_in_comments};
use crate::report::{NearMiss, Points, SourceText, Submission, TestResult, Verdict};
use crate::sandbox::NamedFiles;
use crate::{interrupt, text};

pub const INTERRUPTED: &str = "interrupted before all tests had run";
/// How many failed tests a short report shows in detail.
const DETAILED_FAILURES: usize = 5;
/// How much source a report keeps, for all the files of a submission together.
const SOURCE_BYTES: usize = 128 << 10;

/// Finds code that opens an input file, and captures the file's name.
static OPENS_INPUT_FILE: LazyLock<Pattern> = LazyLock::new(|| {
    Pattern::new(r#"(?:open|stream \w+|File\w*)\(\s*["']([\w-]+\.in|input\.txt)["']"#)
});

pub fn describe_source(input: &BuildInput, submission: &mut Submission) {
    submission.language.clone_from(&input.language.id);
    submission.source_sha256.clone_from(&input.text_fingerprint);
    submission.structure_sha256 = structure::fingerprint(input);
    let comments = &input.language.recipe.comments;
    if comments != built_in_comments(&input.language.id) {
        submission.comment_marks = Some(comments.clone());
    }

    let mut bytes_left = SOURCE_BYTES;
    for (name, text) in input.own_code() {
        submission.sources.push(SourceText {
            name: name.to_owned(),
            text: text::excerpt(&text, usize::MAX, bytes_left),
        });
        bytes_left = bytes_left.saturating_sub(text.len());
    }
}

/// `records` has one item for each test, which is none if the test was not run.
pub fn add_results(
    machine: &Machine,
    task: &Task,
    records: &[Option<Record>],
    is_complete: bool,
    submission: &mut Submission,
) {
    submission.tests = test_results(task, records);
    add_verdict(is_complete, submission);

    // A submission that was not fully judged gets no score, not even 0.
    let has_judge_error = submission.tests.iter().any(|test| test.verdict == Verdict::Je);
    if is_complete && !has_judge_error {
        add_score(task, submission);
    }

    submission.constant_output =
        submission.verdict != Verdict::Ac && has_constant_output(task, records);
    submission.is_inexact = submission.verdict == Verdict::Ac
        && records.iter().flatten().any(|record| record.is_inexact);
    add_near_misses(records, submission);
    add_details(machine, task, records, submission);
    add_opened_file(task, submission);
}

fn test_results(task: &Task, records: &[Option<Record>]) -> Vec<TestResult> {
    let mut results = Vec::with_capacity(records.len());
    for (test, record) in task.tests.iter().zip(records) {
        let result = match record {
            Some(record) => record.result.clone(),
            None => TestResult::default(),
        };
        results.push(TestResult { name: test.info.name.clone(), ..result });
    }
    results
}

/// The first failed test gives the verdict. The message names a judge error, if there is one.
fn add_verdict(is_complete: bool, submission: &mut Submission) {
    let first_failure = submission.tests.iter().find(|test| test.verdict.is_failure());
    let judge_error = submission.tests.iter().find(|test| test.verdict == Verdict::Je);

    submission.verdict = match first_failure {
        Some(test) => test.verdict,
        None if is_complete => Verdict::Ac,
        None => Verdict::Skip,
    };

    submission.message = if !is_complete {
        INTERRUPTED.to_owned()
    } else if let Some(test) = judge_error
        && submission.verdict != Verdict::Je
    {
        format!("test {} could not be judged: {}", test.name, test.message)
    } else if let Some(test) = first_failure {
        format!("test {}: {}", test.name, test.message)
    } else {
        String::new()
    };
}

fn add_score(task: &Task, submission: &mut Submission) {
    let scoring = &task.problem.scoring;
    let points = Points::new(scoring.grade(&submission.tests).points);
    let capped = Points::new(scoring.capped(points.0));

    submission.score = Some(capped);
    if capped < points {
        submission.notices.push(Entry::MoreThanMaximum { points }.into());
    }
}

/// Whether the program printed the same on every test, although the answers differ.
fn has_constant_output(task: &Task, records: &[Option<Record>]) -> bool {
    let mut outputs = records.iter().map(|record| record.as_ref()?.printed.as_ref());
    let Some(Some(first)) = outputs.next() else { return false };
    if !outputs.all(|output| output == Some(first)) {
        return false;
    }
    task.tests.windows(2).any(|pair| pair[0].answer.digest().ok() != pair[1].answer.digest().ok())
}

fn add_near_misses(records: &[Option<Record>], submission: &mut Submission) {
    let mut by_cause = BTreeMap::new();
    for found in records.iter().flatten().filter_map(|record| record.near_miss) {
        let sum = by_cause.entry(found.cause()).or_insert(NearMiss { tests: 0, ..found });
        sum.tests += 1;
        sum.remedy = sum.remedy.max(found.remedy);
    }

    for near_miss in by_cause.into_values() {
        submission.notices.push(Entry::NearMiss(near_miss).into());
        submission.near_misses.push(near_miss);
    }
}

/// Adds the first few failed tests in detail, or every test that ran for a full report.
fn add_details(
    machine: &Machine,
    task: &Task,
    records: &[Option<Record>],
    submission: &mut Submission,
) {
    let is_full = task.excerpts == Excerpts::Full;
    for (index, record) in records.iter().enumerate() {
        let Some(record) = record else { continue };
        let verdict = record.result.verdict;
        let has_room = submission.failures.len() < DETAILED_FAILURES;
        // Each kind of near miss needs an example.
        let is_new = record.near_miss.is_some_and(|found| {
            !submission.failures.iter().any(|detail| detail.shows(found.cause()))
        });
        let is_shown = is_full || is_new || (verdict.is_failure() && has_room);
        if !is_shown {
            continue;
        }

        let mut detail = record.detail(&task.tests[index], task.excerpts);
        // After a near miss the contestant has found the right answer, and needs no proof of it.
        if verdict == Verdict::Wa && record.near_miss.is_none() && !interrupt::requested() {
            detail.explanation.extend(task.explanation(machine, index).iter().cloned());
        }

        if verdict.is_failure() {
            submission.failures.push(detail);
        } else {
            submission.accepted_tests.push(detail);
        }
    }
}

/// A program that passes no test may be reading a file instead of standard input.
fn add_opened_file(task: &Task, submission: &mut Submission) {
    let passes_a_test = submission.tests.iter().any(|test| test.verdict == Verdict::Ac);
    let uses_files = task.problem.settings.named_files() != NamedFiles::default();
    if passes_a_test || uses_files || !submission.near_misses.is_empty() {
        return;
    }

    for source in &submission.sources {
        if let Some(&file) = OPENS_INPUT_FILE.find_all(&source.text).first() {
            submission.opened_file = Some(file.to_owned());
            submission.notices.push(Entry::OpensFile { file: file.to_owned() }.into());
            return;
        }
    }
}
