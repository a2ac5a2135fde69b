//! The results file: a report's facts, and for other programs what follows from them.

use std::io::Write;

use anyhow::Result;
use serde::Serialize;

use super::mistakes;
use crate::gradesheet::{Gradesheet, Row, Work};
use crate::mistakes::{Mistake, Mistakes};
use crate::notice::Notice;
use crate::report::{Counterexample, Ignored, Points, ProblemInfo, Report, Submission};
use crate::view::Secrets;

const LARGE_INPUT_BYTES: usize = 10_000;

#[derive(Serialize)]
struct File<'a> {
    #[serde(flatten)]
    facts: &'a Report,
    problems: Vec<Described<'a>>,
    /// Those that occur in several problems.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    mistakes: Vec<Grouped<'a>>,
    submissions: Vec<Submitted<'a>>,
    ranking: Vec<Standing<'a>>,
    missing: Vec<Missing<'a>>,
    warnings: Vec<String>,
    notices: &'a [Notice],
}

#[derive(Serialize)]
struct Described<'a> {
    #[serde(flatten)]
    facts: &'a ProblemInfo,
    mistakes: Vec<Grouped<'a>>,
}

#[derive(Serialize)]
struct Grouped<'a> {
    kind: &'static str,
    summary: String,
    contestants: Vec<&'a str>,
    /// What happened to the first of them.
    #[serde(skip_serializing_if = "Option::is_none")]
    example: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    problems: Vec<&'a str>,
}

#[derive(Serialize)]
struct Submitted<'a> {
    #[serde(flatten)]
    facts: &'a Submission,
    #[serde(skip_serializing_if = "Option::is_none")]
    counterexample: Option<Counterexample>,
    notes: Vec<String>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    notices: &'a [Notice],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    unjudged: &'a [Ignored],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    also_unjudged: &'a [Ignored],
    #[serde(skip_serializing_if = "Vec::is_empty")]
    attempts: Vec<Submitted<'a>>,
}

#[derive(Serialize)]
struct Missing<'a> {
    contestant: &'a str,
    problem: &'a str,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    unjudged: &'a [Ignored],
}

#[derive(Serialize)]
struct Standing<'a> {
    rank: Option<usize>,
    contestant: &'a str,
    total: Option<Points>,
    /// Only where a decision applies.
    #[serde(skip_serializing_if = "Option::is_none")]
    raw_total: Option<Points>,
}

/// `sheet` is that of `report`.
pub fn write(report: &Report, sheet: &Gradesheet<'_>, out: &mut dyn Write) -> Result<()> {
    write_with(report, sheet, sheet.rows.iter().map(standing).collect(), out)
}

/// For a dry run, which has no grades.
pub fn write_unranked(report: &Report, sheet: &Gradesheet<'_>, out: &mut dyn Write) -> Result<()> {
    write_with(report, sheet, Vec::new(), out)
}

fn write_with<'a>(
    report: &'a Report,
    sheet: &'a Gradesheet<'a>,
    ranking: Vec<Standing<'a>>,
    out: &mut dyn Write,
) -> Result<()> {
    let mut file = File {
        facts: report,
        problems: Vec::new(),
        mistakes: Vec::new(),
        submissions: Vec::new(),
        ranking,
        missing: Vec::new(),
        warnings: report.notices.iter().map(Notice::to_string).collect(),
        notices: &report.notices,
    };

    let found = Mistakes::of(sheet, Secrets::Shown);
    for (facts, own) in report.problems.iter().zip(&found.by_problem) {
        file.problems.push(Described { facts, mistakes: own.iter().map(grouped).collect() });
    }
    for mistake in &found.across_problems {
        file.mistakes.push(Grouped { problems: mistake.problems(), ..grouped(mistake) });
    }

    for work in sheet.missing_then_submitted() {
        file.warnings.extend(sheet.notices_of_choice(work).iter().map(Notice::to_string));
        let Work { contestant, problem, holding, .. } = work;
        match work.submission {
            None => file.missing.push(Missing { contestant, problem, unjudged: holding }),
            Some(submission) => file.submissions.push(Submitted {
                counterexample: counterexample(submission, &file.submissions),
                unjudged: holding,
                also_unjudged: work.also_possible,
                ..submitted(submission)
            }),
        }
    }
    serde_json::to_writer_pretty(&mut *out, &file)?;
    Ok(writeln!(out)?)
}

fn submitted(submission: &Submission) -> Submitted<'_> {
    Submitted {
        facts: submission,
        counterexample: None,
        notes: submission.notices.iter().map(Notice::to_string).collect(),
        notices: &submission.notices,
        unjudged: &submission.likelier_entries,
        also_unjudged: &submission.possible_entries,
        attempts: submission.attempts.iter().map(submitted).collect(),
    }
}

/// A whole class may be too slow on one input of many megabytes.
fn counterexample(submission: &Submission, earlier: &[Submitted<'_>]) -> Option<Counterexample> {
    let mut own = submission.counterexample.clone()?;
    if own.input.len() > LARGE_INPUT_BYTES {
        let is_same =
            |other: &Counterexample| other.input == own.input && other.expected == own.expected;
        own.same_as =
            earlier.iter().position(|one| one.counterexample.as_ref().is_some_and(is_same));
    }
    if own.same_as.is_some() {
        (own.input, own.expected) = Default::default();
    }
    Some(own)
}

fn grouped<'a>(mistake: &Mistake<'a>) -> Grouped<'a> {
    Grouped {
        kind: mistakes::kind(mistake),
        summary: mistakes::summary(mistake),
        contestants: mistake.contestants(),
        example: mistakes::example(&mistake.cases[0]),
        problems: Vec::new(),
    }
}

fn standing<'a>(row: &'a Row<'_>) -> Standing<'a> {
    Standing {
        rank: row.rank,
        contestant: row.name(),
        total: row.total,
        raw_total: if row.is_decided() { row.raw_total } else { None },
    }
}
