//! From the paths on the command line to a roster.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::addition::Addition;
use super::chooser::Chooser;
use super::class::Roster;
use super::classify::{Classifier, Rules};
use super::item::{Item, Origin, Unassigned};
use super::layout::Splitter;
use super::naming::Naming;
use super::pin::Pin;
use super::rules::Root;
use super::work::{Handin, Placed, Work};
use super::{listing, namesakes, single};
use crate::notice::Class;
use crate::program::Machine;
use crate::settings::Layout;
use crate::{archive, files, interrupt, text};

#[derive(Clone, Copy)]
pub struct Finder<'a> {
    pub machine: &'a Machine,
    /// The names of the problems that are graded.
    pub graded: &'a [&'a str],
    /// The names of problems that exist. A file named for one of them is not used for another.
    pub known: &'a [&'a str],
    /// Those of `known` that are the teacher's own, and not built in.
    pub left_out: &'a [&'a str],
    pub layout: Option<Layout>,
    /// Real paths that are nobody's work, such as tests and reports.
    pub excluded: &'a [PathBuf],
    pub pins: &'a [Pin],
    /// For each of the graded problems, if there are any.
    pub rules: &'a [Rules],
    pub additions: &'a [Addition],
}

impl<'a> Finder<'a> {
    pub fn new(machine: &'a Machine, graded: &'a [&'a str], known: &'a [&'a str]) -> Self {
        Self {
            machine,
            graded,
            known,
            left_out: &[],
            layout: None,
            excluded: &[],
            pins: &[],
            rules: &[],
            additions: &[],
        }
    }

    pub fn find(&self, paths: &[PathBuf]) -> Result<Roster> {
        let classifier = self.classifier();
        let mut roster = Roster::default();
        let mut waiting = Vec::new();
        self.visit(&classifier, paths, &mut roster, |placed, roster| {
            let contestant = &placed.handin.contestant;
            if self.additions.iter().any(|addition| addition.may_be_for(contestant)) {
                waiting.push(placed);
                return Ok(());
            }
            self.choose(&classifier, placed, roster)
        })?;

        for addition in self.additions {
            let placed = self
                .add(&classifier, addition, &mut waiting, &mut roster)
                .with_context(|| addition.place.clone())?;
            self.choose(&classifier, placed, &mut roster)?;
        }
        for placed in waiting {
            self.choose(&classifier, placed, &mut roster)?;
        }

        roster.contestants = namesakes::join_or_rename(roster.contestants);
        roster.hold_unread_problems();
        let naming = &classifier.naming;
        namesakes::warn_of_other_exercises(&roster.contestants, naming, &mut roster.notices);
        namesakes::warn_of_later_versions(&roster.contestants, naming, &mut roster.notices);
        Ok(roster)
    }

    /// For each graded problem, how many contestants have a program for it. It makes no roster.
    pub fn count_entries(&self, paths: &[PathBuf]) -> Result<Vec<usize>> {
        let classifier = self.classifier();
        let mut counts = vec![0; self.graded.len()];
        let mut single_files = Roster::default();
        self.visit(&classifier, paths, &mut single_files, |placed, roster| {
            for problem in self.chooser(&classifier, roster).problems_in(placed.handin)? {
                counts[problem] += 1;
            }
            Ok(())
        })?;

        for (_, problem, _) in single_files.submissions() {
            counts[problem] += 1;
        }
        Ok(counts)
    }

    fn classifier(&self) -> Classifier<'a> {
        let naming = Naming::new(self.graded, self.known).with_left_out(self.left_out);
        Classifier { languages: &self.machine.languages, naming, rules: self.rules }
    }

    fn chooser<'c>(
        &'c self,
        classifier: &'c Classifier<'c>,
        roster: &'c mut Roster,
    ) -> Chooser<'c> {
        Chooser::new(classifier, &self.machine.host.workspace, &mut roster.notices)
    }

    /// Gives each hand-in under `paths` to `take`.
    fn visit(
        &self,
        classifier: &Classifier<'_>,
        paths: &[PathBuf],
        roster: &mut Roster,
        mut take: impl FnMut(Placed, &mut Roster) -> Result<()>,
    ) -> Result<()> {
        let mut seen = Vec::new();
        for path in paths {
            let context = || format!("cannot use {}", path.display());
            let real = path.canonicalize().with_context(context)?;
            if seen.contains(&real) {
                continue;
            }

            let is_one_of_several = paths.len() > 1;
            let mut unassigned = Unassigned::new();
            let found =
                self.split(classifier, path, &real, is_one_of_several, roster, &mut unassigned);
            for placed in found.with_context(context)? {
                interrupt::check()?;
                take(placed, roster).with_context(context)?;
            }
            roster.add_unassigned(unassigned, classifier);
            seen.push(real);
        }
        Ok(())
    }

    fn choose(
        &self,
        classifier: &Classifier<'_>,
        placed: Placed,
        roster: &mut Roster,
    ) -> Result<()> {
        let Placed { handin, given, origin, may_be_class } = placed;
        let mut chooser = self.chooser(classifier, roster);
        chooser.may_be_class = may_be_class;
        let mut ignored = Unassigned::new();
        if let Some(work) = chooser.choose(handin, self.pins, &mut ignored)? {
            roster.contestants.push(Work { given, origin, ..work });
        }
        roster.add_unassigned(ignored, classifier);
        Ok(())
    }

    /// Joins what the contestant has in `waiting` to what the teacher has added.
    fn add(
        &self,
        classifier: &Classifier<'_>,
        addition: &Addition,
        waiting: &mut Vec<Placed>,
        roster: &mut Roster,
    ) -> Result<Placed> {
        let items = addition.items(&classifier.naming, self.excluded)?;
        if let Some(mut placed) = addition.take_handin(&classifier.naming, waiting)? {
            placed.handin.items.extend(items);
            return Ok(placed);
        }

        // With a mistyped name, the real contestant would keep the old grade.
        let name = addition.contestant.clone();
        let known = roster.contestants.iter().map(|work| work.contestant.plain_name());
        let suggestion = text::suggestion(&name, known);
        let handin = Handin::new(&name, items);
        if !suggestion.is_empty() {
            let place = addition.place.clone();
            roster.notices.push(Class::NewContestant { place, name, suggestion }.into());
        }
        Ok(Placed { handin, given: PathBuf::new(), origin: PathBuf::new(), may_be_class: false })
    }

    /// The hand-ins under one path. `real` is that path with its links resolved.
    fn split(
        &self,
        classifier: &Classifier<'_>,
        path: &Path,
        real: &Path,
        is_one_of_several: bool,
        roster: &mut Roster,
        unassigned: &mut Unassigned,
    ) -> Result<Vec<Placed>> {
        let absolute = with_own_name(path, real);
        let file_name = files::name(&absolute);

        let is_download = !real.is_dir() && is_archive(&file_name, real);
        let name = match archive::stem(&file_name) {
            Some(stem) if is_download => stem,
            _ => &file_name,
        };
        let root = Root { name, may_be_ignored: is_one_of_several };
        if !real.is_dir()
            && (is_one_of_several || !is_download)
            && let Some(reason) = classifier.why_ignored_in(Root { name: "", ..root }, &file_name)
        {
            let origin = Origin::Disk(real.to_owned());
            unassigned.push((Item::new(path.display().to_string(), file_name, origin), reason));
            return Ok(Vec::new());
        }

        let items = if real.is_dir() {
            match std::fs::read_dir(real) {
                // With `class/*`, one contestant's folder must not stop the others.
                Err(error) if is_one_of_several => {
                    vec![listing::unreadable_folder(Path::new(""), error.to_string())]
                }
                _ => listing::list_folder(real, &self.nobodys_paths(), usize::MAX)?,
            }
        } else if is_download {
            listing::list_download(real, &|name| classifier.why_ignored_in(root, name).is_some())?
        } else {
            let file = files::parent(&absolute).canonicalize()?.join(&file_name);
            return self.take_file(classifier, path, &file, roster);
        };

        let items = classifier.without_ignored(root, items, unassigned);
        if items.is_empty() && !unassigned.is_empty() {
            return Ok(Vec::new());
        }

        // `week1/chomp` is nobody's own folder, even if it cannot be read.
        if let [only] = &items[..]
            && only.is_unreadable_folder()
            && classifier.naming.names_only_a_problem(name)
        {
            let folder = Item { path: format!("{name}/{}", only.path), ..only.clone() };
            let reason = classifier.why_not_a_program(&folder);
            unassigned.push((folder, reason));
            return Ok(Vec::new());
        }

        let handins = Splitter { classifier, layout: self.layout }.split(name, items, unassigned);

        // `week1/chomp` and `week1/domino` hold the work of the same people.
        let origin =
            if classifier.naming.names_only_a_problem(name) { files::parent(real) } else { real };
        let may_be_class =
            self.layout.is_none() && matches!(&handins[..], [only] if only.contestant.id.is_none());
        let place =
            |handin| Placed { handin, given: path.into(), origin: origin.into(), may_be_class };
        Ok(handins.into_iter().map(place).collect())
    }

    /// A file that is given alone goes straight to the roster, unless the teacher adds to it.
    fn take_file(
        &self,
        classifier: &Classifier<'_>,
        path: &Path,
        file: &Path,
        roster: &mut Roster,
    ) -> Result<Vec<Placed>> {
        let work = self.chooser(classifier, roster).choose_file(path, file, self.excluded)?;
        if !self.additions.iter().any(|addition| addition.may_be_for(&work.contestant)) {
            roster.contestants.push(work);
            return Ok(Vec::new());
        }

        let items = single::items_of(&work, file);
        let context = work.submissions.keys().map(|&problem| self.graded[problem].into()).collect();
        let handin = Handin { contestant: work.contestant, items, context };
        Ok(vec![Placed { handin, given: work.given, origin: work.origin, may_be_class: false }])
    }

    /// What the teacher has given to a contestant is not found again as somebody else's.
    fn nobodys_paths(&self) -> Vec<PathBuf> {
        let mut paths = self.excluded.to_vec();
        for (_, path) in self.additions.iter().flat_map(|addition| &addition.paths) {
            paths.extend(path.canonicalize());
        }
        paths
    }
}

fn is_archive(name: &str, real: &Path) -> bool {
    let origin = Origin::Disk(real.to_owned());
    let item = Item::new(name.to_owned(), name.to_owned(), origin);
    // Reading a pipe could wait for ever.
    archive::stem(name).is_some() || (real.is_file() && item.is_archive())
}

/// An absolute path in which a link keeps its own name. A path such as `..` has no name of its own,
/// and gives `real`.
fn with_own_name(path: &Path, real: &Path) -> PathBuf {
    match std::path::absolute(path) {
        Ok(absolute) if absolute.file_name().is_some() => absolute,
        _ => real.to_owned(),
    }
}
