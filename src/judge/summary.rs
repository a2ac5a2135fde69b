//! From a submission's source and the records of its tests to its entry in the report.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::{Excerpts, Record, Task, structure};
use crate::problem::Test;
use crate::program::{BuildInput, Machine, Pattern};
use crate::report::{Failure, NearMiss, Points, Slip, SourceText, Submission, TestResult, Verdict};
use crate::{interrupt, text};

pub const INTERRUPTED: &str = "interrupted before all tests had run";
const DETAILED_FAILURES: usize = 5;
/// Of all the files of a submission.
const SOURCE_BYTES: usize = 128 << 10;

static OPENED: LazyLock<Pattern> = LazyLock::new(|| {
    Pattern::new(r#"(?:open|stream \w+|File\w*)\(\s*["']([\w-]+\.in|input\.txt)["']"#)
});

pub fn describe_source(input: &BuildInput, submission: &mut Submission) {
    submission.language.clone_from(&input.language.id);
    submission.source_sha256.clone_from(&input.text_fingerprint);
    submission.structure_sha256 = structure::fingerprint(input);
    let mut room = SOURCE_BYTES;
    for (name, text) in input.own_code() {
        submission.sources.push(SourceText {
            name: name.to_owned(),
            text: text::excerpt(&text, usize::MAX, room),
        });
        room = room.saturating_sub(text.len());
    }
}

/// `records` has none for a test that was not run.
pub fn add_results(
    machine: &Machine,
    task: &Task,
    records: &[Option<Record>],
    is_complete: bool,
    submission: &mut Submission,
) {
    let result = |(test, record): (&Test, &Option<Record>)| TestResult {
        name: test.info.name.clone(),
        ..record.as_ref().map(|record| record.result.clone()).unwrap_or_default()
    };
    let tests: Vec<TestResult> = task.tests.iter().zip(records).map(result).collect();
    let first_failure = tests.iter().find(|test| test.verdict.is_failure());
    let judge_error = tests.iter().find(|test| test.verdict == Verdict::Je);
    let verdict = first_failure
        .map_or(if is_complete { Verdict::Ac } else { Verdict::Skip }, |test| test.verdict);
    submission.message = match judge_error.or(first_failure) {
        _ if !is_complete => INTERRUPTED.to_owned(),
        Some(test) if test.verdict != verdict => {
            format!("test {} could not be judged: {}", test.name, test.message)
        }
        Some(test) => format!("test {}: {}", test.name, test.message),
        None => String::new(),
    };
    if is_complete && judge_error.is_none() {
        let scoring = &task.problem.scoring;
        let points = Points::new(scoring.grade(&tests).points);
        let capped = *submission.score.insert(Points::new(scoring.capped(points.0)));
        submission.notes.extend(
            (capped < points)
                .then(|| format!("its tests give {points} points, more than the maximum")),
        );
    }
    submission.verdict = verdict;
    submission.constant_output = verdict != Verdict::Ac && is_constant(task, records);
    submission.near_misses = near_misses(records);
    submission.notes.extend(submission.near_misses.iter().map(|it| it.describe()));
    (submission.failures, submission.accepted_tests) =
        details(machine, task, records).into_iter().partition(|it| it.verdict.is_failure());
    let is_unexplained =
        submission.near_misses.is_empty() && tests.iter().all(|test| test.verdict != Verdict::Ac);
    if is_unexplained && task.problem.named_files == Default::default() {
        submission.opened_file = submission
            .sources
            .iter()
            .find_map(|it| Some((*OPENED.find_all(&it.text).first()?).to_owned()));
        submission.notes.extend(submission.opened_file.iter().map(|file| {
            format!("it opens {file}, but the problem uses standard input and output")
        }));
    }
    submission.tests = tests;
}

fn details(machine: &Machine, task: &Task, records: &[Option<Record>]) -> Vec<Failure> {
    let is_full = task.excerpts == Excerpts::Full;
    let run =
        records.iter().enumerate().filter_map(|(index, record)| Some((index, record.as_ref()?)));
    let shown = run.filter(|(_, record)| is_full || record.result.verdict.is_failure());
    let detail = |(index, record): (usize, &Record)| {
        let mut detail = record.detail(&task.tests[index], task.excerpts);
        // Whoever has found the answer needs no proof of it.
        if record.result.verdict == Verdict::Wa && record.slip.is_none() && !interrupt::requested()
        {
            detail.explanation.extend(task.explanation(machine, index).iter().cloned());
        }
        detail
    };
    shown.take(if is_full { usize::MAX } else { DETAILED_FAILURES }).map(detail).collect()
}

fn near_misses(records: &[Option<Record>]) -> Vec<NearMiss> {
    let mut counts: BTreeMap<Slip, usize> = BTreeMap::new();
    records
        .iter()
        .flatten()
        .filter_map(|record| record.slip)
        .for_each(|slip| *counts.entry(slip).or_default() += 1);
    counts.into_iter().map(|(kind, tests)| NearMiss { kind, tests }).collect()
}

fn is_constant(task: &Task, records: &[Option<Record>]) -> bool {
    let printed =
        |record: &Option<Record>| record.as_ref().and_then(|record| record.printed.clone());
    let first = records.first().and_then(printed);
    let answers_differ = || {
        task.tests
            .windows(2)
            .any(|pair| pair[0].answer.digest().ok() != pair[1].answer.digest().ok())
    };
    first.is_some() && records.iter().all(|record| printed(record) == first) && answers_differ()
}
