//! Reads a results file.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::{FORMAT, Ignored, Report, Submission};
use crate::{files, migrations};

pub fn load(path: &Path) -> Result<Report> {
    let text = files::read_text(path)?;
    let context = || format!("{} is not a results file", path.display());
    let mut file: Value = serde_json::from_str(&text).with_context(context)?;
    let format = file.get("submissions").and(file["format"].as_u64()).with_context(context)?;
    ensure!(
        format == u64::from(FORMAT),
        "{} has format {format}, and this verdikt reads {FORMAT}",
        path.display()
    );

    migrations::results::upgrade(&mut file);
    let mut report: Report = serde_path_to_error::deserialize(file).with_context(context)?;
    remove_pending_entries(&mut report);
    for Submission { likelier_entries, unjudged_attempts, .. } in &mut report.submissions {
        likelier_entries.retain(|file| unjudged_attempts.iter().all(|own| own.file != *file));
    }
    restore_large_inputs(&mut report);
    Ok(report)
}

fn restore_large_inputs(report: &mut Report) {
    let all: Vec<_> = report.submissions.iter().map(|one| one.counterexample.clone()).collect();
    for found in report.submissions.iter_mut().filter_map(|one| one.counterexample.as_mut()) {
        if let Some(Some(other)) = found.same_as.take().and_then(|place| all.get(place)) {
            (found.input, found.expected) = (other.input.clone(), other.expected.clone());
        }
    }
}

/// The file lists them among the files that hold a grade, but they belong to the decisions, which
/// a later course file replaces.
fn remove_pending_entries(report: &mut Report) {
    for decision in report.decisions.clone() {
        for (problem, pinned) in &decision.pending_entries {
            if let Some(files) = report.unjudged_mut(&decision.contestant, problem) {
                files.pop_if(|file| file.path == *pinned);
            }
        }
    }
}

impl Report {
    /// The files that were not judged, and may well be the contestant's work on the problem.
    fn unjudged_mut(&mut self, contestant: &str, problem: &str) -> Option<&mut Vec<Ignored>> {
        for submission in &mut self.submissions {
            if submission.contestant == contestant && submission.problem == problem {
                return Some(&mut submission.likelier_entries);
            }
        }
        for missing in &mut self.missing {
            if missing.contestant == contestant && missing.problem == problem {
                return Some(&mut missing.unjudged);
            }
        }
        None
    }
}
