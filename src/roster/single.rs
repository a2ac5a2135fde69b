//! A file that is given alone, and not in a folder or an archive.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::candidate::Candidate;
use super::chooser::Chooser;
use super::companions::Neighbours;
use super::gather::Gatherer;
use super::item::{Item, Origin};
use super::naming::Naming;
use super::work::Work;
use super::{listing, lms};
use crate::files::{self, stem};
use crate::program::lexer::is_word_character;
use crate::report::Contestant;
use crate::text;

/// How many folders above a single file are searched for the name of its problem.
const MAX_PARENT_FOLDERS: usize = 4;
/// How deep a folder that a single file imports from is listed.
const MAX_IMPORT_DEPTH: usize = 6;

impl Chooser<'_> {
    /// Judges a file that the user named, whatever it is called. `path` is as the user typed it.
    pub fn choose_file(mut self, path: &Path, real: &Path, excluded: &[PathBuf]) -> Result<Work> {
        ensure!(real.is_file(), "it is not an ordinary file");
        // An unreadable file would look empty later, so report it now.
        std::fs::File::open(real)?;

        let item =
            Item::new(path.display().to_string(), files::name(real), Origin::Disk(real.to_owned()));
        let entry = self
            .classifier
            .as_program(&item)
            .context("it is neither a source in a known language nor an executable")?;
        let naming = &self.classifier.naming;
        let stem = stem(&entry.name);
        let problem = problem_of_file(naming, real, stem)
            .context("its name does not say which problem it is for: give --problem")?;

        let siblings = files_beside(&entry, path, real, excluded);
        let classifier = self.classifier;
        let mut siblings: Vec<&Item> = siblings.iter().collect();
        siblings.retain(|item| !classifier.is_ignored_for(problem, item));
        let (unpacker, neighbours) = (&mut self.unpacker, Neighbours::AnyAuthor);
        let chosen = Gatherer { classifier, unpacker, neighbours }.gather(&entry, &siblings)?;

        let folder = author_folder(naming, real);
        Ok(Work {
            contestant: author_of_file(naming, real, stem, folder),
            submissions: BTreeMap::from([(problem, chosen)]),
            given: path.to_owned(),
            origin: folder.to_owned(),
            ..Work::default()
        })
    }
}

/// The problem of a file that is given alone, by its own name or those of its folders.
fn problem_of_file(naming: &Naming, file: &Path, stem: &str) -> Option<usize> {
    let mut names = vec![stem.to_owned()];
    names.extend(file.ancestors().skip(1).take(MAX_PARENT_FOLDERS).map(files::name));
    naming.only_problem().or_else(|| naming.first_graded_problem(&names))
}

/// The ordinary files in the folder of `real`, and in those subfolders that `entry` imports from.
/// Their paths are shown in the form of `given`.
fn files_beside(
    entry: &Candidate<'_>,
    given: &Path,
    real: &Path,
    excluded: &[PathBuf],
) -> Vec<Item> {
    let root = files::parent(real);
    let mut siblings = listing::list_folder(root, &[], 1).unwrap_or_default();

    let imports = entry.language.imports(entry.code());
    let is_imported = |folder: &str| {
        imports.iter().any(|import| {
            import.contains(&format!("\"{folder}/"))
                || import.split(|c: char| !is_word_character(c)).any(|word| word == folder)
        })
    };
    let mut inner = Vec::new();
    for folder in siblings.iter().filter(|item| item.is_folder() && is_imported(&item.name)) {
        let path = root.join(&folder.name);
        if excluded.iter().any(|private| path.starts_with(private)) {
            continue;
        }
        for item in listing::list_folder(&path, excluded, MAX_IMPORT_DEPTH).unwrap_or_default() {
            inner.push(Item { name: format!("{}/{}", folder.name, item.name), ..item });
        }
    }
    siblings.extend(inner);

    siblings.retain(|item| matches!(item.origin, Origin::Disk(_)) && item.clutter().is_none());
    for item in &mut siblings {
        item.path = given.with_file_name(&item.name).display().to_string();
    }
    siblings
}

/// The folder that may be named for the author: `kiwi` for `kiwi/a.c` and for `kiwi/chomp/a.c`.
fn author_folder<'a>(naming: &Naming, file: &'a Path) -> &'a Path {
    let folder = files::parent(file);
    if naming.names_only_a_problem(&files::name(folder)) { files::parent(folder) } else { folder }
}

/// Who wrote a file that is given alone. Both `kiwi_chomp.c` and `kiwi/chomp.c` are by kiwi.
fn author_of_file(naming: &Naming, file: &Path, stem: &str, folder: &Path) -> Contestant {
    for path in [file, folder] {
        if let Some(author) = lms::author(&files::name(path), naming) {
            return author;
        }
    }

    let folder_name = files::name(folder);
    if naming.is_generic(stem) && !folder_name.is_empty() {
        Contestant::named(text::composed(&folder_name))
    } else {
        Contestant::named(naming.owner(stem))
    }
}

/// The files of `work`, which was made of the file at `real`, so that they can be chosen again.
pub fn items_of(work: &Work, real: &Path) -> Vec<Item> {
    let mut items = Vec::new();
    for chosen in work.submissions.values() {
        let origin = Origin::Disk(real.to_owned());
        items.push(Item::new(chosen.path.clone(), files::name(real), origin));
        for (path, file) in chosen.companions.iter().zip(chosen.source.files.iter().skip(1)) {
            let origin = Origin::Disk(file.path.clone());
            items.push(Item::new(path.clone(), file.name.clone(), origin));
        }
    }
    items
}
