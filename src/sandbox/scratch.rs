//! The folder that a run may write in: fresh each time, measured, and removed whatever is in it.

use std::ffi::CString;
use std::fs::{self, Permissions};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use rustix::fs::{AtFlags, CWD, Mode, OFlags, ResolveFlags, Timespec, Timestamps};
use rustix::mount::{MountFlags, UnmountFlags, mount, unmount};

/// What a file costs at least, so that a flood of empty ones exceeds the limit too.
const ENTRY_COST: u64 = 4096;

pub struct Scratch {
    path: PathBuf,
    /// A size-limited file system of its own, which takes a mount namespace.
    in_memory: bool,
    fresh: Option<Fingerprint>,
}

#[derive(PartialEq)]
struct Fingerprint {
    capacity: u64,
    mode: u32,
    times: [i64; 6],
    used: u64,
}

impl Scratch {
    pub fn new(path: PathBuf, in_memory: bool) -> Self {
        Self { path, in_memory, fresh: None }
    }

    /// A new file with no name.
    pub fn nameless_file(&self) -> Option<OwnedFd> {
        let flags = OFlags::TMPFILE | OFlags::RDWR | OFlags::NOFOLLOW | OFlags::CLOEXEC;
        rustix::fs::open(&self.path, flags, Mode::RUSR | Mode::WUSR).ok()
    }

    /// Replaces the folder, unless the last run left no trace, as most do. Says whether it did.
    pub fn refresh(&mut self, capacity: u64) -> io::Result<bool> {
        if self.fresh.is_some() && self.fresh == self.fingerprint(capacity).ok() {
            return Ok(false);
        }
        let existed = self.fresh.take().is_some();
        if self.in_memory {
            if existed {
                unmount(&self.path, UnmountFlags::DETACH)?;
            }
            let (bytes, entries) = (capacity + 2 * ENTRY_COST, capacity / ENTRY_COST + 3);
            let options = CString::new(format!("mode=777,size={bytes},nr_inodes={entries}"))?;
            mount("tmpfs", &self.path, "tmpfs", MountFlags::NOSUID | MountFlags::NODEV, &*options)?;
        } else {
            remove_folder(&self.path)?;
            fs::create_dir(&self.path)?;
        }
        // The clock is coarse: from the epoch, even an immediate change shows.
        let epoch = Timespec { tv_sec: 0, tv_nsec: 0 };
        let times = Timestamps { last_access: epoch, last_modification: epoch };
        rustix::fs::utimensat(CWD, &self.path, &times, AtFlags::empty())?;
        self.fresh = Some(self.fingerprint(capacity)?);
        Ok(true)
    }

    fn fingerprint(&self, capacity: u64) -> io::Result<Fingerprint> {
        let it = fs::metadata(&self.path)?;
        let times =
            [it.atime(), it.atime_nsec(), it.mtime(), it.mtime_nsec(), it.ctime(), it.ctime_nsec()];
        Ok(Fingerprint { capacity, mode: it.mode(), times, used: self.used(capacity) })
    }

    /// The bytes in the folder. Counting may stop past `enough`.
    pub fn used(&self, enough: u64) -> u64 {
        if self.in_memory {
            return rustix::fs::statvfs(&self.path).map_or(0, |it| {
                let bytes = (it.f_blocks - it.f_bfree) * it.f_frsize;
                bytes.max((it.f_files - it.f_ffree).saturating_sub(1) * ENTRY_COST)
            });
        }
        // Listing a folder would change its access time.
        let is_untouched = fs::metadata(&self.path).is_ok_and(|it| it.mtime() == 0);
        if is_untouched { 0 } else { folder_size(&self.path, enough) }
    }
}

/// The bytes in a folder on disk. Counting may stop past `enough`.
pub fn folder_size(folder: &Path, enough: u64) -> u64 {
    let mut total: u64 = 0;
    let mut pending = vec![folder.to_owned()];
    while let Some(folder) = pending.pop() {
        let entries = match fs::read_dir(&folder) {
            Ok(entries) => entries,
            // Nested too deep to be measured.
            Err(error) if error.kind() == io::ErrorKind::InvalidFilename => return u64::MAX,
            Err(_) => continue,
        };
        for entry in entries.flatten() {
            let Ok(metadata) = entry.metadata() else { continue };
            total = total.saturating_add(metadata.len().max(ENTRY_COST));
            if total > enough {
                return total;
            }
            if metadata.is_dir() {
                if metadata.mode() & 0o500 != 0o500 {
                    unlock(&entry.path());
                }
                pending.push(entry.path());
            }
        }
    }
    total
}

/// Lets the owner into a folder that a program has locked. Never follows a link put in its place.
fn unlock(folder: &Path) {
    let flags = OFlags::PATH | OFlags::DIRECTORY | OFlags::CLOEXEC;
    if let Ok(handle) =
        rustix::fs::openat2(CWD, folder, flags, Mode::empty(), ResolveFlags::NO_SYMLINKS)
    {
        let path = format!("/proc/self/fd/{}", handle.as_raw_fd());
        // Whatever needed it fails next, with the better message.
        let _ = fs::set_permissions(path, Permissions::from_mode(0o700));
    }
}

/// Removes all that is in `folder`, however deep or locked. Nothing may be running in it.
pub fn empty_folder(folder: &Path) -> io::Result<()> {
    // Inner folders are hoisted to the top, so paths stay short and nothing recurses.
    let mut hoisted: u64 = 0;
    let list = |folder: &Path| fs::read_dir(folder)?.collect::<io::Result<Vec<fs::DirEntry>>>();
    loop {
        let entries = list(folder)?;
        if entries.is_empty() {
            return Ok(());
        }
        for entry in entries {
            if !entry.file_type()?.is_dir() {
                fs::remove_file(entry.path())?;
                continue;
            }
            unlock(&entry.path());
            for inner in list(&entry.path())? {
                if !inner.file_type()?.is_dir() {
                    fs::remove_file(inner.path())?;
                    continue;
                }
                unlock(&inner.path());
                while folder.join(hoisted.to_string()).symlink_metadata().is_ok() {
                    hoisted += 1;
                }
                fs::rename(inner.path(), folder.join(hoisted.to_string()))?;
            }
            fs::remove_dir(entry.path())?;
        }
    }
}

/// Like [`empty_folder`], and removes the folder too, if it is there.
pub fn remove_folder(folder: &Path) -> io::Result<()> {
    unlock(folder);
    match empty_folder(folder).and_then(|()| fs::remove_dir(folder)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        other => other,
    }
}
