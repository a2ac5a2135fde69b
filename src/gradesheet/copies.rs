//! Submissions that may be copies of each other.

use std::collections::BTreeMap;

use super::Gradesheet;
use crate::report::Submission;

/// Submissions to one problem that are the same, or the same but for names, comments and layout.
pub struct Copies<'a> {
    /// At least two.
    pub submissions: Vec<&'a Submission>,
    pub are_identical: bool,
}

impl<'a> Gradesheet<'a> {
    /// Partners are left out, since only one of them has work that counts.
    pub fn copies(&self) -> Vec<Copies<'a>> {
        let mut sets: BTreeMap<(&str, &str), Vec<&Submission>> = BTreeMap::new();
        for work in &self.work {
            let Some(submission) = self.cell_of(work).and(work.submission) else { continue };
            // It is empty for a program that is too short to tell.
            let key = submission.structure_sha256.as_ref().unwrap_or(&submission.source_sha256);
            if !key.is_empty() {
                sets.entry((work.problem, key)).or_default().push(submission);
            }
        }

        let mut all = Vec::new();
        for submissions in sets.into_values().filter(|set| set.len() > 1) {
            let first = &submissions[0].source_sha256;
            let are_identical = submissions.iter().all(|other| other.source_sha256 == *first);
            all.push(Copies { submissions, are_identical });
        }
        all.sort_by_key(|set| (&set.submissions[0].problem, &set.submissions[0].contestant));
        all
    }
}
