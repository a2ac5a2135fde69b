//! Makes a submission of an entry and the files around it.

use anyhow::{Result, ensure};

use super::candidate::Candidate;
use super::classify::Classifier;
use super::companions::{self, Neighbours};
use super::item::{Item, Origin};
use super::notebook::Notebook;
use super::numbered::differ_only_in_numbers;
use super::surroundings;
use super::unpack::Unpacker;
use super::work::Chosen;
use crate::notice::Entry;
use crate::program::{Source, SourceFile};
use crate::report::FromNotebook;
use crate::{files, text};

/// How many of a notebook's dropped lines the report keeps, and how much of each.
const MAX_DROPPED_LINES: usize = 20;
const MAX_DROPPED_LENGTH: usize = 80;

pub struct Gatherer<'a, 'b> {
    pub classifier: &'a Classifier<'b>,
    pub unpacker: &'a mut Unpacker<'b>,
    pub neighbours: Neighbours,
}

impl Gatherer<'_, '_> {
    pub fn gather(&mut self, entry: &Candidate<'_>, items: &[&Item]) -> Result<Chosen> {
        let items = without_other_attempts(entry, items);
        match entry.item.notebook() {
            Some(notebook) => self.gather_notebook(entry, &notebook, items),
            None => self.gather_files(entry, &items),
        }
    }

    /// The files that a notebook writes replace those of the same name beside it.
    fn gather_notebook(
        &mut self,
        entry: &Candidate<'_>,
        notebook: &Notebook,
        items: Vec<&Item>,
    ) -> Result<Chosen> {
        let path = &entry.item.path;
        let mut written = Vec::new();
        for file in &notebook.files {
            written.push(Item::new(
                format!("{path}/{}", file.name),
                format!("{}{}", entry.folder(), file.name),
                Origin::Written(file.text.as_str().into()),
            ));
        }
        let is_written = |name: &str| written.iter().any(|file| file.name == name);

        let Classifier { languages, naming, .. } = self.classifier;
        let (name, text) = match notebook.written_entry(languages, naming) {
            Some(file) => (format!("{}{}", entry.folder(), file.name), &file.text),
            // The cells of `sum.ipynb` may import the `sum.py` that they write.
            None if is_written(&entry.name) => (
                format!("{}cells_{}", entry.folder(), files::base_name(&entry.name)),
                &notebook.script,
            ),
            None => (entry.name.clone(), &notebook.script),
        };
        let item = Item::new(path.clone(), name, Origin::Written(text.as_str().into()));
        let entry = Candidate::new(&item, item.name.clone(), entry.language.clone());

        let beside = items.into_iter().filter(|item| !is_written(&item.name));
        let items: Vec<&Item> = written.iter().chain(beside).collect();
        let mut chosen = self.gather_files(&entry, &items)?;

        let dropped = notebook.dropped.iter().take(MAX_DROPPED_LINES);
        let dropped = dropped.map(|line| text::one_line(line.as_bytes(), MAX_DROPPED_LENGTH));
        chosen.notebook = Some(FromNotebook { dropped: dropped.collect() });
        chosen.notes.push(Entry::Notebook.into());
        Ok(chosen)
    }

    fn gather_files(&mut self, entry: &Candidate<'_>, items: &[&Item]) -> Result<Chosen> {
        let others = self.classifier.as_files_of(&entry.language, items.iter().copied());
        let companions = companions::needed_by(entry, &others, self.neighbours);
        let chosen = [&[entry], &companions[..]].concat();
        let visible =
            surroundings::around(&self.classifier.naming, &chosen, &others, self.neighbours);

        let depth = surroundings::shared_depth(&[&chosen[..], &visible[..]].concat());
        let source = Source {
            language: entry.language.clone(),
            files: self.source_files(&chosen, depth)?,
            surroundings: self.source_files(&visible, depth)?,
        };

        Ok(Chosen {
            path: entry.item.path.clone(),
            source,
            companions: companions.iter().map(|file| file.item.path.clone()).collect(),
            notes: Vec::new(),
            notebook: None,
            build_file: self.build_file_of(entry, items),
            likelier_entries: Vec::new(),
            possible_entries: Vec::new(),
            unjudged_attempts: Vec::new(),
            pinned_as: None,
            rivals: Vec::new(),
            attempts: Vec::new(),
            is_earlier: false,
        })
    }

    /// Puts the files on disk, and drops the first `depth` folders from their names.
    fn source_files(&mut self, files: &[&Candidate<'_>], depth: usize) -> Result<Vec<SourceFile>> {
        let mut on_disk = Vec::new();
        for file in files {
            let name = file.name.split('/').skip(depth).collect::<Vec<&str>>().join("/");
            ensure!(files::stays_inside(&name), "{name} is no usable name for a file");
            on_disk.push(SourceFile { name, path: self.unpacker.on_disk(file.item)? });
        }
        Ok(on_disk)
    }

    /// The path of a Makefile or similar file, in the entry's folder or above it.
    fn build_file_of(&self, entry: &Candidate<'_>, items: &[&Item]) -> Option<String> {
        for item in items {
            let folder = item.name.strip_suffix(files::base_name(&item.name)).unwrap_or_default();
            if self.classifier.is_build_file(item) && entry.name.starts_with(folder) {
                return Some(item.path.clone());
            }
        }
        None
    }
}

/// A numbered folder is another attempt if it has its own copy of the entry. It stays only if the
/// entry leads into it, as with `../week1/list.h`.
fn without_other_attempts<'a>(entry: &Candidate<'_>, items: &[&'a Item]) -> Vec<&'a Item> {
    let entry_name = &entry.item.name;

    let mut attempts = Vec::new();
    for item in items {
        let shared = companions::shared_folders(&item.name, entry_name);
        let is_in_other_folder = shared < companions::folder_depth(&item.name);
        if !is_in_other_folder || !differ_only_in_numbers(&item.name, entry_name) {
            continue;
        }
        let folders: Vec<&str> = item.name.split_inclusive('/').take(shared + 1).collect();
        if !entry.code().contains(&format!("../{}", folders[shared])) {
            attempts.push(folders.concat());
        }
    }

    let mut items = items.to_vec();
    items.retain(|item| !attempts.iter().any(|folder| item.name.starts_with(folder)));
    items
}
