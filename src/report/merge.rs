//! Reads saved results, and joins several into one.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use super::{FORMAT, Missing, Report};
use crate::files;

pub fn load(path: &Path) -> Result<Report> {
    #[derive(serde::Deserialize)]
    struct Header {
        format: u32,
        #[serde(rename = "submissions")]
        _submissions: serde::de::IgnoredAny,
    }
    let bytes = files::read(path)?;
    let text = crate::text::decode(&bytes);
    let context = || format!("{} is not a results file", path.display());
    let Header { format, .. } = serde_json::from_str(&text).with_context(context)?;
    ensure!(
        format == FORMAT,
        "{} has format {format}, and this verdikt reads {FORMAT}",
        path.display()
    );
    serde_json::from_str(&text).with_context(context)
}

/// `parts` are named by their files. Unless `allow_missing`, shards must be complete.
pub fn merge(parts: Vec<(String, Report)>, allow_missing: bool) -> Result<Report> {
    let mut faults = mismatches(&parts);
    let missing = check_shards(&parts, &mut faults);
    if faults.is_empty() {
        faults = repeated_submissions(&parts);
    }
    let mut merged = Report { format: FORMAT, ..Report::default() };
    match missing {
        Some(missing) if allow_missing => merged.warnings.push(missing),
        Some(missing) => faults.push(format!("{missing} (--partial reports the rest)")),
        None => {}
    }
    if !faults.is_empty() {
        bail!("these results cannot be merged:\n  {}", faults.join("\n  "));
    }
    for (_, part) in parts {
        absorb(&mut merged, part);
    }
    let order: Vec<String> = merged.columns().iter().map(|it| it.name.to_owned()).collect();
    let place = |problem: &String| order.iter().position(|name| name == problem);
    merged.submissions.sort_by_key(|it| (it.contestant.clone(), place(&it.problem)));
    for name in merged.contestants.iter().map(|it| &it.name) {
        let missing = |problem: &String| Missing {
            contestant: name.clone(),
            problem: problem.clone(),
            unjudged: Vec::new(),
        };
        merged.missing.extend(order.iter().map(missing));
    }
    merged.missing.sort_by_key(|it| (it.contestant.clone(), place(&it.problem)));
    merged.missing.dedup_by(|a, b| (&a.contestant, &a.problem) == (&b.contestant, &b.problem));
    let handed_in: HashSet<(&str, &str)> =
        merged.submissions.iter().map(|it| (&*it.contestant, &*it.problem)).collect();
    merged.missing.retain(|it| !handed_in.contains(&(&it.contestant, &it.problem)));
    merged.contestants.sort_by(|a, b| a.name.cmp(&b.name));
    merged.contestants.dedup_by(|a, b| a.name == b.name);
    merged.decisions.sort_by(|a, b| a.contestant.cmp(&b.contestant));
    merged.decisions.dedup_by(|a, b| a.contestant == b.contestant);
    merged.ignored.sort();
    merged.ignored.dedup();
    merged.restate();
    merged.rank();
    Ok(merged)
}

fn absorb(merged: &mut Report, part: Report) {
    merged.judge = part.judge;
    merged.interrupted |= part.interrupted;
    merged.fail_fast |= part.fail_fast;
    merged.skips_settled |= part.skips_settled;
    merged.max_timeouts = part.max_timeouts;
    merged.hide_tests |= part.hide_tests;
    merged.tests_were_hidden |= part.tests_were_hidden;
    merged.course_settings = part.course_settings;
    merged.settings = part.settings;
    merged.only_tests = part.only_tests;
    merged.title = part.title.or(merged.title.take());
    merged.decisions.extend(part.decisions);
    // Only what held for every part can be claimed of the whole.
    merged.isolation = match (merged.isolation.take(), part.isolation) {
        (Some(ours), Some(theirs)) if ours != theirs && !ours.is_empty() && !theirs.is_empty() => {
            let shared: Vec<String> = ours.into_iter().filter(|it| theirs.contains(it)).collect();
            Some(if shared.is_empty() { vec!["mixed".to_owned()] } else { shared })
        }
        (ours, theirs) => ours.or(theirs),
    };
    merged.compilers.extend(part.compilers);
    for problem in part.problems {
        if merged.problem(&problem.name).is_none() {
            merged.problems.push(problem);
        }
    }
    for warning in part.warnings {
        if !merged.warnings.contains(&warning) {
            merged.warnings.push(warning);
        }
    }
    merged.contestants.extend(part.contestants);
    merged.submissions.extend(part.submissions);
    merged.missing.extend(part.missing);
    merged.ignored.extend(part.ignored);
}

