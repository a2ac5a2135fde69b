//! Joins saved results into one, if they were judged alike.
//!
//! No grade depends on the order of the parts: where two of them disagree, they are not merged.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::{Result, bail};
use serde_json::{Value, json};

use super::{Decision, FORMAT, Lateness, Missing, Report};
use crate::notice::{self, Class, Notice, Subject};

const MAX_LISTED_SHARDS: usize = 100;
const MAX_LISTED_REPEATS: usize = 10;

/// `parts` are named by their files. Every shard must be there, unless `allow_missing`.
pub fn merge(parts: Vec<(String, Report)>, allow_missing: bool) -> Result<Report> {
    let mut faults = mismatches(&parts);
    faults.extend(repeated_shards(&parts));
    if faults.is_empty() {
        faults = repeated_submissions(&parts);
    }
    let mut merged = Report { format: FORMAT, ..Report::default() };
    match missing_shards(&parts) {
        Some(notice) if allow_missing => merged.notices.push(notice),
        Some(notice) => faults.push(format!("{notice} (--partial reports the rest)")),
        None => {}
    }
    if !faults.is_empty() {
        bail!("these results cannot be merged:\n  {}", faults.join("\n  "));
    }

    if parts.iter().any(|(_, part)| part.hide_tests == Some(true)) {
        merged.hide_tests = Some(true);
    } else if parts.iter().all(|(_, part)| part.hide_tests == Some(false)) {
        merged.hide_tests = Some(false);
    }
    for (_, part) in parts {
        add_part(&mut merged, part);
    }
    add_missing(&mut merged);
    merged.decisions = join_decisions(merged.decisions);
    update_problems_left_out(&mut merged);
    put_in_order(&mut merged);
    Ok(merged)
}

fn add_part(merged: &mut Report, part: Report) {
    merged.judge = part.judge;
    merged.title = part.title.or(merged.title.take());
    merged.interrupted |= part.interrupted;
    merged.fail_fast |= part.fail_fast;
    merged.skips_settled |= part.skips_settled;
    merged.max_timeouts = part.max_timeouts;
    merged.only_tests = part.only_tests;
    merged.settings = part.settings;
    merged.course_settings = part.course_settings;
    merged.late_rule = part.late_rule;
    merged.tests_were_hidden |= part.tests_were_hidden;
    merged.isolation = shared_isolation(merged.isolation.take(), part.isolation);

    for problem in part.problems {
        match merged.problems.iter_mut().find(|known| known.name == problem.name) {
            Some(known) if problem.has_secret_tests() => known.groups = problem.groups,
            Some(_) => {}
            None => merged.problems.push(problem),
        }
    }
    merged.compilers.extend(part.compilers);
    merged.contestants.extend(part.contestants);
    merged.submissions.extend(part.submissions);
    merged.decisions.extend(part.decisions);
    merged.searches.extend(part.searches);
    merged.missing.extend(part.missing);
    merged.ignored.extend(part.ignored);
    merged.notices.extend(part.notices);
}

/// Only what was true of every part can be said of the whole.
fn shared_isolation(ours: Option<Vec<String>>, theirs: Option<Vec<String>>) -> Option<Vec<String>> {
    match (ours, theirs) {
        (Some(mut ours), Some(theirs)) if !ours.is_empty() && !theirs.is_empty() => {
            ours.retain(|mechanism| theirs.contains(mechanism));
            if ours.is_empty() {
                ours.push("mixed".to_owned());
            }
            Some(ours)
        }
        (ours, theirs) => ours.or(theirs),
    }
}

/// The parts may be of different problems. Afterwards every contestant has, for every problem,
/// either a submission or one record that it is missing.
fn add_missing(merged: &mut Report) {
    let mut missing = std::mem::take(&mut merged.missing);
    let problems = merged.problem_names();
    for contestant in &merged.contestants {
        for problem in &problems {
            missing.push(Missing {
                contestant: contestant.name.clone(),
                problem: (*problem).to_owned(),
                unjudged: Vec::new(),
            });
        }
    }

    let mut known = HashSet::new();
    for submission in &merged.submissions {
        known.insert((submission.contestant.clone(), submission.problem.clone()));
    }
    // A record that holds the grade must not give way to one that earns 0.
    missing.sort_by_key(|one| one.unjudged.is_empty());
    missing.retain(|one| known.insert((one.contestant.clone(), one.problem.clone())));
    merged.missing = missing;
}

/// Each part has the decisions about its own problems.
fn join_decisions(decisions: Vec<Decision>) -> Vec<Decision> {
    let mut by_contestant: BTreeMap<String, Decision> = BTreeMap::new();
    for decision in decisions {
        let Some(joined) = by_contestant.get_mut(&decision.contestant) else {
            by_contestant.insert(decision.contestant.clone(), decision);
            continue;
        };
        // Every field is named, so that a new one cannot be lost. `decisions_that_must_match` has
        // those that are passed over.
        let Decision {
            scores,
            changed,
            entries,
            pending_entries,
            comment,
            contestant: _,
            penalty_percent: _,
            partners: _,
        } = decision;
        joined.scores.extend(scores);
        joined.changed.extend(changed);
        joined.entries.extend(entries);
        joined.pending_entries.extend(pending_entries);
        if !joined.comment.contains(&comment) {
            joined.comment = format!("{} {comment}", joined.comment).trim_start().to_owned();
        }
    }
    by_contestant.into_values().collect()
}

