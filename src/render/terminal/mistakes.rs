//! What the class got wrong, in three lines for each cause.

use std::cmp::Reverse;

use super::screen::{BOLD, DIM, PLAIN, Screen, WIDTH, verdict_style};
use crate::gradesheet::Gradesheet;
use crate::mistakes::{Mistake, Mistakes};
use crate::render::mistakes::{self, Section};
use crate::text;
use crate::view::Secrets;

/// How many groups a short report shows, unless there are more problems than this.
const SHOWN: usize = 14;
const SEVERAL_PROBLEMS: &str = "several";
const WIDEST_LABEL: usize = 12;
const COUNT: usize = 4;
const VERDICT: usize = 4;

impl Screen {
    pub(super) fn mistakes(&mut self, sheet: &Gradesheet<'_>, is_verbose: bool) {
        let all = Mistakes::of(sheet, Secrets::Shown);
        let mut sections = mistakes::sections(sheet, &all);
        let left_out = if is_verbose { 0 } else { keep_largest(&mut sections) };
        let Some(widest) = sections.iter().map(|section| text::width(label(section))).max() else {
            return;
        };

        self.heading(mistakes::TITLE);
        let label_width = widest.min(WIDEST_LABEL);
        for section in &sections {
            for (place, mistake) in section.mistakes.iter().enumerate() {
                let label = if place == 0 { label(section) } else { "" };
                self.plain("  ").cell(BOLD, label, label_width);
                self.mistake(mistake, 2 + label_width, is_verbose);
            }
        }
        if left_out > 0 {
            let groups = text::count(left_out, "smaller group");
            self.paragraph(2, DIM, &format!("and {groups}; --verbose and --html have them all"));
        }
    }

    /// Continues a line that has reached `column`.
    fn mistake(&mut self, mistake: &Mistake<'_>, column: usize, is_verbose: bool) {
        let case = &mistake.cases[0];
        let indent = column + COUNT + 1 + VERDICT;
        self.right(BOLD, &mistake.cases.len().to_string(), COUNT).plain(" ");
        self.cell(verdict_style(case.verdict), &case.verdict.to_string(), VERDICT);
        self.hanging(0, indent, indent, PLAIN, &mistakes::summary(mistake));

        let room = WIDTH - indent;
        let names = mistake.contestants();
        let names = if is_verbose { names.join(", ") } else { names_that_fit(&names, room) };
        self.paragraph(indent, DIM, &names);
        if let Some(example) = mistakes::example(case) {
            let example = format!("e.g. {example}");
            let columns = if is_verbose { 3 * room } else { room };
            self.paragraph(indent, DIM, &text::one_line(example, columns));
        }
    }
}

fn label<'a>(section: &Section<'_, 'a>) -> &'a str {
    section.problem.unwrap_or(SEVERAL_PROBLEMS)
}

/// Keeps each section's largest group, and then the largest of the rest. Says how many it drops.
fn keep_largest(sections: &mut [Section<'_, '_>]) -> usize {
    let mut rest = Vec::new();
    for (place, section) in sections.iter().enumerate() {
        rest.extend(section.mistakes.iter().skip(1).map(|mistake| (mistake.cases.len(), place)));
    }
    rest.sort_by_key(|&(size, _)| Reverse(size));

    let dropped = rest.get(SHOWN.saturating_sub(sections.len())..).unwrap_or_default();
    for &(_, place) in dropped {
        sections[place].mistakes.pop();
    }
    dropped.len()
}

pub(super) fn names_that_fit(names: &[&str], columns: usize) -> String {
    let mut lists = (1..=names.len().min(columns)).rev().map(|most| text::some_of(names, most));
    lists.find(|list| text::width(list) <= columns).unwrap_or_else(|| text::some_of(names, 1))
}
