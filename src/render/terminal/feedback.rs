//! All that one contestant is told, as text.

use super::screen::{BOLD, Screen};
use super::submission::Shown;
use crate::render::words;
use crate::view::ContestantView;

impl Screen {
    pub fn feedback(&mut self, view: &ContestantView<'_>) {
        if let Some(title) = view.overview.conditions.title {
            self.paragraph(0, BOLD, title);
        }
        self.field(0, "total", &words::score(view.total, view.max_total));
        if let Some(decided) = &view.decided {
            self.field(0, "decided", &words::decision(decided));
        }

        let every_detail = !view.overview.conditions.only_tests.is_empty();
        let shown = Shown { every_test: false, every_detail };
        for problem in &view.problems {
            if let Some(submission) = &problem.submission {
                self.submission(submission, shown);
            } else {
                let absence = words::absence(problem.tested);
                self.heading(&format!("{}: {absence}", problem.column.name));
            }
        }

        let submissions = view.problems.iter().filter_map(|problem| problem.submission.as_ref());
        let tests = submissions.flat_map(|submission| submission.tests());
        self.legend(tests.map(|test| test.verdict).collect());
        self.ignored(view.ignored.iter().copied(), usize::MAX);
    }
}
