//! What a class got wrong: its failures, grouped by their cause.
//!
//! The groups are made from views, so they hold no more of a secret test than the reader may see.

mod compiler;
mod crash;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use self::compiler::CompileError;
use crate::gradesheet::{Gradesheet, Status};
use crate::judge::stack_trace;
use crate::report::{NearMissCause, TestDetail, Verdict};
use crate::view::{Secrets, SubmissionView};

/// Each list has the largest group first.
pub struct Mistakes<'a> {
    /// For each column of the gradesheet. Every failed submission is in exactly one group.
    pub by_problem: Vec<Vec<Mistake<'a>>>,
    /// The compile errors and missing modules that occur in more than one problem.
    pub across_problems: Vec<Mistake<'a>>,
}

pub struct Mistake<'a> {
    pub cause: Cause,
    /// There is at least one, and the first serves as the example.
    pub cases: Vec<Case<'a>>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    /// The compiler's first error, with a gap for each name or number.
    CompileError(String),
    /// In the words of the compiler or the runtime.
    MissingModule(String),
    NearMiss(NearMissCause),
    /// The programs fail these tests and pass the others. With `outputs`, they all print those.
    WrongAnswer {
        tests: Vec<String>,
        fails_all: bool,
        outputs: Option<Vec<String>>,
    },
    Crash(String),
    Limit(Verdict),
}

/// One failed submission.
#[derive(Clone)]
pub struct Case<'a> {
    pub contestant: &'a str,
    pub problem: &'a str,
    pub verdict: Verdict,
    pub compile_error: Option<CompileError>,
    /// The first test that shows the cause, and that the reader may see.
    pub test: Option<TestDetail>,
}

impl<'a> Mistakes<'a> {
    pub fn of(sheet: &Gradesheet<'a>, secrets: Secrets) -> Self {
        let mut by_problem = Vec::new();
        let mut shared = Vec::new();
        for place in 0..sheet.columns.len() {
            let mut failures = failures(sheet, place, secrets);
            forget_lone_outputs(&mut failures);
            let may_recur = |(cause, _): &&(Cause, Case<'_>)| cause.is_the_same_in_any_problem();
            shared.extend(failures.iter().filter(may_recur).cloned());
            by_problem.push(group(failures));
        }

        let mut across_problems = group(shared);
        across_problems.retain(|mistake| mistake.problems().len() > 1);
        Self { by_problem, across_problems }
    }

    pub fn is_in_several_problems(&self, mistake: &Mistake<'_>) -> bool {
        self.across_problems.iter().any(|shared| shared.cause == mistake.cause)
    }
}

impl<'a> Mistake<'a> {
    /// In alphabetical order, and each only once.
    pub fn contestants(&self) -> Vec<&'a str> {
        let names: BTreeSet<&str> = self.cases.iter().map(|case| case.contestant).collect();
        names.into_iter().collect()
    }

    pub fn problems(&self) -> Vec<&'a str> {
        let names: BTreeSet<&str> = self.cases.iter().map(|case| case.problem).collect();
        names.into_iter().collect()
    }

    /// The compiler's message, with gaps only where the programs' messages differ.
    pub fn compiler_message(&self) -> String {
        let errors = self.cases.iter().filter_map(|case| case.compile_error.as_ref());
        compiler::shared_message(errors)
    }
}

impl Cause {
    fn is_the_same_in_any_problem(&self) -> bool {
        matches!(self, Self::CompileError(_) | Self::MissingModule(_))
    }
}

/// Of the problem in the column at `place`.
fn failures<'a>(sheet: &Gradesheet<'a>, place: usize, secrets: Secrets) -> Vec<(Cause, Case<'a>)> {
    let mut failures = Vec::new();
    for row in sheet.rows.iter().filter(|row| row.is_author()) {
        let cell = &row.cells[place];
        // If the grade is held, the failure may not be the contestant's.
        if cell.submission().is_some_and(|submission| submission.verdict.is_failure())
            && matches!(cell.tested, Status::Scored(_))
            && let Some(submission) = SubmissionView::for_teacher(sheet, &cell.work, secrets)
        {
            failures.push(failure(&submission));
        }
    }
    failures
}

