//! The files that are judged, laid out for a search for copies with JPlag or Dolos.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Result, ensure};

use crate::folder_lock::FolderLock;
use crate::report::{Contestant, Report, Submission};
use crate::roster::{Chosen, Roster};
use crate::{files, text};

/// Lists what was written, so that the next grading may replace it.
const LISTING: &str = ".verdikt-sources";

/// The files of those in `everybody` who are not in `roster` stay: another shard wrote them.
pub fn write(
    roster: &Roster,
    everybody: &[Contestant],
    problems: &[&str],
    report: Option<&Report>,
    folder: &Path,
) -> Result<()> {
    fs_err::create_dir_all(folder)?;
    let _lock = FolderLock::take(folder, || {})?;

    let listing = folder.join(LISTING);
    let others = folders_of_others(roster, everybody);
    let (mut listed, before): (BTreeSet<String>, BTreeSet<String>) = read_listing(&listing)
        .into_iter()
        .partition(|name| name.split('/').nth(1).is_some_and(|owner| others.contains(owner)));
    let planned = plan(roster, problems, report);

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

    listed.extend(planned.keys().cloned());
    files::write(&listing, serde_json::to_vec(&listed)?)?;
    for (name, source) in planned {
        files::write(&folder.join(name), files::read(source)?)?;
    }
    Ok(())
}

fn folders_of_others(roster: &Roster, everybody: &[Contestant]) -> BTreeSet<String> {
    let mut folders = BTreeSet::new();
    for contestant in everybody {
        folders.insert(text::file_name_for(&contestant.name));
    }
    for work in &roster.contestants {
        folders.remove(&text::file_name_for(&work.contestant.name));
    }
    folders
}

/// Empty if there is none.
fn read_listing(path: &Path) -> BTreeSet<String> {
    let Ok(text) = files::read_text(path) else { return BTreeSet::new() };
    serde_json::from_str(&text).unwrap_or_default()
}

/// Each file's name in the folder, and where it is now.
fn plan<'a>(
    roster: &'a Roster,
    problems: &[&str],
    report: Option<&Report>,
) -> BTreeMap<String, &'a Path> {
    let submissions = report.iter().flat_map(|report| &report.submissions);
    let counted: BTreeMap<(&str, &str), &Submission> =
        submissions.map(|one| ((&*one.contestant, &*one.problem), one)).collect();

    let mut planned = BTreeMap::new();
    for (contestant, problem, latest) in roster.submissions() {
        let result = counted.get(&(contestant, problems[problem]));
        // Two attempts may share their entry, and differ in a header.
        let counts = |attempt: &&Chosen| {
            result.is_some_and(|one| {
                one.source == attempt.path && one.companions == attempt.companions
            })
        };
        let chosen = latest.attempts.iter().find(counts).unwrap_or(latest);
        let problem = text::file_name_for(problems[problem]);
        let contestant = text::file_name_for(contestant);
        for file in &chosen.source.files {
            planned.insert(format!("{problem}/{contestant}/{}", file.name), file.path.as_path());
        }
    }
    planned
}
