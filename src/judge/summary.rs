//! From the records of a submission's tests to its entry in the report.

use super::bench::excerpt;
use super::{Entry, Judge, Record, Task};
use crate::cache::Key;
use crate::explanation::Explanation;
use crate::interrupt;
use crate::problem::{Data, Problem, Test};
use crate::puzzle::Budget;
use crate::report::{Failure, Points, Submission, TestResult, Verdict};

pub const INTERRUPTED: &str = "interrupted before all tests had run";
const DETAILED_FAILURES: usize = 5;
/// Enough for any generated test. A proof is not worth a long wait.
const EXPLAINING: Budget = Budget { memory_mib: 64, work: 2.0 };

pub fn summarise(
    judge: &Judge<'_>,
    entry: &Entry<'_>,
    header: Submission,
    mut records: Vec<Option<Record>>,
) -> Submission {
    let problem = entry.task.problem;
    // Workers run ahead of a failure. Dropping that work makes the result the same for any number.
    let (mut index, mut is_complete) = (0, true);
    while let Some(record) = records.get(index) {
        is_complete &= record.is_some();
        let next = record.as_ref().map_or(index + 1, |record| entry.next_after(index, record));
        records[index + 1..next].fill(None);
        index = next;
    }
    let result = |(test, record): (&Test, &Option<Record>)| TestResult {
        name: test.name.clone(),
        ..record.as_ref().map(|record| record.result.clone()).unwrap_or_default()
    };
    let tests: Vec<TestResult> = problem.tests.iter().zip(&records).map(result).collect();
    let first_failure = tests.iter().find(|test| test.verdict.is_failure());
    let judge_error = tests.iter().find(|test| test.verdict == Verdict::Je);
    let verdict = first_failure
        .map_or(if is_complete { Verdict::Ac } else { Verdict::Skip }, |test| test.verdict);
    let message = match judge_error.or(first_failure) {
        _ if !is_complete => INTERRUPTED.to_owned(),
        Some(test) if test.verdict != verdict => {
            format!("test {} could not be judged: {}", test.name, test.message)
        }
        Some(test) => format!("test {}: {}", test.name, test.message),
        None => String::new(),
    };
    let failed =
        records.iter().enumerate().filter_map(|(index, record)| Some((index, record.as_ref()?)));
    let failed =
        failed.filter(|(_, record)| record.result.verdict.is_failure()).take(DETAILED_FAILURES);
    let failure = |(index, record): (usize, &Record)| {
        let mut failure = record.failure(&problem.tests[index]);
        if record.result.verdict == Verdict::Wa && !interrupt::requested() {
            failure.explanation.extend(entry.task.explanation(judge, index).iter().cloned());
        }
        failure
    };
    Submission {
        verdict,
        message,
        score: (is_complete && judge_error.is_none())
            .then(|| Points::new(problem.scoring.grade(&tests).points)),
        constant_output: verdict != Verdict::Ac && is_constant(problem, &records),
        failures: failed.map(failure).collect(),
        tests,
        ..header
    }
}

fn is_constant(problem: &Problem, records: &[Option<Record>]) -> bool {
    let printed =
        |record: &Option<Record>| record.as_ref().and_then(|record| record.printed.clone());
    let first = records.first().and_then(printed);
    let answers_differ = problem
        .tests
        .windows(2)
        .any(|pair| pair[0].answer.fingerprint() != pair[1].answer.fingerprint());
    answers_differ && first.is_some() && records.iter().all(|record| printed(record) == first)
}

impl Record {
    /// The failure in detail, without a proof of the right answer.
    pub fn failure(&self, test: &Test) -> Failure {
        let shown = |data: &Data| {
            data.read().map_or_else(|error| format!("({error:#})"), |content| excerpt(&content))
        };
        let evidence = self.evidence.clone().unwrap_or_default();
        Failure {
            test: test.name.clone(),
            verdict: self.result.verdict,
            message: self.result.message.clone(),
            is_sample: test.is_sample,
            input: shown(&test.input),
            expected: shown(&test.answer),
            got: evidence.got,
            diff: evidence.diff,
            stderr: evidence.stderr,
            explanation: evidence.explanation,
        }
    }
}

impl Task<'_> {
    fn explanation(&self, judge: &Judge<'_>, index: usize) -> &Explanation {
        self.explanations[index].get_or_init(|| {
            let Some(puzzle) = self.problem.puzzle() else { return Explanation::new() };
            let input = &self.problem.tests[index].input;
            let explain =
                || Ok(puzzle.explain(&String::from_utf8_lossy(&input.read()?), &EXPLAINING)?);
            judge
                .cache
                .remember(&Key::new("explanation", &[puzzle.name(), input.fingerprint()]), explain)
                .unwrap_or_default()
        })
    }
}
