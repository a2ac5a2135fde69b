//! How a class did on one problem. A test that nearly everybody fails may be a bad test.

use std::collections::HashMap;

use maud::{Markup, html};

use crate::report::{ByContestant, Column, Points, Report, Submission, Verdict};

const BINS: usize = 5;
const HARDEST: usize = 5;

pub fn of_problem(
    report: &Report,
    by_contestant: &ByContestant<'_>,
    column: &Column<'_>,
) -> Markup {
    let handed_in =
        report.ranking.iter().filter_map(|it| by_contestant.find(&it.contestant, column.name));
    let mut points: Vec<f64> =
        handed_in.clone().filter_map(|it| by_contestant.points(&it.contestant, column)).collect();
    points.sort_by(f64::total_cmp);
    html! { @if points.len() > 1 { .columns.statistics { div { (spread(&points, column.worth().0)) } div { (hardest(handed_in)) } } } }
}

/// `points` are sorted. No points and all points have bars of their own.
fn spread(points: &[f64], worth: f64) -> Markup {
    let most = if worth > 0.0 { worth } else { points[points.len() - 1] };
    let mut counts = [0; BINS + 2];
    for share in points.iter().map(|points| points / most) {
        counts
            [if share > 1.0 - 1e-9 { BINS + 1 } else { (share * BINS as f64).ceil() as usize }] +=
            1;
    }
    let label = |bin: usize| match bin {
        0 => "0".to_owned(),
        BINS => format!("<{}", Points(most)),
        _ if bin > BINS => Points(most).to_string(),
        _ => format!("≤{}", Points(most * bin as f64 / BINS as f64)),
    };
    let (tallest, median) = (
        counts.iter().max().unwrap_or(&1),
        (points[(points.len() - 1) / 2] + points[points.len() / 2]) / 2.0,
    );
    html! {
        h4 { "Spread of points: median " (Points(median)) ", mean " (Points((points.iter().sum::<f64>() * 100.0 / points.len() as f64).round() / 100.0)) }
        .spread { @for (bin, count) in counts.iter().enumerate() { div {
            span { (count) } i style={ "height:" (count * 64 / tallest) "px" } {} span.muted { (label(bin)) }
        } } }
    }
}

fn hardest<'a>(submissions: impl Iterator<Item = &'a Submission>) -> Markup {
    // By name: its place, and how many ran and failed it.
    let mut tally: HashMap<&str, (usize, usize, usize)> = HashMap::new();
    let tests = submissions.flat_map(|it| it.tests.iter().enumerate());
    for (place, test) in
        tests.filter(|(_, test)| !matches!(test.verdict, Verdict::Skip | Verdict::Je))
    {
        let (_, ran, failed) = tally.entry(&test.name).or_insert((place, 0, 0));
        (*ran, *failed) = (*ran + 1, *failed + usize::from(test.verdict.is_failure()));
    }
    let mut failed: Vec<(&str, (usize, usize, usize))> =
        tally.into_iter().filter(|(_, (.., failed))| *failed > 0).collect();
    failed.sort_by_key(|(name, (place, _, failed))| (std::cmp::Reverse(*failed), *place, *name));
    html! {
        h4 { "Tests that most fail" }
        @if failed.is_empty() { p.muted { "Nobody fails a test." } }
        table { @for (name, (_, ran, failed)) in failed.iter().take(HARDEST) { tr {
            td { code { (name) } }
            td.number { (failed) " of " (ran) @if failed == ran && *ran > 1 { b { ": everybody" } } }
        } } }
    }
}
