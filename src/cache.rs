//! Remembers work by the fingerprint of everything that went into it.
//!
//! Every record carries a checksum, so a torn or damaged one reads as absent, and no lock is
//! needed: a whole file arrives by renaming, and a line by one appending write. A cache that
//! cannot be written only costs time, so such errors are dropped.

use std::fs::{self, DirBuilder, File};
use std::io::{Read, Write};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::SystemTime;

use anyhow::{Context, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::blob::Blob;
use crate::{files, fingerprint};

const ENTRIES: &str = "entries";
const CHECKSUM: usize = 64;

/// The default remembers nothing.
#[derive(Default)]
pub struct Cache {
    folder: Option<PathBuf>,
    /// Made on first use, so that a command that needs no cache leaves none.
    opened: OnceLock<std::io::Result<()>>,
    bound: u64,
    written: AtomicU64,
}

/// The name of an entry. It covers the judge's own build.
pub struct Key(String);

impl Key {
    /// `parts` is all that decides the entry.
    pub fn new(kind: &str, parts: &impl Serialize) -> Self {
        Self(format!("{kind}-{}", fingerprint::of_value(&(parts, env!("VERDIKT_BUILD")))))
    }
}

impl Cache {
    pub fn new(root: &Path, bound: u64) -> Self {
        Self { folder: Some(root.join(ENTRIES)), bound, ..Self::default() }
    }

    pub fn is_on(&self) -> bool {
        self.folder().is_some()
    }

    /// Why it was wanted, but could not be used.
    pub fn failure(&self) -> Option<String> {
        let (folder, error) = self.folder.as_ref().zip(self.opened.get()?.as_ref().err())?;
        Some(format!("cannot use the cache in {}: {error}", files::parent(folder).display()))
    }

    pub fn was_used(&self) -> bool {
        self.opened.get().is_some()
    }

    fn folder(&self) -> Option<&Path> {
        let folder = self.folder.as_deref()?;
        let opened = self.opened.get_or_init(|| {
            DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
            tempfile::tempfile_in(folder).map(drop)
        });
        opened.is_ok().then_some(folder)
    }

    /// Returns the digest, by which [`Cache::blob`] finds it again.
    pub fn keep_blob(&self, blob: &Blob) -> Result<String> {
        let digest = blob.digest()?.to_owned();
        if let Some((folder, path)) = self.folder().zip(self.path(&Key::new("blob", &[&digest]))) {
            let keep = || -> Result<File> {
                let file = tempfile::NamedTempFile::new_in(folder)?;
                blob.copy_to(file.as_file())?;
                Ok(file.persist(path)?)
            };
            if blob.len() <= self.bound && keep().is_ok() {
                self.note_written(blob.len() as usize);
            }
        }
        Ok(digest)
    }

    /// It stays readable even if the entry is dropped meanwhile.
    pub fn blob(&self, digest: &str) -> Option<Blob> {
        let file = self.open(&Key::new("blob", &[digest]))?;
        let blob = Blob::lasting(file).ok()?;
        (blob.digest().ok()? == digest).then_some(blob)
    }

    pub fn get(&self, key: &Key) -> Option<Vec<u8>> {
        unseal(key, &self.read(key)?).map(<[u8]>::to_vec)
    }

    pub fn put(&self, key: &Key, content: &[u8]) {
        if let Some(path) = self.path(key) {
            let _ = files::write(&path, seal(key, content));
            self.note_written(content.len());
        }
    }

    pub fn recall<T: DeserializeOwned>(&self, key: &Key) -> Option<T> {
        serde_json::from_slice(&self.get(key)?).ok()
    }

    pub fn store(&self, key: &Key, value: &impl Serialize) {
        if self.is_on()
            && let Ok(json) = serde_json::to_vec(value)
        {
            self.put(key, &json);
        }
    }

    /// The stored value, or else what `compute` gives, which is stored.
    pub fn remember<T: Serialize + DeserializeOwned>(
        &self,
        key: &Key,
        compute: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        match self.recall(key) {
            Some(value) => Ok(value),
            None => compute().inspect(|value| self.store(key, value)),
        }
    }

    /// The intact records that were appended under `key`, oldest first.
    pub fn records<T: DeserializeOwned>(&self, key: &Key) -> Vec<T> {
        let content = self.read(key).unwrap_or_default();
        let lines = content.split(|&byte| byte == b'\n');
        lines.filter_map(|line| serde_json::from_slice(unseal(key, line)?).ok()).collect()
    }

    pub fn append(&self, key: &Key, record: &impl Serialize) {
        let Some(path) = self.path(key) else { return };
        let Ok(json) = serde_json::to_vec(record) else { return };
        // The line feed comes first, to part this record from a torn one.
        let line = [b"\n", &seal(key, &json)[..]].concat();
        let _ = File::options()
            .append(true)
            .create(true)
            .open(path)
            .and_then(|mut it| it.write_all(&line));
        self.note_written(line.len());
    }

    /// The number of entries and their bytes.
    pub fn usage(&self) -> (usize, u64) {
        let entries = self.entries();
        (entries.len(), entries.iter().map(|(_, size, _)| size).sum())
    }

    /// Removes the entries that were used longest ago, until the rest fit the bound.
    pub fn trim(&self) {
        let mut entries = self.entries();
        entries.sort_by(|a, b| b.cmp(a));
        let mut kept: u64 = 0;
        for (_, size, path) in entries {
            kept += size;
            if kept > self.bound {
                let _ = fs::remove_file(path);
            }
        }
    }

    pub fn clear(&self) -> Result<()> {
        self.entries().into_iter().try_for_each(|(.., path)| match fs::remove_file(&path) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(()),
            other => other.with_context(|| format!("cannot remove {}", path.display())),
        })
    }

    fn path(&self, key: &Key) -> Option<PathBuf> {
        Some(self.folder()?.join(&key.0))
    }

    fn open(&self, key: &Key) -> Option<File> {
        let file = File::open(self.path(key)?).ok()?;
        let _ = file.set_modified(SystemTime::now());
        Some(file)
    }

    fn read(&self, key: &Key) -> Option<Vec<u8>> {
        let mut content = Vec::new();
        self.open(key)?.read_to_end(&mut content).ok().map(|_| content)
    }

    fn note_written(&self, bytes: usize) {
        if self.written.fetch_add(bytes as u64, Ordering::Relaxed) > self.bound / 8 {
            self.written.store(0, Ordering::Relaxed);
            self.trim();
        }
    }

    fn entries(&self) -> Vec<(SystemTime, u64, PathBuf)> {
        let entries = self.folder.iter().flat_map(fs::read_dir).flatten().flatten();
        let describe = |entry: fs::DirEntry| {
            let metadata = entry.metadata().ok().filter(fs::Metadata::is_file)?;
            Some((
                metadata.modified().ok()?,
                metadata.len().next_multiple_of(4096).max(1),
                entry.path(),
            ))
        };
        entries.filter_map(describe).collect()
    }
}

