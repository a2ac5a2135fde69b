//! A test set on disk: writing it, and comparing a folder with it.
//!
//! The manifest says which files `gen` wrote. No other is ever replaced or removed.

use std::collections::{BTreeMap, BTreeSet};
use std::os::unix::fs::symlink;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use fs_err as fs;
use rustix::fs::{CWD, RenameFlags, renameat_with};
use walkdir::WalkDir;

use super::{MadeTest, Maker, TestSet};
use crate::blob::Blob;
use crate::files;
use crate::jury::Jury;
use crate::problem::{ANSWER, INPUT, Manifest, Purpose, Test, TestFolder};

/// The files that a folder should hold.
pub struct Destination<'a> {
    maker: Maker<'a>,
    folder: &'a TestFolder,
    files: BTreeMap<String, Planned<'a>>,
}

struct Planned<'a> {
    content: Blob,
    /// What it is a link to, from its own folder.
    link: Option<String>,
    kind: Kind<'a>,
}

#[derive(Clone, Copy)]
enum Kind<'a> {
    Input,
    Answer(&'a Test),
    /// Settings, a hint and the like, where the author's own file wins.
    Other,
}

#[derive(Default)]
struct Changes {
    added: BTreeSet<String>,
    /// Replaced, or no longer wanted.
    dropped: BTreeSet<String>,
    /// Edited files, and the names under which they are kept.
    renamed: BTreeMap<String, String>,
}

impl<'a> Destination<'a> {
    /// Beside a package's own tests only what is not stored; in any other folder, every pair.
    pub fn new(maker: Maker<'a>, set: &'a TestSet, folder: &'a TestFolder) -> Self {
        let is_in_place = maker.problem.folder.as_ref().is_some_and(|own| own.path == folder.path);
        let mut files = BTreeMap::new();
        for MadeTest { test, history, .. } in &set.tests {
            let (new_files, link) = (&history.new_files, &history.link);
            let (name, mut own) = (&test.info.name, new_files.clone());
            if !is_in_place {
                own.retain(|extension, _| [INPUT, ANSWER].contains(&extension.as_str()));
                own.entry(INPUT.to_owned()).or_insert_with(|| test.input.clone());
                own.entry(ANSWER.to_owned()).or_insert_with(|| test.answer.clone());
                own.retain(|_, _| test.info.purpose == Purpose::Judging);
            }
            for (extension, content) in own {
                let kind = match extension.as_str() {
                    INPUT => Kind::Input,
                    ANSWER => Kind::Answer(test),
                    _ => Kind::Other,
                };
                let up = "../".repeat(name.matches('/').count());
                let link = link
                    .as_ref()
                    .filter(|_| is_in_place)
                    .map(|it| up + &folder.file_name(it, &extension));
                files.insert(folder.file_name(name, &extension), Planned { content, link, kind });
            }
        }
        for (name, text) in &folder.settings_files {
            files.insert(
                name.clone(),
                Planned {
                    content: text.clone().into_bytes().into(),
                    link: None,
                    kind: Kind::Other,
                },
            );
        }
        Self { maker, folder, files }
    }

    fn on_disk(&self, name: &str) -> Option<Blob> {
        Some(self.folder.path.join(name))
            .filter(|path| path.is_file())
            .and_then(|it| Blob::at(&it).ok())
    }

