//! Files on disk and in archives, listed alike. Nothing is unpacked until it is needed.

use std::collections::HashSet;
use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, bail, ensure};
use walkdir::WalkDir;

use super::notebook;
use super::reason::Reason;
use crate::archive::{self, Archive, Kind, Member, Room};
use crate::blame::{Blame, Blaming};
use crate::files::{self, base_name};
use crate::report::Ignored;
use crate::sandbox::{MIB, Workspace};

/// For a whole download.
const MAX_DOWNLOAD_FILES: usize = 200_000;
const MAX_DOWNLOAD_BYTES: u64 = 4 << 30;
const MAX_NOTEBOOK_BYTES: u64 = 64 * MIB;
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
    Archived(Rc<Archive>, Member),
    /// Listed so that a contestant with an empty folder is not forgotten.
    Folder,
    Refused(Reason),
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
                Origin::Refused(Reason::Unreadable(error.to_string())),
            ),
            Ok(entry) => {
                let (kind, path) = (entry.file_type(), entry.into_path());
                let is_excluded = excluded.contains(&path);
                let is_left_whole = kind.is_dir() && (is_excluded || belongs_to_a_tool(&path));
                if is_left_whole {
                    walk.skip_current_dir();
                }
                let origin = match kind {
                    _ if is_excluded => continue,
                    _ if is_left_whole => Origin::Refused(Reason::Clutter("a tool's own folder")),
                    _ if kind.is_dir() => Origin::Folder,
                    _ if kind.is_symlink() => Origin::Link(path.clone()),
                    _ if kind.is_file() => Origin::Disk(path.clone()),
                    _ => Origin::Refused(Reason::Clutter("not an ordinary file")),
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
fn belongs_to_a_tool(folder: &Path) -> bool {
    let pages = ["contestants", "index.html"].map(|name| folder.join(name));
    [".git", "node_modules"].contains(&&*files::name(folder))
        || (pages[1].exists() && files::list(folder).is_ok_and(|all| all == pages))
}

pub fn list_download(path: &Path) -> Result<Vec<Item>> {
    let name = files::name(path);
    // A zip is unpacked only as far as it is needed, within each contestant's own limits.
    let bytes = if name.to_lowercase().ends_with(".zip") { u64::MAX } else { MAX_DOWNLOAD_BYTES };
    Ok(Item::all_in(Archive::open(path, &name, Room { files: MAX_DOWNLOAD_FILES, bytes })?))
}

impl Item {
    fn all_in(mut archive: Archive) -> Vec<Self> {
        let mut members = std::mem::take(&mut archive.members);
        // Of two members with one name, the later replaces the earlier.
        let mut seen = HashSet::new();
        members.reverse();
        members.retain(|member| seen.insert(member.name.clone()));
        members.reverse();
        let archive = Rc::new(archive);
        let item = |member: Member| {
            let name = member.name.clone();
            let origin = match member.kind {
                _ if !member.stays_inside() => Origin::Refused(Reason::OutsideArchive),
                Kind::Link => Origin::Refused(Reason::LinkToNowhere),
                Kind::Folder => Origin::Folder,
                Kind::File => Origin::Archived(Rc::clone(&archive), member),
            };
            Self { path: name.clone(), name, origin }
        };
        members.into_iter().map(item).collect()
    }

    pub fn is_folder(&self) -> bool {
        matches!(self.origin, Origin::Folder)
    }

    pub fn is_archive(&self) -> bool {
        archive::stem(&self.name).is_some()
            && matches!(self.origin, Origin::Disk(_) | Origin::Archived(..))
    }

    /// Also one that a browser or its author has renamed.
    pub fn is_notebook(&self) -> bool {
        let name = self.name.to_lowercase();
        let starts_as_one = || {
            let head = String::from_utf8_lossy(&self.raw_head(32)).into_owned();
            let first_key = head.strip_prefix('{').unwrap_or_default().trim_start();
            ["\"cells\"", "\"nbformat\""].iter().any(|key| first_key.starts_with(key))
        };
        name.ends_with(".ipynb")
            || ([".py", ".json", ".txt"].iter().any(|end| name.ends_with(end)) && starts_as_one())
    }

    /// Its code, and the extension of that language.
    pub fn notebook(&self) -> Option<(String, String)> {
        self.is_notebook().then(|| notebook::code(&self.raw_head(MAX_NOTEBOOK_BYTES)))?
    }

    /// The first `most` bytes, or a notebook's code; none of what cannot be read.
    pub fn head(&self, most: u64) -> Vec<u8> {
        self.notebook().map_or_else(|| self.raw_head(most), |(code, _)| code.into_bytes())
    }

    fn raw_head(&self, most: u64) -> Vec<u8> {
        let head = match &self.origin {
            Origin::Disk(path) => File::open(path)
                .map_err(Into::into)
                .and_then(|file| files::read_all(file.take(most))),
            Origin::Archived(archive, member) => archive.head(member, most),
            _ => return Vec::new(),
        };
        head.unwrap_or_default()
    }

    pub fn ignored(&self, reason: &Reason) -> Ignored {
        Ignored {
            path: self.path.clone(),
            reason: reason.to_string(),
            contestant: None,
            is_program: *reason == Reason::NoProblem { could_be_entry: true },
            sha256: String::new(),
        }
    }

    /// As work that could not be judged, with what tells whether it changes.
    pub fn unjudged(&self, reason: &Reason) -> Ignored {
        Ignored {
            sha256: crate::fingerprint::of(self.raw_head(MAX_NOTEBOOK_BYTES)),
            ..self.ignored(reason)
        }
    }

    /// Whether it is clutter that a source leaves behind, and so a sign that there was one.
    pub fn is_trace_of_source(&self) -> bool {
        let (folder, file) = self.name.rsplit_once('/').unwrap_or_default();
        let is_checkpoint = folder.ends_with(".ipynb_checkpoints");
        let folder = folder.trim_end_matches(".ipynb_checkpoints").trim_end_matches("__pycache__");
        let folder = Self { name: folder.to_owned(), origin: Origin::Folder, path: String::new() };
        let file = if file.is_empty() { &self.name } else { file };
        let is_left = ["~", ".bak", ".orig", ".save", ".class", ".pyc", ".o"]
            .iter()
            .any(|end| file.ends_with(end));
        let is_hidden = file.strip_prefix('.').is_some_and(|rest| rest.contains('.'));
        (is_left || is_hidden || is_checkpoint)
            && !file.starts_with("._")
            && folder.clutter().is_none()
    }

    /// Why it is nobody's work, if its name shows that.
    pub fn clutter(&self) -> Option<Reason> {
        let parts = || self.name.split('/');
        let file = base_name(&self.name).to_lowercase();
        let has_extension = |extensions: &[&str]| {
            file.rsplit_once('.').is_some_and(|(_, own)| extensions.contains(&own))
        };
        let is_built = |part: &str| {
            ["__pycache__", "node_modules", "CMakeFiles", "site-packages"].contains(&part)
                || part.ends_with(".dSYM")
        };
        let what = if parts()
            .any(|part| part == "__MACOSX" || part == ".DS_Store" || part.starts_with("._"))
        {
            Some("macOS metadata")
        } else if !self.is_folder()
            && (file.ends_with('~')
                || (file.starts_with('#') && file.ends_with('#'))
                || has_extension(&["bak", "swp", "swo", "orig", "save"]))
        {
            Some("an editor's backup")
        } else if parts().any(|part| part.starts_with('.') && part != "..") {
            Some("hidden")
        } else if parts().any(is_built)
            || ["target/debug/", "target/release/"].iter().any(|folder| self.name.contains(folder))
            || (!self.is_folder()
                && has_extension(&[
                    "o", "obj", "class", "pyc", "hi", "ppu", "so", "a", "dll", "pdb", "qlf",
                ]))
        {
            Some("a build product")
        } else {
            None
        };
        what.map(Reason::Clutter)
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

impl<'a> Unpacker<'a> {
    pub fn new(workspace: &'a Workspace) -> Self {
        Self { workspace, folder: None, files: 0, declared: 0, unpacked: 0, copies: 0 }
    }

    /// Puts the contents of archives in their place. One that is refused stays, with the reason.
    pub fn expand(&mut self, items: Vec<Item>, depth: usize) -> Result<Vec<Item>> {
        let mut expanded = Vec::new();
        for item in items {
            if !item.is_archive() || item.clutter().is_some() {
                expanded.push(item);
                continue;
            }
            match self.open(&item, depth) {
                Ok(inner) => expanded.extend(self.expand(inner, depth + 1)?),
                Err(error) if Blame::of(&error) == Blame::Judge => return Err(error),
                Err(error) => expanded.push(Item {
                    origin: Origin::Refused(Reason::RefusedArchive(format!("{error:#}"))),
                    ..item
                }),
            }
        }
        Ok(expanded)
    }

    fn open(&mut self, item: &Item, depth: usize) -> Result<Vec<Item>> {
        ensure!(depth < MAX_NESTING, "archives nest deeper than the limit of {MAX_NESTING}");
        let room =
            Room { files: MAX_FILES.saturating_sub(self.files), bytes: MAX_BYTES - self.declared };
        let archive = Archive::open(&self.on_disk(item)?, &item.name, room)?;
        self.declared = archive
            .members
            .iter()
            .map(|member| member.size)
            .fold(self.declared, u64::saturating_add)
            .min(MAX_BYTES);
        // Each open archive costs a descriptor, so count it as many files.
        self.files += archive.members.len() + MAX_FILES / 100;
        let folder = archive::stem(&item.name).unwrap_or_default();
        let inner = |inner: Item| {
            let name = format!("{folder}/{}", inner.name).trim_start_matches('/').to_owned();
            Item { path: format!("{}/{}", item.path, inner.path), name, ..inner }
        };
        Ok(Item::all_in(archive).into_iter().map(inner).collect())
    }

    pub fn on_disk(&mut self, item: &Item) -> Result<PathBuf> {
        match (item.notebook(), &item.origin) {
            (Some((code, _)), _) => {
                self.store(code.len() as u64, |file| Ok(file.write_all(code.as_bytes())?))
            }
            (None, Origin::Disk(path)) => Ok(path.clone()),
            (None, Origin::Archived(archive, member)) => {
                self.store(member.size, |file| archive.copy(member, file))
            }
            _ => bail!("it is not a file"),
        }
    }

    fn store(&mut self, size: u64, fill: impl FnOnce(&mut File) -> Result<()>) -> Result<PathBuf> {
        ensure!(
            size <= MAX_BYTES - self.unpacked,
            "it unpacks to more than the limit of {} MiB",
            MAX_BYTES / MIB
        );
        (self.unpacked, self.copies) = (self.unpacked + size, self.copies + 1);
        let folder = match self.folder.take() {
            Some(folder) => folder,
            None => self.workspace.folder()?.keep(),
        };
        let path = self.folder.insert(folder).join(self.copies.to_string());
        let context = "cannot unpack into the temporary folder (TMPDIR)";
        let filled = fill(&mut File::create(&path).context(context).blame(Blame::Judge)?);
        filled.map(|()| path).map_err(|error| {
            if Blame::of(&error) == Blame::Judge { error.context(context) } else { error }
        })
    }
}
