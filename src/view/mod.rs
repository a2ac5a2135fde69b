//! What a reader may see of a gradesheet.
//!
//! A view is built from a list of what may be shown. Nothing is taken out of a report to make it
//! safe, so a new field of the report stays secret until it is added here.

mod diagnosis;
mod overview;
mod scoreboard;
mod search;
mod secrets;
mod submission;
#[cfg(test)]
mod tests;

pub use overview::Overview;
pub use scoreboard::ScoreboardView;
pub use search::{FailingInput, SearchView};
pub use secrets::Secrets;
pub use submission::{SubmissionView, TestView};

use crate::gradesheet::{Column, Decided, Gradesheet, Row, Status};
use crate::report::{Contestant, Ignored, Points};

/// All that one contestant receives. It holds nobody else's work, except a partner's.
#[derive(Debug)]
pub struct ContestantView<'a> {
    pub contestant: &'a Contestant,
    pub overview: Overview<'a>,
    pub problems: Vec<ProblemView<'a>>,
    pub total: Option<Points>,
    pub max_total: Points,
    pub decided: Option<Decided>,
    /// Their own files that were not judged.
    pub ignored: &'a [&'a Ignored],
}

#[derive(Debug)]
pub struct ProblemView<'a> {
    pub column: Column<'a>,
    /// What the tests alone give.
    pub tested: Status,
    pub status: Status,
    pub submission: Option<SubmissionView<'a>>,
}

impl<'a> ContestantView<'a> {
    pub fn of(sheet: &'a Gradesheet<'a>, row: &'a Row<'a>, secrets: Secrets) -> Self {
        let mut problems = Vec::new();
        for cell in &row.cells {
            let submission = SubmissionView::for_contestant(sheet, &cell.work, secrets);
            let (tested, status) = (cell.tested, cell.status);
            problems.push(ProblemView { column: cell.column, tested, status, submission });
        }
        Self {
            contestant: &row.contestant,
            overview: Overview::of(sheet, secrets),
            problems,
            total: row.total,
            max_total: sheet.max_total,
            decided: sheet.decided(row),
            ignored: &row.ignored,
        }
    }

    /// One view at a time, so that a large class is never in memory twice.
    pub fn of_all(sheet: &'a Gradesheet<'a>, secrets: Secrets) -> impl Iterator<Item = Self> {
        sheet.rows.iter().map(move |row| Self::of(sheet, row, secrets))
    }
}
