//! What `--stress` found, for the teacher's scoreboard.
//!
//! The inputs are made from the tests, so they are hidden with them.

use maud::{Markup, html};

use super::contestant::data;
use super::{badge, path_of};
use crate::render::weak_tests::{self, Group, compact};
use crate::report::{Dispute, Report, Verdict};
use crate::text;
use crate::view::Secrets;

const INPUT_COLUMNS: usize = 40;
const HIDDEN: &str = "an input that is hidden with the tests";

pub fn section(report: &Report, secrets: Secrets) -> Markup {
    let sections = weak_tests::sections(report);
    html! {
        @if !sections.is_empty() { h2 { (weak_tests::TITLE) } }
        @for section in &sections {
            @let disputes = section.disputes();
            h3 { (section.headline()) }
            .weak {
                @for one in &section.groups { (group(one, secrets)) }
                @if !disputes.is_empty() { p.notice { (weak_tests::DISPUTE) } }
                @if secrets == Secrets::Shown { @for one in disputes { (dispute(one)) } }
                p.muted { (section.notes(secrets).join(" ")) }
            }
        }
        @if sections.iter().any(|section| !section.groups.is_empty()) {
            p.muted { (weak_tests::ADVICE) }
        }
    }
}

fn group(group: &Group<'_>, secrets: Secrets) -> Markup {
    let found = group.example;
    html! {
        details.mistake {
            summary {
                b.count { (group.contestants.len()) } " " (badge(found.verdict)) " "
                @match secrets {
                    Secrets::Shown => (summary(&found.input, &group.outcome(), &found.what_is_new)),
                    Secrets::Hidden => (HIDDEN),
                }
            }
            p { @for (place, name) in group.contestants.iter().enumerate() {
                @if place > 0 { ", " }
                a href=(path_of(name)) { (name) }
            } }
            @if secrets == Secrets::Shown {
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
