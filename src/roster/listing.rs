//! Lists the files of a folder or an archive.

use std::collections::HashSet;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Result, ensure};
use walkdir::{FileType, WalkDir};

use super::item::{Item, Origin, UNLISTED};
use super::reason::Reason;
use crate::archive::{self, Archive, Kind, Member, Room};
use crate::files;

const MAX_FOLDER_FILES: usize = 1_000_000;
/// The limits for the archive of a whole class.
const MAX_DOWNLOAD_FILES: usize = 200_000;
const MAX_DOWNLOAD_BYTES: u64 = 4 << 30;

/// Everything under `root`, at most `depth` levels down. Links are listed, but not followed.
pub fn list_folder(root: &Path, excluded: &[PathBuf], depth: usize) -> Result<Vec<Item>> {
    // A root that cannot be read is an error. Anything below it is only listed as unreadable.
    std::fs::read_dir(root)?;

    let item_at = |path: &Path, origin: Origin| {
        let name = path.strip_prefix(root).unwrap_or(path).to_string_lossy().into_owned();
        Item::new(name.clone(), name, origin)
    };
    let mut items = Vec::new();
    let mut walk = WalkDir::new(root).min_depth(1).max_depth(depth).sort_by_file_name().into_iter();
    while let Some(entry) = walk.next() {
        ensure!(items.len() < MAX_FOLDER_FILES, "it holds more than a million files");
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) => {
                let cause = error.io_error().map_or_else(|| error.to_string(), ToString::to_string);
                let folder = error.path().unwrap_or(root);
                let folder = folder.strip_prefix(root).unwrap_or(folder);
                items.push(unreadable_folder(folder, cause));
                continue;
            }
        };

        let kind = entry.file_type();
        let path = entry.into_path();
        if excluded.contains(&path) {
            if kind.is_dir() {
                walk.skip_current_dir();
            }
        } else if kind.is_dir() && belongs_to_a_tool(&path) {
            walk.skip_current_dir();
            items.push(item_at(&path, Origin::Refused(Reason::Clutter("a tool's own folder"))));
        } else {
            items.push(item_at(&path, origin_on_disk(&path, kind)));
        }
    }
    Ok(items)
}

/// Stands for the files in `folder`, and so belongs to whoever owns that folder.
pub fn unreadable_folder(folder: &Path, cause: String) -> Item {
    let name = folder.join(UNLISTED).to_string_lossy().into_owned();
    Item::new(name.clone(), name, Origin::Refused(Reason::Unreadable(cause)))
}

fn origin_on_disk(path: &Path, kind: FileType) -> Origin {
    if kind.is_dir() {
        Origin::Folder
    } else if kind.is_symlink() {
        Origin::Link(path.to_owned())
    } else if kind.is_file() {
        match File::open(path) {
            Ok(_) => Origin::Disk(path.to_owned()),
            Err(error) => Origin::Refused(Reason::Unreadable(error.to_string())),
        }
    } else {
        Origin::Refused(Reason::Clutter("not an ordinary file"))
    }
}

fn belongs_to_a_tool(folder: &Path) -> bool {
    [".git", "node_modules"].contains(&files::name(folder).as_str()) || is_html_report(folder)
}

/// Whether the folder holds the pages of an earlier grading, and nothing else.
fn is_html_report(folder: &Path) -> bool {
    let index = folder.join("index.html");
    index.exists()
        && files::list(folder).is_ok_and(|entries| entries == [folder.join("contestants"), index])
}

/// The files of an archive that may hold a whole class.
pub fn list_download(path: &Path, is_ignored: &dyn Fn(&str) -> bool) -> Result<Vec<Item>> {
    let name = files::name(path);
    // A zip is unpacked only as far as it is needed, within each contestant's own limits.
    let bytes = if archive::is_zip(path) { u64::MAX } else { MAX_DOWNLOAD_BYTES };
    let archive =
        Archive::open(path, &name, Room { files: MAX_DOWNLOAD_FILES, bytes, is_ignored })?;
    Ok(list_archive(archive))
}

pub fn list_archive(mut archive: Archive) -> Vec<Item> {
    let members = keep_last_of_each_name(std::mem::take(&mut archive.members));
    let archive = Rc::new(archive);

    let mut items = Vec::new();
    for member in members {
        let name = member.name.clone();
        let origin = origin_in_archive(&archive, member);
        items.push(Item::new(name.clone(), name, origin));
    }
    items
}

/// Of two members with one name, the later replaces the earlier.
fn keep_last_of_each_name(mut members: Vec<Member>) -> Vec<Member> {
    let mut seen = HashSet::new();
    members.reverse();
    members.retain(|member| seen.insert(member.name.clone()));
    members.reverse();
    members
}

fn origin_in_archive(archive: &Rc<Archive>, member: Member) -> Origin {
    if !member.stays_inside() {
        return Origin::Refused(Reason::OutsideArchive);
    }
    match member.kind {
        Kind::Link => Origin::Refused(Reason::LinkToNowhere),
        Kind::Folder => Origin::Folder,
        Kind::File => Origin::Archived(Rc::clone(archive), member),
    }
}
