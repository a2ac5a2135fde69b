//! What `--stress` found, in a few lines for each input.

use super::data::Extent;
use super::mistakes::names_that_fit;
use super::screen::{BOLD, DIM, PLAIN, Screen, WARNING, WIDTH};
use crate::render::weak_tests::{self, Group, Section, compact};
use crate::report::{Dispute, Report};
use crate::text;
use crate::view::Secrets;

/// How many inputs of a problem a short report shows.
const SHOWN: usize = 8;
const INDENT: usize = 4;
/// Of the lines below an input.
const DEEPER: usize = 6;
const GAP: usize = 3;
const COUNT: usize = 13;
const WIDEST_INPUT: usize = WIDTH - INDENT - GAP - COUNT;

impl Screen {
    pub(super) fn weak_tests(&mut self, report: &Report, is_verbose: bool) {
        let sections = weak_tests::sections(report);
        if sections.is_empty() {
            return;
        }

        self.heading(weak_tests::TITLE);
        for section in &sections {
            let style = if section.groups.is_empty() { PLAIN } else { BOLD };
            self.hanging(2, 2, INDENT, style, &section.headline());
            self.failing_inputs(section, is_verbose);
            self.disputes(&section.disputes(), is_verbose);
            for note in section.notes(Secrets::Shown) {
                self.paragraph(INDENT, DIM, &note);
            }
            if sections.len() > 1 && !section.groups.is_empty() {
                self.gap();
            }
        }
        if sections.iter().any(|section| !section.groups.is_empty()) {
            self.paragraph(2, DIM, weak_tests::ADVICE);
        }
    }

    fn failing_inputs(&mut self, section: &Section<'_>, is_verbose: bool) {
        let most = if is_verbose { usize::MAX } else { SHOWN };
        let (shown, rest) = section.groups.split_at(most.min(section.groups.len()));
        let input = |group: &Group<'_>| compact(&group.example.input, WIDEST_INPUT);
        let inputs = shown.iter().map(|group| text::width(&input(group))).max().unwrap_or(0);
        let outcomes = shown.iter().map(|group| text::width(&group.outcome())).max().unwrap_or(0);
        let fits_one_line = inputs + GAP + outcomes <= WIDEST_INPUT;

        for group in shown {
            self.plain(&" ".repeat(INDENT)).cell(BOLD, &input(group), inputs + GAP);
            if fits_one_line {
                self.cell(PLAIN, &group.outcome(), outcomes + GAP);
            }
            self.plain(&text::count(group.contestants.len(), "program")).end_line();
            if !fits_one_line {
                self.paragraph(DEEPER, PLAIN, &group.outcome());
            }
            self.about_input(&group.example.input, &group.example.what_is_new, is_verbose);

            let names = &group.contestants;
            let names =
                if is_verbose { names.join(", ") } else { names_that_fit(names, WIDTH / 2) };
            self.paragraph(DEEPER, DIM, &names);
        }
        self.more_inputs(rest.len());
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
