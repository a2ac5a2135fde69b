//! The files that are judged, laid out for a search for copies with JPlag or Dolos.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Result, ensure};

use crate::roster::Roster;
use crate::{files, text};

/// Lists what was written, so that the next grading may replace it.
const LISTING: &str = ".verdikt-sources";

pub fn write(roster: &Roster, problems: &[&str], folder: &Path) -> Result<()> {
    let listing = folder.join(LISTING);
    let before = read_listing(&listing);
    let planned = plan(roster, problems);

    for (name, source) in &planned {
        let path = folder.join(name);
        if !before.contains(name) && path.symlink_metadata().is_ok() {
            ensure!(
                files::read(&path)? == files::read(source)?,
                "{} was not written by verdikt, and would be replaced",
                path.display()
            );
        }
    }
    for name in &before {
        if !planned.contains_key(name) && files::stays_inside(name) {
            let path = folder.join(name);
            // The file may be gone already, and a folder that still holds something stays.
            let _ = std::fs::remove_file(&path);
            let _ = std::fs::remove_dir(files::parent(&path));
        }
    }

    files::write(&listing, serde_json::to_vec(&Vec::from_iter(planned.keys()))?)?;
    for (name, source) in planned {
        files::write(&folder.join(name), files::read(source)?)?;
    }
    Ok(())
}

/// Empty if there is none.
fn read_listing(path: &Path) -> BTreeSet<String> {
    let Ok(text) = files::read_text(path) else { return BTreeSet::new() };
    serde_json::from_str(&text).unwrap_or_default()
}

/// Each file's name in the folder, and where it is now.
fn plan<'a>(roster: &'a Roster, problems: &[&str]) -> BTreeMap<String, &'a Path> {
    let mut planned = BTreeMap::new();
    for (contestant, problem, chosen) in roster.submissions() {
        let problem = text::file_name_for(problems[problem]);
        let contestant = text::file_name_for(contestant);
        for file in &chosen.source.files {
            planned.insert(format!("{problem}/{contestant}/{}", file.name), file.path.as_path());
        }
    }
    planned
}
