//! One contestant's own work on one problem, and whether it can be given a grade.

use std::collections::HashMap;

use super::Status;
use crate::report::{FromNotebook, Ignored, Points, Report, Submission, TestResult, Verdict};

#[derive(Clone, Debug)]
pub struct Work<'a> {
    pub contestant: &'a str,
    pub problem: &'a str,
    pub submission: Option<&'a Submission>,
    /// Files that were not judged, and that the grade waits for.
    pub holding: Vec<Ignored>,
    /// Files that were not judged and could be the entry too, beside a score that stands.
    pub also_possible: &'a [Ignored],
    /// The notebook that was judged, if its failure may come from how it was altered.
    pub altered: Option<&'a FromNotebook>,
}

/// Why there is no grade.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hold {
    /// A file that could not be judged may be the real entry. A notebook that had to be altered
    /// is such a file: what was judged is not what was handed in.
    UnjudgedFile,
    JudgeError,
    /// The grading was interrupted, or was a dry run.
    NotRun,
}

/// The submissions, and then what is missing.
pub(super) fn all(report: &Report) -> Vec<Work<'_>> {
    let mut all: Vec<Work<'_>> = report.submissions.iter().map(Work::submitted).collect();
    for missing in &report.missing {
        let holding = missing.unjudged.clone();
        all.push(Work { holding, ..Work::none(&missing.contestant, &missing.problem) });
    }

    // The teacher has chosen another file, so even an accepted one gives no grade.
    let mut pinned = HashMap::new();
    for decision in &report.decisions {
        for (problem, file) in &decision.pending_entries {
            pinned.insert((decision.contestant.as_str(), problem.as_str()), file);
        }
    }
    for work in &mut all {
        if let Some(&path) = pinned.get(&(work.contestant, work.problem)) {
            let reason = "it was pinned after these results".to_owned();
            work.holding.push(Ignored { path: path.clone(), reason, ..Ignored::default() });
        }
    }
    all
}

impl<'a> Work<'a> {
    pub(super) fn none(contestant: &'a str, problem: &'a str) -> Self {
        Self {
            contestant,
            problem,
            submission: None,
            holding: Vec::new(),
            also_possible: &[],
            altered: None,
        }
    }

    /// Suppose that `sum.py` was judged, and `sum.rb` could not be. If `sum.py` is accepted, the
    /// other file does not matter. If it earns nothing, the grade waits. In between, the grade
    /// waits only if the other file is the likelier entry.
    pub(super) fn submitted(submission: &'a Submission) -> Self {
        let mut work = Self::none(&submission.contestant, &submission.problem);
        work.submission = Some(submission);
        if submission.verdict == Verdict::Ac {
            return work;
        }

        work.altered = altered_notebook(submission);
        work.holding.clone_from(&submission.likelier_entries);
        work.holding.extend(submission.unjudged_attempts.iter().map(|own| own.file.clone()));
        if submission.score == Some(Points(0.0)) {
            work.holding.extend_from_slice(&submission.possible_entries);
        } else if submission.verdict.is_failure() {
            work.also_possible = &submission.possible_entries;
        }
        work
    }

    /// What its tests gave, before any weight. None if it is missing or held.
    pub fn score(&self) -> Option<Points> {
        match self.status(1.0) {
            Status::Scored(score) => Some(Points(score)),
            _ => None,
        }
    }

    /// None if what was judged may not be the contestant's entry.
    pub fn verdict(&self) -> Option<Verdict> {
        let submission = self.submission?;
        (self.status(1.0) != Status::Held(Hold::UnjudgedFile)).then_some(submission.verdict)
    }

    pub(super) fn status(&self, weight: f64) -> Status {
        let Some(submission) = self.submission else {
            let is_missing = self.holding.is_empty();
            return if is_missing { Status::Missing } else { Status::Held(Hold::UnjudgedFile) };
        };
        match submission.score {
            None if submission.has_judge_error() => Status::Held(Hold::JudgeError),
            None => Status::Held(Hold::NotRun),
            Some(_) if !self.holding.is_empty() || self.altered.is_some() => {
                Status::Held(Hold::UnjudgedFile)
            }
            Some(score) => Status::Scored(score.0 * weight),
        }
    }
}

/// IPython also runs cells that are not plain Python, such as `pip install numpy`. So even with
/// nothing dropped, a notebook that never runs to its end may work for its author.
fn altered_notebook(submission: &Submission) -> Option<&FromNotebook> {
    let notebook = submission.notebook.as_ref()?;
    submission.score?;

    let crashes = |test: &TestResult| matches!(test.verdict, Verdict::Rte | Verdict::Skip);
    let never_runs = submission.verdict == Verdict::Ce
        || (submission.verdict == Verdict::Rte && submission.tests.iter().all(crashes));
    let fails_without_lines = !notebook.dropped.is_empty() && submission.verdict.is_failure();
    if never_runs || fails_without_lines { Some(notebook) } else { None }
}
