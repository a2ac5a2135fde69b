//! Files on disk and in zips, listed alike. Nothing is unpacked until it is needed.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Result, bail, ensure};
use walkdir::WalkDir;

use super::naming::{file_name, stem};
use crate::archive::{Archive, Kind, Member};
use crate::files;
use crate::report::Ignored;
use crate::sandbox::{MIB, Workspace};

/// For a whole download.
const MAX_DOWNLOAD_FILES: usize = 200_000;
/// For each contestant.
const MAX_FILES: usize = 5_000;
const MAX_BYTES: u64 = 256 * MIB;
const MAX_NESTING: usize = 3;

#[derive(Clone)]
pub struct Item {
    /// As the user knows it.
    pub path: String,
    /// Relative to whatever folder is being looked at, and without a platform's additions.
    pub name: String,
    pub origin: Origin,
}

#[derive(Clone)]
pub enum Origin {
    Disk(PathBuf),
    Link(PathBuf),
    Archived {
        archive: Rc<Archive>,
        index: usize,
        size: u64,
    },
    /// Listed so that a contestant with an empty folder is not forgotten.
    Folder,
    Refused(String),
}

pub fn is_zip(name: &str) -> bool {
    name.to_lowercase().ends_with(".zip")
}

pub fn list_folder(root: &Path, excluded: &[PathBuf], depth: usize) -> Result<Vec<Item>> {
    std::fs::read_dir(root)?;
    let mut items = Vec::new();
    let mut walk = WalkDir::new(root).min_depth(1).max_depth(depth).sort_by_file_name().into_iter();
    while let Some(entry) = walk.next() {
        ensure!(items.len() < 5 * MAX_DOWNLOAD_FILES, "it holds more than a million files");
        let (path, origin) = match entry {
            Err(error) => (
                error.path().unwrap_or(root).to_owned(),
                Origin::Refused(format!("cannot be read: {error}")),
            ),
            Ok(entry) => {
                let (kind, path) = (entry.file_type(), entry.into_path());
                let is_excluded = excluded.contains(&path);
                let is_left_whole = kind.is_dir() && (is_excluded || is_a_tools(&path));
                if is_left_whole {
                    walk.skip_current_dir();
                }
                let origin = match kind {
                    _ if is_excluded => continue,
                    _ if is_left_whole => Origin::Refused("a tool's own folder".to_owned()),
                    _ if kind.is_dir() => Origin::Folder,
                    _ if kind.is_symlink() => Origin::Link(path.clone()),
                    _ if kind.is_file() => Origin::Disk(path.clone()),
                    _ => Origin::Refused("not an ordinary file".to_owned()),
                };
                (path, origin)
            }
        };
        let name = path.strip_prefix(root).unwrap_or(&path).to_string_lossy().into_owned();
        items.push(Item { path: name.clone(), name, origin });
    }
    Ok(items)
}

/// The pages of an earlier grading are among these.
fn is_a_tools(folder: &Path) -> bool {
    let pages = ["contestants", "index.html"].map(|name| folder.join(name));
    [".git", "node_modules"].contains(&&*files::name(folder))
        || (pages[1].exists() && files::list(folder).is_ok_and(|all| all == pages))
}

pub fn list_download(path: &Path) -> Result<Vec<Item>> {
    let archive = Rc::new(Archive::open(path)?);
    Ok(archive
        .members(MAX_DOWNLOAD_FILES)?
        .into_iter()
        .map(|member| Item::archived(&archive, member))
        .collect())
}

impl Item {
    fn archived(archive: &Rc<Archive>, member: Member) -> Self {
        let origin = match member.kind {
            _ if !member.stays_inside() => {
                Origin::Refused("its path leads outside the archive".to_owned())
            }
            Kind::Link => Origin::Refused("a symbolic link in an archive".to_owned()),
            Kind::Folder => Origin::Folder,
            Kind::File => Origin::Archived {
                archive: Rc::clone(archive),
                index: member.index,
                size: member.size,
            },
        };
        Self { path: member.name.clone(), name: member.name, origin }
    }

    pub fn is_folder(&self) -> bool {
        matches!(self.origin, Origin::Folder)
    }

    pub fn is_zip(&self) -> bool {
        is_zip(&self.name) && matches!(self.origin, Origin::Disk(_) | Origin::Archived { .. })
    }

    /// The first `most` bytes; none of what cannot be read.
    pub fn head(&self, most: u64) -> Vec<u8> {
        let head = match &self.origin {
            Origin::Disk(path) => File::open(path)
                .map_err(Into::into)
                .and_then(|file| files::read_all(file.take(most))),
            Origin::Archived { archive, index, .. } => archive.head(*index, most),
            _ => return Vec::new(),
        };
        head.unwrap_or_default()
    }

    pub fn ignored(&self, reason: impl Into<String>) -> Ignored {
        Ignored { path: self.path.clone(), reason: reason.into(), contestant: None }
    }

