//! Which source each overriding score was set on. The course file is the teacher's to write, so
//! this is kept beside it, as `NAME.lock`.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::files;
use crate::report::{ByContestant, Decision, Points};

const FORMAT: u32 = 1;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct File {
    format: u32,
    /// By contestant and problem.
    scores: BTreeMap<String, BTreeMap<String, Seen>>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Seen {
    score: Points,
    /// Empty if nothing was judged.
    source_sha256: String,
}

/// Notes in `decisions` where the source has changed, and records the scores that are new.
pub fn mark_changes(
    course: &Path,
    results: &ByContestant<'_>,
    decisions: &mut [Decision],
) -> Result<()> {
    let path = course.with_extension("lock");
    // Shards may run side by side.
    let guard = std::fs::File::open(course)?;
    let _ = guard.lock();
    let before = match path.exists() {
        true => serde_json::from_str(&files::read_text(&path)?)
            .with_context(|| format!("cannot read {}", path.display()))?,
        false => File { format: FORMAT, scores: BTreeMap::new() },
    };
    ensure!(
        before.format == FORMAT,
        "{} has format {}, and this verdikt reads {FORMAT}",
        path.display(),
        before.format
    );
    let mut file = before.clone();
    for Decision { contestant, scores, changed, .. } in decisions {
        for (problem, &score) in scores.iter() {
            let submission = results.find(contestant, problem);
            let source_sha256 = submission.map(|it| it.source_sha256.clone()).unwrap_or_default();
            // An interrupted grading has not read it.
            if submission.is_some() && source_sha256.is_empty() {
                continue;
            }
            let own = file.scores.entry(contestant.clone()).or_default();
            match own.get(problem).filter(|seen| seen.score == score) {
                Some(seen) => {
                    changed.extend((seen.source_sha256 != source_sha256).then(|| problem.clone()))
                }
                None => drop(own.insert(problem.clone(), Seen { score, source_sha256 })),
            }
        }
    }
    if file == before {
        Ok(())
    } else {
        files::write(&path, serde_json::to_string_pretty(&file)? + "\n")
    }
}
