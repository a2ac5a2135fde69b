//! A scored package's settings as a scoring tree. The two versions have different schemes.

use anyhow::{Context, Result, bail};

use super::cases::{Child, Folder, GroupSettings};
use super::problem_yaml::{ProblemYaml, Version};
use super::submissions::Submissions;
use crate::notice::{Notice, Package};
use crate::problem::scoring::{self, Acceptance, Group, Node, Total};
use crate::problem::{Award, Scoring, TestSpec};

pub fn scoring(
    tree: &Folder,
    tests: &mut [TestSpec],
    settings: &ProblemYaml,
    submissions: &Submissions,
    notices: &mut Vec<Notice>,
) -> Result<Scoring> {
    // Packages made while the new version was a draft mix the two.
    if settings.version == Version::Legacy || has_legacy_keys(tree) {
        if settings.version == Version::Current {
            notices.push(Package::ScoredByLegacyRules.into());
        }
        if let Some(folder) = first_with_scores(tree) {
            notices.push(Package::ScoresNeedCurrentFormat { folder }.into());
        }
        return legacy_scoring(tree, tests, settings, submissions, notices);
    }
    let secret = inner(tree, "secret").context("a scored problem needs data/secret")?;
    let (root, maximum) = current_group(secret, tree, tests)?;
    if let Some(most) = maximum.filter(|most| (most - root.full_marks()).abs() > 1e-6) {
        let points = root.full_marks();
        let notice = Notice::from(Package::GroupsGiveOtherPoints { points, stated: most });
        anyhow::ensure!(points < most, "{notice}");
        notices.push(notice);
    }
    Ok(Scoring::by_groups(root, maximum.unwrap_or(0.0)))
}

/// The name of the first folder that has keys of the 2025-09 version's scoring.
pub fn first_with_scores(tree: &Folder) -> Option<String> {
    let sets_any = |own: &GroupSettings| own.max_score.is_some() || own.score_aggregation.is_some();
    let mut folders = all_folders(tree).into_iter();
    Some(folders.find(|folder| folder.own.as_ref().is_some_and(sets_any))?.name.clone())
}

fn legacy_scoring(
    tree: &Folder,
    tests: &mut [TestSpec],
    settings: &ProblemYaml,
    submissions: &Submissions,
    notices: &mut Vec<Notice>,
) -> Result<Scoring> {
    let stated = |folder: &Folder| {
        folder.inherited.range.0.get(1)?.parse::<f64>().ok().filter(|it| it.is_finite())
    };
    let stated = stated(tree).or_else(|| stated(inner(tree, "secret")?));
    let root = legacy_group(tree)?;
    // The draft had no way to say that a validator gives points.
    let gives_points = settings.validator_gives_points
        || (settings.version == Version::Current
            && stated.is_some_and(|it| it != root.full_marks()));
    for folder in all_folders(tree) {
        let full = folder.inherited.accept_score.map_or(1.0, |it| it.0);
        for test in &mut tests[folder.tests.clone()] {
            test.info.award = if gives_points { Award::Optional } else { Award::Undeclared(full) };
        }
    }
    let maximum = if gives_points { stated.unwrap_or(0.0) } else { root.full_marks() };
    if !submissions.has_score_tags || gives_points {
        return Ok(Scoring::by_groups(root, maximum));
    }
    // DOMjudge gives a group's `accept_score` once, where the format gives it for each test.
    let groups = inner(tree, "secret").into_iter().flat_map(folders);
    let points = |folder: &Folder| folder.inherited.accept_score.map_or(1.0, |it| it.0);
    let domjudge =
        Node::sum(groups.map(|it| Node::all_or_nothing(it.tests.clone(), points(it))).collect());
    let tagged = submissions.tagged_maximum;
    if let Some(tagged) = tagged.filter(|it| *it != maximum && *it == domjudge.full_marks()) {
        notices.push(Package::ScoredAsInDomjudge { tagged, by_format: maximum }.into());
        return Ok(Scoring::by_groups(domjudge, tagged));
    }
    notices.push(Package::DomjudgeTagsNotUsed.into());
    Ok(Scoring::by_groups(root, maximum))
}

/// Outer folders come first.
fn all_folders(folder: &Folder) -> Vec<&Folder> {
    [folder].into_iter().chain(folders(folder).flat_map(all_folders)).collect()
}

fn folders(folder: &Folder) -> impl Iterator<Item = &Folder> {
    folder.children.iter().filter_map(|child| match child {
        Child::Folder(folder) => Some(&**folder),
        Child::Test(_) => None,
    })
}

fn inner<'a>(folder: &'a Folder, name: &str) -> Option<&'a Folder> {
    all_folders(folder).into_iter().find(|folder| folder.name == name)
}

fn has_legacy_keys(tree: &Folder) -> bool {
    let mut settings = all_folders(tree).into_iter().map(|folder| &folder.inherited);
    settings
        .any(|it| it.on_reject.is_some() || it.grader_flags.is_some() || it.accept_score.is_some())
}

