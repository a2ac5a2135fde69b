//! The content of a test file, as clean text however it was saved.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::{files, fingerprint, text};

/// Larger files stay on disk, so that a large package does not fill the judge's memory.
const KEPT_IN_MEMORY: usize = 64 << 10;

#[derive(Clone)]
pub struct Data {
    content: Content,
    fingerprint: String,
}

#[derive(Clone)]
enum Content {
    Memory(Cow<'static, [u8]>),
    Disk(PathBuf),
}

impl Data {
    pub fn new(content: impl Into<Cow<'static, [u8]>>) -> Self {
        let content = content.into();
        Self { fingerprint: fingerprint::of(&content), content: Content::Memory(content) }
    }

    pub fn load(path: &Path) -> Result<Self> {
        let content = read_clean(path)?;
        if content.len() <= KEPT_IN_MEMORY {
            return Ok(Self::new(content));
        }
        Ok(Self { fingerprint: fingerprint::of(&content), content: Content::Disk(path.to_owned()) })
    }

    pub fn fingerprint(&self) -> &str {
        &self.fingerprint
    }

    pub fn read(&self) -> Result<Cow<'_, [u8]>> {
        match &self.content {
            Content::Memory(content) => Ok(Cow::Borrowed(content)),
            Content::Disk(path) => {
                let content = read_clean(path)?;
                ensure!(
                    fingerprint::of(&content) == self.fingerprint,
                    "{} changed during judging",
                    path.display()
                );
                Ok(Cow::Owned(content))
            }
        }
    }
}

fn read_clean(path: &Path) -> Result<Vec<u8>> {
    let raw = files::read(path)?;
    Ok(match text::decode_unicode(&raw) {
        Cow::Borrowed(same) if same.len() == raw.len() => raw,
        clean => clean.into_owned(),
    })
}
