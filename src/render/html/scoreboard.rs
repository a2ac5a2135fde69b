//! The class's page: the ranking, and a map of contestants by tests.

use maud::{Markup, html};

use super::{Audience, badge, footer, legend, notices, path_of, statistics};
use crate::render::attention::Attention;
use crate::render::{absence, decisions, glyph, score};
use crate::report::{ByContestant, Points, Report, Submission};
use crate::text;

/// The browser lays out only the blocks that are in view, which keeps a large class quick.
const MAP_ROWS_IN_BLOCK: usize = 50;

struct Scoreboard<'a> {
    report: &'a Report,
    by_contestant: &'a ByContestant<'a>,
    is_public: bool,
}

pub fn body(
    report: &Report,
    by_contestant: &ByContestant<'_>,
    title: &str,
    audience: Audience,
) -> Markup {
    let board = Scoreboard { report, by_contestant, is_public: audience == Audience::Public };
    html! {
        header {
            h1 { (title) }
            p.muted { (text::count(report.ranking.len(), "contestant")) ", " (text::count(report.submissions.len(), "submission")) }
        }
        (notices(report))
        @if let Some(shard) = &report.shard { p.notice { "Only shard " (shard.index) " of " (shard.count) "." } }
        (board.ranking())
        @if !board.is_public { (board.for_teacher()) }
        h2 { "Every test" }
        (legend(&report.submissions))
        @for column in report.columns() {
            h3 { (column.name) }
            (statistics::of_problem(report, by_contestant, &column))
            (board.map(column.name))
        }
        @if !board.is_public {
            @if !report.ignored.is_empty() {
                details {
                    summary { (text::count(report.ignored.len(), "file")) " not judged" }
                    ul { @for it in &report.ignored { li { code { (it.path) } ": " (it.reason) } } }
                }
            }
            (footer(report))
        }
    }
}

impl Scoreboard<'_> {
    fn for_teacher(&self) -> Markup {
        let (report, attention) = (self.report, Attention::of(self.report));
        html! {
            @if !report.decisions.is_empty() {
                h2 { "Decisions" }
                ul { @for standing in &report.ranking { @if let Some(summary) = decisions::summary(report, self.by_contestant, standing) {
                    li { b { (standing.contestant) } ": " (summary) }
                } } }
            }
            @if !attention.items.is_empty() {
                h2 { "Needs attention" }
                ul { @for item in &attention.items { li { (item) } } }
                @let lines = attention.lines_to_paste();
                @if !lines.is_empty() { details { summary { "Lines for the course file" } pre { (lines.join("\n")) } } }
            }
        }
    }

    /// The public see no platform's ids.
    fn name(&self, name: &str) -> Markup {
        html! { @if self.is_public { (self.by_contestant.contestant(name).plain_name()) } @else { a href=(path_of(name)) { (name) } } }
    }

    /// The points are as they count, so a row adds up.
    fn ranking(&self) -> Markup {
        let Self { report, by_contestant, is_public } = *self;
        let (columns, max_total) = (report.columns(), report.max_total());
        let has_penalties =
            report.decisions.iter().any(|it| it.penalty_percent.0 > 0.0) && !is_public;
        let key = |points: Option<Points>| points.map_or(-1.0, |points| points.0);
        let heading =
            |name: &str, order: &str| html! { button type="button" data-first=(order) { (name) } };
        html! {
            .scroll { table #scoreboard {
                thead { tr {
                    th.number aria-sort="ascending" { (heading("Rank", "ascending")) }
                    th { (heading("Contestant", "ascending")) }
                    @for column in &columns { th.number { (heading(column.name, "descending")) } }
                    @if has_penalties { th.number { (heading("Penalty", "descending")) } }
                    th.number { (heading("Total", "descending")) }
                } }
                tbody { @for (place, standing) in report.ranking.iter().enumerate() { @let name = &standing.contestant; tr {
                    td.number data-key=(place) { (standing.rank.map_or("-".to_owned(), |rank| rank.to_string())) }
                    td.name { (self.name(name)) @if !is_public && by_contestant.contestant(name).late { " " span.muted { "late" } } }
                    @for column in &columns {
                        @let (points, submission) = (by_contestant.points(name, column).map(Points::new), by_contestant.find(name, column.name));
                        @let is_decided = by_contestant.decided_points(name, column.name).is_some();
                        @if submission.is_some() || is_decided {
                            td.number data-key=(key(points)) {
                                @if is_decided && !is_public { s.muted { (score(by_contestant.raw_points(name, column).map(Points), Points(0.0))) } " " }
                                (score(points, Points(0.0))) @if let Some(it) = submission { " " (badge(it.verdict)) }
                            }
                        } @else {
                            td.number.muted data-key="-2" { (absence(by_contestant, name, column.name)) }
                        }
                    }
                    @if has_penalties {
                        @let percent = by_contestant.decision(name).map(|it| it.penalty_percent).unwrap_or_default();
                        td.number data-key=(percent) { @if percent.0 > 0.0 { "−" (percent) "%" } }
                    }
                    td.number data-key=(key(standing.total)) { b { (score(standing.total, Points(0.0))) } @if max_total.0 > 0.0 { span.muted.wide { "/" (max_total) } } }
                } } }
            } }
        }
    }

    fn map(&self, problem: &str) -> Markup {
        let groups = self.report.problem(problem).map_or(&[][..], |it| &it.groups);
        html! {
            .scroll { .map {
                div { span.who {} @for group in groups { span.group.muted style=(width(&group.name, group.tests)) title=(group.name) { (label(&group.name)) } } }
                @for block in self.report.ranking.chunks(MAP_ROWS_IN_BLOCK) {
                    section style={ "contain-intrinsic-height:auto " (block.len() * 18) "px" } { @for standing in block { div {
                        span.who { (self.name(&standing.contestant)) }
                        @match self.by_contestant.find(&standing.contestant, problem) {
                            Some(submission) => (strip(self.report, submission)),
                            None => span.muted { (absence(self.by_contestant, &standing.contestant, problem)) },
                        }
                    } } }
                }
            } }
        }
    }
}

fn label(group: &str) -> &str {
    group.strip_prefix("secret/").unwrap_or(group)
}

/// A group is as wide as its tests, or as its label.
fn width(group: &str, tests: usize) -> String {
    format!("width:{}ch", text::width(label(group)).max(tests))
}

fn strip(report: &Report, submission: &Submission) -> Markup {
    html! {
        @if submission.tests.is_empty() { span.muted { (submission.verdict.meaning()) } }
        @for (group, tests) in report.grouped(submission) { span.group style=(width(group, tests.len())) {
            @for run in tests.chunk_by(|a, b| a.verdict == b.verdict) {
                b class=(run[0].verdict) title={ (run[0].name) @if let [_, .., last] = run { " to " (last.name) } } {
                    (glyph(run[0].verdict).to_string().repeat(run.len()))
                }
            }
        } }
    }
}