    /// Swaps the new set in at a stroke. Returns the names under which edited files were kept.
    pub fn write(&self) -> Result<Vec<String>> {
        let folder = self.folder.path.canonicalize().unwrap_or_else(|_| self.folder.path.clone());
        ensure!(
            folder.is_dir() || !folder.exists(),
            "{} is a file, not a folder",
            folder.display()
        );
        let before = Manifest::load(&self.folder.manifest_path)?;
        let (changes, manifest) = self.changes(before.as_ref())?;
        let text = serde_json::to_string_pretty(&manifest)? + "\n";
        if !changes.dropped.is_empty() || !folder.exists() {
            let staging = files::staging_folder(&folder)?;
            if folder.exists() {
                carry_over(&folder, staging.path(), &changes)?;
                fs::set_permissions(staging.path(), folder.metadata()?.permissions())?;
            }
            self.add(staging.path(), &changes.added)?;
            if self.folder.is_own() {
                files::write(&staging.path().join(files::name(&self.folder.manifest_path)), &text)?;
            }
            if folder.exists() {
                exchange(staging.path(), &folder)?
            } else {
                fs::rename(staging.path(), &folder)?
            }
        } else if !changes.added.is_empty() {
            // Nothing is replaced, so the folder stays: it may be somebody's working directory.
            let staging = files::staging_folder(&folder.join("tests"))?;
            self.add(staging.path(), &changes.added)?;
            for name in &changes.added {
                fs::create_dir_all(files::parent(&folder.join(name)))?;
                fs::rename(staging.path().join(name), folder.join(name))?;
            }
        }
        if before.map_or(!manifest.files.is_empty(), |before| before != manifest) {
            files::write(&self.folder.manifest_path, text)?;
        }
        Ok(changes.renamed.into_values().collect())
    }

    fn changes(&self, before: Option<&Manifest>) -> Result<(Changes, Manifest)> {
        let problem = self.maker.problem;
        let mut manifest = Manifest::new(&problem.name, self.maker.seed);
        manifest.sources = (!self.folder.is_own()).then(|| problem.generation_fingerprint());
        let mut changes = Changes::default();
        for (name, Planned { content, kind, .. }) in &self.files {
            let (path, old) = (self.folder.path.join(name), self.on_disk(name));
            let listed =
                before.and_then(|before| before.files.get(name)).filter(|_| !path.is_dir());
            let (digest, old_digest) =
                (content.digest()?, old.as_ref().map(Blob::digest).transpose()?);
            let is_same = old_digest == Some(digest);
            if path.symlink_metadata().is_ok()
                && listed.is_none()
                && !(is_same && self.folder.is_own())
            {
                if matches!(kind, Kind::Other)
                    || old.map(|old| is_same_text(&old, content)).transpose()? == Some(true)
                {
                    continue;
                }
                bail!(
                    "{} was not generated by verdikt, and would be replaced: remove it, or choose another folder with --out",
                    path.display()
                );
            }
            manifest.files.insert(name.clone(), digest.to_owned());
            if let (Kind::Answer(test), false) = (kind, self.folder.is_own()) {
                manifest.answered.insert(test.info.name.clone(), test.input.digest()?.to_owned());
            }
            if !is_same {
                changes.added.insert(name.clone());
                changes.dropped.extend(path.symlink_metadata().is_ok().then(|| name.clone()));
            }
            if !is_same && old_digest.is_some_and(|old| listed.is_some_and(|it| it != old)) {
                let mut names = (1u64..).map(|number| format!("{name}.edited-{number}"));
                let free = names.find(|it| self.folder.path.join(it).symlink_metadata().is_err());
                changes.renamed.insert(name.clone(), free.unwrap_or_default());
            }
        }
        for (name, listed) in
            before.iter().flat_map(|it| &it.files).filter(|it| !self.files.contains_key(it.0))
        {
            let is_untouched =
                self.on_disk(name).is_some_and(|old| old.digest().is_ok_and(|it| it == listed));
            changes.dropped.extend(is_untouched.then(|| name.clone()));
        }
        Ok((changes, manifest))
    }

    fn add(&self, root: &Path, names: &BTreeSet<String>) -> Result<()> {
        for (name, Planned { content, link, .. }) in
            self.files.iter().filter(|it| names.contains(it.0))
        {
            let path = root.join(name);
            fs::create_dir_all(files::parent(&path))?;
            link.as_ref()
                .map_or_else(|| content.save(&path), |target| Ok(symlink(target, &path)?))?;
        }
        Ok(())
    }

