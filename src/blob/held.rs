//! Content in a file that has no name, and so must stay open.
//!
//! A test set may have more such files than a process can open. Beyond a share of that limit,
//! their content is moved into one common file.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use rustix::fs::{FallocateFlags, fallocate};
use rustix::process::{Resource, getrlimit};

/// One in this many descriptors may hold content. The rest are for running programs.
const SHARE_OF_LIMIT: u64 = 8;

static OWN_FILES: AtomicU64 = AtomicU64::new(0);
/// It is closed when nothing in it is used any more.
static COMMON_FILE: Mutex<Weak<File>> = Mutex::new(Weak::new());

pub struct Held {
    pub file: Arc<File>,
    pub start: u64,
    length: u64,
    is_in_common_file: bool,
}

impl Held {
    pub fn in_own_file(file: File, length: u64) -> Self {
        OWN_FILES.fetch_add(1, Ordering::Relaxed);
        Self { file: Arc::new(file), start: 0, length, is_in_common_file: false }
    }

    /// For content that may be kept for long. It moves the position of `file`.
    pub fn sparing_descriptors(file: File, length: u64) -> Self {
        let limit = getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX);
        if OWN_FILES.load(Ordering::Relaxed) < limit / SHARE_OF_LIMIT {
            return Self::in_own_file(file, length);
        }
        // If there is no room for a copy, a descriptor may still be free.
        Self::in_common_file(&file, length).unwrap_or_else(|_| Self::in_own_file(file, length))
    }

    fn in_common_file(mut source: &File, length: u64) -> io::Result<Self> {
        let mut common = COMMON_FILE.lock().unwrap_or_else(PoisonError::into_inner);
        let file = match common.upgrade() {
            Some(file) => file,
            None => Arc::new(tempfile::tempfile()?),
        };
        // After a failure, such as that of `ulimit -f`, the next content starts a new file.
        *common = Weak::new();

        let mut writer: &File = &file;
        let start = writer.seek(SeekFrom::End(0))?;
        source.rewind()?;
        if io::copy(&mut source.take(length), &mut writer)? < length {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }

        *common = Arc::downgrade(&file);
        Ok(Self { file, start, length, is_in_common_file: true })
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        if self.is_in_common_file {
            // Where this is not supported, the space is freed with the whole file.
            let flags = FallocateFlags::PUNCH_HOLE | FallocateFlags::KEEP_SIZE;
            let _ = fallocate(&self.file, flags, self.start, self.length);
        } else {
            OWN_FILES.fetch_sub(1, Ordering::Relaxed);
        }
    }
}
