//! One contestant's feedback. It shows nobody else's work, and links to nothing.

use maud::{Markup, html};

use super::{badge, drawing, footer, legend, notices};
use crate::render::{accepted, decisions, glyph, memory, peaks, remarks, score, time};
use crate::report::{
    ByContestant, Column, Diagnosis, Failure, Ignored, LimitsInfo, Points, Report, SourceText,
    Standing, Submission, TestResult, Verdict,
};

pub fn body(
    report: &Report,
    standing: &Standing,
    by_contestant: &ByContestant<'_>,
    ignored: &[&Ignored],
) -> Markup {
    html! {
        header {
            h1 { (standing.contestant) }
            p.total { (score(standing.total, report.max_total())) }
        }
        @if let Some(title) = &report.title { p.muted { (title) } }
        (notices(report))
        @if by_contestant.contestant(&standing.contestant).late { p.notice { "The platform marks this work as late." } }
        @if let Some(summary) = decisions::summary(report, by_contestant, standing) { p.notice.message { b { "Decided: " } (summary) } }
        @for column in report.columns() { section.card {
            @match by_contestant.find(&standing.contestant, column.name) {
                Some(it) => (submission(report, it, &column)),
                None => {
                    h2 { (column.name) }
                    @if by_contestant.unjudged(&standing.contestant, column.name).is_empty() {
                        p.muted { "Missing: no file for this problem was found." }
                    } @else {
                        p.notice { "Not judged: a file listed below may be for this problem, so the tests give no score." }
                    }
                },
            }
        } }
        @if !ignored.is_empty() {
            h2 { "Files that were not judged" }
            ul { @for it in ignored { li { code { (it.path) } ": " (it.reason) } } }
        }
        (footer(report))
    }
}

fn submission(report: &Report, submission: &Submission, column: &Column<'_>) -> Markup {
    let limits = report.problem(&submission.problem).map(|problem| problem.limits);
    html! {
        header {
            h2 { (submission.problem) " " (badge(submission.verdict)) }
            p.total {
                @if column.weight != 1.0 { span.muted.raw { (score(submission.score, submission.max_score)) " counts as " } }
                (score(submission.score.map(|it| Points(it.0 * column.weight)), column.worth()))
            }
        }
        p.muted { code { (submission.source) } " " (report.compilers.get(&submission.language).unwrap_or(&submission.language)) }
        @if submission.failures.is_empty() && !submission.message.is_empty() { p.message { (submission.message) } }
        @for remark in remarks(submission) { p.notice { "Note: " (remark) "." } }
        @if !submission.tests.is_empty() {
            @for (name, tests) in report.grouped(submission) { (group(name, tests, limits)) }
            (legend([submission]))
            details { summary { "Every test" } (table(&submission.tests)) }
        }
        @if !submission.compiler_output.is_empty() {
            details open[submission.verdict == Verdict::Ce] { summary { "Compiler messages" } pre.drawn { (submission.compiler_output) } }
        }
        @if let Some(it) = &submission.diagnosis { (diagnosis(it)) }
        @if let Some(shrunk) = &submission.shrunk { (failure(&shrunk.title(), &shrunk.failure, true)) }
        @for (index, it) in submission.details().enumerate() { (failure(&format!("Test {}", it.test), it, index == 0)) }
        @for file in &submission.sources { (source(file, submission.diagnosis.as_ref().filter(|it| it.file == file.name).and_then(|it| it.line))) }
    }
}

fn diagnosis(diagnosis: &Diagnosis) -> Markup {
    html! {
        .failure {
            p { b { "Run again with checks, on test " (diagnosis.test) ": " } (diagnosis.summary()) }
            @if let Some(line) = diagnosis.line { pre { span.muted { (line) " | " } (diagnosis.source_line) } }
            @if !diagnosis.detail.is_empty() { p.message.muted { (diagnosis.detail) } }
        }
    }
}

