//! The private temporary folder of one command: builds, scratch folders, unpacked archives.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, Result};

use super::scratch::remove_folder;
use crate::blame::{self, Blame, Blamed, Blaming};
use crate::blob::Blob;
use crate::interrupt;

const PREFIX: &str = "verdikt-work-";
const IN_USE: &str = "in-use";

/// Made on first use. Its lock is held for as long as the judge lives, so that a later run can
/// tell that it was killed.
#[derive(Default)]
pub struct Workspace(OnceLock<Result<(Folder, File), Blamed>>);

impl Workspace {
    pub fn path(&self) -> Result<&Path> {
        let create = || {
            let temporary = std::env::temp_dir();
            let context = || format!("cannot work in {}; set TMPDIR", temporary.display());
            Ok(create_root(&temporary).with_context(context).blame(Blame::Judge)?)
        };
        Ok(blame::shared(self.0.get_or_init(create))?.0.path())
    }

    /// Open to all, as programs may run as another user; the workspace around it is not.
    pub fn folder(&self) -> Result<Folder> {
        let folder = Folder::create(self.path()?, "", 0o777);
        folder.context("cannot make a temporary folder; set TMPDIR").blame(Blame::Judge)
    }
}

fn create_root(temporary: &Path) -> Result<(Folder, File)> {
    // From now on there is something to clean up.
    interrupt::catch()?;
    let temporary = temporary.canonicalize()?;
    remove_abandoned(&temporary);
    let root = Folder::create(&temporary, PREFIX, 0o700)?;
    let lock = tempfile::NamedTempFile::new_in(root.path())?;
    lock.as_file().lock()?;
    let lock = lock.persist(root.path().join(IN_USE))?;
    Ok((root, lock))
}

fn remove_abandoned(temporary: &Path) {
    for entry in fs::read_dir(temporary).into_iter().flatten().flatten() {
        let is_ours = entry.file_name().to_string_lossy().starts_with(PREFIX)
            && (entry.metadata())
                .is_ok_and(|it| it.is_dir() && it.uid() == rustix::process::geteuid().as_raw());
        if is_ours
            && let Ok(lock) = File::options().write(true).open(entry.path().join(IN_USE))
            && lock.try_lock().is_ok()
        {
            drop(Folder(entry.path()));
        }
    }
}

/// Removed when dropped, whatever a program has left in it.
pub struct Folder(PathBuf);

impl Folder {
    fn create(parent: &Path, prefix: &str, mode: u32) -> Result<Self> {
        let mut builder = tempfile::Builder::new();
        builder.prefix(prefix).permissions(Permissions::from_mode(0o700));
        let folder = Self(builder.tempdir_in(parent)?.keep());
        fs::set_permissions(folder.path(), Permissions::from_mode(mode))?;
        Ok(folder)
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Leaves the folder until the workspace goes.
    pub fn keep(mut self) -> PathBuf {
        std::mem::take(&mut self.0)
    }

    /// Writes a file that any user can read and execute, and the folders on the way to it.
    pub fn write(&self, name: &str, content: &Blob) -> Result<()> {
        let path = self.0.join(name);
        let folders: Vec<&Path> = path.ancestors().skip(1).take_while(|it| *it != self.0).collect();
        let write = || -> Result<()> {
            for folder in folders.into_iter().rev().filter(|folder| !folder.is_dir()) {
                fs::create_dir(folder)?;
                fs::set_permissions(folder, Permissions::from_mode(0o777))?;
            }
            let file = File::create(&path)?;
            content.copy_to(&file)?;
            Ok(file.set_permissions(Permissions::from_mode(0o755))?)
        };
        let context = || format!("cannot write {name} in the temporary folder (TMPDIR)");
        write().with_context(context).blame(Blame::Judge)
    }

    /// A file that a program left. Links are not followed: the judge can read more than it may.
    pub fn read(&self, name: &str) -> Option<Blob> {
        let path = self.0.join(name);
        let is_plain = path.is_file() && path.canonicalize().is_ok_and(|real| real == path);
        Blob::of_file(File::open(is_plain.then_some(path)?).ok()?).ok()
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        if !self.0.as_os_str().is_empty() {
            // There is nobody to tell; the next run sweeps up what is left.
            let _ = remove_folder(&self.0);
        }
    }
}
