//! The class's page: the ranking, and a map of contestants by tests.

use maud::{Markup, html};

use super::{Readers, advice, badge, conditions, footer, legend, path_of, statistics, weak_tests};
use crate::gradesheet::{Cell, Gradesheet, Row};
use crate::render::{verdicts_in, words};
use crate::report::{Group, Points, Submission, TestResult};
use crate::text;
use crate::view::{ScoreboardView, Secrets};

/// The browser lays out only the blocks that are in view, which keeps a large class quick.
const MAP_ROWS_IN_BLOCK: usize = 50;
const MAP_ROW_PIXELS: usize = 18;
/// If the maps have more rows than this together, each is folded away.
const MOST_OPEN_MAP_ROWS: usize = 100;

struct Scoreboard<'a> {
    sheet: &'a Gradesheet<'a>,
    is_public: bool,
}

pub fn body(sheet: &Gradesheet<'_>, title: &str, readers: Readers) -> Markup {
    let board = Scoreboard { sheet, is_public: readers == Readers::Public };
    let secrets = match readers {
        Readers::Teacher(secrets) => secrets,
        Readers::Public => Secrets::AllButSamples,
    };
    let view = ScoreboardView::of(sheet, secrets);
    html! {
        header {
            h1 { (title) }
            p.muted {
                (text::count(sheet.rows.len(), "contestant")) ", "
                (text::count(sheet.submissions().count(), "submission"))
            }
        }
        (conditions(&sheet.conditions))
        @if let Some(shard) = sheet.conditions.shard {
            p.notice { "Only shard " (shard.index) " of " (shard.count) "." }
        }
        @if !board.is_public {
            (advice::needs_attention(sheet, &view.notices))
            (advice::mistakes(sheet, secrets))
            (weak_tests::section(&view.searches))
            h2 { "Ranking" }
        }
        (board.ranking())
        @if !board.is_public { (board.decisions()) }
        h2 { "Every test" }
        (legend(verdicts_in(sheet)))
        @for (place, column) in sheet.columns.iter().enumerate() {
            h3 { (column.name) }
            (statistics::of_problem(sheet, place))
            (board.map(place))
        }
        @if !board.is_public {
            (board.ignored())
            (footer(&view.overview))
        }
    }
}

