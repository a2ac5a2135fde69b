//! Prepares a test's files for use: Windows line ends and byte-order marks are removed.

use anyhow::{Result, ensure};

use crate::blob::Blob;
use crate::cache::{Cache, Key};

/// Hashing a smaller file is faster than looking up its digest in the cache.
const MIN_BYTES_TO_CACHE: u64 = 256 << 10;

/// Like [`Blob::cleaned`]: none if the file needs no change. The digest of such a file is cached,
/// so that a large one is read only the first time.
pub fn cleaned(cache: &Cache, file: &Blob, keeps_exact_bytes: bool) -> Result<Option<Blob>> {
    let key = digest_key(file, keeps_exact_bytes);
    if let Some(key) = &key
        && let Some(digest) = cache.recall(key)
    {
        file.assume_digest(digest);
        return Ok(None);
    }

    if !keeps_exact_bytes && let Some(cleaned) = file.cleaned()? {
        return Ok(Some(cleaned));
    }

    if let Some(key) = &key {
        cache.store(key, &file.digest()?);
    }
    Ok(None)
}

/// None if the file's digest should not be cached.
fn digest_key(file: &Blob, keeps_exact_bytes: bool) -> Option<Key> {
    let stamp = file.stamp()?;
    if file.len() < MIN_BYTES_TO_CACHE || !stamp.is_settled() {
        return None;
    }
    Some(Key::new("digest", &(stamp, keeps_exact_bytes)))
}

/// A clone made without Git LFS has a few lines of text in place of each large file.
pub fn refuse_lfs_pointer(file: &Blob) -> Result<()> {
    const START: &[u8] = b"version https://git-lfs.github.com/spec/";
    let is_pointer = (100..1024).contains(&file.len()) && file.head(START.len() as u64)? == START;
    ensure!(!is_pointer, "one of its files is only a Git LFS pointer: run `git lfs pull`");
    Ok(())
}
