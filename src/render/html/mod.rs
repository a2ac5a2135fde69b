//! Pages that work offline from disk: a scoreboard, and a page for each contestant.

mod advice;
mod contestant;
mod drawing;
mod scoreboard;
mod statistics;
mod weak_tests;

use std::collections::BTreeSet;

use maud::{DOCTYPE, Markup, PreEscaped, html};
use unicode_normalization::char::is_combining_mark;

use super::words;
use crate::gradesheet::{Conditions, Gradesheet};
use crate::report::Verdict;
use crate::view::{ContestantView, Overview, Secrets};
use crate::{fingerprint, text};

pub const SCOREBOARD: &str = "index.html";
pub const CONTESTANTS: &str = "contestants";

/// Who a scoreboard is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Readers {
    Teacher(Secrets),
    Public,
}

pub fn contestant_page(view: &ContestantView<'_>) -> String {
    page(&view.contestant.name, contestant::body(view), None)
}

pub fn scoreboard_page(sheet: &Gradesheet<'_>, readers: Readers) -> String {
    let title = sheet.conditions.title.unwrap_or("Scoreboard");
    page(title, scoreboard::body(sheet, title, readers), Some(include_str!("sort.js")))
}

/// A name that is not safe as it stands gets a fingerprint, so that no two share a page.
pub fn path_of(contestant: &str) -> String {
    let mut slug = String::new();
    for c in contestant.to_lowercase().chars().take(60) {
        let is_safe = c.is_alphanumeric() || is_combining_mark(c) || c == '_';
        slug.push(if is_safe { c } else { '-' });
    }
    let slug = slug[..slug.floor_char_boundary(180)].trim_matches('-');
    if slug == contestant && !slug.is_empty() {
        format!("{CONTESTANTS}/{slug}.html")
    } else {
        format!("{CONTESTANTS}/{slug}_{}.html", &fingerprint::of(contestant)[..10])
    }
}

fn page(title: &str, body: Markup, script: Option<&str>) -> String {
    let mut policy = "default-src 'none'; style-src 'unsafe-inline'".to_owned();
    if script.is_some() {
        policy += "; script-src 'unsafe-inline'";
    }
    let markup = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(policy);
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

fn legend(verdicts: BTreeSet<Verdict>) -> Markup {
    html! {
        p.legend { @for verdict in verdicts {
            span { b class={ "cell " (verdict) } { (words::sign(verdict)) } " " (verdict.meaning()) }
            " "
        } }
    }
}

/// What makes this grading less than a full one.
fn conditions(conditions: &Conditions<'_>) -> Markup {
    html! {
        @if conditions.interrupted {
            p.notice { "Judging was interrupted: these results are incomplete." }
        }
        @if let Some(tests) = words::skipped_tests(conditions) { p.notice { "Skipped: " (tests) "." } }
        @if conditions.is_unconfined() {
            p.notice { "Judged without a sandbox: the programs could read the answers." }
        }
    }
}

fn footer(overview: &Overview<'_>) -> Markup {
    html! {
        footer {
            @for problem in &overview.problems { p {
                (problem.name) ": tests from " (problem.origin.unwrap_or("a hidden set"))
                "; " (problem.scoring)
                @for rule in problem.rules { "; " (rule) }
                "; weight " (problem.weight) "."
            } }
            p {
                "Judged by verdikt " (overview.conditions.judge) "."
                @if let Some(isolation) = words::isolation(&overview.conditions) { " Sandbox: " (isolation) "." }
            }
        }
    }
}
