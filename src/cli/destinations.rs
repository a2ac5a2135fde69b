//! Finds what would go wrong with the files to write, before any time is spent.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::console;
use crate::blob::Blob;
use crate::files;
use crate::render::{feedback, html};

/// How the results file, the CSV, JUnit and Gradescope's file start.
const STARTS_OF_REPORTS: [&str; 4] =
    ["\"format\": 1,\n  \"judge\"", "rank,contestant,id,", "name=\"verdikt\"", "{\n  \"output\": "];

/// No two `destinations` may be the same, and none may replace one of `inputs`. All are files,
/// except for `folder`.
pub fn check(destinations: &[PathBuf], folder: Option<&PathBuf>, inputs: &[PathBuf]) -> Result<()> {
    let inputs: Vec<PathBuf> = inputs.iter().map(|path| real(path)).collect();
    let mut taken = Vec::new();
    for path in destinations {
        let is_stream = console::is_standard_stream(path);
        let name = if is_stream { "standard output".into() } else { path.display().to_string() };
        let real = real(path);
        if path != Path::new("/dev/null") {
            ensure!(!taken.contains(&real), "only one report can go to {name}");
        }
        ensure!(!inputs.contains(&real), "{name} is an input, and no report may replace it");

        if !is_stream {
            let is_inside_input = inputs.iter().any(|input| real.starts_with(input));
            ensure!(
                !is_inside_input || may_be_replaced(path),
                "{name} is part of the input, and no report may replace it"
            );
            files::check_writable(path, Some(path) == folder)
                .with_context(|| format!("cannot write {name}"))?;
        }
        taken.push(real);
    }
    Ok(())
}

/// Also of a file that is not there yet.
pub fn real(path: &Path) -> PathBuf {
    path.canonicalize().or_else(|_| std::path::absolute(path)).unwrap_or_else(|_| path.to_owned())
}

/// Whether it is absent or empty, or a report of an earlier grading.
fn may_be_replaced(path: &Path) -> bool {
    if path.is_dir() {
        let is_empty = files::list(path).unwrap_or_default().is_empty();
        return is_empty || path.join(html::SCOREBOARD).exists();
    }
    let head = Blob::at(path).and_then(|file| file.head(200)).unwrap_or_default();
    let head = String::from_utf8_lossy(&head);
    head.is_empty()
        || STARTS_OF_REPORTS.iter().any(|start| head.contains(start))
        || files::name(path).ends_with("graded.csv")
        || is_feedback_zip(path)
}

fn is_feedback_zip(path: &Path) -> bool {
    let Ok(file) = std::fs::File::open(path) else { return false };
    zip::ZipArchive::new(file).is_ok_and(|zip| zip.comment() == feedback::COMMENT.as_bytes())
}
