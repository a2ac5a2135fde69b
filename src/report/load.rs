//! Reads a results file.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::released::Sentences;
use super::{FORMAT, Ignored, Report};
use crate::files;

/// What any format of the file has.
#[derive(Deserialize)]
struct Header {
    format: u32,
    #[serde(rename = "submissions")]
    _submissions: IgnoredAny,
    /// Earlier releases stored sentences instead.
    notices: Option<IgnoredAny>,
}

pub fn load(path: &Path) -> Result<Report> {
    let text = files::read_text(path)?;
    let context = || format!("{} is not a results file", path.display());
    let Header { format, notices, .. } = serde_json::from_str(&text).with_context(context)?;
    ensure!(
        format == FORMAT,
        "{} has format {format}, and this verdikt reads {FORMAT}",
        path.display()
    );

    let mut report: Report = serde_json::from_str(&text).with_context(context)?;
    if notices.is_none() {
        let sentences: Sentences = serde_json::from_str(&text).with_context(context)?;
        sentences.add_to(&mut report);
    }
    remove_pending_entries(&mut report);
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
    pub(super) fn unjudged_mut(
        &mut self,
        contestant: &str,
        problem: &str,
    ) -> Option<&mut Vec<Ignored>> {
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
