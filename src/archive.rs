//! Reading zip files that nobody has vouched for.

use std::cell::RefCell;
use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use zip::ZipArchive;

use crate::files;

pub struct Archive(RefCell<ZipArchive<BufReader<File>>>);

pub struct Member {
    pub index: usize,
    /// With `/` between folders. It may lead outside: see [`Member::stays_inside`].
    pub name: String,
    /// As declared. Reading holds the archive to it.
    pub size: u64,
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    File,
    Folder,
    Link,
}

impl Member {
    pub fn stays_inside(&self) -> bool {
        files::stays_inside(&self.name)
            && self.name.split('/').count() <= 64
            && !self.name.contains(":/")
    }
}

impl Archive {
    pub fn open(path: &Path) -> Result<Self> {
        let archive = ZipArchive::new(BufReader::new(File::open(path)?));
        Ok(Self(RefCell::new(archive.context("it is not a readable zip file")?)))
    }

    pub fn members(&self, most: usize) -> Result<Vec<Member>> {
        let archive = self.0.borrow();
        ensure!(archive.len() <= most, "it holds {} files, and the limit is {most}", archive.len());
        let member = |index: usize| -> Result<Member> {
            let entry = archive.by_index_data(index)?;
            // Many tools write UTF-8 without setting the flag for it.
            let name = str::from_utf8(entry.name_raw())
                .map(String::from)
                .or_else(|_| entry.name().map(String::from))?;
            let name = name.replace('\\', "/");
            let kind = match (name.ends_with('/'), entry.is_symlink()) {
                (true, _) => Kind::Folder,
                (_, true) => Kind::Link,
                _ => Kind::File,
            };
            let parts: Vec<&str> =
                name.split('/').filter(|part| !["", "."].contains(part)).collect();
            let root = if name.starts_with('/') && !parts.is_empty() { "/" } else { "" };
            Ok(Member {
                index,
                name: format!("{root}{}", parts.join("/")),
                size: entry.size(),
                kind,
            })
        };
        let mut members = (0..archive.len()).map(member).collect::<Result<Vec<Member>>>()?;
        members.retain(|member| !member.name.is_empty());
        members.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(members)
    }

    /// The first `most` bytes of a member.
    pub fn head(&self, index: usize, most: u64) -> Result<Vec<u8>> {
        files::read_all(self.0.borrow_mut().by_index(index)?.take(most))
    }

    pub fn copy(&self, index: usize, destination: &mut impl Write) -> Result<()> {
        let mut archive = self.0.borrow_mut();
        let entry = archive.by_index(index)?;
        let declared = entry.size();
        let copied = io::copy(&mut entry.take(declared.saturating_add(1)), destination)?;
        ensure!(copied <= declared, "it is larger than the archive declares");
        Ok(())
    }
}
