//! Writes a test set to its folder.
//!
//! The manifest lists the files that `gen` wrote. No other file is ever replaced or removed.
//!
//! `gen` may be killed at any step, so no file is ever in the folder before a manifest lists it.
//! New files are first written out of sight. Then either the whole folder is swapped with its
//! manifest inside, or, if files are only added, the manifest arrives first and they follow.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::os::unix::fs::symlink;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use fs_err as fs;
use walkdir::{DirEntry, WalkDir};

use super::destination::{Destination, FileKind, WantedFile, is_same_text};
use super::staging::Staging;
use crate::blob::Blob;
use crate::files;
use crate::folder_lock::FolderLock;
use crate::problem::{ANSWER, INPUT, Manifest};

/// What must change in the folder. Files are named by their paths in it.
struct Changes {
    added: BTreeSet<String>,
    /// Files that are replaced, or no longer wanted.
    dropped: BTreeSet<String>,
    /// Files that somebody has edited, and the new names under which they are kept.
    renamed: BTreeMap<String, String>,
    /// The manifest after the changes.
    manifest: Manifest,
}

impl Destination<'_> {
    /// Files are replaced all at once, so old and new tests are never mixed. Returns the names
    /// under which edited files were kept. The caller must keep any other `gen` waiting.
    pub fn write(&self) -> Result<Vec<String>> {
        let folder = self.folder.path.canonicalize().unwrap_or_else(|_| self.folder.path.clone());
        ensure!(
            folder.is_dir() || !folder.exists(),
            "{} is a file, not a folder",
            folder.display()
        );

        let old_manifest = self.folder.load_manifest()?;
        let changes = self.changes(old_manifest.as_ref())?;

        // Once the new folder is in place, the next `gen` waits for this lock. So it must outlast
        // the tidying that ends `staging`.
        let _new_folder_lock;
        let staging = Staging::new(&folder, &self.folder.manifest_path)?;
        if !changes.dropped.is_empty() || !folder.exists() {
            fs::create_dir_all(&staging.beside)?;
            _new_folder_lock = FolderLock::take(&staging.beside, || {})?;
            self.replace_folder(&folder, &staging, &changes)?;
        } else if !changes.added.is_empty() {
            // The folder itself is kept when possible: it may be somebody's working directory.
            self.add_to_folder(&folder, &staging, &changes)?;
        }

        self.settle_manifest(&staging, &changes.manifest)?;
        Ok(changes.renamed.into_values().collect())
    }

    /// Puts the manifest in its usual place.
    fn settle_manifest(&self, staging: &Staging, manifest: &Manifest) -> Result<()> {
        let path = &self.folder.manifest_path;
        let has_changed = match Manifest::load(path)? {
            Some(old) => old != *manifest,
            None => !manifest.files.is_empty(),
        };
        if has_changed {
            staging.write_manifest(manifest, path)?;
        }

        let next = self.folder.next_manifest_path();
        if next != *path && next.exists() {
            fs::remove_file(next)?;
        }
        Ok(())
    }

    fn changes(&self, old_manifest: Option<&Manifest>) -> Result<Changes> {
        let problem = self.maker.problem;
        let mut changes = Changes {
            added: BTreeSet::new(),
            dropped: BTreeSet::new(),
            renamed: BTreeMap::new(),
            manifest: Manifest::new(&problem.name, self.maker.seed),
        };
        changes.manifest.count = problem.tests_asked_for;
        if !self.folder.is_own() {
            changes.manifest.sources = Some(problem.generation_fingerprint());
        }

        for (name, wanted) in &self.files {
            let listed_digest = old_manifest.and_then(|manifest| manifest.files.get(name));
            self.note_wanted_file(name, wanted, listed_digest, &mut changes)?;
        }

        // A file that is no longer wanted is removed, unless somebody has edited it.
        if let Some(old_manifest) = old_manifest {
            // If the folder is itself the problem, nothing could make its other files again.
            let keeps_all = self.is_in_place && self.folder.is_own();
            if keeps_all {
                changes.manifest.seed = old_manifest.seed;
            }
            for (name, listed_digest) in &old_manifest.files {
                if self.files.contains_key(name) {
                    continue;
                }
                if keeps_all {
                    changes.manifest.files.insert(name.clone(), listed_digest.clone());
                } else if let Some(found) = self.on_disk(name)
                    && found.digest().is_ok_and(|digest| digest == listed_digest)
                {
                    changes.dropped.insert(name.clone());
                }
            }
        }

        // An edited file under a test's old name would be read as one more test.
        for old_name in problem.renamed_tests.keys() {
            for extension in [INPUT, ANSWER] {
                let name = self.folder.file_name(old_name, extension);
                let is_listed = old_manifest.is_some_and(|old| old.files.contains_key(&name));
                if is_listed
                    && self.on_disk(&name).is_some()
                    && changes.dropped.insert(name.clone())
                {
                    changes.renamed.insert(name.clone(), self.name_for_edited_file(&name));
                }
            }
        }
        Ok(changes)
    }

    /// Adds what one file needs to `changes`. `listed_digest` is its hash in the old manifest.
    fn note_wanted_file(
        &self,
        name: &str,
        wanted: &WantedFile<'_>,
        listed_digest: Option<&String>,
        changes: &mut Changes,
    ) -> Result<()> {
        let path = self.folder.path.join(name);
        let is_name_taken = path.symlink_metadata().is_ok();
        let found = self.on_disk(name);
        let wanted_digest = wanted.content.digest()?;
        let found_digest = found.as_ref().map(Blob::digest).transpose()?;
        let is_up_to_date = found_digest == Some(wanted_digest);

        let was_written_by_gen = listed_digest.is_some() && !path.is_dir();
        // In a folder of nothing but tests, an identical file may as well be ours.
        let is_ours = was_written_by_gen || (is_up_to_date && self.folder.is_own());
        if is_name_taken && !is_ours {
            ensure!(
                can_keep_authors_file(found.as_ref(), wanted)?,
                "{} was not generated by verdikt, and would be replaced: \
                 remove it, or choose another folder with --out",
                path.display()
            );
            return Ok(());
        }

        changes.manifest.files.insert(name.to_owned(), wanted_digest.to_owned());
        if let FileKind::Answer(test) = wanted.kind
            && !self.folder.is_own()
        {
            let input_digest = test.input.digest()?.to_owned();
            changes.manifest.answered.insert(test.info.name.clone(), input_digest);
        }
        if is_up_to_date {
            return Ok(());
        }

        changes.added.insert(name.to_owned());
        if is_name_taken {
            changes.dropped.insert(name.to_owned());
        }
        let is_edited = found_digest.is_some() && found_digest != listed_digest.map(String::as_str);
        if is_edited {
            changes.renamed.insert(name.to_owned(), self.name_for_edited_file(name));
        }
        Ok(())
    }

    /// The first of `NAME.edited-1`, `NAME.edited-2` and so on that is free.
    fn name_for_edited_file(&self, name: &str) -> String {
        let mut number: u64 = 1;
        loop {
            let candidate = format!("{name}.edited-{number}");
            if self.folder.path.join(&candidate).symlink_metadata().is_err() {
                return candidate;
            }
            number += 1;
        }
    }

    /// Builds the new folder beside the old one, and then swaps the two.
    fn replace_folder(&self, folder: &Path, staging: &Staging, changes: &Changes) -> Result<()> {
        let new = &staging.beside;
        if folder.exists() {
            carry_over(folder, new, changes)?;
            fs::set_permissions(new, folder.metadata()?.permissions())?;
        }

        self.write_files(new, &changes.added)?;
        let manifest_name = files::name(&self.folder.next_manifest_path());
        staging.write_manifest(&changes.manifest, &new.join(manifest_name))?;
        staging.swap()
    }

    /// Writes all the files first, and then moves each one into the folder.
    fn add_to_folder(&self, folder: &Path, staging: &Staging, changes: &Changes) -> Result<()> {
        self.write_files(&staging.inside, &changes.added)?;
        staging.write_manifest(&changes.manifest, &self.folder.next_manifest_path())?;

        // A link comes after its target, and an input after the other files of its test.
        let mut names = Vec::from_iter(&changes.added);
        names.sort_by_key(|name| {
            let wanted = &self.files[*name];
            (wanted.link.is_some(), matches!(wanted.kind, FileKind::Input))
        });
        for name in names {
            let path = folder.join(name);
            fs::create_dir_all(files::parent(&path))?;
            fs::rename(staging.inside.join(name), path)?;
        }
        Ok(())
    }

    fn write_files(&self, root: &Path, names: &BTreeSet<String>) -> Result<()> {
        for (name, wanted) in &self.files {
            if !names.contains(name) {
                continue;
            }
            let path = root.join(name);
            fs::create_dir_all(files::parent(&path))?;
            match &wanted.link {
                Some(target) => symlink(target, &path)?,
                None => wanted.content.save(&path)?,
            }
        }
        Ok(())
    }
}

