//! Pages that work offline from disk: a scoreboard, and a page for each contestant that stands alone.

mod contestant;
mod drawing;
mod scoreboard;

use std::collections::HashMap;

use anyhow::Result;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::{glyph, isolation, verdicts_in};
use crate::report::{Report, Submission, Verdict};
use crate::{fingerprint, text};

pub const SCOREBOARD: &str = "index.html";
pub const CONTESTANTS: &str = "contestants";

/// Hands each page to `write` with its relative path, the scoreboard last.
pub fn pages(report: &Report, write: &mut dyn FnMut(&str, &str) -> Result<()>) -> Result<()> {
    let by_contestant = report.by_contestant();
    let mut ignored: HashMap<&str, Vec<&crate::report::Ignored>> = HashMap::new();
    for item in &report.ignored {
        ignored.entry(item.contestant.as_deref().unwrap_or_default()).or_default().push(item);
    }
    for standing in &report.ranking {
        let name = standing.contestant.as_str();
        let body = contestant::body(
            report,
            standing,
            &by_contestant,
            ignored.get(name).map_or(&[], Vec::as_slice),
        );
        write(&path_of(name), &page(name, body, None))?;
    }
    write(SCOREBOARD, &page("Scoreboard", scoreboard::body(report), Some(include_str!("sort.js"))))
}

/// A name that is not safe as it stands gets a fingerprint, so that no two share a page.
fn path_of(contestant: &str) -> String {
    let is_safe = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-' || c == '_';
    let slug: String = contestant
        .to_lowercase()
        .chars()
        .map(|c| if is_safe(c) { c } else { '-' })
        .take(60)
        .collect();
    match slug.trim_matches('-') {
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
        @if report.is_unconfined() { p.notice { "Judged without a sandbox: the programs could read the answers." } }
    }
}

fn footer(report: &Report) -> Markup {
    html! {
        footer {
            @for problem in &report.problems {
                p { (problem.name) ": tests from " (problem.tests) "; " (problem.scoring) "; weight " (problem.weight) "." }
            }
            p { "Judged by verdikt " (report.judge) "." @if let Some(isolation) = isolation(report) { " Sandbox: " (isolation) "." } }
        }
    }
}
