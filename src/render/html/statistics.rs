//! How a class did on one problem. A test that nearly everybody fails may be a bad test.

use std::cmp::Reverse;
use std::collections::HashMap;

use maud::{Markup, html};

use crate::gradesheet::Gradesheet;
use crate::report::{Points, Submission, Verdict};

/// Between no points and all points, which have bars of their own.
const BINS: usize = 5;
const BAR_PIXELS: usize = 64;
const HARDEST: usize = 5;

struct TestCount<'a> {
    name: &'a str,
    /// Among the problem's tests.
    place: usize,
    ran: usize,
    failed: usize,
}

/// Of the problem in the column at `place`.
pub fn of_problem(sheet: &Gradesheet<'_>, place: usize) -> Markup {
    let mut submissions = Vec::new();
    let mut points = Vec::new();
    for cell in sheet.rows.iter().map(|row| &row.cells[place]) {
        if let Some(submission) = cell.submission() {
            submissions.push(submission);
            points.extend(cell.status.points().map(|points| points.0));
        }
    }
    points.sort_by(f64::total_cmp);
    html! {
        @if points.len() > 1 {
            .columns.statistics {
                div { (spread(&points, sheet.columns[place].worth().0)) }
                div { (hardest(&submissions)) }
            }
        }
    }
}

/// `points` are sorted, and there are some.
fn spread(points: &[f64], worth: f64) -> Markup {
    let most = if worth > 0.0 { worth } else { points[points.len() - 1] };
    let mut counts = [0; BINS + 2];
    for share in points.iter().map(|points| points / most) {
        let bin = if share > 1.0 - 1e-9 { BINS + 1 } else { (share * BINS as f64).ceil() as usize };
        counts[bin] += 1;
    }
    let label = |bin: usize| match bin {
        0 => "0".to_owned(),
        BINS => format!("<{}", Points(most)),
        _ if bin > BINS => Points(most).to_string(),
        _ => format!("≤{}", Points(most * bin as f64 / BINS as f64)),
    };

    let tallest = counts.iter().max().unwrap_or(&1);
    let median = (points[(points.len() - 1) / 2] + points[points.len() / 2]) / 2.0;
    let mean = (points.iter().sum::<f64>() * 100.0 / points.len() as f64).round() / 100.0;
    html! {
        h4 { "Spread of points: median " (Points(median)) ", mean " (Points(mean)) }
        .spread { @for (bin, count) in counts.iter().enumerate() { div {
            span { (count) }
            i style={ "height:" (count * BAR_PIXELS / tallest) "px" } {}
            span.muted { (label(bin)) }
        } } }
    }
}

fn hardest(submissions: &[&Submission]) -> Markup {
    let mut by_name: HashMap<&str, TestCount<'_>> = HashMap::new();
    for submission in submissions {
        for (place, test) in submission.tests.iter().enumerate() {
            if !matches!(test.verdict, Verdict::Skip | Verdict::Je) {
                let name = &test.name;
                let count =
                    by_name.entry(name).or_insert(TestCount { name, place, ran: 0, failed: 0 });
                count.ran += 1;
                count.failed += usize::from(test.verdict.is_failure());
            }
        }
    }
    let mut tests: Vec<TestCount<'_>> = by_name.into_values().collect();
    tests.retain(|test| test.failed > 0);
    tests.sort_by_key(|test| (Reverse(test.failed), test.place, test.name));

    html! {
        h4 { "Tests that most fail" }
        @if tests.is_empty() { p.muted { "Nobody fails a test." } }
        table { @for TestCount { name, ran, failed, .. } in tests.iter().take(HARDEST) { tr {
            td { code { (name) } }
            td.number { (failed) " of " (ran) @if failed == ran && *ran > 1 { b { ": everybody" } } }
        } } }
    }
}
