//! One contestant's feedback. It shows nobody else's work, and links to nothing.

use maud::{Markup, html};

use super::{badge, drawing, footer, legend, notices};
use crate::render::{accepted, glyph, memory, peaks, remarks, score, time};
use crate::report::{
    ByContestant, Failure, Ignored, LimitsInfo, Report, Standing, Submission, TestResult, Verdict,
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
        (notices(report))
        @for (problem, ..) in report.columns() { section.card {
            @match by_contestant.find(&standing.contestant, problem) {
                Some(it) => (submission(report, it)),
                None => { h2 { (problem) } p.muted { "Missing: no file for this problem was found." } },
            }
        } }
        @if !ignored.is_empty() {
            h2 { "Files that were not judged" }
            ul { @for it in ignored { li { code { (it.path) } ": " (it.reason) } } }
        }
        (footer(report))
    }
}

fn submission(report: &Report, submission: &Submission) -> Markup {
    let limits = report.problem(&submission.problem).map(|problem| problem.limits);
    html! {
        header {
            h2 { (submission.problem) " " (badge(submission.verdict)) }
            p.total { (score(submission.score, submission.max_score)) }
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
            details open[submission.verdict == Verdict::Ce] { summary { "Compiler messages" } pre { (submission.compiler_output) } }
        }
        @if let Some(shrunk) = &submission.shrunk { (failure(&shrunk.title(), &shrunk.failure, true)) }
        @for (index, it) in submission.failures.iter().enumerate() { (failure(&format!("Test {}", it.test), it, index == 0)) }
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
    let class = |line: &str| match line.chars().next() {
        Some('-') => "AC",
        Some('+') => "WA",
        _ => "",
    };
    html! {
        details.failure open[is_open] {
            summary { (title) ": " (failure.verdict.meaning()) }
            p.message { (failure.message) }
            .columns { (data("Input", &failure.input)) (data("Expected", &failure.expected)) (data("Got", &failure.got)) }
            @if !failure.diff.is_empty() {
                h4 { "Difference" }
                pre { @for line in failure.diff.lines() { span class=(class(line)) { (line) } "\n" } }
            }
            @if !failure.stderr.is_empty() { (data("Standard error", &failure.stderr)) }
            @if !failure.explanation.is_empty() { h4 { "Why" } (drawing::explanation(&failure.explanation)) }
        }
    }
}
