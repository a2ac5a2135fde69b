//! One contestant's feedback. It links to nothing, so it can be sent on alone.

use maud::{Markup, html};

use super::{badge, conditions, drawing, footer, legend};
use crate::gradesheet::{Hold, Status};
use crate::render::words::{self, memory, score, sign, time};
use crate::render::{Peaks, passed};
use crate::report::{Diagnosis, LimitsInfo, SourceText, TestDetail, Verdict};
use crate::view::{ContestantView, ProblemView, SubmissionView, TestView};

pub fn body(view: &ContestantView<'_>) -> Markup {
    html! {
        header {
            h1 { (view.contestant.name) }
            p.total { (score(view.total, view.max_total)) }
        }
        @if let Some(title) = view.overview.conditions.title { p.muted { (title) } }
        (conditions(&view.overview.conditions))
        @if view.contestant.late { p.notice { "The platform marks this work as late." } }
        @if let Some(decided) = &view.decided {
            p.notice.message { b { "Decided: " } (words::decision(decided)) }
        }
        @for own in &view.problems { section.card { (problem(own)) } }
        @if !view.ignored.is_empty() {
            h2 { "Files that were not judged" }
            ul { @for file in view.ignored { li { code { (file.path) } ": " (file.reason) } } }
        }
        (footer(&view.overview))
    }
}

fn problem(problem: &ProblemView<'_>) -> Markup {
    let column = problem.column;
    html! {
        @match &problem.submission {
            Some(submission) if !submission.may_be_other_file => header {
                h2 { (column.name) " " (badge(submission.verdict)) }
                p.total {
                    @if column.weight != 1.0 {
                        span.muted.raw {
                            (score(submission.score, submission.max_score)) " counts as "
                        }
                    }
                    (score(problem.tested.points(), column.worth()))
                }
            },
            _ => h2 { (column.name) },
        }
        @match problem.tested {
            Status::Missing => p.muted { "Missing: no file for this problem was found." },
            Status::Held(Hold::UnjudgedFile) => p.notice {
                "Not judged: your work for this problem could not be run as you handed it in, or \
                 may be another file. So the tests give no score."
            },
            _ => {},
        }
        @if let Some(own) = &problem.submission { (submission(own)) }
    }
}

fn submission(submission: &SubmissionView<'_>) -> Markup {
    html! {
        p.muted {
            code { (submission.source) } " " (submission.compiler.unwrap_or(submission.language))
        }
        @if submission.first_failure().is_none() && !submission.message.is_empty() {
            p.message { (submission.message) }
        }
        @for note in &submission.notes { p.notice { "Note: " (note) "." } }
        @if !submission.groups.is_empty() {
            @for (name, tests) in &submission.groups { (group(name, tests, submission)) }
            (legend(submission.tests().map(|test| test.verdict).collect()))
            details { summary { "Every test" } (table(submission)) }
        }
        @if !submission.compiler_output.is_empty() {
            details open[submission.verdict != Verdict::Ac] {
                summary { "Compiler messages" }
                pre.drawn { (submission.compiler_output) }
            }
        }
        @if let Some(found) = &submission.diagnosis { (diagnosis(found)) }
        @if let Some(shrunk) = &submission.shrunk {
            (detail(&words::shrunk_title(shrunk), &shrunk.failure, true))
        }
        @if let Some(found) = &submission.counterexample {
            (detail(words::COUNTEREXAMPLE_TITLE, found, true))
            p.notice { (words::COUNTEREXAMPLE_NOTE) }
        }
        @for (place, test) in submission.details.iter().enumerate() {
            (detail(&format!("Test {}", test.test), test, place == 0))
        }
        @for file in submission.sources { (source(file, submission.diagnosis.as_ref())) }
    }
}

fn diagnosis(diagnosis: &Diagnosis) -> Markup {
    html! {
        .failure {
            p {
                @if diagnosis.variable.is_empty() {
                    b { "Run again with checks, on test " (diagnosis.test) ": " }
                } @else {
                    b { "Compiled again with checks: " }
                }
                (words::diagnosis(diagnosis))
            }
            @if let Some(line) = diagnosis.line {
                pre { span.muted { (line) " | " } (diagnosis.source_line) }
            }
            @if !diagnosis.detail.is_empty() { p.message.muted { (diagnosis.detail) } }
        }
    }
}

