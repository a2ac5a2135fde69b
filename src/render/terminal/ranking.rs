//! The ranking. The points are as they count, so a row adds up. A star marks a decision.

use super::screen::{BOLD, DIM, PLAIN, Screen, WIDTH, verdict_style};
use crate::gradesheet::{Cell, Gradesheet, Row, Status};
use crate::render::words;
use crate::text;

const RANK: usize = 6;
const VERDICT: usize = 5;
const NARROWEST_NAME: usize = 10;
const NARROWEST_NUMBER: usize = 12;
/// Of a problem's name, at least so much is shown.
const NARROWEST_HEADING: usize = 4;

struct Widths {
    name: usize,
    problem: usize,
    total: usize,
    /// How many problems are shown: all of them, or none if they do not fit.
    problems: usize,
    /// If there are many problems, there is room only for the points.
    shows_verdicts: bool,
}

impl Screen {
    pub(super) fn ranking(&mut self, sheet: &Gradesheet<'_>) {
        let widths = widths(sheet);
        self.gap();
        self.cell(BOLD, "Rank", RANK).cell(BOLD, "Contestant", widths.name);
        for column in &sheet.columns[..widths.problems] {
            self.plain(" ").right(BOLD, column.name, widths.problem - 1);
        }
        self.right(BOLD, "Total", widths.total).end_line();

        for row in &sheet.rows {
            self.right(DIM, &words::rank(row.rank), RANK - 2).plain("  ");
            self.cell(PLAIN, row.name(), widths.name);
            for cell in &row.cells[..widths.problems] {
                if widths.shows_verdicts {
                    self.ranking_cell(cell, widths.problem);
                } else {
                    self.narrow_cell(cell, widths.problem);
                }
            }
            self.right(BOLD, &total(sheet, row), widths.total).end_line();
        }
    }

    fn narrow_cell(&mut self, cell: &Cell<'_>, width: usize) {
        let style = cell.work.verdict().map_or(DIM, verdict_style);
        let shown = if cell.status == Status::Missing { "-".to_owned() } else { points(cell) };
        self.right(style, &shown, width);
    }

    fn ranking_cell(&mut self, cell: &Cell<'_>, width: usize) {
        if let Some(verdict) = cell.work.verdict() {
            self.right(verdict_style(verdict), &verdict.to_string(), VERDICT);
            self.right(PLAIN, &points(cell), width - VERDICT);
        } else if cell.is_overridden() {
            self.right(PLAIN, &points(cell), width);
        } else {
            self.right(DIM, words::absence(cell.tested), width);
        }
    }
}

fn widths(sheet: &Gradesheet<'_>) -> Widths {
    let rows = || sheet.rows.iter();
    let total = (widest(rows().map(|row| total(sheet, row))) + 2).clamp(NARROWEST_NUMBER, 40);
    let points = widest(rows().flat_map(|row| &row.cells).map(points));

    let room = WIDTH - RANK - total;
    let each = (room - NARROWEST_NAME) / sheet.columns.len().max(1);
    let with_verdict = (VERDICT + 1 + points).max(NARROWEST_NUMBER);
    let shows_verdicts = with_verdict <= each;
    let heading = widest(sheet.columns.iter().map(|column| column.name));
    let problem = if shows_verdicts { with_verdict } else { each.min(1 + points.max(heading)) };

    let all_fit = problem > points.max(heading.min(NARROWEST_HEADING));
    let problems = if all_fit { sheet.columns.len() } else { 0 };
    let name = widest(rows().map(Row::name)).clamp(NARROWEST_NAME, room - problem * problems);
    Widths { name, problem, total, problems, shows_verdicts }
}

fn widest(texts: impl Iterator<Item = impl AsRef<str>>) -> usize {
    texts.map(|text| text::width(text.as_ref())).max().unwrap_or(0)
}

fn points(cell: &Cell<'_>) -> String {
    let star = if cell.is_overridden() { "*" } else { "" };
    format!("{star}{}", words::points(cell.status.points()))
}

fn total(sheet: &Gradesheet<'_>, row: &Row<'_>) -> String {
    let star = if row.raw_total == row.total { "" } else { "*" };
    format!("{star}{}", words::score(row.total, sheet.max_total))
}