/// Whether a file that `gen` did not write can stay in place of the wanted one.
fn can_keep_authors_file(found: Option<&Blob>, wanted: &WantedFile<'_>) -> Result<bool> {
    if matches!(wanted.kind, FileKind::Other) {
        return Ok(true);
    }
    match found {
        Some(found) => is_same_text(found, &wanted.content),
        None => Ok(false),
    }
}

/// Puts everything that stays from the old folder into the new one.
fn carry_over(old: &Path, new: &Path, changes: &Changes) -> Result<()> {
    for entry in WalkDir::new(old).min_depth(1).sort_by_file_name() {
        let entry = entry?;
        let name = entry.relative_path().to_string_lossy().into_owned();
        let target = match changes.renamed.get(&name) {
            Some(new_name) => new.join(new_name),
            None if changes.dropped.contains(&name) => continue,
            None => new.join(entry.relative_path()),
        };
        duplicate(&entry, &target)
            .with_context(|| format!("cannot keep {}", entry.path().display()))?;
    }
    Ok(())
}

/// A file becomes a hard link if possible. A folder is made empty.
fn duplicate(entry: &DirEntry, target: &Path) -> io::Result<()> {
    let source = entry.path();
    if entry.file_type().is_dir() {
        fs::create_dir(target)?;
        fs::set_permissions(target, source.metadata()?.permissions())?;
    } else if entry.file_type().is_symlink() {
        symlink(fs::read_link(source)?, target)?;
    } else if fs::hard_link(source, target).is_err() {
        fs::copy(source, target)?;
    }
    Ok(())
}
