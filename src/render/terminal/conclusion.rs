//! How `verify` ends: the last line of a problem, and the table of a contest.

use anstyle::Style;

use super::screen::{BAD, BOLD, DIM, GOOD, PLAIN, Screen, WARNING};
use crate::notice::{Notice, Severity};
use crate::text;
use crate::verify::{ContestRow, State, Summary};

const ALL_IS_WELL: &str = "All is as expected.";
/// Of a contest's columns for the tests and the submissions, with the space after them.
const COUNTS_WIDTH: usize = 21;

impl Screen {
    pub(super) fn conclusion(&mut self, summary: &Summary) {
        self.gap();
        let remarks = remarks(summary).join(", and ");
        let also = if remarks.is_empty() { String::new() } else { format!(" Also, {remarks}.") };
        let differences = text::count(summary.differences, "difference");

        let line = if summary.is_interrupted {
            format!("Interrupted, with {differences} so far.{also}")
        } else if summary.differences > 0 {
            format!("Found {differences}.{also}")
        } else if summary.is_undecided {
            format!("Not all of it could be judged.{also}")
        } else if summary.is_clean() {
            ALL_IS_WELL.to_owned()
        } else {
            format!("No difference was found, but {remarks}.")
        };
        self.paragraph(0, style_of(summary), &line);
    }

    pub(super) fn notes_and_warnings(&mut self, notices: &[Notice]) {
        let (notes, warnings): (Vec<Notice>, Vec<Notice>) =
            notices.iter().cloned().partition(|notice| notice.severity() == Severity::Note);
        self.list("Notes", BOLD, notes.iter().map(Notice::to_string));
        self.attention("Warnings", &warnings);
    }

    /// The notices of all the problems, a row for each problem, and the last line.
    pub fn contest(&mut self, rows: &[ContestRow], notices: &[Notice]) {
        self.notes_and_warnings(notices);
        self.gap();

        let longest = rows.iter().map(|row| text::width(&row.name)).max().unwrap_or(0);
        let name_width = longest.clamp(7, 28);
        self.cell(BOLD, "Problem", name_width).right(BOLD, "Tests", 6);
        self.right(BOLD, "Submissions", 13).plain("  ").styled(BOLD, "Result").end_line();
        for row in rows {
            self.cell(PLAIN, &row.name, name_width);
            if let State::Checked(summary) = &row.state {
                self.right(PLAIN, &summary.tests.to_string(), 6);
                self.right(PLAIN, &summary.submissions.to_string(), 13);
            } else {
                self.right(DIM, "-", 6).right(DIM, "-", 13);
            }
            let (style, result) = result_of(&row.state);
            let column = name_width + COUNTS_WIDTH;
            self.hanging(2, column, column, style, &result);
        }

        self.gap();
        let (style, line) = contest_conclusion(rows);
        self.paragraph(0, style, &line);
    }
}

fn style_of(summary: &Summary) -> Style {
    if summary.differences > 0 {
        BAD
    } else if summary.is_clean() {
        GOOD
    } else {
        WARNING
    }
}

fn remarks(summary: &Summary) -> Vec<String> {
    let mut remarks = Vec::new();
    if summary.is_narrowed {
        remarks.push("only the part that you named was checked".to_owned());
    }
    remarks.extend(summary.unchecked.iter().map(|part| (*part).to_owned()));
    match summary.skipped {
        0 => {}
        1 => remarks.push("1 item was skipped".to_owned()),
        count => remarks.push(format!("{count} items were skipped")),
    }
    match summary.warnings {
        0 => {}
        1 => remarks.push("there is 1 warning".to_owned()),
        count => remarks.push(format!("there are {count} warnings")),
    }
    remarks
}

fn result_of(state: &State) -> (Style, String) {
    match state {
        State::Checked(summary) => (style_of(summary), short_result(summary)),
        State::Failed(error) => {
            let first_line = error.lines().next().unwrap_or_default();
            (BAD, format!("error: {}", text::one_line(first_line, 240)))
        }
        State::LeftOut => (DIM, "left out".to_owned()),
        State::Interrupted => (WARNING, "not checked".to_owned()),
    }
}

fn short_result(summary: &Summary) -> String {
    if summary.is_clean() {
        return "as expected".to_owned();
    }

    let mut parts = Vec::new();
    if summary.is_interrupted {
        parts.push("interrupted".to_owned());
    }
    if summary.differences > 0 {
        parts.push(text::count(summary.differences, "difference"));
    }
    if summary.is_undecided {
        parts.push("not all was judged".to_owned());
    }
    if summary.warnings > 0 {
        parts.push(text::count(summary.warnings, "warning"));
    }
    if summary.skipped > 0 {
        parts.push(format!("{} skipped", summary.skipped));
    }
    if summary.is_narrowed {
        parts.push("checked in part".to_owned());
    }
    parts.extend(summary.unchecked.iter().map(|part| (*part).to_owned()));
    parts.join(", ")
}

/// Each problem is counted once, by the worst that is known of it.
fn contest_conclusion(rows: &[ContestRow]) -> (Style, String) {
    let mut failed = 0;
    let mut differing = 0;
    let mut interrupted = 0;
    let mut partial = 0;
    let mut warned = 0;
    let mut clean = 0;
    for row in rows {
        match &row.state {
            State::Failed(_) => failed += 1,
            State::Interrupted => interrupted += 1,
            State::LeftOut => partial += 1,
            State::Checked(summary) if summary.differences > 0 => differing += 1,
            State::Checked(summary) if summary.is_interrupted => interrupted += 1,
            State::Checked(summary) if summary.is_undecided => failed += 1,
            State::Checked(summary) if summary.is_clean() => clean += 1,
            State::Checked(summary) if summary.is_narrowed => partial += 1,
            State::Checked(_) => warned += 1,
        }
    }
    if clean == rows.len() {
        return (GOOD, ALL_IS_WELL.to_owned());
    }

    let mut parts = Vec::new();
    for (count, words) in [
        (failed, "with an error"),
        (differing, "with differences"),
        (interrupted, "not finished"),
        (partial, "checked in part or left out"),
        (warned, "with warnings or skipped checks"),
        (clean, "as expected"),
    ] {
        if count > 0 {
            parts.push(format!("{count} {words}"));
        }
    }
    let style = if failed + differing > 0 { BAD } else { WARNING };
    (style, format!("{}: {}.", text::count(rows.len(), "problem"), parts.join(", ")))
}
