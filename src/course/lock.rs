//! The lock file, which records the source that each of the teacher's scores was set on.
//!
//! Only the teacher writes the course file, so this is kept beside it, as `NAME.lock`.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::files;
use crate::gradesheet::{Cell, Gradesheet};
use crate::notice::{CourseFile, Notice};
use crate::report::{Decision, Points};

const FORMAT: u32 = 1;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct LockFile {
    format: u32,
    /// By contestant and problem.
    scores: BTreeMap<String, BTreeMap<String, SetScore>>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct SetScore {
    score: Points,
    /// What the problem was worth.
    out_of: Points,
    /// Of what was judged, and of each file that could not be.
    source_sha256: String,
}

/// Notes in `decisions` where a source has changed, and records the scores that are new.
pub fn compare(
    course: &Path,
    undecided: &Gradesheet<'_>,
    decisions: &mut [Decision],
    notices: &mut Vec<Notice>,
) -> Result<()> {
    // Shards may run side by side. A file system without locks is no reason to stop.
    let guard = std::fs::File::open(course)?;
    let _ = guard.lock();
    let path = course.with_extension("lock");
    let before = LockFile::load(&path)?;

    let mut file = before.clone();
    for decision in decisions {
        let Decision { contestant, scores, changed, .. } = decision;
        for (problem, &score) in scores.iter() {
            let cell = undecided.row(contestant).and_then(|row| row.cell(problem));
            let Some(now) = cell.and_then(|cell| SetScore::on(cell, score)) else { continue };
            let recorded = file.scores.entry(contestant.clone()).or_default();
            let Some(then) = recorded.get(problem).filter(|then| then.score == score) else {
                recorded.insert(problem.clone(), now);
                continue;
            };

            if then.source_sha256 != now.source_sha256 {
                changed.push(problem.clone());
            }
            if then.out_of != now.out_of && score.0 > 0.0 {
                let kind = CourseFile::WorthChanged {
                    contestant: contestant.clone(),
                    problem: problem.clone(),
                    score,
                    then: then.out_of,
                    now: now.out_of,
                };
                notices.push(kind.into());
            }
        }
    }

    // Like a report, the file is not replaced by what an interrupted grading has seen.
    let must_stay = undecided.conditions.interrupted && path.exists();
    if file != before && !must_stay {
        files::write(&path, serde_json::to_string_pretty(&file)? + "\n")?;
    }
    Ok(())
}

impl LockFile {
    fn load(path: &Path) -> Result<Self> {
        if !path.exists() {
            return Ok(Self { format: FORMAT, scores: BTreeMap::new() });
        }
        let name = path.display();
        let file: Self = serde_json::from_str(&files::read_text(path)?)
            .with_context(|| format!("cannot read {name}"))?;
        let format = file.format;
        ensure!(format == FORMAT, "{name} has format {format}, and this verdikt reads {FORMAT}");
        Ok(file)
    }
}

impl SetScore {
    /// None if the grading was interrupted before it read the source.
    fn on(cell: &Cell<'_>, score: Points) -> Option<Self> {
        let mut source_sha256 = match cell.submission() {
            Some(submission) if submission.source_sha256.is_empty() => return None,
            Some(submission) => submission.source_sha256.clone(),
            None => String::new(),
        };
        source_sha256.extend(cell.work.holding.iter().map(|file| file.sha256.as_str()));
        Some(Self { score, out_of: cell.column.worth(), source_sha256 })
    }
}
