//! Reading and writing files, with errors that name them.

use std::fs::{self, File, Metadata, Permissions};
use std::io::{BufWriter, Read, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Component, Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

/// The most that is read of any one input, output or configuration file.
pub const MAX_BYTES: u64 = 1 << 30;

/// What tells, without reading a file, that it is still the same.
#[derive(Clone, Copy, PartialEq, serde::Serialize)]
pub struct Stamp {
    file: (u64, u64),
    length: u64,
    modified: (i64, i64),
    /// Nobody can set this time back.
    changed: (i64, i64),
}

impl Stamp {
    pub fn of(metadata: &Metadata) -> Self {
        Self {
            file: (metadata.dev(), metadata.ino()),
            length: metadata.len(),
            modified: (metadata.mtime(), metadata.mtime_nsec()),
            changed: (metadata.ctime(), metadata.ctime_nsec()),
        }
    }

    /// A new link or mode makes no difference to this.
    pub fn has_content_of(&self, other: &Self) -> bool {
        Self { changed: other.changed, ..*self } == *other
    }

    /// Whether any later write will show: one within the same tick of the clock would not.
    pub fn is_settled(&self) -> bool {
        let (seconds, nanoseconds) = self.changed;
        let tick = Duration::from_millis(if nanoseconds == 0 { 2000 } else { 20 });
        let changed = Duration::new(seconds.max(0) as u64, nanoseconds as u32);
        SystemTime::UNIX_EPOCH.elapsed().is_ok_and(|now| now > changed + tick)
    }
}

pub fn check_size(bytes: u64) -> Result<()> {
    ensure!(bytes <= MAX_BYTES, "it is larger than the limit of 1 GiB");
    Ok(())
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    let read = || {
        let file = File::open(path)?;
        check_size(file.metadata()?.len())?;
        read_all(file)
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

pub fn read_all(reader: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    check_size(bytes.len() as u64)?;
    Ok(bytes)
}

pub fn read_text(path: &Path) -> Result<String> {
    Ok(crate::text::decode(&read(path)?).into_owned())
}

/// Readers see the old file or the whole new one, never a part.
pub fn write_atomically(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    let write = || -> Result<()> {
        let old = fs::metadata(path).ok();
        ensure!(!old.as_ref().is_some_and(fs::Metadata::is_dir), "it is a folder");
        // A device or a pipe is written to, not replaced.
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            let mut writer = BufWriter::new(File::create(path)?);
            return fill(&mut writer).and_then(|()| Ok(writer.flush()?));
        }
        let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        fs::create_dir_all(parent(&path))?;
        let permissions = old.map_or(Permissions::from_mode(0o666), |old| old.permissions());
        let mut builder = tempfile::Builder::new();
        builder.prefix(".verdikt-").permissions(permissions);
        let mut writer = BufWriter::new(builder.tempfile_in(parent(&path))?);
        fill(&mut writer)?;
        writer.into_inner().map_err(|error| error.into_error())?.persist(&path)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

pub fn write(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    write_atomically(path, |file| Ok(file.write_all(content.as_ref())?))
}

/// The folder that holds `path`, even when that is a bare name.
pub fn parent(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// The last part of a name with `/` between its folders.
pub fn base_name(name: &str) -> &str {
    name.rsplit('/').next().unwrap_or(name)
}

/// The [`base_name`] without its extension.
pub fn stem(name: &str) -> &str {
    let name = base_name(name);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// The entries of a folder, sorted, without hidden ones. A folder that is not there has none.
pub fn list(folder: &Path) -> Result<Vec<PathBuf>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let entries = WalkDir::new(folder).min_depth(1).max_depth(1).sort_by_file_name().into_iter();
    let paths = entries.map(|entry| Ok(entry?.into_path())).collect::<Result<Vec<PathBuf>>>()?;
    Ok(paths.into_iter().filter(|path| !name(path).starts_with('.')).collect())
}

/// Whether joining `name` to a folder stays inside that folder.
pub fn stays_inside(name: &str) -> bool {
    let mut parts = Path::new(name).components();
    !name.is_empty()
        && !name.contains('\0')
        && parts.all(|part| matches!(part, Component::Normal(_)))
}

/// A folder beside `destination`, to fill and then rename to it.
pub fn staging_folder(destination: &Path) -> Result<tempfile::TempDir> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(".verdikt-").permissions(Permissions::from_mode(0o777));
    let folder = fs::create_dir_all(parent(destination))
        .and_then(|()| builder.tempdir_in(parent(destination)));
    folder.with_context(|| format!("cannot write in {}", parent(destination).display()))
}

/// Makes a folder that must not hold anything yet. It appears whole or not at all.
pub fn create_folder(destination: &Path, fill: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
    let is_empty = || fs::read_dir(destination).is_ok_and(|mut it| it.next().is_none());
    ensure!(
        !destination.exists() || is_empty(),
        "{} exists already: remove it, or choose another folder",
        destination.display()
    );
    let destination = destination.canonicalize().unwrap_or_else(|_| destination.to_owned());
    let staging = staging_folder(&destination)?;
    fill(staging.path())?;
    if !destination.exists() {
        return Ok(fs_err::rename(staging.path(), destination)?);
    }
    // The folder itself stays, since it may be somebody's working directory.
    fs_err::read_dir(staging.path())?.try_for_each(|entry| {
        let entry = entry?;
        Ok(fs_err::rename(entry.path(), destination.join(entry.file_name()))?)
    })
}

/// Writes files by relative name, and the folders on the way to them.
pub fn write_tree<'a>(
    root: &Path,
    files: impl IntoIterator<Item = (&'a String, &'a Vec<u8>)>,
) -> Result<()> {
    files.into_iter().try_for_each(|(name, content)| {
        let path = root.join(name);
        fs_err::create_dir_all(parent(&path))?;
        Ok(fs_err::write(&path, content)?)
    })
}

/// Every file under `folder`, by relative name. Links to files are followed.
pub fn read_tree(folder: &Path) -> Result<Vec<(String, Vec<u8>)>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).min_depth(1).sort_by_file_name() {
        let entry = entry?;
        let name = entry.relative_path().to_string_lossy().into_owned();
        if entry.path().is_file() {
            files.push((name, read(entry.path())?));
        }
    }
    Ok(files)
}

/// Whether a file, or a folder, could be written at `path`. It creates nothing.
pub fn check_writable(path: &Path, is_folder: bool) -> Result<()> {
    let nearest = path.ancestors().find(|it| it.exists()).unwrap_or(Path::new("."));
    let must_be_folder = is_folder || nearest != path;
    ensure!(
        nearest.is_dir() == must_be_folder,
        "{} is {}a folder",
        nearest.display(),
        if must_be_folder { "not " } else { "" }
    );
    let changed = if nearest.is_file() { parent(nearest) } else { nearest };
    Ok(rustix::fs::access(changed, rustix::fs::Access::WRITE_OK)?)
}
