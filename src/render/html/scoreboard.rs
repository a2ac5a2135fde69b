//! The teacher's page: the ranking, and a map of contestants by tests.

use maud::{Markup, html};

use super::{badge, footer, legend, notices, path_of};
use crate::render::{flags, glyph, score};
use crate::report::{Points, Report, Submission};
use crate::text;

/// The browser lays out only the blocks that are in view, which keeps a large class quick.
const MAP_ROWS_IN_BLOCK: usize = 50;

pub fn body(report: &Report) -> Markup {
    let attention: Vec<String> = report.warnings.iter().cloned().chain(flags(report)).collect();
    html! {
        header {
            h1 { "Scoreboard" }
            p.muted { (text::count(report.ranking.len(), "contestant")) ", " (text::count(report.submissions.len(), "submission")) }
        }
        (notices(report))
        @if let Some(shard) = &report.shard { p.notice { "Only shard " (shard.index) " of " (shard.count) "." } }
        (ranking(report))
        @if !attention.is_empty() {
            h2 { "Needs attention" }
            ul { @for item in &attention { li { (item) } } }
        }
        h2 { "Every test" }
        (legend(&report.submissions))
        @for (problem, ..) in report.columns() { (map(report, problem)) }
        @if !report.ignored.is_empty() {
            details {
                summary { (text::count(report.ignored.len(), "file")) " not judged" }
                ul { @for it in &report.ignored { li { code { (it.path) } ": " (it.reason) } } }
            }
        }
        (footer(report))
    }
}

fn ranking(report: &Report) -> Markup {
    let (columns, by_contestant, max_total) =
        (report.columns(), report.by_contestant(), report.max_total());
    let key = |points: Option<Points>| points.map_or(-1.0, |points| points.0);
    let heading =
        |name: &str, order: &str| html! { button type="button" data-first=(order) { (name) } };
    html! {
        .scroll { table #scoreboard {
            thead { tr {
                th.number aria-sort="ascending" { (heading("Rank", "ascending")) }
                th { (heading("Contestant", "ascending")) }
                @for (problem, ..) in &columns { th.number { (heading(problem, "descending")) } }
                th.number { (heading("Total", "descending")) }
            } }
            tbody { @for (place, standing) in report.ranking.iter().enumerate() { tr {
                td.number data-key=(place) { (standing.rank.map_or("-".to_owned(), |rank| rank.to_string())) }
                td.name { a href=(path_of(&standing.contestant)) { (standing.contestant) } }
                @for (problem, ..) in &columns {
                    @match by_contestant.find(&standing.contestant, problem) {
                        Some(it) => td.number data-key=(key(it.score)) { (score(it.score, Points(0.0))) " " (badge(it.verdict)) },
                        None => td.number.muted data-key="-2" { "missing" },
                    }
                }
                td.number data-key=(key(standing.total)) { b { (score(standing.total, Points(0.0))) } @if max_total.0 > 0.0 { span.muted.wide { "/" (max_total) } } }
            } } }
        } }
    }
}

fn map(report: &Report, problem: &str) -> Markup {
    let by_contestant = report.by_contestant();
    let groups = report.problem(problem).map_or(&[][..], |it| &it.groups);
    html! {
        h3 { (problem) }
        .scroll { .map {
            div { span.who {} @for group in groups { span.group.muted style={ "width:" (group.tests) "ch" } title=(group.name) { (group.name) } } }
            @for block in report.ranking.chunks(MAP_ROWS_IN_BLOCK) {
                section style={ "contain-intrinsic-height:auto " (block.len() * 18) "px" } { @for standing in block { div {
                    a.who href=(path_of(&standing.contestant)) { (standing.contestant) }
                    @match by_contestant.find(&standing.contestant, problem) {
                        Some(submission) => (strip(report, submission)),
                        None => span.muted { "missing" },
                    }
                } } }
            }
        } }
    }
}

fn strip(report: &Report, submission: &Submission) -> Markup {
    html! {
        @if submission.tests.is_empty() { span.muted { (submission.verdict.meaning()) } }
        @for (_, tests) in report.grouped(submission) { span.group {
            @for run in tests.chunk_by(|a, b| a.verdict == b.verdict) {
                b class=(run[0].verdict) title={ (run[0].name) @if let [_, .., last] = run { " to " (last.name) } } {
                    (glyph(run[0].verdict).to_string().repeat(run.len()))
                }
            }
        } }
    }
}