/// The checksum covers the key too, so that one entry cannot pass for another.
fn seal(key: &Key, content: &[u8]) -> Vec<u8> {
    [fingerprint::of_parts([key.0.as_bytes(), content]).as_bytes(), content].concat()
}

fn unseal<'a>(key: &Key, sealed: &'a [u8]) -> Option<&'a [u8]> {
    let (checksum, content) = sealed.split_at_checked(CHECKSUM)?;
    (fingerprint::of_parts([key.0.as_bytes(), content]).as_bytes() == checksum).then_some(content)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn damage_at_any_byte_costs_only_that_record() {
        let folder = tempfile::tempdir().unwrap();
        let (cache, key) = (Cache::new(folder.path(), 1 << 20), Key::new("log", &["a"]));
        cache.append(&key, &111);
        let path = cache.path(&key).unwrap();
        let intact = fs::read(&path).unwrap();
        for at in 1..intact.len() {
            let mut flipped = intact.clone();
            flipped[at] ^= 2;
            for damaged in [&flipped[..], &intact[..at]] {
                fs::write(&path, damaged).unwrap();
                cache.append(&key, &222);
                assert_eq!(cache.records::<u32>(&key), [222]);
            }
        }
    }

    #[test]
    fn the_entry_used_longest_ago_goes_first() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::new(folder.path(), 8192);
        let keys = ["a", "b", "c"].map(|name| Key::new("blob", &[name]));
        for key in &keys {
            cache.put(key, b"content");
            File::open(cache.path(key).unwrap())
                .unwrap()
                .set_modified(SystemTime::UNIX_EPOCH)
                .unwrap();
        }
        assert!(cache.get(&keys[0]).is_some() && cache.get(&keys[2]).is_some());
        cache.trim();
        assert_eq!(keys.map(|key| cache.get(&key).is_some()), [true, false, true]);
    }
}
