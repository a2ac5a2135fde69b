//! Makes processes that change the same folder take turns.
//!
//! The lock is on the folder itself. So it leaves no file behind, and ends with its process.

use std::fs::{File, TryLockError};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::Duration;

use anyhow::Result;

use crate::interrupt;

/// A blocking wait would not notice Ctrl-C.
const PAUSE: Duration = Duration::from_millis(20);

/// Held until it is dropped.
pub struct FolderLock {
    _folder: File,
}

impl FolderLock {
    /// Calls `on_wait` once if another process has the lock. None if there is no such folder, or
    /// its file system has no locks: that is no reason to stop.
    pub fn take(path: &Path, on_wait: impl FnOnce()) -> Result<Option<Self>> {
        let mut on_wait = Some(on_wait);
        while path.is_dir() {
            let Ok(folder) = File::open(path) else { break };
            match folder.try_lock() {
                Ok(()) if is_at(&folder, path) => return Ok(Some(Self { _folder: folder })),
                // The last holder has put another folder in its place.
                Ok(()) => {}
                Err(TryLockError::WouldBlock) => {
                    if let Some(on_wait) = on_wait.take() {
                        on_wait();
                    }
                    std::thread::sleep(PAUSE);
                }
                Err(TryLockError::Error(_)) => break,
            }
            interrupt::check()?;
        }
        Ok(None)
    }
}

fn is_at(folder: &File, path: &Path) -> bool {
    match (folder.metadata(), path.metadata()) {
        (Ok(opened), Ok(named)) => opened.dev() == named.dev() && opened.ino() == named.ino(),
        _ => false,
    }
}
