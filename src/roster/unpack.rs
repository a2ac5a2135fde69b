//! Opens a contestant's archives, and copies to disk the files that are judged.

use std::collections::HashMap;
use std::fs::File;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};

use super::classify::Classifier;
use super::item::{Item, Origin};
use super::listing::list_archive;
use super::reason::Reason;
use crate::archive::{self, Archive, Room};
use crate::blame::{Blame, Blaming};
use crate::sandbox::{MIB, Workspace};

/// The limits for each contestant.
const MAX_FILES: usize = 5_000;
const MAX_BYTES: u64 = 256 * MIB;
const MAX_NESTING: usize = 3;
/// Each open archive costs a file descriptor, so it counts as this many files.
const FILES_PER_ARCHIVE: usize = MAX_FILES / 100;
/// The checksum of a larger member is compared only if that member is used.
const MAX_CHECKED_BYTES: u64 = MIB;

/// Unpacks for one contestant, within that contestant's limits.
pub struct Unpacker<'a> {
    workspace: &'a Workspace,
    /// Where the copies go. It is made when the first one is needed.
    folder: Option<PathBuf>,
    files_listed: usize,
    /// The sizes that the opened archives state for their members.
    bytes_listed: u64,
    files_written: usize,
    bytes_written: u64,
    bytes_checked: u64,
    /// The copies of archives' members, by their paths.
    copies: HashMap<String, PathBuf>,
}

impl<'a> Unpacker<'a> {
    pub fn new(workspace: &'a Workspace) -> Self {
        Self {
            workspace,
            folder: None,
            files_listed: 0,
            bytes_listed: 0,
            files_written: 0,
            bytes_written: 0,
            bytes_checked: 0,
            copies: HashMap::new(),
        }
    }

    /// Replaces each archive by its files. An archive that is refused stays, with the reason.
    /// `depth` is how many archives are around `items`.
    pub fn expand(
        &mut self,
        classifier: &Classifier<'_>,
        items: Vec<Item>,
        depth: usize,
    ) -> Result<Vec<Item>> {
        let mut expanded = Vec::new();
        for item in items {
            if item.clutter().is_some() || classifier.why_ignored(&item.name).is_some() {
                expanded.push(item);
                continue;
            }
            if !item.is_archive() && !classifier.is_misnamed_archive(&item) {
                expanded.push(self.checked(item));
                continue;
            }
            match self.open(classifier, &item, depth) {
                Ok(members) => expanded.extend(self.expand(classifier, members, depth + 1)?),
                Err(error) if Blame::of(&error) == Blame::Judge => return Err(error),
                Err(error) => {
                    let reason = Reason::RefusedArchive(format!("{error:#}"));
                    expanded.push(Item { origin: Origin::Refused(reason), ..item });
                }
            }
        }
        Ok(expanded)
    }

    /// Refuses a damaged member of a zip, which would otherwise look like an empty file.
    fn checked(&mut self, item: Item) -> Item {
        let Origin::Archived(_, member) = &item.origin else { return item };
        if member.size > MAX_CHECKED_BYTES || self.bytes_checked > MAX_BYTES {
            return item;
        }
        self.bytes_checked += member.size;

        match item.read(member.size + 1) {
            Ok(_) => item,
            Err(error) => {
                let cause = format!("it is damaged or locked in its archive: {error:#}");
                Item { origin: Origin::Refused(Reason::Unreadable(cause)), ..item }
            }
        }
    }

    /// Lists an archive as if it were a folder: `a.c` in `sum.zip` gets the name `sum/a.c`.
    fn open(
        &mut self,
        classifier: &Classifier<'_>,
        item: &Item,
        depth: usize,
    ) -> Result<Vec<Item>> {
        ensure!(depth < MAX_NESTING, "archives nest deeper than the limit of {MAX_NESTING}");
        let folder = archive::stem(&item.name).unwrap_or(&item.name);
        let room = Room {
            files: MAX_FILES.saturating_sub(self.files_listed),
            bytes: MAX_BYTES - self.bytes_listed,
            is_ignored: &|name| classifier.why_ignored(&format!("{folder}/{name}")).is_some(),
        };
        let archive = Archive::open(&self.on_disk(item)?, &item.name, room)?;
        self.files_listed += archive.counted.files + FILES_PER_ARCHIVE;
        self.bytes_listed += archive.counted.bytes;

        let mut members = list_archive(archive);
        for member in &mut members {
            member.name = format!("{folder}/{}", member.name).trim_start_matches('/').to_owned();
            member.batch = item.batch;
            member.path = format!("{}/{}", item.path, member.path);
        }
        Ok(members)
    }

    /// A file on disk with the item's contents.
    pub fn on_disk(&mut self, item: &Item) -> Result<PathBuf> {
        match &item.origin {
            Origin::Disk(path) => Ok(path.clone()),
            Origin::Written(text) => {
                self.store(text.len() as u64, |file| Ok(file.write_all(text.as_bytes())?))
            }
            Origin::Archived(archive, member) => {
                if let Some(copy) = self.copies.get(&item.path) {
                    return Ok(copy.clone());
                }
                let copy = self.store(member.size, |file| archive.copy(member, file))?;
                self.copies.insert(item.path.clone(), copy.clone());
                Ok(copy)
            }
            _ => bail!("it is not a file"),
        }
    }

    /// Makes a temporary file, into which `fill` writes `size` bytes.
    fn store(&mut self, size: u64, fill: impl FnOnce(&mut File) -> Result<()>) -> Result<PathBuf> {
        ensure!(
            size <= MAX_BYTES - self.bytes_written,
            "it unpacks to more than the limit of {} MiB",
            MAX_BYTES / MIB
        );
        self.bytes_written += size;
        self.files_written += 1;

        let path = self.folder()?.join(self.files_written.to_string());
        let context = "cannot unpack into the temporary folder (TMPDIR)";
        let mut file = File::create(&path).context(context).blame(Blame::Judge)?;
        match fill(&mut file) {
            Ok(()) => Ok(path),
            Err(error) if Blame::of(&error) == Blame::Judge => Err(error.context(context)),
            Err(error) => Err(error),
        }
    }

    fn folder(&mut self) -> Result<PathBuf> {
        if let Some(folder) = &self.folder {
            return Ok(folder.clone());
        }
        let folder = self.workspace.folder()?.keep();
        self.folder = Some(folder.clone());
        Ok(folder)
    }
}