fn failure<'a>(submission: &SubmissionView<'a>) -> (Cause, Case<'a>) {
    let mut case = Case {
        contestant: submission.contestant,
        problem: submission.problem,
        verdict: submission.verdict,
        compile_error: None,
        test: None,
    };

    let cause = if submission.verdict == Verdict::Ce {
        let error = compiler::first_error(submission);
        let cause = error.cause();
        case.compile_error = Some(error);
        cause
    } else if let Some(near_miss) = near_miss(submission) {
        Cause::NearMiss(near_miss)
    } else {
        match submission.verdict {
            Verdict::Wa => wrong_answer(submission),
            Verdict::Rte => crash::cause(submission),
            limit => Cause::Limit(limit),
        }
    };
    case.test = example(submission, &cause);
    (cause, case)
}

/// Its message is the runtime's error, or else the test's own message without the near miss, which
/// the cause already names.
fn example(submission: &SubmissionView<'_>, cause: &Cause) -> Option<TestDetail> {
    let mut details = submission.details.iter();
    let detail = match cause {
        Cause::NearMiss(near_miss) => details.find(|detail| detail.shows(*near_miss))?,
        // A near miss does not show why the submission is called wrong.
        _ => details
            .filter(|detail| detail.verdict == submission.verdict)
            .min_by_key(|detail| detail.verdict == Verdict::Wa && detail.near_miss.is_some())?,
    };
    let test = submission.tests().find(|test| test.name == detail.test)?;
    let (_, mut message) = stack_trace::last_error(&detail.stderr);
    if message.is_empty() || detail.verdict != Verdict::Rte {
        message = test.message.to_string();
    }
    Some(TestDetail { message, ..detail.clone() })
}

/// None if some test has failed for another reason, which is then the one to tell.
fn near_miss(submission: &SubmissionView<'_>) -> Option<NearMissCause> {
    let failed = submission.tests().filter(|test| test.verdict.is_failure()).count();
    let near = submission.near_misses.iter().map(|near_miss| near_miss.tests);
    if near.fold(0, usize::saturating_add) < failed {
        return None;
    }
    let most = submission.near_misses.iter().max_by_key(|near_miss| near_miss.tests)?;
    Some(most.cause())
}

fn wrong_answer(submission: &SubmissionView<'_>) -> Cause {
    let failed = submission.tests().filter(|test| test.verdict.is_failure());
    let tests: Vec<String> = failed.map(|test| test.name.to_owned()).collect();
    let fails_all = tests.len() == submission.tests().count();

    let mut outputs = Vec::new();
    for detail in submission.details.iter().filter(|detail| detail.verdict.is_failure()) {
        outputs.push(detail.got.split_whitespace().collect::<Vec<&str>>().join(" "));
    }
    // Hidden and interactive tests show no output, which does not make the outputs equal.
    let is_known = outputs.iter().any(|output| !output.is_empty());
    Cause::WrongAnswer { tests, fails_all, outputs: is_known.then_some(outputs) }
}

/// A program whose wrong outputs nobody shares is grouped by the failed tests alone.
fn forget_lone_outputs(failures: &mut [(Cause, Case<'_>)]) {
    let mut counts: BTreeMap<Cause, usize> = BTreeMap::new();
    for (cause, _) in failures.iter() {
        *counts.entry(cause.clone()).or_default() += 1;
    }
    for (cause, _) in failures {
        let is_alone = counts.get(cause) == Some(&1);
        if is_alone && let Cause::WrongAnswer { outputs, .. } = cause {
            *outputs = None;
        }
    }
}

fn group(failures: Vec<(Cause, Case<'_>)>) -> Vec<Mistake<'_>> {
    let mut by_cause: BTreeMap<Cause, Vec<Case<'_>>> = BTreeMap::new();
    for (cause, case) in failures {
        by_cause.entry(cause).or_default().push(case);
    }

    let mut mistakes = Vec::new();
    for (cause, mut cases) in by_cause {
        cases.sort_by_key(|case| (case.test.is_none(), case.contestant));
        mistakes.push(Mistake { cause, cases });
    }
    mistakes.sort_by_key(|mistake| Reverse(mistake.cases.len()));
    mistakes
}
