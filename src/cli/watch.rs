//! Waits for files to change.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

use crate::blame::{Blame, Blaming};
use crate::{files, interrupt};

/// An editor saves in several steps.
const QUIET: Duration = Duration::from_millis(100);

pub struct Watch {
    _watcher: RecommendedWatcher,
    changes: Receiver<()>,
}

impl Watch {
    pub fn new<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> Result<Self> {
        let (sender, changes) = mpsc::channel();
        let tell = move |event: notify::Result<Event>| {
            if !event.is_ok_and(|event| event.kind.is_access()) {
                let _ = sender.send(());
            }
        };
        let mut watcher = notify::recommended_watcher(tell).blame(Blame::Judge)?;
        for path in paths {
            let real = fs_err::canonicalize(path)?;
            // Editors replace a file, which would end a watch on the file itself.
            let (folder, mode) = if real.is_dir() {
                (&*real, RecursiveMode::Recursive)
            } else {
                (files::parent(&real), RecursiveMode::NonRecursive)
            };
            watcher
                .watch(folder, mode)
                .with_context(|| format!("cannot watch {}", path.display()))?;
        }
        Ok(Self { _watcher: watcher, changes })
    }

    /// Until something has changed and all is quiet again.
    pub fn wait(&self) -> Result<()> {
        let mut first: Option<std::time::Instant> = None;
        while first.is_none_or(|first| first.elapsed() < 10 * QUIET) {
            interrupt::check()?;
            match self.changes.recv_timeout(QUIET) {
                Ok(()) => _ = first.get_or_insert_with(std::time::Instant::now),
                Err(RecvTimeoutError::Timeout) if first.is_some() => break,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => bail!("the files can no longer be watched"),
            }
        }
        Ok(())
    }
}
