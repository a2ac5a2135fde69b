//! Reading and writing files, with errors that name them.

use std::fs::{self, File, Permissions};
use std::io::{BufWriter, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

/// The most that is read of any one input, output or configuration file.
pub const MAX_BYTES: u64 = 1 << 30;

pub fn read(path: &Path) -> Result<Vec<u8>> {
    let read = || {
        let file = File::open(path)?;
        ensure!(file.metadata()?.len() <= MAX_BYTES, "it is larger than the limit of 1 GiB");
        read_all(file)
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

pub fn read_all(reader: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= MAX_BYTES, "it is larger than the limit of 1 GiB");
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

/// Writes files by relative name, and the folders on the way to them.
pub fn write_tree<'a>(
    root: &Path,
    files: impl IntoIterator<Item = (&'a String, &'a Vec<u8>)>,
) -> Result<()> {
    files.into_iter().try_for_each(|(name, content)| {
        let path = root.join(name);
        let written = fs::create_dir_all(parent(&path)).and_then(|()| fs::write(&path, content));
        written.with_context(|| format!("cannot write {}", path.display()))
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
