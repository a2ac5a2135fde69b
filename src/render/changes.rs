//! Who has changed between two gradings, from what to what, and on which tests.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::score;
use crate::report::{Points, Report, Submission, Verdict};
use crate::text;

pub struct Change {
    pub summary: String,
    pub details: Vec<String>,
}

pub fn between(old: &Report, new: &Report) -> Vec<Change> {
    let sides = [old, new].map(|report| {
        (
            report,
            report.by_contestant(),
            report.ranking.iter().map(|it| (&it.contestant, it.total)).collect::<HashMap<_, _>>(),
        )
    });
    let names: BTreeSet<&String> =
        sides.iter().flat_map(|(.., totals)| totals.keys().copied()).collect();
    let problems: BTreeSet<&str> =
        [old, new].into_iter().flat_map(Report::columns).map(|column| column.name).collect();
    let change = |name: &String| {
        let [before, after] = sides.each_ref().map(|(report, _, totals)| {
            totals.get(name).map_or("absent".to_owned(), |total| score(*total, report.max_total()))
        });
        let mut details = Vec::new();
        for problem in &problems {
            let [before, after] =
                sides.each_ref().map(|(_, results, _)| results.find(name, problem));
            details.extend(of_problem(problem, before, after));
        }
        let [was, is] = sides.each_ref().map(|(report, results, _)| {
            super::decisions::clauses(report, results, name).join("; ")
        });
        details.extend(
            (was != is)
                .then(|| format!("decision: {}", if is.is_empty() { "withdrawn" } else { &is })),
        );
        (before != after || !details.is_empty())
            .then(|| Change { summary: format!("{name}: from {before} to {after}"), details })
    };
    names.into_iter().filter_map(change).collect()
}

fn of_problem(problem: &str, old: Option<&Submission>, new: Option<&Submission>) -> Vec<String> {
    let shown = |it: Option<&Submission>| {
        it.map_or("missing".to_owned(), |it| {
            format!("{} {}", it.verdict, score(it.score, Points(0.0)))
        })
    };
    let mut by_change: BTreeMap<(Option<Verdict>, Verdict), Vec<&str>> = BTreeMap::new();
    let before: HashMap<&str, _> = old
        .iter()
        .flat_map(|it| &it.tests)
        .map(|test| (test.name.as_str(), (test.verdict, test.score)))
        .collect();
    for test in new.iter().flat_map(|it| &it.tests).filter(|test| {
        !before.is_empty() && before.get(&*test.name) != Some(&(test.verdict, test.score))
    }) {
        by_change
            .entry((before.get(&*test.name).map(|it| it.0), test.verdict))
            .or_default()
            .push(&test.name);
    }
    if by_change.is_empty() && shown(old) == shown(new) {
        return Vec::new();
    }
    let is_new_source =
        old.zip(new).is_some_and(|(old, new)| old.source_sha256 != new.source_sha256);
    let first = format!(
        "{problem}: from {} to {}{}",
        shown(old),
        shown(new),
        if is_new_source { ", with another source" } else { "" }
    );
    let tests = by_change.into_iter().map(|((old, new), tests)| {
        let change = old.map_or(format!("new and {new}"), |old| format!("{old} to {new}"));
        format!("{change} on {}: {}", text::count(tests.len(), "test"), text::some_of(&tests, 20))
    });
    [first].into_iter().chain(tests).collect()
}
