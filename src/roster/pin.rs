//! Finds the file that the teacher chose as a contestant's entry.

use anyhow::{Result, bail};

use super::candidate::Candidate;
use super::classify::Classifier;
use crate::report::Contestant;
use crate::text;

/// The teacher's choice of an entry.
#[derive(Clone)]
pub struct Pin {
    /// A name, or a platform's id.
    pub contestant: String,
    pub problem: usize,
    pub file: String,
    /// Where the teacher wrote it, for messages.
    pub place: String,
}

impl Pin {
    pub(super) fn is_for(&self, contestant: &Contestant) -> bool {
        contestant.is_called(&self.contestant)
    }

    /// The pin may give the whole path or only its end: `sum.py` finds `kiwi/src/sum.py`.
    pub(super) fn find_file<'a, 'b>(
        &self,
        classifier: &Classifier<'_>,
        candidates: &'a [Candidate<'b>],
    ) -> Result<&'a Candidate<'b>> {
        let file = text::composed(&self.file);
        let mut matches = with_path(candidates, |path| path == file);
        if matches.is_empty() {
            let ending = format!("/{file}");
            matches = with_path(candidates, |path| path.ends_with(&ending));
        }

        match matches[..] {
            [only] => Ok(only),
            [] => {
                if let Some(glob) = classifier.find_glob(self.problem, |glob| glob.matches(&file)) {
                    bail!("`{file}` cannot be the entry: it matches `{glob}` in `ignore`");
                }
                let names = candidates.iter().map(|candidate| candidate.item.name.as_str());
                let suggestion = text::suggestion(&file, names);
                bail!("{} has no program `{file}`{suggestion}", self.contestant)
            }
            _ => {
                let paths: Vec<&str> =
                    matches.iter().map(|candidate| candidate.item.path.as_str()).collect();
                bail!("`{file}` could be {}", paths.join(" or "))
            }
        }
    }
}

/// The candidates that match by the path that is shown, or by the name that their author gave.
fn with_path<'a, 'b>(
    candidates: &'a [Candidate<'b>],
    is_match: impl Fn(&str) -> bool,
) -> Vec<&'a Candidate<'b>> {
    let mut matches = Vec::new();
    for candidate in candidates {
        let item = candidate.item;
        if is_match(&text::composed(&item.path)) || is_match(&text::composed(&item.name)) {
            matches.push(candidate);
        }
    }
    matches
}
