//! Finds what would go wrong with the files to write, before any time is spent.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::console;
use crate::blob::Blob;
use crate::files;
use crate::render::html;

/// No two `destinations` may be the same, and none may replace one of `inputs`. Only `folder` is one.
pub fn check(destinations: &[PathBuf], folder: Option<&PathBuf>, inputs: &[PathBuf]) -> Result<()> {
    let real = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
    for (place, path) in destinations.iter().enumerate() {
        let is_same = |other: &PathBuf| real(other) == real(path);
        let name = if console::is_standard_stream(path) {
            "standard output".to_owned()
        } else {
            path.display().to_string()
        };
        ensure!(
            !destinations[..place].iter().any(is_same) || path == Path::new("/dev/null"),
            "only one report can go to {name}"
        );
        ensure!(!inputs.iter().any(is_same), "{name} is an input, and no report may replace it");
        if !console::is_standard_stream(path) {
            let is_inside = |input: &PathBuf| {
                real(path).zip(real(input)).is_some_and(|(it, input)| it.starts_with(input))
            };
            ensure!(
                !inputs.iter().any(is_inside) || is_free_or_a_report(path),
                "{name} is part of the input, and no report may replace it"
            );
            files::check_writable(path, Some(path) == folder)
                .with_context(|| format!("cannot write {name}"))?;
        }
    }
    Ok(())
}

fn is_free_or_a_report(path: &Path) -> bool {
    if path.is_dir() {
        return path.join(html::SCOREBOARD).exists()
            || !files::list(path).is_ok_and(|it| !it.is_empty());
    }
    let is_feedback = || {
        let archive =
            std::fs::File::open(path).ok().and_then(|file| zip::ZipArchive::new(file).ok());
        archive.is_some_and(|it| it.comment() == crate::render::feedback::COMMENT.as_bytes())
    };
    // How the results file, the CSV, JUnit and Gradescope's file start.
    let marks = [
        "\"format\": 1,\n  \"judge\"",
        "rank,contestant,id,",
        "name=\"verdikt\"",
        "{\n  \"output\": ",
    ];
    let head = Blob::at(path).and_then(|file| file.head(200)).unwrap_or_default();
    let is_ours = marks.iter().any(|mark| String::from_utf8_lossy(&head).contains(mark));
    !path.exists()
        || head.is_empty()
        || is_ours
        || files::name(path).ends_with("graded.csv")
        || is_feedback()
}