/// What one part leaves out, another may hold.
fn update_problems_left_out(merged: &mut Report) {
    let present: Vec<String> = merged.problem_names().into_iter().map(String::from).collect();
    merged.notices.retain_mut(|notice| {
        let Subject::ProblemsLeftOut(problems) = &notice.subject else { return true };
        let rest: Vec<String> =
            problems.iter().filter(|name| !present.contains(name)).cloned().collect();
        let is_any_left_out = !rest.is_empty();
        *notice = Notice::problems_left_out(rest);
        is_any_left_out
    });
}

/// The order of one grading of the whole class, with nothing twice.
fn put_in_order(merged: &mut Report) {
    let problems: Vec<String> = merged.problem_names().into_iter().map(String::from).collect();
    let place = |problem: &String| problems.iter().position(|name| name == problem);
    merged.submissions.sort_by_cached_key(|one| (one.contestant.clone(), place(&one.problem)));
    merged.missing.sort_by_cached_key(|one| (one.contestant.clone(), place(&one.problem)));
    // Of a contestant's records, the one that knows most about lateness stays.
    let contestants = &mut merged.contestants;
    contestants
        .sort_by_cached_key(|one| (one.name.clone(), Reverse((one.late, one.delay_seconds))));
    merged.contestants.dedup_by(|a, b| a.name == b.name);
    merged.ignored.sort();
    merged.ignored.dedup();
    notice::remove_repeats(&mut merged.notices);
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
    for (decision, value) in decisions_that_must_match(report) {
        values.push((format!("{decision} (--course applies one course file to all)"), value));
    }
    for contestant in &report.contestants {
        let lateness = contestant.lateness();
        if report.late_rule.is_some() && lateness != Lateness::Unknown {
            let advice = "for Moodle, give the newest worksheet with --gradebook";
            values.push((format!("how late {} was ({advice})", contestant.name), json!(lateness)));
        }
    }
    for problem in &report.problems {
        let name = &problem.name;
        values.push((format!("the tests of {name}"), json!(problem.tests_sha256)));
        values.push((format!("the scoring of {name}"), json!((&problem.scoring, problem.weight))));
        if let Some(checker) = &problem.checker_sha256 {
            values.push((format!("the checker's source for {name}"), json!(checker)));
        }
        for (key, value) in problem.settings.clone().for_scores() {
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
        for (key, value) in report.settings.clone().for_scores() {
            values.push((format!("`{key}`"), value));
        }
    }
    values
}

/// A penalty and partners apply to a contestant's total, and so to the problems of every part.
fn decisions_that_must_match(report: &Report) -> Vec<(String, Value)> {
    let mut values = vec![("the rule for late work".to_owned(), json!(report.late_rule))];
    let undecided = Decision::default();
    let mut by_name: BTreeMap<&str, &Decision> =
        report.contestants.iter().map(|contestant| (&*contestant.name, &undecided)).collect();
    by_name.extend(report.decisions.iter().map(|decision| (&*decision.contestant, decision)));

    for (name, decision) in by_name {
        values.push((format!("the penalty of {name}"), json!(decision.penalty_percent)));
        values.push((format!("the partners of {name}"), json!(decision.partners)));
        for (problem, score) in &decision.scores {
            values.push((format!("{name}'s score for {problem}"), json!(score)));
        }
    }
    values
}

fn repeated_shards(parts: &[(String, Report)]) -> Vec<String> {
    let mut files: HashMap<usize, &str> = HashMap::new();
    let mut faults = Vec::new();
    for (file, report) in parts {
        if let Some(shard) = &report.shard
            && let Some(other) = files.insert(shard.index, file)
        {
            let name = format!("{}/{}", shard.index, shard.count);
            faults.push(format!("shard {name} is repeated, in {other} and {file}"));
        }
    }
    faults
}

fn missing_shards(parts: &[(String, Report)]) -> Option<Notice> {
    let present: Vec<_> = parts.iter().filter_map(|(_, report)| report.shard.as_ref()).collect();
    let count = present.first()?.count;
    let is_missing = |index: &usize| present.iter().all(|shard| shard.index != *index);
    let shards: Vec<usize> = (1..=count).filter(is_missing).take(MAX_LISTED_SHARDS).collect();
    if shards.is_empty() {
        return None;
    }
    Some(Class::MissingShards { shards, count }.into())
}

fn repeated_submissions(parts: &[(String, Report)]) -> Vec<String> {
    let mut files: HashMap<(&str, &str), &str> = HashMap::new();
    let mut faults = Vec::new();
    for (file, report) in parts {
        for submission in &report.submissions {
            let contestant = &submission.contestant;
            let problem = &submission.problem;
            if let Some(other) = files.insert((contestant, problem), file) {
                faults.push(format!("{contestant}'s {problem} is repeated, in {other} and {file}"));
            }
        }
    }
    faults.truncate(MAX_LISTED_REPEATS);
    faults
}
