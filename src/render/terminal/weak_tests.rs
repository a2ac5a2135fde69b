//! What `--stress` found, in a few lines for each input.

use super::data::Extent;
use super::mistakes::names_that_fit;
use super::screen::{BOLD, DIM, PLAIN, Screen, WARNING, WIDTH};
use crate::gradesheet::Gradesheet;
use crate::render::weak_tests::{self, compact};
use crate::report::Dispute;
use crate::text;
use crate::view::{FailingInput, SearchView, Secrets};

/// How many inputs of a problem a short report shows.
const SHOWN: usize = 8;
const INDENT: usize = 4;
/// Of the lines below an input.
const DEEPER: usize = 6;
const GAP: usize = 3;
const COUNT: usize = 13;
const WIDEST_INPUT: usize = WIDTH - INDENT - GAP - COUNT;

impl Screen {
    pub(super) fn weak_tests(&mut self, sheet: &Gradesheet<'_>, is_verbose: bool) {
        let searches = SearchView::of_all(sheet, Secrets::Shown);
        if searches.is_empty() {
            return;
        }

        self.heading(weak_tests::TITLE);
        for search in &searches {
            let style = if search.failing.is_empty() { PLAIN } else { BOLD };
            self.hanging(2, 2, INDENT, style, &weak_tests::headline(search));
            self.failing_inputs(&search.failing, is_verbose);
            if !search.questions.is_empty() {
                self.gap();
                self.paragraph(INDENT, WARNING, weak_tests::QUESTION);
                self.failing_inputs(&search.questions, is_verbose);
            }
            self.disputes(&search.disputes, is_verbose);
            for note in weak_tests::notes(search) {
                self.paragraph(INDENT, DIM, &note);
            }
            if searches.len() > 1 && !search.failing.is_empty() {
                self.gap();
            }
        }
        if searches.iter().any(|search| !search.questions.is_empty()) {
            self.paragraph(2, DIM, weak_tests::HOW_TO_SETTLE);
        }
        if searches.iter().any(|search| !search.failing.is_empty()) {
            self.paragraph(2, DIM, weak_tests::ADVICE);
        }
    }

    fn failing_inputs(&mut self, all: &[FailingInput<'_>], is_verbose: bool) {
        let most = if is_verbose { usize::MAX } else { SHOWN };
        let mut rows = Vec::new();
        for failing in all.iter().take(most) {
            if let Some(example) = failing.example {
                let input = compact(&example.input, WIDEST_INPUT);
                rows.push((input, weak_tests::outcome(failing, example), failing, example));
            }
        }
        let inputs = rows.iter().map(|(input, ..)| text::width(input)).max().unwrap_or(0);
        let outcomes = rows.iter().map(|(_, outcome, ..)| text::width(outcome)).max().unwrap_or(0);
        let fits_one_line = inputs + GAP + outcomes <= WIDEST_INPUT;

        for (input, outcome, failing, example) in &rows {
            self.plain(&" ".repeat(INDENT)).cell(BOLD, input, inputs + GAP);
            if fits_one_line {
                self.cell(PLAIN, outcome, outcomes + GAP);
            }
            self.plain(&text::count(failing.contestants.len(), "program")).end_line();
            if !fits_one_line {
                self.paragraph(DEEPER, PLAIN, outcome);
            }
            self.about_input(&example.input, &weak_tests::remarks(example), is_verbose);

            let names = &failing.contestants;
            let names =
                if is_verbose { names.join(", ") } else { names_that_fit(names, WIDTH / 2) };
            self.paragraph(DEEPER, DIM, &names);
        }
        self.more_inputs(all.len() - rows.len());
    }

    fn disputes(&mut self, disputes: &[&Dispute], is_verbose: bool) {
        if !disputes.is_empty() {
            self.paragraph(INDENT, WARNING, weak_tests::DISPUTE);
        }
        let most = if is_verbose { usize::MAX } else { SHOWN };
        for dispute in disputes.iter().take(most) {
            let input = compact(&dispute.input, WIDEST_INPUT);
            self.plain(&" ".repeat(INDENT)).styled(BOLD, &input).end_line();
            self.paragraph(DEEPER, PLAIN, &weak_tests::dispute_outcome(dispute));
            self.about_input(&dispute.input, &dispute.what_is_new, is_verbose);
        }
        self.more_inputs(disputes.len().saturating_sub(most));
    }

    fn about_input(&mut self, input: &str, what_is_new: &[String], is_verbose: bool) {
        if !what_is_new.is_empty() {
            self.paragraph(DEEPER, PLAIN, &what_is_new.join("; "));
        }
        if is_verbose && compact(input, WIDEST_INPUT).ends_with('…') {
            self.data(DEEPER, "input", &text::excerpt(input, 40, 4000), Extent::Whole);
        }
    }

    fn more_inputs(&mut self, count: usize) {
        if count > 0 {
            let inputs = text::count(count, "more input");
            self.paragraph(INDENT, DIM, &format!("and {inputs}; --verbose has them all"));
        }
    }
}
