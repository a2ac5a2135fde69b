//! Waits for files to change.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result, bail};
use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

use crate::blame::{Blame, Blaming};
use crate::{files, interrupt};

/// An editor saves in several steps.
const QUIET: Duration = Duration::from_millis(100);

pub struct Watch {
    /// The working directory, which may be replaced too.
    here: PathBuf,
    /// Each with the folder that was watched for it, if it led to one.
    paths: Vec<(PathBuf, Option<FolderId>)>,
    watcher: RecommendedWatcher,
    changes: Receiver<()>,
}

/// A new folder may get the inode of one that was removed, so the time of creation counts too.
#[derive(PartialEq)]
struct FolderId {
    device: u64,
    inode: u64,
    created: Option<SystemTime>,
}

impl Watch {
    pub fn new<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> Result<Self> {
        let here = std::env::current_dir().unwrap_or_default();
        let (watcher, changes) = start_watcher()?;
        let mut watch = Self { here, paths: Vec::new(), watcher, changes };
        for path in paths {
            watch.add(watch.here.join(path))?;
        }
        Ok(watch)
    }

    /// The path is remembered even if it cannot be watched now.
    fn add(&mut self, path: PathBuf) -> Result<()> {
        self.paths.push((path.clone(), folder_id(&path)));
        let (folder, mode) = folder_to_watch(&path)?;
        let watched = self.watcher.watch(&folder, mode);
        watched.with_context(|| format!("cannot watch {}", path.display()))
    }

    /// Until something has changed and all is quiet again.
    pub fn wait(&mut self) -> Result<()> {
        let mut first: Option<Instant> = None;
        while first.is_none_or(|first| first.elapsed() < 10 * QUIET) {
            interrupt::check()?;
            match self.changes.recv_timeout(QUIET) {
                Ok(()) => _ = first.get_or_insert_with(Instant::now),
                Err(RecvTimeoutError::Timeout) if first.is_some() || self.is_outdated() => break,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => bail!("the files can no longer be watched"),
            }
        }
        self.renew()
    }

    /// No event tells that a path now leads to another folder.
    fn is_outdated(&self) -> bool {
        self.paths.iter().any(|(path, watched)| folder_id(path) != *watched)
    }

    /// A watch stays with its folder when that is moved or removed, so all are set again.
    fn renew(&mut self) -> Result<()> {
        (self.watcher, self.changes) = start_watcher()?;

        // The grading that follows reports whatever is missing.
        for (path, _) in std::mem::take(&mut self.paths) {
            let _ = self.add(path);
        }
        let _ = std::env::set_current_dir(&self.here);
        Ok(())
    }
}

fn start_watcher() -> Result<(RecommendedWatcher, Receiver<()>)> {
    let (sender, changes) = mpsc::channel();
    let tell = move |event: notify::Result<Event>| {
        if !event.is_ok_and(|event| event.kind.is_access()) {
            let _ = sender.send(());
        }
    };
    Ok((notify::recommended_watcher(tell).blame(Blame::Judge)?, changes))
}

/// Editors replace a file, which would end a watch on the file itself.
fn folder_to_watch(path: &Path) -> Result<(PathBuf, RecursiveMode)> {
    let real = fs_err::canonicalize(path)?;
    if real.is_dir() {
        return Ok((real, RecursiveMode::Recursive));
    }
    Ok((files::parent(&real).to_owned(), RecursiveMode::NonRecursive))
}

fn folder_id(path: &Path) -> Option<FolderId> {
    let (folder, _) = folder_to_watch(path).ok()?;
    let metadata = folder.metadata().ok()?;
    Some(FolderId {
        device: metadata.dev(),
        inode: metadata.ino(),
        created: metadata.created().ok(),
    })
}
