//! Which source each overriding score was set on. The course file is the teacher's to write, so
//! this is kept beside it, as `NAME.lock`.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::files;
use crate::report::{Decision, Points, Report};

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
    /// What the problem was worth.
    out_of: Points,
    /// Of what was judged, and of each file that could not be.
    source_sha256: String,
}

/// Notes in `decisions` where the source has changed, and records the scores that are new.
pub fn mark_changes(
    course: &Path,
    report: &Report,
    decisions: &mut [Decision],
    warnings: &mut Vec<String>,
) -> Result<()> {
    let (results, columns) = (report.by_contestant(), report.columns());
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
            let mut source_sha256 =
                submission.map(|it| it.source_sha256.clone()).unwrap_or_default();
            // An interrupted grading has not read it.
            if submission.is_some() && source_sha256.is_empty() {
                continue;
            }
            source_sha256.extend(
                results.unjudged(contestant, problem).iter().map(|file| file.sha256.as_str()),
            );
            let out_of = columns
                .iter()
                .find(|it| it.name == problem)
                .map(|it| it.worth())
                .unwrap_or_default();
            let own = file.scores.entry(contestant.clone()).or_default();
            match own.get(problem).filter(|seen| seen.score == score) {
                Some(seen) => {
                    changed.extend((seen.source_sha256 != source_sha256).then(|| problem.clone()));
                    warnings.extend((seen.out_of != out_of && score.0 > 0.0).then(|| format!("{contestant}'s {score} for {problem} was set out of {}, and now counts out of {out_of}", seen.out_of)));
                }
                None => drop(own.insert(problem.clone(), Seen { score, out_of, source_sha256 })),
            }
        }
    }
    if file == before {
        Ok(())
    } else {
        files::write(&path, serde_json::to_string_pretty(&file)? + "\n")
    }
}
