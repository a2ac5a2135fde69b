//! The parts of the scoreboard that only the teacher gets: the class's mistakes, and the notices.

use maud::{Markup, html};

use super::{badge, path_of};
use crate::gradesheet::Gradesheet;
use crate::mistakes::{Case, Mistake, Mistakes};
use crate::notice;
use crate::render::mistakes::Section;
use crate::render::suggestions::{self, Length};
use crate::render::{mistakes, words};
use crate::text;
use crate::view::Secrets;

/// A section's further groups are folded away.
const OPEN_GROUPS: usize = 3;

pub fn mistakes(sheet: &Gradesheet<'_>, secrets: Secrets) -> Markup {
    let all = Mistakes::of(sheet, secrets);
    let sections = mistakes::sections(sheet, &all);
    html! {
        @if !sections.is_empty() {
            h2 { (mistakes::TITLE) }
            .mistakes { @for section in &sections {
                @let (open, folded) = section.mistakes.split_at(open_groups(section));
                b { (section.problem.unwrap_or("Several problems")) }
                div {
                    @for one in open { (mistake(one)) }
                    @if !folded.is_empty() {
                        details {
                            summary.muted { (text::count(folded.len(), "smaller group")) }
                            @for one in folded { (mistake(one)) }
                        }
                    }
                }
            } }
        }
    }
}

/// The largest group, and those after it that are not of one submission alone.
fn open_groups(section: &Section<'_, '_>) -> usize {
    let shared = section.mistakes.iter().filter(|mistake| mistake.cases.len() > 1);
    shared.count().clamp(1, OPEN_GROUPS)
}

fn mistake(mistake: &Mistake<'_>) -> Markup {
    let case = &mistake.cases[0];
    let problems = mistake.problems();
    html! {
        details.mistake {
            summary {
                b.count { (mistake.cases.len()) } " " (badge(case.verdict)) " "
                (mistakes::summary(mistake))
            }
            p { @for (place, name) in mistake.contestants().into_iter().enumerate() {
                @if place > 0 { ", " }
                a href=(path_of(name)) { (name) }
            } }
            @if problems.len() > 1 { p.muted { "In " (problems.join(", ")) "." } }
            (example(case))
        }
    }
}

fn example(case: &Case<'_>) -> Markup {
    html! {
        @if let Some(example) = mistakes::example(case) {
            p.muted { "For example, " (case.contestant) "'s " (case.problem) ": " code { (example) } }
        }
        @if let Some(test) = &case.test {
            .columns {
                div { h4 { "Input" } pre { (test.input) } }
                div { h4 { "Expected" } pre { (test.expected) } }
                div { h4 { "Got" } pre { (test.got) } }
            }
        }
    }
}

pub fn needs_attention(sheet: &Gradesheet<'_>, groups: &[notice::Group]) -> Markup {
    let lines = suggestions::lines_to_paste(sheet, groups, Length::Whole);
    html! {
        @if !groups.is_empty() {
            h2 { "Needs attention" }
            ul { @for group in groups {
                @if group.is_large() {
                    li { (group.notices[0]) details {
                        summary { (words::like_this(group)) }
                        ul { @for notice in &group.notices { li { (notice) } } }
                    } }
                } @else {
                    @for notice in &group.notices { li { (notice) } }
                }
            } }
        }
        @if !lines.is_empty() {
            details {
                summary { "Lines for the course file" }
                p { (suggestions::ADVICE) }
                pre { (lines.join("\n")) }
            }
        }
    }
}