fn source(file: &SourceText, marked: Option<usize>) -> Markup {
    html! {
        details.failure open[marked.is_some()] {
            summary { "Source: " code { (file.name) } }
            pre.source { @for (number, line) in (1..).zip(file.text.lines()) {
                span.line.WA[marked == Some(number)] data-line=(number) { @if marked == Some(number) { mark { (line) } } @else { (line) } "\n" }
            } }
        }
    }
}

/// The line that starts with `?` becomes a mark within the lines that it points at.
fn diff(diff: &str) -> Markup {
    let lines: Vec<&str> = diff.lines().collect();
    let column = lines.iter().find(|line| line.starts_with('?')).and_then(|line| line.find('^'));
    let first = |sign: char| lines.iter().position(|line| line.starts_with(sign));
    html! {
        pre.drawn { @for (index, line) in lines.iter().enumerate().filter(|(_, line)| !line.starts_with('?')) {
            @let start = column.filter(|_| [first('-'), first('+')].contains(&Some(index))).and_then(|it| line.char_indices().nth(it));
            @let (same, rest) = line.split_at(start.map_or(line.len(), |(at, _)| at));
            @let (token, later) = rest.split_at(rest.find(' ').unwrap_or(rest.len()).max(start.map_or(0, |(_, c)| c.len_utf8())));
            span.AC[line.starts_with('-')].WA[line.starts_with('+')] { (same) @if !token.is_empty() { mark { (token) } } (later) } "\n"
        } }
    }
}

fn group(name: &str, tests: &[TestResult], limits: Option<LimitsInfo>) -> Markup {
    let (cpu, kib) = peaks(tests);
    let gauge = |used: String, share: Option<(f64, String)>| {
        html! {
            .gauge {
                (used)
                @if let Some((share, limit)) = share {
                    span.muted { " of " (limit) }
                    .track { div style={ "width:" (format!("{:.0}", (share * 100.0).clamp(1.0, 100.0))) "%" } {} }
                }
            }
        }
    };
    html! {
        .results {
            div { b { (name) } " " span.muted { (accepted(tests)) "/" (tests.len()) } }
            .grid { @for test in tests { b class={ "cell " (test.verdict) } title={ (test.name) ": " (test.verdict.meaning()) } { (glyph(test.verdict)) } } }
            (gauge(time(cpu), limits.map(|it| (cpu / it.cpu_ms as f64, time(it.cpu_ms as f64)))))
            (gauge(memory(kib), limits.map(|it| (kib as f64 / 1024.0 / it.memory_mib as f64, format!("{} MiB", it.memory_mib)))))
        }
    }
}

fn table(tests: &[TestResult]) -> Markup {
    html! {
        .scroll { table {
            thead { tr { th { "Test" } th { "Verdict" } th.number { "CPU" } th.number { "Memory" } th { "Message" } } }
            tbody { @for test in tests { tr {
                td { (test.name) }
                td { (badge(test.verdict)) }
                td.number { (time(test.cpu_ms)) @if test.close_call { " (close)" } }
                td.number { (memory(test.memory_kib)) }
                td { (test.message) }
            } } }
        } }
    }
}

fn failure(title: &str, failure: &Failure, is_open: bool) -> Markup {
    let data = |label: &str, content: &str| html! { div { h4 { (label) } pre { @if content.is_empty() { span.muted { "(nothing)" } } (content) } } };
    html! {
        details.failure open[is_open] {
            summary { (title) ": " (failure.verdict.meaning()) }
            p.message { (failure.message) }
            @if !failure.team_message.is_empty() && failure.team_message != failure.message { p.notice { (failure.team_message) } }
            .columns {
                (data("Input", &failure.input))
                @if failure.dialogue.is_empty() { (data("Expected", &failure.expected)) (data("Got", &failure.got)) }
                @else { (data("The end of the dialogue (> sent, < received)", &failure.dialogue)) }
            }
            @if failure.has_telling_diff() { h4 { "Difference" } (diff(&failure.diff)) }
            @if !failure.stderr.is_empty() { h4 { "Standard error" } pre.drawn { (failure.stderr) } }
            @if !failure.explanation.is_empty() { h4 { "Why" } (drawing::explanation(&failure.explanation)) }
        }
    }
}
