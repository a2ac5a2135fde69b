//! Pages that work offline from disk: a scoreboard, and a page for each contestant that stands alone.

mod contestant;
mod drawing;
mod scoreboard;
mod statistics;

use std::collections::HashMap;

use maud::{DOCTYPE, Markup, PreEscaped, html};
use unicode_normalization::char::is_combining_mark;

use super::{glyph, isolation, skipping, verdicts_in};
use crate::report::{ByContestant, Ignored, Report, Standing, Submission, Verdict};
use crate::{fingerprint, text};

pub const SCOREBOARD: &str = "index.html";
pub const CONTESTANTS: &str = "contestants";

#[derive(Clone, Copy, PartialEq)]
pub enum Audience {
    Teacher,
    Public,
}

pub struct Pages<'a> {
    report: &'a Report,
    by_contestant: ByContestant<'a>,
    ignored: HashMap<&'a str, Vec<&'a Ignored>>,
}

impl<'a> Pages<'a> {
    pub fn new(report: &'a Report) -> Self {
        let mut ignored: HashMap<&str, Vec<&Ignored>> = HashMap::new();
        for item in &report.ignored {
            ignored.entry(item.contestant.as_deref().unwrap_or_default()).or_default().push(item);
        }
        Self { report, by_contestant: report.by_contestant(), ignored }
    }

    pub fn of_contestant(&self, standing: &Standing) -> String {
        let ignored = self
            .ignored
            .get(self.by_contestant.author(&standing.contestant))
            .map_or(&[][..], Vec::as_slice);
        page(
            &standing.contestant,
            contestant::body(self.report, standing, &self.by_contestant, ignored),
            None,
        )
    }

    pub fn scoreboard(&self, audience: Audience) -> String {
        let title = self.report.title.as_deref().unwrap_or("Scoreboard");
        page(
            title,
            scoreboard::body(self.report, &self.by_contestant, title, audience),
            Some(include_str!("sort.js")),
        )
    }
}

/// A name that is not safe as it stands gets a fingerprint, so that no two share a page.
pub fn path_of(contestant: &str) -> String {
    let is_safe = |c: char| c.is_alphanumeric() || is_combining_mark(c) || c == '-' || c == '_';
    let slug: String = contestant
        .to_lowercase()
        .chars()
        .map(|c| if is_safe(c) { c } else { '-' })
        .take(60)
        .collect();
    match slug[..slug.floor_char_boundary(180)].trim_matches('-') {
        slug if slug == contestant && !slug.is_empty() => format!("{CONTESTANTS}/{slug}.html"),
        slug => format!("{CONTESTANTS}/{slug}_{}.html", &fingerprint::of(contestant)[..10]),
    }
}

fn page(title: &str, body: Markup, script: Option<&str>) -> String {
    let scripts = if script.is_some() { "; script-src 'unsafe-inline'" } else { "" };
    let markup = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content={ "default-src 'none'; style-src 'unsafe-inline'" (scripts) };
                title { (title) " - verdikt" }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body {
                (body)
                @if let Some(script) = script { script { (PreEscaped(script)) } }
            }
        }
    };
    // Escaping leaves control characters, which would reorder or hide text.
    text::printable(markup.into_string())
}

fn badge(verdict: Verdict) -> Markup {
    html! { abbr class={ "badge " (verdict) } title=(verdict.meaning()) { (verdict) } }
}

fn legend<'a>(submissions: impl IntoIterator<Item = &'a Submission>) -> Markup {
    html! {
        p.legend { @for verdict in verdicts_in(submissions) { span { b class={ "cell " (verdict) } { (glyph(verdict)) } " " (verdict.meaning()) } " " } }
    }
}

fn notices(report: &Report) -> Markup {
    html! {
        @if report.interrupted { p.notice { "Judging was interrupted: these results are incomplete." } }
        @if let Some(skipped) = skipping(report) { p.notice { "Skipped: " (skipped) "." } }
        @if report.is_unconfined() { p.notice { "Judged without a sandbox: the programs could read the answers." } }
    }
}

fn footer(report: &Report) -> Markup {
    html! {
        footer {
            @for problem in &report.problems {
                p { (problem.name) ": tests from " (problem.tests) "; " (problem.scoring) @for rule in &problem.rules { "; " (rule) } "; weight " (problem.weight) "." }
            }
            p { "Judged by verdikt " (report.judge) "." @if let Some(isolation) = isolation(report) { " Sandbox: " (isolation) "." } }
        }
    }
}
