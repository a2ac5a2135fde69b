//! What results of earlier releases say in another way. Their words are fixed, so only here does
//! anything depend on words.

use serde::Deserialize;
use serde_json::json;

use super::{ProblemInfo, Report};
use crate::notice::{Notice, Subject, Wording};
use crate::settings::Record;

/// Starts a warning that each reading of the course file makes afresh.
const COURSE_FILE: &str = "course file: ";
/// The reason of a file that was pinned after the judging.
const PINNED_LATER: &str = "it was pinned after these results";

/// The notices of an earlier release.
#[derive(Deserialize)]
pub(super) struct Sentences {
    #[serde(default)]
    warnings: Vec<String>,
    submissions: Vec<Notes>,
}

#[derive(Deserialize)]
struct Notes {
    #[serde(default)]
    notes: Vec<String>,
}

impl Sentences {
    /// `report` is read from the same file.
    pub fn add_to(self, report: &mut Report) {
        let derived = starts_of_derived_warnings(report);
        for sentence in self.warnings {
            if let Some(rest) = sentence.strip_prefix(COURSE_FILE) {
                let notice = Notice::from(Wording::of_released_warning(rest.to_owned()));
                report.notices.push(notice.about(Subject::CourseFile));
            } else if !derived.iter().any(|start| sentence.starts_with(start)) {
                report.notices.push(Wording::of_released_warning(sentence).into());
            }
        }
        for (submission, Notes { notes }) in report.submissions.iter_mut().zip(self.submissions) {
            submission.notices =
                notes.into_iter().map(|note| Wording::of_released_note(note).into()).collect();
        }
        find_pending_entries(report);
    }
}

/// These warnings repeat other fields, from which the gradesheet makes them again.
fn starts_of_derived_warnings(report: &Report) -> Vec<String> {
    let mut starts = Vec::new();
    for missing in report.missing.iter().filter(|missing| !missing.unjudged.is_empty()) {
        let (contestant, problem) = (&missing.contestant, &missing.problem);
        starts.push(format!("{contestant} has no {problem} that could be judged, but handed in "));
    }
    for submission in &report.submissions {
        let source = &submission.source;
        if !submission.rivals.is_empty() {
            starts.push(format!("{source} counts for {} (", submission.contestant));
        }
        if !submission.likelier_entries.is_empty() || !submission.possible_entries.is_empty() {
            starts.push(format!("{source} gets {}, but ", submission.verdict));
        }
    }
    starts
}

fn find_pending_entries(report: &mut Report) {
    let problems: Vec<String> = report.problem_names().into_iter().map(String::from).collect();
    let mut decisions = std::mem::take(&mut report.decisions);
    for decision in &mut decisions {
        for problem in &problems {
            let files = report.unjudged_mut(&decision.contestant, problem);
            if let Some(file) = files.and_then(|files| files.last())
                && file.reason == PINNED_LATER
            {
                decision.pending_entries.insert(problem.clone(), file.path.clone());
            }
        }
    }
    report.decisions = decisions;
}

impl ProblemInfo {
    /// Its settings, or those of them that an earlier release has stored.
    pub fn known_settings(&self) -> Record {
        if let Some(settings) = &self.settings {
            return settings.clone();
        }
        let rule = |start: &str| self.rules.iter().find_map(|rule| rule.strip_prefix(start));
        Record::from([
            ("seed", json!(self.seed)),
            ("time_limit", json!(self.limits.cpu_ms as f64 / 1e3)),
            ("memory_limit", json!(self.limits.memory_mib)),
            ("output_limit", json!(self.limits.output_mib)),
            ("compare", json!(null)),
            ("extract", json!(null)),
            ("input_file", json!(rule("input from "))),
            ("output_file", json!(rule("output to "))),
            ("exact_data", json!(rule("test data byte for byte").is_some())),
            ("ignore_case", json!(rule("letter case forgiven").is_some())),
            ("ignore_exit_code", json!(rule("exit codes forgiven").is_some())),
            ("compile_flags", json!({})),
        ])
    }
}