    /// Why it is nobody's work, if its name shows that.
    pub fn clutter(&self) -> Option<&'static str> {
        let parts = || self.name.split('/');
        let file = file_name(&self.name).to_lowercase();
        let has_extension = |extensions: &str| {
            file.rsplit_once('.').is_some_and(|(_, own)| extensions.split(' ').any(|it| it == own))
        };
        let is_built = |part: &str| {
            ["__pycache__", "node_modules", "CMakeFiles", "site-packages"].contains(&part)
                || part.ends_with(".dSYM")
        };
        if parts().any(|part| part == "__MACOSX" || part == ".DS_Store" || part.starts_with("._")) {
            Some("macOS metadata")
        } else if !self.is_folder()
            && (file.ends_with('~')
                || (file.starts_with('#') && file.ends_with('#'))
                || has_extension("bak swp swo orig save"))
        {
            Some("an editor's backup")
        } else if parts().any(|part| part.starts_with('.') && part != "..") {
            Some("hidden")
        } else if parts().any(is_built)
            || ["target/debug/", "target/release/"].iter().any(|folder| self.name.contains(folder))
            || (!self.is_folder() && has_extension("o obj class pyc hi ppu so a jar dll pdb qlf"))
        {
            Some("a build product")
        } else {
            None
        }
    }
}

/// Unpacks for one contestant, within that contestant's limits.
pub struct Unpacker<'a> {
    workspace: &'a Workspace,
    folder: Option<PathBuf>,
    files: usize,
    declared: u64,
    unpacked: u64,
    copies: usize,
}

/// The workspace could not be written, which is no fault of an archive's.
#[derive(Debug, thiserror::Error)]
#[error("cannot unpack into the temporary folder: {0}")]
pub struct NoRoom(std::io::Error);

impl<'a> Unpacker<'a> {
    pub fn new(workspace: &'a Workspace) -> Self {
        Self { workspace, folder: None, files: 0, declared: 0, unpacked: 0, copies: 0 }
    }

    /// Puts the contents of zips in their place. One that is refused stays, with the reason.
    pub fn expand(&mut self, items: Vec<Item>, depth: usize) -> Result<Vec<Item>> {
        let mut expanded = Vec::new();
        for item in items {
            if !item.is_zip() || item.clutter().is_some() {
                expanded.push(item);
                continue;
            }
            match self.open(&item, depth) {
                Ok(inner) => expanded.extend(self.expand(inner, depth + 1)?),
                Err(error) if error.is::<NoRoom>() => return Err(error),
                Err(error) => expanded.push(Item {
                    origin: Origin::Refused(format!("the archive is refused: {error:#}")),
                    ..item
                }),
            }
        }
        Ok(expanded)
    }

    fn open(&mut self, item: &Item, depth: usize) -> Result<Vec<Item>> {
        ensure!(depth < MAX_NESTING, "archives nest deeper than the limit of {MAX_NESTING}");
        let archive = Rc::new(Archive::open(&self.on_disk(item)?)?);
        let members = archive.members(MAX_FILES)?;
        let declared =
            members.iter().fold(self.declared, |sum, member| sum.saturating_add(member.size));
        ensure!(
            declared <= MAX_BYTES,
            "it unpacks to more than the limit of {} MiB",
            MAX_BYTES / MIB
        );
        ensure!(
            self.files + members.len() <= MAX_FILES,
            "the archives hold more than the limit of {MAX_FILES} files"
        );
        // Each open archive costs a descriptor, so count it as many files.
        (self.declared, self.files) = (declared, self.files + members.len() + MAX_FILES / 100);
        let folder = item.name.strip_suffix(file_name(&item.name)).unwrap_or_default().to_owned()
            + stem(&item.name);
        let inner = |member: Member| {
            let inner = Item::archived(&archive, member);
            let name = format!("{folder}/{}", inner.name).trim_start_matches('/').to_owned();
            Item { path: format!("{}/{}", item.path, inner.path), name, ..inner }
        };
        Ok(members.into_iter().map(inner).collect())
    }

    pub fn on_disk(&mut self, item: &Item) -> Result<PathBuf> {
        let (archive, index, size) = match &item.origin {
            Origin::Disk(path) => return Ok(path.clone()),
            Origin::Archived { archive, index, size } => (archive, *index, *size),
            _ => bail!("it is not a file"),
        };
        ensure!(
            size <= MAX_BYTES - self.unpacked,
            "it unpacks to more than the limit of {} MiB",
            MAX_BYTES / MIB
        );
        (self.unpacked, self.copies) = (self.unpacked + size, self.copies + 1);
        if self.folder.is_none() {
            self.folder = Some(
                self.workspace
                    .folder()
                    .map_err(|error| NoRoom(std::io::Error::other(error)))?
                    .keep(),
            );
        }
        let path = self.folder.clone().unwrap_or_default().join(self.copies.to_string());
        let copied = archive.copy(index, &mut File::create(&path).map_err(NoRoom)?);
        match copied.map_err(anyhow::Error::downcast::<std::io::Error>) {
            Ok(()) => Ok(path),
            Err(Ok(error)) if error.raw_os_error().is_some() => Err(NoRoom(error).into()),
            Err(Ok(error)) => Err(error.into()),
            Err(Err(error)) => Err(error),
        }
    }
}