/// Each part against the first part that has the same setting.
fn mismatches(parts: &[(String, Report)]) -> Vec<String> {
    let mut first: HashMap<String, (&str, Value)> = HashMap::new();
    let mut faults = Vec::new();
    for (file, report) in parts {
        for (setting, value) in what_must_match(report) {
            let (first_file, first_value) =
                first.entry(setting.clone()).or_insert((file, value.clone()));
            if *first_value != value {
                faults.push(format!(
                    "{file} is mismatched: it differs from {first_file} in {setting}"
                ));
            }
        }
    }
    faults
}

/// Each value with what a message calls it.
fn what_must_match(report: &Report) -> Vec<(String, Value)> {
    let mut values = vec![
        ("the use of the sandbox".to_owned(), json!(report.is_unconfined())),
        ("the use of --fail-fast".to_owned(), json!(report.fail_fast)),
        ("--max-timeouts".to_owned(), json!(report.max_timeouts)),
        ("--test".to_owned(), json!(report.only_tests)),
    ];
    for problem in &report.problems {
        let name = &problem.name;
        values.push((format!("the tests of {name}"), json!(problem.tests_sha256)));
        values.push((format!("the scoring of {name}"), json!((&problem.scoring, problem.weight))));
        if let Some(checker) = &problem.checker_sha256 {
            values.push((format!("the checker's source for {name}"), json!(checker)));
        }
        for (key, value) in problem.known_settings().for_scores() {
            values.push((format!("`{key}` for {name}"), value));
        }
    }

    // Results of different classes may be merged too, and those can differ in the rest.
    if let Some(shard) = &report.shard {
        values.push(("the number of shards".to_owned(), json!(shard.count)));
        values.push(("the class that was graded".to_owned(), json!(shard.class)));
        values.push(("the version of verdikt".to_owned(), json!(report.judge)));
        for (language, version) in &report.compilers {
            values.push((format!("the {language} compiler"), json!(version)));
        }
        for (key, value) in report.settings.clone().unwrap_or_default().for_scores() {
            values.push((format!("`{key}`"), value));
        }
    }
    values
}

/// Notes repeated shards in `faults`, and says which are missing.
fn check_shards(parts: &[(String, Report)], faults: &mut Vec<String>) -> Option<String> {
    let mut seen: HashMap<usize, &str> = HashMap::new();
    let mut count = None;
    for (file, shard) in parts.iter().filter_map(|(file, it)| Some((file, it.shard.as_ref()?))) {
        let count = count.get_or_insert(shard.count);
        if let Some(other) = seen.insert(shard.index, file) {
            faults
                .push(format!("shard {}/{count} is repeated, in {other} and {file}", shard.index));
        }
    }
    let count = count?;
    let missing = (1..=count).filter(|index| !seen.contains_key(index)).take(100);
    let missing: Vec<String> = missing.map(|index| format!("{index}/{count}")).collect();
    (!missing.is_empty()).then(|| format!("missing shards: {}", missing.join(", ")))
}

fn repeated_submissions(parts: &[(String, Report)]) -> Vec<String> {
    let mut seen: HashMap<(&str, &str), &str> = HashMap::new();
    let mut faults = Vec::new();
    for (file, report) in parts {
        for it in &report.submissions {
            if let Some(other) = seen.insert((&it.contestant, &it.problem), file) {
                faults.push(format!(
                    "{}'s {} is repeated, in {other} and {file}",
                    it.contestant, it.problem
                ));
            }
        }
    }
    faults.truncate(10);
    faults
}
