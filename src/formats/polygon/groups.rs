//! A test set's points and groups, as a scoring tree.

use std::ops::Range;

use anyhow::{Context, Result, bail, ensure};
use roxmltree::Node as Element;

use super::{Tests, all, points_of};
use crate::formats::testlib;
use crate::notice::{Notice, Package};
use crate::problem::scoring::{self, Group, Node, Total};
use crate::problem::{Award, Scoring, Tool};

/// A group's name, and its tests.
type Run = (String, Range<usize>);

/// `deciders` are the checker and the interactor.
pub fn scoring(
    set: Element<'_, '_>,
    tests: &mut Tests,
    is_percent: bool,
    deciders: &[Tool],
    notices: &mut Vec<Notice>,
) -> Result<Scoring> {
    let declared = all(set, "groups/group");
    let mut stated: Vec<f64> = tests.iter().filter_map(|(_, points)| *points).collect();
    for group in &declared {
        stated.extend(points_of(*group)?);
    }

    // Polygon also writes zeros for an author who turned points on and never used them.
    let gives_points = deciders.iter().any(testlib::gives_points);
    let has_no_points = stated.iter().all(|points| *points == 0.0);
    if has_no_points {
        if stated.is_empty() || !gives_points {
            return Ok(Scoring::pass_fail(tests.len()));
        }
        notices.push(Package::ScoredByChecker.into());
    }

    let runs = runs(tests);
    let mut children = Vec::new();
    let mut complete_groups = Vec::new();
    for ((name, range), needed) in runs.iter().zip(dependencies(&runs, &declared)?) {
        let settings = settings_of(&declared, name);
        if !declared.is_empty() && settings.is_none() {
            notices.push(Package::UndeclaredGroup { group: name.clone() }.into());
        }
        let requires = needed.iter().map(|place| runs[*place].1.clone()).collect();
        let mut group = Group { requires, ..Group::default() };

        let own = &mut tests[range.clone()];
        let sum: f64 = own.iter().filter_map(|(_, points)| *points).sum();
        match settings.and_then(|group| group.attribute("points-policy")) {
            Some("complete-group") if has_no_points => {}
            Some("complete-group") => {
                let points = settings.map(points_of).transpose()?.flatten();
                group.total = Total::Fixed(points.filter(|points| *points > 0.0).unwrap_or(sum));
                complete_groups.push(name.clone());
            }
            None | Some("each-test") => group.keeps_points = true,
            Some(other) => bail!("group {name} has the unknown points policy {other}"),
        }

        for ((test, points), index) in own.iter_mut().zip(range.clone()) {
            let points = points.unwrap_or(0.0);
            test.info.award = match group.total {
                _ if has_no_points => Award::Optional,
                _ if is_percent => Award::PercentOf(points),
                // Only the group has points, so those are what the checker gives a part of.
                Total::Fixed(whole) if sum == 0.0 && gives_points => Award::UpTo(whole),
                _ => Award::UpTo(points),
            };
            group.children.push(Node::test(index, points));
        }
        children.push(Node::Group(group));
    }

    if !complete_groups.is_empty() && (gives_points || deciders.iter().any(testlib::gives_parts)) {
        notices.push(Package::PartialPointsInCompleteGroups { groups: complete_groups }.into());
    }
    let root = Node::sum(children);
    let maximum = root.full_marks();
    Ok(Scoring::by_groups(root, maximum))
}

fn runs(tests: &Tests) -> Vec<Run> {
    let mut runs = Vec::new();
    let mut start = 0;
    for run in tests.chunk_by(|(one, _), (next, _)| one.info.group == next.info.group) {
        runs.push((run[0].0.info.group.clone(), start..start + run.len()));
        start += run.len();
    }
    runs
}

fn settings_of<'a>(declared: &[Element<'a, 'a>], name: &str) -> Option<Element<'a, 'a>> {
    declared.iter().copied().find(|group| group.attribute("name") == Some(name))
}

/// For each group, the places of the groups that it needs, directly or not.
fn dependencies<'a>(runs: &[Run], declared: &[Element<'a, 'a>]) -> Result<Vec<Vec<usize>>> {
    let mut direct = Vec::new();
    for (name, _) in runs {
        let stated = settings_of(declared, name).map(|group| all(group, "dependencies/dependency"));
        let mut places = Vec::new();
        for dependency in stated.unwrap_or_default() {
            let needed = dependency.attribute("group").unwrap_or_default();
            ensure!(needed != name, "group {name} depends on itself");
            let place = runs.iter().position(|(other, _)| other == needed);
            let missing = || format!("group {name} depends on {needed}, which has no tests");
            places.push(place.with_context(missing)?);
        }
        direct.push(places);
    }
    Ok(scoring::all_dependencies(&direct))
}
