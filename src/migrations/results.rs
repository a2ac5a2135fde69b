//! Results files. All have format 1, so each step looks for the fields that it needs.
//!
//! The file may be anything, so nothing here assumes its shape. What is wrong with it is found when
//! it is read as a report.

use serde_json::{Map, Value, json};

type Object = Map<String, Value>;

/// Starts a warning that each reading of the course file makes afresh.
const COURSE_FILE: &str = "course file: ";
/// The reason of a file that was pinned after the judging.
const PINNED_LATER: &str = "it was pinned after these results";

pub fn upgrade(file: &mut Value) {
    let Some(file) = file.as_object_mut() else { return };
    // Releases bf7c5fb and e183432.
    if !file.contains_key("notices") {
        notices_from_sentences(file);
        find_pending_entries(file);
    }
    for problem in objects(file, "problems") {
        settings_from_rules(problem);
    }
    // Release 9babbeb.
    objects(file, "submissions").for_each(complete_attempts);
    notices_from_uncounted_programs(file);
}

fn notices_from_sentences(file: &mut Object) {
    let derived = starts_of_derived_warnings(file);
    let mut notices = Vec::new();
    for sentence in list(file, "warnings").iter().filter_map(Value::as_str) {
        // Nothing is known of what a warning holds, so all of it counts as secret.
        let mut notice = notice("warning", "teacher", "");
        if let Some(rest) = sentence.strip_prefix(COURSE_FILE) {
            (notice["detail"], notice["about"]) = (json!(rest), json!("course_file"));
        } else if derived.iter().any(|start| sentence.starts_with(start)) {
            continue;
        } else {
            notice["detail"] = json!(sentence);
        }
        notices.push(notice);
    }
    file.insert("notices".into(), notices.into());

    for submission in objects(file, "submissions") {
        let notes = list(submission, "notes").iter().filter_map(Value::as_str);
        let notices = notes.map(|note| notice("note", "contestant", note)).collect();
        submission.insert("notices".into(), notices);
    }
}

/// These warnings repeat other fields, from which the gradesheet makes them again.
fn starts_of_derived_warnings(file: &Object) -> Vec<String> {
    let has = |work: &Value, key: &str| work[key].get(0).is_some();
    let mut starts = Vec::new();
    for work in list(file, "missing").iter().chain(list(file, "submissions")) {
        let [contestant, problem, source, verdict] = ["contestant", "problem", "source", "verdict"]
            .map(|key| work[key].as_str().unwrap_or_default());
        if has(work, "rivals") {
            starts.push(format!("{source} counts for {contestant} ("));
        }
        if has(work, "unjudged") || has(work, "also_unjudged") {
            starts.push(format!("{source} gets {verdict}, but "));
            starts.push(format!("{contestant} has no {problem} that could be judged, but handed"));
        }
    }
    starts
}

fn find_pending_entries(file: &mut Object) {
    let mut pending = Vec::new();
    for work in list(file, "missing").iter().chain(list(file, "submissions")) {
        if let Some(last) = work["unjudged"].as_array().and_then(|files| files.last())
            && last["reason"] == PINNED_LATER
            && let Some(problem) = work["problem"].as_str()
        {
            pending.push((work["contestant"].clone(), problem.to_owned(), last["path"].clone()));
        }
    }
    for decision in objects(file, "decisions") {
        let own = pending.iter().filter(|(name, ..)| decision.get("contestant") == Some(name));
        let entries = own.map(|(_, problem, path)| (problem.clone(), path.clone())).collect();
        decision.insert("pending_entries".into(), Value::Object(entries));
    }
}

fn settings_from_rules(problem: &mut Object) {
    if problem.contains_key("settings") {
        return;
    }
    let old = Value::Object(problem.clone());
    let rules = || list(problem, "rules").iter().filter_map(Value::as_str);
    let rule = |start: &str| rules().find_map(|rule| rule.strip_prefix(start));
    let settings = json!({
        "seed": old["seed"],
        "time_limit": old["limits"]["cpu_ms"].as_f64().map(|ms| ms / 1e3),
        "memory_limit": old["limits"]["memory_mib"],
        "output_limit": old["limits"]["output_mib"],
        "compare": null,
        "extract": null,
        "input_file": rule("input from "),
        "output_file": rule("output to "),
        "exact_data": rule("test data byte for byte").is_some(),
        "ignore_case": rule("letter case forgiven").is_some(),
        "ignore_exit_code": rule("exit codes forgiven").is_some(),
        "compile_flags": {},
    });
    let has_stated_worth = !old["points"].is_null() || old["weight"].as_f64() != Some(1.0);
    problem.insert("settings".into(), settings);
    problem.insert("has_stated_worth".into(), has_stated_worth.into());
}

/// An attempt had only its source, verdict and score.
fn complete_attempts(submission: &mut Object) {
    let shared =
        ["contestant", "problem", "max_score"].map(|key| (key, submission.get(key).cloned()));
    for attempt in objects(submission, "attempts") {
        let empty = [("language", json!("")), ("message", json!("")), ("tests", json!([]))];
        let shared = shared.clone().map(|(key, value)| (key, value.unwrap_or_default()));
        for (key, value) in shared.into_iter().chain(empty) {
            attempt.entry(key).or_insert(value);
        }
    }
}

/// A search counted the programs that differ only on doubtful inputs. Those are now questions.
fn notices_from_uncounted_programs(file: &mut Object) {
    let mut notices = list(file, "notices").to_vec();
    for search in list(file, "searches").iter().filter(|search| search["not_counted"].is_object()) {
        let programs = &search["not_counted"]["programs"];
        let text = format!("programs that differ only on inputs that may be invalid: {programs}");
        let kinds = search["not_counted"]["kinds"].as_array().into_iter().flatten();
        let mut notice = notice("note", "teacher", &text);
        notice["detail"] = json!(Vec::from_iter(kinds.filter_map(Value::as_str)).join(", "));
        notice["about"] = json!({ "problem": search["problem"] });
        notices.push(notice);
    }
    file.insert("notices".into(), notices.into());
}

fn notice(severity: &str, audience: &str, text: &str) -> Value {
    json!({ "kind": "text", "severity": severity, "audience": audience, "text": text })
}

fn list<'a>(object: &'a Object, key: &str) -> &'a [Value] {
    object.get(key).and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

fn objects<'a>(object: &'a mut Object, key: &str) -> impl Iterator<Item = &'a mut Object> {
    let items = object.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten();
    items.filter_map(Value::as_object_mut)
}
