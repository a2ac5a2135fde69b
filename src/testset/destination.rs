//! The files that a folder should hold for a test set.

use std::collections::BTreeMap;

use anyhow::Result;

use super::{MadeTest, Maker, TestSet};
use crate::blob::Blob;
use crate::problem::{ANSWER, INPUT, Test, TestFiles, TestFolder};

/// A test set and its folder. The set can be written to the folder, or compared with it.
pub struct Destination<'a> {
    pub(super) maker: Maker<'a>,
    pub(super) folder: &'a TestFolder,
    /// Whether the problem was read from this folder.
    pub(super) is_in_place: bool,
    /// By their paths in the folder.
    pub(super) files: BTreeMap<String, WantedFile<'a>>,
}

pub(super) struct WantedFile<'a> {
    pub content: Blob,
    /// If the file is a symbolic link, its target, relative to the link's own folder.
    pub link: Option<String>,
    pub kind: FileKind<'a>,
}

#[derive(Clone, Copy)]
pub(super) enum FileKind<'a> {
    Input,
    Answer(&'a Test),
    /// Settings, a hint and the like. If the author has such a file, theirs is kept.
    Other,
}

impl<'a> Destination<'a> {
    /// The problem's own folder gets only the files that were made. Any other folder gets the
    /// input and the answer of every judged test.
    pub fn new(maker: Maker<'a>, set: &'a TestSet, folder: &'a TestFolder) -> Self {
        let is_in_place = maker.problem.folder.as_ref().is_some_and(|own| own.path == folder.path);
        let mut destination = Self { maker, folder, is_in_place, files: BTreeMap::new() };

        for made in &set.tests {
            let MadeTest { test, history, .. } = made;
            if is_in_place {
                destination.add_test(test, history.new_files.clone(), history.link.as_deref());
            } else if made.is_judged() {
                destination.add_test(test, made.input_and_answer(), None);
            }
        }

        for (name, text) in &folder.settings_files {
            let content = text.clone().into_bytes().into();
            let file = WantedFile { content, link: None, kind: FileKind::Other };
            destination.files.insert(name.clone(), file);
        }
        destination
    }

    /// With a `linked_test`, the files become links to that test's files.
    fn add_test(&mut self, test: &'a Test, files: TestFiles, linked_test: Option<&str>) {
        let name = &test.info.name;
        for (extension, content) in files {
            let kind = match extension.as_str() {
                INPUT => FileKind::Input,
                ANSWER => FileKind::Answer(test),
                _ => FileKind::Other,
            };
            let link = linked_test.map(|target| {
                let up_to_root = "../".repeat(name.matches('/').count());
                up_to_root + &self.folder.file_name(target, &extension)
            });
            let path = self.folder.file_name(name, &extension);
            self.files.insert(path, WantedFile { content, link, kind });
        }
    }

    /// The file that the folder has under this name now, if it can be opened.
    pub(super) fn on_disk(&self, name: &str) -> Option<Blob> {
        let path = self.folder.path.join(name);
        if !path.is_file() {
            return None;
        }
        Blob::at(&path).ok()
    }
}

/// Whether two files are the same, apart from Windows line ends and a byte-order mark.
pub(super) fn is_same_text(one: &Blob, other: &Blob) -> Result<bool> {
    Ok(digest_when_cleaned(one)? == digest_when_cleaned(other)?)
}

fn digest_when_cleaned(file: &Blob) -> Result<String> {
    let cleaned = file.cleaned()?;
    Ok(cleaned.as_ref().unwrap_or(file).digest()?.to_owned())
}
