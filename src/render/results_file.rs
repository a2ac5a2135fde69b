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
    /// None in a file that an earlier release could have written.
    #[serde(skip_serializing_if = "Option::is_none")]
    notices: Option<&'a [Notice]>,
}

#[derive(Serialize)]
struct Described<'a> {
    #[serde(flatten)]
    facts: &'a ProblemInfo,
    /// None in a file that an earlier release could have written.
    #[serde(skip_serializing_if = "Option::is_none")]
    mistakes: Option<Vec<Grouped<'a>>>,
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
    let has_typed_notices = has_typed_notices(report);
    let mut file = File {
        facts: report,
        problems: Vec::new(),
        mistakes: Vec::new(),
        submissions: Vec::new(),
        ranking,
        missing: Vec::new(),
        warnings: report.notices.iter().map(Notice::to_string).collect(),
        notices: has_typed_notices.then_some(&report.notices),
    };

    let found = Mistakes::of(sheet, Secrets::Shown);
    for (facts, own) in report.problems.iter().zip(&found.by_problem) {
        let mistakes = has_typed_notices.then(|| own.iter().map(grouped).collect());
        file.problems.push(Described { facts, mistakes });
    }
    if has_typed_notices {
        for mistake in &found.across_problems {
            file.mistakes.push(Grouped { problems: mistake.problems(), ..grouped(mistake) });
        }
    }

    for work in sheet.missing_then_submitted() {
        file.warnings.extend(sheet.notices_of_choice(work).iter().map(Notice::to_string));
        let Work { contestant, problem, holding, .. } = work;
        match work.submission {
            None => file.missing.push(Missing { contestant, problem, unjudged: holding }),
            Some(submission) => file.submissions.push(Submitted {
                facts: submission,
                counterexample: counterexample(submission, &file.submissions),
                notes: submission.notices.iter().map(Notice::to_string).collect(),
                notices: if has_typed_notices { &submission.notices } else { &[] },
                unjudged: holding,
                also_unjudged: work.also_possible,
            }),
        }
    }
    serde_json::to_writer_pretty(&mut *out, &file)?;
    Ok(writeln!(out)?)
}

/// False only for results of an earlier release to which nothing was added. Those are written back
/// as they were.
fn has_typed_notices(report: &Report) -> bool {
    let notes = report.submissions.iter().flat_map(|submission| &submission.notices);
    let mut all = report.notices.iter().chain(notes);
    report.settings.is_some() || all.any(|notice| !notice.wording().is_only_text())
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
