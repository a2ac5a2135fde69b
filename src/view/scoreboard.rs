//! The parts of the scoreboard that could quote a test.

use super::{Overview, SearchView, Secrets};
use crate::gradesheet::Gradesheet;
use crate::notice::{self, Notice};

/// It lies beside the contestants' pages, so it hides the same tests.
pub struct ScoreboardView<'a> {
    pub overview: Overview<'a>,
    pub notices: Vec<notice::Group>,
    pub searches: Vec<SearchView<'a>>,
}

impl<'a> ScoreboardView<'a> {
    pub fn of(sheet: &Gradesheet<'a>, secrets: Secrets) -> Self {
        let mut notices = sheet.notices();
        // A notice need not say which problem it is about.
        if sheet.columns.iter().any(|column| secrets.hides_part_of(sheet.problem(column.name))) {
            notices = notices.iter().map(Notice::without_secrets).collect();
            notice::remove_repeats(&mut notices);
        }
        Self {
            overview: Overview::of(sheet, secrets),
            notices: notice::group(notices),
            searches: SearchView::of_all(sheet, secrets),
        }
    }
}
