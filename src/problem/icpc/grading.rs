//! A scored package's settings as a scoring tree. The two versions have different schemes.

use anyhow::{Context, Result, bail};

use super::cases::{Child, Folder};
use super::settings::{Settings, Version};
use super::yaml::Yaml;
use crate::problem::scoring::{Acceptance, Group, Node, Total};
use crate::problem::{Award, Scoring, Test};

const NAME: &str = "by the package's groups";

pub fn scoring(
    tree: &Folder,
    tests: &mut [Test],
    settings: &Settings,
    warnings: &mut Vec<String>,
) -> Result<Scoring> {
    // Packages made while the new version was a draft mix the two.
    if settings.version == Version::Legacy || has_legacy_keys(tree) {
        tests.iter_mut().for_each(|test| test.award = Award::Optional);
        let root = legacy_group(tree)?;
        let stated = |folder: &Folder| {
            folder.inherited.words("range").get(1)?.parse::<f64>().ok().filter(|it| it.is_finite())
        };
        let maximum = match settings.validator_gives_points {
            true => stated(tree).or_else(|| stated(inner(tree, "secret")?)).unwrap_or(0.0),
            false => root.full_marks(),
        };
        return Ok(Scoring { name: NAME, root, maximum });
    }
    let secret = inner(tree, "secret").context("a scored problem needs data/secret")?;
    let (root, maximum) = current_group(secret, tree, tests)?;
    if let Some(most) = maximum.filter(|most| (most - root.full_marks()).abs() > 1e-6) {
        let fault = format!(
            "its groups give {} points, but the `max_score` of data/secret is {most}",
            root.full_marks()
        );
        anyhow::ensure!(root.full_marks() < most, fault);
        warnings.push(fault);
    }
    Ok(Scoring { name: NAME, root, maximum: maximum.unwrap_or(0.0) })
}

fn folders(folder: &Folder) -> impl Iterator<Item = &Folder> {
    folder.children.iter().filter_map(|child| match child {
        Child::Folder(folder) => Some(folder),
        Child::Test(_) => None,
    })
}

fn inner<'a>(folder: &'a Folder, name: &str) -> Option<&'a Folder> {
    folders(folder)
        .find_map(|folder| if folder.name == name { Some(folder) } else { inner(folder, name) })
}

fn has_legacy_keys(folder: &Folder) -> bool {
    let is_set = |key: &&str| folder.inherited.get(key).is_some();
    ["on_reject", "grader_flags", "accept_score"].iter().any(is_set)
        || folders(folder).any(has_legacy_keys)
}

fn legacy_group(folder: &Folder) -> Result<Node> {
    let settings = &folder.inherited;
    let points = |key: &str| settings.number(key).with_context(|| format!("data/{}", folder.name));
    let (accepted, rejected) =
        (points("accept_score")?.unwrap_or(1.0), points("reject_score")?.unwrap_or(0.0));
    let stops_at_rejection = settings.text("on_reject").is_none_or(|it| it != "continue");
    let mut group = Group { stops_at_rejection, ..Group::default() };
    let (mut always, mut any) = (false, false);
    for flag in settings.words("grader_flags") {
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
    tests: &mut [Test],
) -> Result<(Node, Option<f64>)> {
    let is_secret = folder.name == "secret";
    let own = folder.own.clone().unwrap_or_default();
    let (maximum, aggregation) =
        stated_scoring(&own, is_secret).with_context(|| format!("data/{}", folder.name))?;
    let mut group = Group { keeps_points: true, ..Group::default() };
    for name in own.words("require_pass") {
        let required = inner(tree, &name).or_else(|| inner(tree, &format!("secret/{name}")));
        group.requires.push(
            required
                .with_context(|| {
                    format!("data/{} requires {name}, which is no group", folder.name)
                })?
                .tests
                .clone(),
        );
    }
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
        tests[index].award =
            share.map_or(Award::Forbidden, |most| most.map_or(Award::Required, Award::UpTo));
        group.children.push(Node::test(index, share.flatten().unwrap_or(0.0)));
    }
    for subgroup in subgroups {
        group.children.push(current_group(subgroup, tree, tests)?.0);
    }
    Ok((Node::Group(group), maximum))
}

fn stated_scoring(own: &Yaml, is_secret: bool) -> Result<(Option<f64>, String)> {
    // A draft of the version kept these under `scoring`.
    let draft = own.section("scoring")?;
    let (settings, key) =
        if own.get("max_score").is_some() { (own, "max_score") } else { (&draft, "score") };
    let maximum = match settings.text(key).as_deref() {
        Some("unbounded") => None,
        _ => settings.number(key)?.or(is_secret.then_some(100.0)),
    };
    let aggregation = own.text("score_aggregation").or_else(|| draft.text("aggregation"));
    Ok((
        maximum,
        aggregation.unwrap_or_else(|| if is_secret { "sum" } else { "pass-fail" }.to_owned()),
    ))
}
