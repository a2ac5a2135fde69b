//! Turns a contestant's files into submissions, and accounts for the rest.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, ensure};

use super::account::account_for;
use super::candidate::Candidate;
use super::classify::Classifier;
use super::companions::Neighbours;
use super::gather::Gatherer;
use super::item::{Item, Origin};
use super::naming::{Mention, Naming};
use super::numbered::is_in_later_attempt;
use super::rank::{self, Basis, Ranked};
use super::reason::Reason;
use super::unpack::Unpacker;
use super::{Chosen, Handin, Pin, Work, listing, lms};
use crate::blame::Blame;
use crate::files::{self, stem};
use crate::notice::{Class, Entry, Notice};
use crate::program::lexer::is_word_character;
use crate::report::Contestant;
use crate::sandbox::Workspace;
use crate::{archive, text};

/// How many other files are judged too, when the choice is in doubt.
const MAX_RIVALS: usize = 8;
/// How many of the other files get a note.
const MAX_RIVAL_NOTES: usize = 5;
/// How many folders above a single file are searched for the name of its problem.
const MAX_PARENT_FOLDERS: usize = 4;
/// How deep a folder that a single file imports from is listed.
const MAX_IMPORT_DEPTH: usize = 6;

/// Chooses the entries of one contestant.
pub struct Chooser<'a> {
    classifier: &'a Classifier<'a>,
    unpacker: Unpacker<'a>,
    /// Why files are not judged, by path.
    reasons: BTreeMap<String, Reason>,
    notices: &'a mut Vec<Notice>,
    /// Whether no other contestant was found, so that numbered folders may be a class after all.
    pub is_alone: bool,
}

impl<'a> Chooser<'a> {
    pub fn new(
        classifier: &'a Classifier<'a>,
        workspace: &'a Workspace,
        notices: &'a mut Vec<Notice>,
    ) -> Self {
        Self {
            classifier,
            unpacker: Unpacker::new(workspace),
            reasons: BTreeMap::new(),
            notices,
            is_alone: false,
        }
    }

    pub fn choose(mut self, handin: Handin, pins: &[Pin]) -> Result<Work> {
        let Handin { contestant, items, context } = handin;
        let mut items = self.unpacker.expand(self.classifier, follow_links(items), 0)?;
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
                && self.has_unread_later_attempt(problem, &ranked, usable)
            {
                for file in &ranked {
                    self.reasons.insert(file.candidate.item.path.clone(), Reason::EarlierAttempt);
                }
                continue;
            }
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

    /// If so, an earlier attempt must not be graded in its place.
    fn has_unread_later_attempt(
        &self,
        problem: usize,
        ranked: &[Ranked<'_>],
        usable: &[&Item],
    ) -> bool {
        let Some(best) = ranked.first() else { return false };
        usable.iter().any(|item| {
            let is_unread = matches!(&item.origin, Origin::Refused(reason) if reason.hides_files());
            if !is_unread || self.classifier.is_named_as_data(item) {
                return false;
            }
            let mention = self.classifier.naming.mention_in(&item.name);
            // An archive that was refused stands for a folder.
            let name = format!("{}/", archive::stem(&item.name).unwrap_or(&item.name));
            is_in_later_attempt(&name, &best.candidate.name)
                && mention.is_none_or(|mention| mention.problem == Mention::Graded(problem))
        })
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
            .filter(|rival| self.is_alone || rival.later_attempts == entry.later_attempts)
            .map(|rival| rival.candidate.item.path.clone())
            .collect();
        if !equally_likely.is_empty() {
            let chosen = chosen.path.clone();
            self.notices
                .push(Class::EquallyLikelyEntries { chosen, others: equally_likely }.into());
        }
    }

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

    fn gather(
        &mut self,
        entry: &Candidate<'_>,
        items: &[&Item],
        neighbours: Neighbours,
    ) -> Result<Chosen> {
        Gatherer { classifier: self.classifier, unpacker: &mut self.unpacker, neighbours }
            .gather(entry, items)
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
            // So far it was read as empty.
            item.memory = Rc::default();
        }
    }
    items
}