/// With the line of the error marked, if that is in this file.
fn source(file: &SourceText, diagnosis: Option<&Diagnosis>) -> Markup {
    let marked = diagnosis.filter(|found| found.file == file.name).and_then(|found| found.line);
    html! {
        details.failure open[marked.is_some()] {
            summary { "Source: " code { (file.name) } }
            pre.source { @for (number, line) in (1..).zip(file.text.lines()) {
                @let is_marked = marked == Some(number);
                span.line.WA[is_marked] data-line=(number) {
                    @if is_marked { mark { (line) } } @else { (line) }
                    "\n"
                }
            } }
        }
    }
}

/// The line that starts with `?` becomes a mark within the two lines that it points at.
fn diff(diff: &str) -> Markup {
    let (pointers, lines): (Vec<&str>, Vec<&str>) =
        diff.lines().partition(|line| line.starts_with('?'));
    let column = pointers.first().and_then(|line| line.find('^'));
    let first_with = |sign: char| lines.iter().position(|line| line.starts_with(sign));
    let pointed_at = [first_with('-'), first_with('+')];
    html! {
        pre.drawn { @for (place, line) in lines.iter().enumerate() {
            span.AC[line.starts_with('-')].WA[line.starts_with('+')] {
                @match column {
                    Some(column) if pointed_at.contains(&Some(place)) => (marked_from(line, column)),
                    _ => (line),
                }
            }
            "\n"
        } }
    }
}

/// Marks the rest of the token that has a character at `column`.
fn marked_from(line: &str, column: usize) -> Markup {
    let Some((start, first)) = line.char_indices().nth(column) else { return html! { (line) } };
    let (same, rest) = line.split_at(start);
    let length = rest.find(' ').unwrap_or(rest.len()).max(first.len_utf8());
    let (token, later) = rest.split_at(length);
    html! { (same) mark { (token) } (later) }
}

fn group(name: &str, tests: &[TestView<'_>], submission: &SubmissionView<'_>) -> Markup {
    let limits = submission.limits;
    let Peaks { cpu_ms, memory_kib } = Peaks::of_group(tests);
    html! {
        .results {
            div { b { (name) } " " span.muted { (passed(tests, submission)) } }
            .grid { @for test in tests {
                @let title = format!("{}: {}", test.name, test.verdict.meaning());
                b class={ "cell " (test.verdict) } title=(title) { (sign(test.verdict)) }
            } }
            .gauge {
                (time(cpu_ms))
                @if let Some(LimitsInfo { cpu_ms: most, .. }) = limits {
                    (share_of(&time(most as f64), cpu_ms / most as f64))
                }
            }
            .gauge {
                (memory(memory_kib))
                @if let Some(LimitsInfo { memory_mib: most, .. }) = limits {
                    (share_of(&format!("{most} MiB"), memory_kib as f64 / 1024.0 / most as f64))
                }
            }
        }
    }
}

fn share_of(limit: &str, share: f64) -> Markup {
    let percent = (share * 100.0).clamp(1.0, 100.0);
    html! {
        span.muted { " of " (limit) }
        .track { div style=(format!("width:{percent:.0}%")) {} }
    }
}

fn table(submission: &SubmissionView<'_>) -> Markup {
    html! {
        .scroll { table {
            thead { tr {
                th { "Test" }
                th { "Verdict" }
                th.number { "CPU" }
                th.number { "Memory" }
                th { "Message" }
            } }
            tbody { @for test in submission.tests() { tr {
                td { (test.name) }
                td { (badge(test.verdict)) }
                td.number { (time(test.cpu_ms)) @if test.close_call { " (close)" } }
                td.number { (memory(test.memory_kib)) }
                td { (test.message) }
            } } }
        } }
    }
}

fn detail(title: &str, test: &TestDetail, is_open: bool) -> Markup {
    html! {
        details.failure open[is_open] {
            summary { (title) ": " (test.verdict.meaning()) }
            p.message { (test.message) }
            @if !test.team_message.is_empty() && test.team_message != test.message {
                p.notice { (test.team_message) }
            }
            .columns {
                (data("Input", &test.input))
                @if test.dialogue.is_empty() {
                    (data("Expected", &test.expected))
                    (data("Got", &test.got))
                } @else {
                    (data("The end of the dialogue (> sent, < received)", &test.dialogue))
                }
            }
            @if test.has_useful_diff() { h4 { "Difference" } (diff(&test.diff)) }
            @if !test.stderr.is_empty() { h4 { "Standard error" } pre.drawn { (test.stderr) } }
            @if !test.explanation.is_empty() {
                h4 { "Why" }
                (drawing::explanation(&test.explanation))
            }
        }
    }
}

pub(super) fn data(label: &str, content: &str) -> Markup {
    html! {
        div {
            h4 { (label) }
            pre { @if content.is_empty() { span.muted { "(nothing)" } } (content) }
        }
    }
}
