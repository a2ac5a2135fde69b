//! Standard streams as files in memory.
//!
//! Unlike a pipe, such a file never fills, so nobody has to drain it and nothing can deadlock.
//! Unlike a file on disk, it has no path that could lead a program to the tests.

use std::fs::File;
use std::io::Seek;
use std::os::fd::{AsFd, BorrowedFd};

use anyhow::Result;
use rustix::fs::{MemfdFlags, SealFlags, fcntl_add_seals, memfd_create};

use crate::blame::{Blame, Blaming};
use crate::blob::Blob;

pub struct Stream(File);

impl Stream {
    pub fn output() -> Result<Self> {
        Ok(Self(memfd_create(c"output", MemfdFlags::CLOEXEC).blame(Blame::Judge)?.into()))
    }

    /// Sealed, so that the program cannot use it as storage.
    pub fn input(content: &Blob) -> Result<Self> {
        let flags = MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING;
        let mut file = File::from(memfd_create(c"input", flags).blame(Blame::Judge)?);
        content.copy_to(&file)?;
        file.rewind()?;
        fcntl_add_seals(&file, SealFlags::WRITE | SealFlags::GROW | SealFlags::SHRINK)?;
        Ok(Self(file))
    }

    /// What was written, once the program has ended.
    pub fn into_blob(self) -> Result<Blob> {
        Blob::of_file(self.0).blame(Blame::Judge)
    }
}

impl AsFd for Stream {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}