fn legacy_group(folder: &Folder) -> Result<Node> {
    let settings = &folder.inherited;
    let accepted = settings.accept_score.map_or(1.0, |it| it.0);
    let rejected = settings.reject_score.map_or(0.0, |it| it.0);
    let stops_at_rejection = settings.on_reject.as_ref().is_none_or(|it| it != "continue");
    let mut group = Group { stops_at_rejection, ..Group::default() };
    let (mut always, mut any) = (false, false);
    for flag in settings.grader_flags.iter().flat_map(|it| &it.0) {
        match flag.as_str() {
            "sum" => group.total = Total::Sum,
            "avg" => group.total = Total::Average,
            "min" => group.total = Total::Least,
            "max" => group.total = Total::Most,
            "always_accept" => always = true,
            "worst_error" | "first_error" | "no_errors" => always = false,
            "accept_if_any_accepted" => any = true,
            // Other groups inherit this flag, but it is meant for the root alone.
            "ignore_sample" if folder.name.is_empty() => {
                return legacy_group(
                    inner(folder, "secret").context("a scored problem needs data/secret")?,
                );
            }
            "ignore_sample" => {}
            other => bail!("data/{}: the default grader has no flag {other}", folder.name),
        }
    }
    group.acceptance = if always {
        Acceptance::Always
    } else if any {
        Acceptance::Any
    } else {
        Acceptance::All
    };
    for child in &folder.children {
        group.children.push(match child {
            Child::Test(index) => Node::Test { index: *index, accepted, rejected },
            Child::Folder(folder) => legacy_group(folder)?,
        });
    }
    Ok(Node::Group(group))
}

/// The group, and its highest score if it has one.
fn current_group(
    folder: &Folder,
    tree: &Folder,
    tests: &mut [TestSpec],
) -> Result<(Node, Option<f64>)> {
    let is_secret = folder.name == "secret";
    let (maximum, aggregation) =
        stated_scoring(folder.own.as_ref().unwrap_or(&GroupSettings::default()), is_secret)
            .with_context(|| format!("data/{}", folder.name))?;
    let mut group =
        Group { keeps_points: true, requires: required_tests(folder, tree)?, ..Group::default() };
    let subgroups: Vec<&Folder> =
        folders(folder).filter(|inner| is_secret && inner.own.is_some()).collect();
    let own_tests: Vec<usize> = folder
        .tests
        .clone()
        .filter(|index| subgroups.iter().all(|it| !it.tests.contains(index)))
        .collect();
    anyhow::ensure!(
        subgroups.is_empty() || own_tests.is_empty(),
        "data/secret holds both groups and tests outside them"
    );
    let share = match (aggregation.as_str(), maximum) {
        ("pass-fail", None) => {
            bail!("data/{} passes or fails, so it needs a `max_score`", folder.name)
        }
        ("pass-fail", Some(points)) => {
            (group.total, group.keeps_points) = (Total::Fixed(points), false);
            None
        }
        ("sum", _) => Some(maximum.map(|points| points / own_tests.len().max(1) as f64)),
        ("min", _) => {
            group.total = Total::Least;
            Some(maximum)
        }
        (other, _) => bail!("data/{}: `score_aggregation` cannot be {other}", folder.name),
    };
    for index in own_tests {
        tests[index].info.award =
            share.map_or(Award::Forbidden, |most| most.map_or(Award::Required, Award::UpTo));
        group.children.push(Node::test(index, share.flatten().unwrap_or(0.0)));
    }
    for subgroup in subgroups {
        group.children.push(current_group(subgroup, tree, tests)?.0);
    }
    Ok((Node::Group(group), maximum))
}

/// A group that is not run counts as failed, so what it requires is required too.
fn required_tests(folder: &Folder, tree: &Folder) -> Result<Vec<std::ops::Range<usize>>> {
    if folder.own.as_ref().is_none_or(|own| own.require_pass.0.is_empty()) {
        return Ok(Vec::new());
    }
    let all = all_folders(tree);
    let place = |name: &str| all.iter().position(|it| it.name == name);
    let direct = |folder: &&Folder| -> Result<Vec<usize>> {
        let names = folder.own.iter().flat_map(|own| &own.require_pass.0);
        let find = |name: &String| {
            let found = place(name).or_else(|| place(&format!("secret/{name}")));
            found
                .with_context(|| format!("data/{} requires {name}, which is no group", folder.name))
        };
        names.map(find).collect()
    };
    let needed = scoring::all_dependencies(&all.iter().map(direct).collect::<Result<Vec<_>>>()?);
    Ok(place(&folder.name)
        .into_iter()
        .flat_map(|own| &needed[own])
        .map(|it| all[*it].tests.clone())
        .collect())
}

fn stated_scoring(own: &GroupSettings, is_secret: bool) -> Result<(Option<f64>, String)> {
    let maximum = match own.max_score.as_deref().or(own.scoring.score.as_deref()) {
        Some("unbounded") => None,
        Some(text) => {
            let number = text.parse::<f64>().ok().filter(|number| number.abs() < 1e15);
            Some(number.with_context(|| format!("`max_score` must be a number, not {text}"))?)
        }
        None => is_secret.then_some(100.0),
    };
    let aggregation = own.score_aggregation.as_deref().or(own.scoring.aggregation.as_deref());
    Ok((maximum, aggregation.unwrap_or(if is_secret { "sum" } else { "pass-fail" }).to_owned()))
}