impl Scoreboard<'_> {
    fn decisions(&self) -> Markup {
        html! {
            @if self.sheet.rows.iter().any(Row::is_decided) {
                h2 { "Decisions" }
                ul { @for row in &self.sheet.rows {
                    @if let Some(decided) = self.sheet.decided(row) {
                        li { b { (row.name()) } ": " (words::decision(&decided)) }
                    }
                } }
            }
        }
    }

    fn ignored(&self) -> Markup {
        let ignored = self.sheet.ignored;
        html! {
            @if !ignored.is_empty() {
                details {
                    summary { (text::count(ignored.len(), "file")) " not judged" }
                    ul { @for file in ignored { li { code { (file.path) } ": " (file.reason) } } }
                }
            }
        }
    }

    /// The public see no platform's ids.
    fn name(&self, row: &Row<'_>) -> Markup {
        html! {
            @if self.is_public {
                (row.contestant.plain_name())
            } @else {
                a href=(path_of(row.name())) { (row.name()) }
            }
        }
    }

    /// The points are as they count, so a row adds up.
    fn ranking(&self) -> Markup {
        let Gradesheet { columns, rows, max_total, .. } = self.sheet;
        let shows_penalties =
            !self.is_public && rows.iter().any(|row| row.penalty_percent().0 > 0.0);
        html! {
            .scroll { table #scoreboard {
                thead { tr {
                    th.number aria-sort="ascending" { (heading("Rank", "ascending")) }
                    th { (heading("Contestant", "ascending")) }
                    @for column in columns { th.number { (heading(column.name, "descending")) } }
                    @if shows_penalties { th.number { (heading("Penalty", "descending")) } }
                    th.number { (heading("Total", "descending")) }
                } }
                tbody { @for (place, row) in rows.iter().enumerate() { tr {
                    td.number data-key=(place) { (words::rank(row.rank)) }
                    td.name {
                        (self.name(row))
                        @if row.contestant.late && !self.is_public { " " span.muted { "late" } }
                    }
                    @for cell in &row.cells { (self.cell(cell)) }
                    @if shows_penalties {
                        @let percent = row.penalty_percent();
                        td.number data-key=(percent) { @if percent.0 > 0.0 { "−" (percent) "%" } }
                    }
                    td.number data-key=(sort_key(row.total)) {
                        b { (words::points(row.total)) }
                        @if max_total.0 > 0.0 { span.muted.wide { "/" (max_total) } }
                    }
                } } }
            } }
        }
    }

    fn cell(&self, cell: &Cell<'_>) -> Markup {
        if cell.work.verdict().is_none() && !cell.is_overridden() {
            return html! { td.number.muted data-key="-2" { (words::absence(cell.tested)) } };
        }
        let points = cell.status.points().map(|points| Points::new(points.0));
        html! {
            td.number data-key=(sort_key(points)) {
                @if cell.is_overridden() && !self.is_public {
                    s.muted { (words::points(cell.tested.points())) } " "
                }
                (words::points(points))
                @if let Some(verdict) = cell.work.verdict() { " " (badge(verdict)) }
            }
        }
    }

    /// Of the problem in the column at `place`.
    fn map(&self, place: usize) -> Markup {
        let Gradesheet { rows, columns, .. } = self.sheet;
        if columns.len() == 1 || rows.len() * columns.len() <= MOST_OPEN_MAP_ROWS {
            return self.open_map(place);
        }
        html! {
            details {
                summary { "Each contestant's tests in " (columns[place].name) }
                (self.open_map(place))
            }
        }
    }

    fn open_map(&self, place: usize) -> Markup {
        let groups = self.groups_of(self.sheet.columns[place].name);
        html! {
            .scroll { .map {
                div {
                    span.who {}
                    @for group in groups {
                        span.group.muted style=(width(&group.name, group.tests)) title=(group.name) {
                            (label(&group.name))
                        }
                    }
                }
                @for block in self.sheet.rows.chunks(MAP_ROWS_IN_BLOCK) {
                    @let height = block.len() * MAP_ROW_PIXELS;
                    section style={ "contain-intrinsic-height:auto " (height) "px" } {
                        @for row in block { (self.map_row(row, &row.cells[place])) }
                    }
                }
            } }
        }
    }

    fn groups_of(&self, problem: &str) -> &[Group] {
        self.sheet.problem(problem).map_or(&[], |problem| &problem.groups)
    }

    fn map_row(&self, row: &Row<'_>, cell: &Cell<'_>) -> Markup {
        html! {
            div {
                span.who { (self.name(row)) }
                @match cell.submission() {
                    Some(submission) => (self.signs(submission)),
                    None => span.muted { (words::absence(cell.tested)) },
                }
            }
        }
    }

    fn signs(&self, submission: &Submission) -> Markup {
        html! {
            @if submission.tests.is_empty() { span.muted { (submission.verdict.meaning()) } }
            @for (group, tests) in submission.tests_by_group(self.groups_of(&submission.problem)) {
                span.group style=(width(Group::name_of(group), tests.len())) {
                    @for alike in tests.chunk_by(|a, b| a.verdict == b.verdict) { (run_of(alike)) }
                }
            }
        }
    }
}

/// Consecutive tests with one verdict share an element, which keeps the page small.
fn run_of(tests: &[TestResult]) -> Markup {
    let first = &tests[0];
    html! {
        b class=(first.verdict) title={ (first.name) @if let [_, .., last] = tests { " to " (last.name) } } {
            (words::sign(first.verdict).to_string().repeat(tests.len()))
        }
    }
}

/// `order` is that of the first click.
fn heading(name: &str, order: &str) -> Markup {
    html! { button type="button" data-first=(order) { (name) } }
}

/// A held grade sorts below 0.
fn sort_key(points: Option<Points>) -> f64 {
    points.map_or(-1.0, |points| points.0)
}

fn label(group: &str) -> &str {
    group.strip_prefix("secret/").unwrap_or(group)
}

/// A group is as wide as its tests, or as its label.
fn width(group: &str, tests: usize) -> String {
    format!("width:{}ch", text::width(label(group)).max(tests))
}
