//! Standard streams as files in memory.
//!
//! Unlike a pipe, such a file never fills, so nobody has to drain it and nothing can deadlock.
//! Unlike a file on disk, it has no path that could lead a program to the tests.

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::fs::FileExt;

use rustix::fs::{MemfdFlags, SealFlags, fcntl_add_seals, memfd_create};

pub struct Stream(File);

impl Stream {
    pub fn output() -> io::Result<Self> {
        Ok(Self(memfd_create(c"output", MemfdFlags::CLOEXEC)?.into()))
    }

    /// Sealed, so that the program cannot use it as storage.
    pub fn input(content: &[u8]) -> io::Result<Self> {
        let file =
            File::from(memfd_create(c"input", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)?);
        file.write_all_at(content, 0)?;
        fcntl_add_seals(&file, SealFlags::WRITE | SealFlags::GROW | SealFlags::SHRINK)?;
        Ok(Self(file))
    }

    /// The first `most` bytes.
    pub fn head(&self, most: u64) -> io::Result<Vec<u8>> {
        self.read(0, self.0.metadata()?.len().min(most))
    }

    /// The last `most` bytes.
    pub fn tail(&self, most: u64) -> io::Result<Vec<u8>> {
        let length = self.0.metadata()?.len();
        self.read(length.saturating_sub(most), length.min(most))
    }

    fn read(&self, offset: u64, length: u64) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; usize::try_from(length).map_err(io::Error::other)?];
        self.0.read_exact_at(&mut bytes, offset)?;
        Ok(bytes)
    }
}

impl AsFd for Stream {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}
