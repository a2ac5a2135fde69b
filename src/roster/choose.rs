//! Turns a contestant's files into submissions, and accounts for the rest.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::account::account_for;
use super::candidate::Candidate;
use super::classify::Classifier;
use super::companions::{self, Neighbours};
use super::item::{Item, Origin};
use super::naming::Naming;
use super::rank::{self, Basis, Ranked};
use super::reason::Reason;
use super::unpack::Unpacker;
use super::{Chosen, Handin, Pin, Work, listing, lms};
use crate::blame::Blame;
use crate::files::{self, stem};
use crate::notice::{Class, Entry, Notice};
use crate::program::{Source, SourceFile};
use crate::report::Contestant;
use crate::sandbox::Workspace;
use crate::text;

/// How many other files are judged too, when the choice is in doubt.
const MAX_RIVALS: usize = 8;
/// How many of the other files get a note.
const MAX_RIVAL_NOTES: usize = 5;
/// How many folders above a single file are searched for the name of its problem.
const MAX_PARENT_FOLDERS: usize = 4;

/// Chooses the entries of one contestant.
pub struct Chooser<'a> {
    classifier: &'a Classifier<'a>,
    unpacker: Unpacker<'a>,
    /// Why files are not judged, by path.
    reasons: BTreeMap<String, Reason>,
    notices: &'a mut Vec<Notice>,
}

impl<'a> Chooser<'a> {
    pub fn new(
        classifier: &'a Classifier<'a>,
        workspace: &'a Workspace,
        notices: &'a mut Vec<Notice>,
    ) -> Self {
        Self { classifier, unpacker: Unpacker::new(workspace), reasons: BTreeMap::new(), notices }
    }

    pub fn choose(mut self, handin: Handin, pins: &[Pin]) -> Result<Work> {
        let Handin { contestant, items, context } = handin;
        let mut items = self.unpacker.expand(follow_links(items), 0)?;
        items.retain(|item| !item.is_folder());
        let usable: Vec<&Item> = items.iter().filter(|item| item.clutter().is_none()).collect();
        let candidates = self.classifier.candidates(usable.iter().copied());

        let mut submissions = BTreeMap::new();
        for pin in pins.iter().filter(|pin| pin.is_for(&contestant)) {
            let entry = pin.find_file(&candidates).with_context(|| pin.place.clone())?;
            let mut chosen = self.gather(entry, &usable, Neighbours::SameAuthor)?;
            chosen.pinned_as = Some(pin.file.clone());
            submissions.insert(pin.problem, chosen);
        }

        let by_problem =
            rank::rank(&self.classifier.naming, &candidates, &context, &mut self.reasons);
        self.choose_unpinned(by_problem, &usable, &mut submissions)?;

        let mut work = Work { contestant, submissions, ..Work::default() };
        account_for(self.classifier, &items, self.reasons, &mut work, self.notices);
        Ok(work)
    }

    /// Adds an entry for each problem that has candidates. `submissions` has the pinned ones.
    fn choose_unpinned(
        &mut self,
        by_problem: BTreeMap<usize, Vec<Ranked<'_>>>,
        usable: &[&Item],
        submissions: &mut BTreeMap<usize, Chosen>,
    ) -> Result<()> {
        let pinned_paths: Vec<String> =
            submissions.values().map(|chosen| chosen.path.clone()).collect();
        let is_any_problem_missing = self.classifier.naming.graded().any(|problem| {
            !by_problem.contains_key(&problem) && !submissions.contains_key(&problem)
        });

        for (problem, mut ranked) in by_problem {
            ranked.retain(|file| !pinned_paths.contains(&file.candidate.item.path));
            if !submissions.contains_key(&problem)
                && let Some(best) = self.best_of(&ranked, usable)?
            {
                submissions.insert(problem, best);
            }
            let Some(chosen) = submissions.get(&problem) else { continue };

            // The entry gets a reason too, but the reason of a judged file is never read.
            for file in &ranked {
                let reason =
                    if is_any_problem_missing && file.may_be_for_another_problem(&ranked[0]) {
                        Reason::NoProblem { could_be_entry: true }
                    } else {
                        Reason::Rival(chosen.path.clone())
                    };
                self.reasons.insert(file.candidate.item.path.clone(), reason);
            }
        }
        Ok(())
    }

    /// The first of `ranked`, with its rivals. None if there is none or it cannot be unpacked.
    fn best_of(&mut self, ranked: &[Ranked<'_>], usable: &[&Item]) -> Result<Option<Chosen>> {
        let Some((entry, others)) = ranked.split_first() else { return Ok(None) };
        let Some(mut chosen) = self.try_gather(entry.candidate, usable)? else { return Ok(None) };

        let mut rivals: Vec<&Ranked<'_>> = others
            .iter()
            .filter(|other| !chosen.companions.contains(&other.candidate.item.path))
            .filter(|other| other.is_rival_of(entry))
            .collect();
        self.explain_choice(&mut chosen, entry, &rivals);

        if !entry.is_test_or_draft() {
            rivals.retain(|rival| !rival.is_test_or_draft());
        }
        for rival in rivals.iter().take(MAX_RIVALS) {
            if let Some(rival) = self.try_gather(rival.candidate, usable)? {
                chosen.rivals.push(rival);
            }
        }
        Ok(Some(chosen))
    }

    /// Adds the notes and the warning about a choice that may be wrong.
    fn explain_choice(&mut self, chosen: &mut Chosen, entry: &Ranked<'_>, rivals: &[&Ranked<'_>]) {
        for rival in rivals.iter().take(MAX_RIVAL_NOTES) {
            let path = rival.candidate.item.path.clone();
            chosen.notes.push(Entry::ChosenOver { path }.into());
        }
        if entry.basis == Basis::Assumed && self.classifier.naming.only_problem().is_none() {
            chosen.notes.push(Entry::ProblemFromFolder.into());
        }

        let equally_likely: Vec<String> = rivals
            .iter()
            .filter(|rival| rival.has_same_flaws_as(entry) && rival.version == entry.version)
            .map(|rival| rival.candidate.item.path.clone())
            .collect();
        if !equally_likely.is_empty() {
            let chosen = chosen.path.clone();
            self.notices
                .push(Class::EquallyLikelyEntries { chosen, others: equally_likely }.into());
        }
    }

