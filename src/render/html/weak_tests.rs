//! What `--stress` found, for the teacher's scoreboard.

use maud::{Markup, html};

use super::contestant::data;
use super::{badge, path_of};
use crate::render::weak_tests::{self, compact};
use crate::report::{Dispute, Verdict};
use crate::text;
use crate::view::{FailingInput, SearchView};

const INPUT_COLUMNS: usize = 40;
const HIDDEN: &str = "an input that is hidden with the tests";

pub fn section(searches: &[SearchView<'_>]) -> Markup {
    html! {
        @if !searches.is_empty() { h2 { (weak_tests::TITLE) } }
        @for search in searches {
            h3 { (weak_tests::headline(search)) }
            .weak {
                @for one in &search.failing { (failing_input(one)) }
                @if !search.questions.is_empty() {
                    p.notice { (weak_tests::QUESTION) }
                    @for one in &search.questions { (failing_input(one)) }
                    p.muted { (weak_tests::HOW_TO_SETTLE) }
                }
                @if search.has_disputes { p.notice { (weak_tests::DISPUTE) } }
                @for one in &search.disputes { (dispute(one)) }
                p.muted { (weak_tests::notes(search).join(" ")) }
            }
        }
        @if searches.iter().any(|search| !search.failing.is_empty()) {
            p.muted { (weak_tests::ADVICE) }
        }
    }
}

fn failing_input(input: &FailingInput<'_>) -> Markup {
    html! {
        details.mistake {
            summary {
                b.count { (input.contestants.len()) } " " (badge(input.verdict)) " "
                @match input.example {
                    Some(found) => {
                        (summary(&found.input, &weak_tests::outcome(input, found), &weak_tests::remarks(found)))
                    },
                    None => (HIDDEN),
                }
            }
            p { @for (place, name) in input.contestants.iter().enumerate() {
                @if place > 0 { ", " }
                a href=(path_of(name)) { (name) }
            } }
            @if let Some(found) = input.example {
                .columns {
                    (excerpt("Input", &found.input))
                    (excerpt("Expected", &found.expected))
                    @if found.verdict == Verdict::Wa { (excerpt("Got", &found.got)) }
                }
            }
        }
    }
}

fn dispute(dispute: &Dispute) -> Markup {
    let outcome = weak_tests::dispute_outcome(dispute);
    html! {
        details.mistake {
            summary { (summary(&dispute.input, &outcome, &dispute.what_is_new)) }
            .columns {
                (excerpt("Input", &dispute.input))
                (excerpt("The reference", &dispute.expected))
                (excerpt("Most of the class", &dispute.got))
            }
        }
    }
}

fn summary(input: &str, outcome: &str, what_is_new: &[String]) -> Markup {
    html! {
        code { (compact(input, INPUT_COLUMNS)) } " " (outcome)
        @if !what_is_new.is_empty() { " " span.muted { "(" (what_is_new.join("; ")) ")" } }
    }
}

fn excerpt(label: &str, content: &str) -> Markup {
    data(label, &text::excerpt(content, 100, 8 << 10))
}
