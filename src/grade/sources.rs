//! The files that are judged, laid out as JPlag and Dolos read them.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, ensure};

use crate::roster::Roster;
use crate::{files, text};

/// Lists what was written, so that the next grading may replace it.
const LISTING: &str = ".verdikt-sources";

pub fn write(roster: &Roster, problems: &[&str], folder: &Path) -> Result<()> {
    let listing = folder.join(LISTING);
    let before: BTreeSet<String> = files::read_text(&listing)
        .ok()
        .and_then(|it| serde_json::from_str(&it).ok())
        .unwrap_or_default();
    let mut planned = std::collections::BTreeMap::new();
    for (contestant, problem, chosen) in roster.submissions() {
        let own = format!(
            "{}/{}",
            text::file_name_for(problems[problem]),
            text::file_name_for(contestant)
        );
        planned.extend(
            chosen.source.files.iter().map(|file| (format!("{own}/{}", file.name), &file.path)),
        );
    }
    for (name, source) in planned.iter().filter(|(name, _)| !before.contains(*name)) {
        let path = folder.join(name);
        let is_free =
            path.symlink_metadata().is_err() || files::read(&path)? == files::read(source)?;
        ensure!(is_free, "{} was not written by verdikt, and would be replaced", path.display());
    }
    for name in
        before.iter().filter(|name| !planned.contains_key(*name) && files::stays_inside(name))
    {
        let path = folder.join(name);
        // A folder that still holds something stays.
        let _ =
            std::fs::remove_file(&path).and_then(|()| std::fs::remove_dir(files::parent(&path)));
    }
    files::write(&listing, serde_json::to_vec(&Vec::from_iter(planned.keys()))?)?;
    planned
        .iter()
        .try_for_each(|(name, source)| files::write(&folder.join(name), files::read(source)?))
}
