//! Where `gen` keeps files that are not yet in place.
//!
//! Only one `gen` writes a folder at a time. So the names are fixed, and whatever is found under
//! them was left by a `gen` that was killed.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::Result;
use fs_err as fs;
use rustix::fs::{CWD, RenameFlags, renameat_with};

use crate::files;
use crate::folder_lock::FolderLock;
use crate::problem::{Manifest, TestFolder};

const NEW: &str = ".verdikt-new";
const MANIFEST_DRAFT: &str = ".verdikt-manifest.tmp";

/// It tidies when it is made, and again when it is dropped.
pub struct Staging {
    folder: PathBuf,
    /// For a whole new folder.
    pub beside: PathBuf,
    /// For files that are added to the folder.
    pub inside: PathBuf,
    manifest_folder: PathBuf,
}

impl Staging {
    pub fn new(folder: &Path, manifest_path: &Path) -> Result<Self> {
        let staging = Self {
            folder: folder.to_owned(),
            beside: files::parent(folder).join(format!("{NEW}-{}", files::name(folder))),
            inside: folder.join(NEW),
            manifest_folder: files::parent(manifest_path).to_owned(),
        };
        staging.tidy()?;
        Ok(staging)
    }

    fn tidy(&self) -> io::Result<()> {
        for folder in [&self.folder, &self.manifest_folder] {
            let draft = folder.join(MANIFEST_DRAFT);
            if draft.exists() {
                fs::remove_file(draft)?;
            }
        }
        for folder in [&self.beside, &self.inside] {
            if folder.exists() {
                fs::remove_dir_all(folder)?;
            }
        }

        // Until another folder has taken its place, this is the only copy.
        let aside = TestFolder::set_aside_path(&self.folder);
        if aside.exists() && self.folder.exists() {
            fs::remove_dir_all(aside)?;
        }
        Ok(())
    }

    /// Readers see the old manifest or the whole new one.
    pub fn write_manifest(&self, manifest: &Manifest, path: &Path) -> Result<()> {
        let draft = files::parent(path).join(MANIFEST_DRAFT);
        fs::write(&draft, serde_json::to_string_pretty(manifest)? + "\n")?;
        Ok(fs::rename(draft, path)?)
    }

    /// Puts the new folder in the place of the old one.
    pub fn swap(&self) -> Result<()> {
        let Self { folder, beside, .. } = self;
        if !folder.exists() {
            return Ok(fs::rename(beside, folder)?);
        }
        let swapped = renameat_with(CWD, beside, CWD, folder, RenameFlags::EXCHANGE);
        if swapped != Err(rustix::io::Errno::INVAL) {
            return Ok(swapped?);
        }

        // A network file system cannot swap in one step. There the folder is missing for a moment.
        let aside = TestFolder::set_aside_path(folder);
        fs::rename(folder, &aside)?;
        if let Err(error) = fs::rename(beside, folder) {
            let _ = fs::rename(&aside, folder);
            return Err(error.into());
        }
        Ok(())
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        // The next `gen` tries again, and reports a failure.
        let _ = self.tidy();
    }
}

/// Puts a folder back, if `gen` was killed after it had set the folder aside.
pub fn restore_folder(folder: &Path) -> Result<()> {
    if folder.exists() {
        return Ok(());
    }
    // That `gen` may still be running.
    let aside = TestFolder::set_aside_path(folder);
    let _lock = FolderLock::take(&aside, || {})?;
    if aside.exists() && !folder.exists() {
        fs::rename(aside, folder)?;
    }
    Ok(())
}

/// [`restore_folder`] for each folder of a package.
pub fn restore_subfolders(root: &Path) -> Result<()> {
    // If it cannot be listed, it is an archive, or loading it gives the better error.
    let Ok(entries) = fs::read_dir(root) else { return Ok(()) };
    for entry in entries {
        if let Some(name) = files::name(&entry?.path()).strip_prefix(TestFolder::SET_ASIDE) {
            restore_folder(&root.join(name))?;
        }
    }
    Ok(())
}
