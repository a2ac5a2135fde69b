//! The top level of a folder: its subfolders and archives, and the files beside them.

use std::collections::BTreeMap;

use super::classify::Classifier;
use super::item::{Item, Origin, Unassigned};
use super::listing;
use super::reason::Reason;
use super::rules::Root;
use crate::archive;
use crate::text::composed;

/// `kiwi.zip` is treated as a folder `kiwi` that holds `(archive).zip`. The name says whose the
/// archive is, and must not be read again as the name of a problem.
const UNNAMED: &str = "(archive)";

#[derive(Default)]
pub struct Level {
    /// The items of each subfolder or archive, with names that are relative to it.
    pub folders: BTreeMap<String, Vec<Item>>,
    /// The files that are in no subfolder.
    pub loose: Vec<Item>,
}

impl Level {
    pub fn new(items: &[Item]) -> Self {
        let mut level = Self::default();
        for item in items {
            match split_top_folder(item) {
                Some((folder, name)) => {
                    let item = Item { name, ..item.clone() };
                    level.folders.entry(composed(folder)).or_default().push(item);
                }
                None => level.loose.push(item.clone()),
            }
        }
        level
    }

    /// Treats every file as loose, however deep it is.
    pub fn flat(items: &[Item]) -> Self {
        let loose = items.iter().filter(|item| !item.is_folder()).cloned().collect();
        Self { folders: BTreeMap::new(), loose }
    }
}

/// The item's top folder and its name in that folder. The folder itself gets an empty name.
fn split_top_folder(item: &Item) -> Option<(&str, String)> {
    if let Some((folder, rest)) = item.name.split_once('/') {
        let leads_outside = folder.is_empty() || folder == "..";
        return if leads_outside { None } else { Some((folder, rest.to_owned())) };
    }
    if item.is_folder() {
        return Some((&item.name, String::new()));
    }

    let stem = match archive::stem(&item.name) {
        Some(stem) => stem,
        None if item.is_archive() => &item.name,
        None => return None,
    };
    let extension = &item.name[stem.len()..];
    Some((stem, format!("{UNNAMED}{extension}")))
}

/// What one of a level's folders holds. That may be a download: zipped, or both zipped and
/// unpacked. `depth` is how deep the level is. None if the download cannot be opened.
pub fn contents(
    classifier: &Classifier<'_>,
    items: &[Item],
    depth: usize,
    ignored: &mut Unassigned,
) -> Option<Vec<Item>> {
    let mut inner: Vec<Item> = items.iter().filter(|item| !item.name.is_empty()).cloned().collect();

    if depth == 0
        && let [only] = &inner[..]
        && let Origin::Disk(path) = &only.origin
        && only.is_archive()
    {
        let root = Root { name: &only.path, may_be_ignored: false };
        let is_ignored = |name: &str| classifier.why_ignored_in(root, name).is_some();
        let download = listing::list_download(path, &is_ignored).ok()?;
        let download = classifier.without_ignored(root, download, ignored);
        return Some(without_clutter(download, ignored));
    }

    // `class.zip` beside `class/` is the same work twice.
    if inner.len() > 1 {
        let is_zipped_copy =
            |item: &Item| item.is_archive() && archive::stem(&item.name) == Some(UNNAMED);
        for copy in inner.extract_if(.., |item| is_zipped_copy(item)) {
            ignored.push((copy, Reason::AlreadyUnpacked));
        }
    }
    Some(inner)
}

/// Moves clutter to `ignored`. A trace of a source, such as `sum.c~`, stays with its contestant,
/// but can no longer be read.
pub fn without_clutter(items: Vec<Item>, ignored: &mut Unassigned) -> Vec<Item> {
    let mut kept = Vec::new();
    for item in items {
        let Some(reason) = item.clutter() else {
            kept.push(item);
            continue;
        };
        if item.is_trace_of_source() {
            kept.push(Item { origin: Origin::Refused(reason), ..item });
        } else if !item.is_folder() {
            ignored.push((item, reason));
        }
    }
    kept
}