    /// Judges a file that the user named, whatever it is called. `path` is as the user typed it.
    pub fn choose_file(mut self, path: &Path, real: &Path) -> Result<Work> {
        ensure!(real.is_file(), "it is not an ordinary file");
        // An unreadable file would look empty later, so report it now.
        std::fs::File::open(real)?;

        let item = Item {
            path: path.display().to_string(),
            name: files::name(real),
            origin: Origin::Disk(real.to_owned()),
        };
        let entry = self
            .classifier
            .as_program(&item)
            .context("it is neither a source in a known language nor an executable")?;
        let naming = &self.classifier.naming;
        let stem = stem(&entry.name);
        let problem = problem_of_file(naming, real, stem)
            .context("its name does not say which problem it is for: give --problem")?;

        let siblings = files_beside(path, real);
        let siblings: Vec<&Item> = siblings.iter().collect();
        let chosen = self.gather(&entry, &siblings, Neighbours::AnyAuthor)?;

        let folder = author_folder(naming, real);
        Ok(Work {
            contestant: author_of_file(naming, real, stem, folder),
            submissions: BTreeMap::from([(problem, chosen)]),
            given: path.to_owned(),
            origin: folder.to_owned(),
            ..Work::default()
        })
    }

    /// As [`Self::gather`], but a bad archive becomes a reason and does not stop the grading.
    fn try_gather(&mut self, entry: &Candidate<'_>, usable: &[&Item]) -> Result<Option<Chosen>> {
        match self.gather(entry, usable, Neighbours::SameAuthor) {
            Ok(chosen) => Ok(Some(chosen)),
            Err(error) if Blame::of(&error) == Blame::User => {
                let reason = Reason::RefusedArchive(format!("{error:#}"));
                self.reasons.insert(entry.item.path.clone(), reason);
                Ok(None)
            }
            Err(error) => Err(error),
        }
    }

    /// Makes a submission of `entry` and those of `items` that it needs.
    fn gather(
        &mut self,
        entry: &Candidate<'_>,
        items: &[&Item],
        neighbours: Neighbours,
    ) -> Result<Chosen> {
        let others = self.classifier.as_files_of(&entry.language, items.iter().copied());
        let companions = companions::needed_by(entry, &others, neighbours);
        let files = self.source_files(entry, &companions)?;

        let mut notes = Vec::new();
        if entry.item.is_notebook() {
            notes.push(Entry::Notebook.into());
        }

        Ok(Chosen {
            path: entry.item.path.clone(),
            source: Source { language: entry.language.clone(), files },
            companions: companions.iter().map(|file| file.item.path.clone()).collect(),
            notes,
            build_file: self.build_file_of(entry, items),
            likelier_entries: Vec::new(),
            possible_entries: Vec::new(),
            is_blank: entry.is_blank(),
            pinned_as: None,
            rivals: Vec::new(),
        })
    }

    /// Puts the files on disk, and drops from their names the folders that all of them share.
    fn source_files(
        &mut self,
        entry: &Candidate<'_>,
        companions: &[&Candidate<'_>],
    ) -> Result<Vec<SourceFile>> {
        let mut shared = companions::folder_depth(&entry.name);
        for file in companions {
            shared = shared.min(companions::shared_folders(&file.name, &entry.name));
        }

        let mut files = Vec::new();
        for file in [entry].into_iter().chain(companions.iter().copied()) {
            let name = file.name.split('/').skip(shared).collect::<Vec<&str>>().join("/");
            ensure!(files::stays_inside(&name), "{name} is no usable name for a file");
            files.push(SourceFile { name, path: self.unpacker.on_disk(file.item)? });
        }
        Ok(files)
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

/// The problem of a file that is given alone, by its own name or those of its folders.
fn problem_of_file(naming: &Naming, file: &Path, stem: &str) -> Option<usize> {
    let mut names = vec![stem.to_owned()];
    names.extend(file.ancestors().skip(1).take(MAX_PARENT_FOLDERS).map(files::name));
    naming.only_problem().or_else(|| naming.first_graded_problem(&names))
}

/// The ordinary files in the folder of `real`. Their paths are shown in the form of `given`.
fn files_beside(given: &Path, real: &Path) -> Vec<Item> {
    let mut siblings = listing::list_folder(files::parent(real), &[], 1).unwrap_or_default();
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

/// A link counts only if it leads to another of the same contestant's files.
fn follow_links(mut items: Vec<Item>) -> Vec<Item> {
    let mut own_files: HashSet<PathBuf> = HashSet::new();
    for item in &items {
        if let Origin::Disk(path) = &item.origin {
            own_files.insert(path.clone());
        }
    }

    for item in &mut items {
        if let Origin::Link(link) = &item.origin {
            item.origin = match link.canonicalize() {
                Ok(target) if own_files.contains(&target) => Origin::Disk(target),
                _ => Origin::Refused(Reason::LinkToNowhere),
            };
        }
    }
    items
}