    /// How the folder departs from the set. Another right answer is no difference.
    pub fn differences(&self) -> Result<Vec<String>> {
        if !self.folder.path.is_dir() {
            return Ok(vec!["there is no such folder".to_owned()]);
        }
        let (mut differences, mut misrecorded) = (Vec::new(), None);
        let manifest = Manifest::load(&self.folder.manifest_path);
        let mut jury = Jury::new(self.maker.machine, self.maker.problem);
        for (name, Planned { content, kind, .. }) in
            self.files.iter().filter(|it| !matches!(it.1.kind, Kind::Other))
        {
            let Some(old) = self.on_disk(name) else {
                differences.push(format!("{name} is missing"));
                continue;
            };
            let is_batch = self.maker.problem.interactor.is_none();
            let is_right = old.digest()? == content.digest()?
                || (!self.folder.is_own() && is_same_text(&old, content)?)
                || matches!(kind, Kind::Answer(test) if is_batch && jury.check(test, &old).is_ok_and(|it| it.accepted));
            let listed = manifest
                .as_ref()
                .ok()
                .and_then(|it| it.as_ref()?.files.get(name))
                .map(String::as_str);
            if !is_right {
                differences.push(format!("{name} differs"));
            } else if self.folder.is_own()
                && listed != Some(old.digest()?)
                && listed != Some(content.digest()?)
            {
                misrecorded.get_or_insert(name);
            }
        }
        let file = files::name(&self.folder.manifest_path);
        differences.extend(match manifest {
            Err(error) => Some(format!("{error:#}")),
            Ok(None) => self.folder.is_own().then(|| format!("{file} is missing")),
            Ok(Some(Manifest { seed: Some(seed), .. })) if Some(seed) != self.maker.seed => {
                Some(format!("{file} names seed {seed}"))
            }
            Ok(Some(_)) => misrecorded.map(|name| format!("{file} has the wrong hash for {name}")),
        });
        Ok(differences)
    }
}

/// But for Windows line ends and a byte-order mark.
fn is_same_text(one: &Blob, other: &Blob) -> Result<bool> {
    let digest = |file: &Blob| {
        Ok::<_, anyhow::Error>(file.cleaned()?.as_ref().unwrap_or(file).digest()?.to_owned())
    };
    Ok(digest(one)? == digest(other)?)
}

/// Links all that stays into the new folder.
fn carry_over(old: &Path, new: &Path, changes: &Changes) -> Result<()> {
    for entry in WalkDir::new(old).min_depth(1).sort_by_file_name() {
        let entry = entry?;
        let name = entry.relative_path().to_string_lossy().into_owned();
        let target = match changes.renamed.get(&name) {
            Some(kept) => new.join(kept),
            None if changes.dropped.contains(&name) => continue,
            None => new.join(entry.relative_path()),
        };
        let carried = match entry.file_type() {
            kind if kind.is_dir() => fs::create_dir(&target).and_then(|()| {
                fs::set_permissions(&target, entry.path().metadata()?.permissions())
            }),
            kind if kind.is_symlink() => {
                fs::read_link(entry.path()).and_then(|link| symlink(link, &target))
            }
            _ => fs::hard_link(entry.path(), &target)
                .or_else(|_| fs::copy(entry.path(), &target).map(drop)),
        };
        carried.with_context(|| format!("cannot keep {}", entry.path().display()))?;
    }
    Ok(())
}

fn exchange(new: &Path, old: &Path) -> Result<()> {
    match renameat_with(CWD, new, CWD, old, RenameFlags::EXCHANGE) {
        // Network file systems cannot exchange; there the set is absent for a moment, but never mixed.
        Err(rustix::io::Errno::INVAL) => {
            let aside = new.with_extension("old");
            fs::rename(old, &aside)?;
            fs::rename(new, old).inspect_err(|_| drop(fs::rename(&aside, old)))?;
            Ok(fs::rename(&aside, new)?)
        }
        other => Ok(other?),
    }
}
