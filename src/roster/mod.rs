//! Finds the contestants and their submissions in folders and archives, which are only ever read.
//!
//! 1. `listing` lists the files, and `unpack` opens the archives among them.
//! 2. `layout` and `lms` find whose each file is.
//! 3. `choose` makes one contestant's submissions: `rank` picks each problem's *entry*, which is
//!    the main file, and `companions` adds the files that the entry needs.
//! 4. `account` lists every other file, with the reason why it is not judged.
//! 5. `namesakes` gives each contestant a name of their own.
//!
//! docs/grading.md states the rules.

mod account;
mod candidate;
mod choose;
mod classify;
mod clutter;
mod companions;
mod item;
mod layout;
mod level;
mod listing;
mod lms;
mod namesakes;
mod naming;
mod notebook;
mod pin;
mod rank;
mod reason;
mod unpack;
mod version;
mod vocabulary;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

pub use pin::Pin;

use self::choose::Chooser;
use self::classify::Classifier;
use self::item::Item;
use self::layout::Splitter;
use self::naming::Naming;
use self::reason::Reason;
use crate::notice::Notice;
use crate::program::{Machine, Source};
use crate::report::{Contestant, Ignored, Shard};
use crate::settings::Layout;
use crate::{archive, files, fingerprint, interrupt};

#[derive(Default)]
pub struct Roster {
    /// Sorted by name. No two have the same name.
    pub contestants: Vec<Work>,
    /// The files that belong to no contestant.
    ignored: Vec<Ignored>,
    pub notices: Vec<Notice>,
}

/// All that one contestant handed in.
#[derive(Default)]
pub struct Work {
    pub contestant: Contestant,
    /// By the index of the problem among those that are graded.
    pub submissions: BTreeMap<usize, Chosen>,
    /// For a problem with no submission: the files that could be for it, but cannot be judged.
    pub unjudged: BTreeMap<usize, Vec<Ignored>>,
    pub ignored: Vec<Ignored>,
    /// The path on the command line that led to it.
    given: PathBuf,
    /// The real folder or archive that holds it. The same name elsewhere is another person.
    origin: PathBuf,
}

/// The entry that was chosen for one problem, with the files that it needs.
pub struct Chosen {
    /// The path of the entry, as it is shown to the user.
    pub path: String,
    pub source: Source,
    /// The paths of the other files in `source`.
    pub companions: Vec<String>,
    pub notes: Vec<Notice>,
    /// A Makefile or similar file that came with it.
    pub build_file: Option<String>,
    /// Files that cannot be judged, and are more likely to be the entry than this one.
    pub likelier_entries: Vec<Ignored>,
    /// Other files that cannot be judged, and could also be the entry.
    pub possible_entries: Vec<Ignored>,
    /// Whether the entry has nothing but comments.
    is_blank: bool,
    /// If the teacher chose the entry, the name that they wrote.
    pub pinned_as: Option<String>,
    /// Other files that the author could have meant.
    pub rivals: Vec<Chosen>,
}

/// Files that belong to no contestant, each with the reason.
type Unassigned = Vec<(Item, Reason)>;

/// A contestant's files, before any is chosen.
struct Handin {
    contestant: Contestant,
    items: Vec<Item>,
    /// The names of the folders around it, nearest first. They are a last hint at the problem.
    context: Vec<String>,
}

#[derive(Clone, Copy)]
pub struct Finder<'a> {
    pub machine: &'a Machine,
    /// The names of the problems that are graded.
    pub graded: &'a [&'a str],
    /// The names of problems that exist. A file named for one of them is not used for another.
    pub known: &'a [&'a str],
    pub layout: Option<Layout>,
    /// Real paths that are nobody's work, such as tests and reports.
    pub excluded: &'a [PathBuf],
    pub pins: &'a [Pin],
}

impl Roster {
    /// Each submission with its contestant's name and its problem's index, in the order of reports.
    pub fn submissions(&self) -> impl Iterator<Item = (&str, usize, &Chosen)> {
        self.contestants.iter().flat_map(|work| {
            let name = work.contestant.name.as_str();
            work.submissions.iter().map(move |(&problem, chosen)| (name, problem, chosen))
        })
    }

    pub fn all_ignored(&self) -> impl Iterator<Item = &Ignored> {
        self.ignored.iter().chain(self.contestants.iter().flat_map(|work| &work.ignored))
    }

    /// A hash of the contestants' names and of the files that are judged.
    pub fn fingerprint(&self) -> String {
        let mut parts: Vec<String> =
            self.contestants.iter().map(|work| work.contestant.name.clone()).collect();
        for (_, _, chosen) in self.submissions() {
            for file in &chosen.source.files {
                parts.push(fingerprint::of(files::read(&file.path).unwrap_or_default()));
            }
        }
        fingerprint::of_parts(parts)
    }

    /// Keeps every `count`th contestant, starting with the one at `index`, counted from 1.
    pub fn keep_shard(&mut self, index: usize, count: usize) -> Shard {
        let class = self.fingerprint();
        let everyone = std::mem::take(&mut self.contestants);
        self.contestants = everyone.into_iter().skip(index - 1).step_by(count).collect();
        Shard { index, count, class }
    }

    /// Lists files that belong to no contestant, and warns of those that may be somebody's work.
    fn add_unassigned(&mut self, unassigned: Unassigned, classifier: &Classifier<'_>) {
        for (item, reason) in unassigned {
            let may_be_work = match reason {
                Reason::PossibleWork => true,
                Reason::NotPlatformNamed => classifier.may_be_program(&item),
                _ => reason.hides_files(),
            };
            if may_be_work {
                self.notices.push(item.as_possible_work(&reason));
            }
            self.ignored.push(item.ignored(&reason));
        }
    }
}

impl<'a> Finder<'a> {
    pub fn new(machine: &'a Machine, graded: &'a [&'a str], known: &'a [&'a str]) -> Self {
        Self { machine, graded, known, layout: None, excluded: &[], pins: &[] }
    }

    pub fn find(&self, paths: &[PathBuf]) -> Result<Roster> {
        let classifier = Classifier {
            languages: &self.machine.languages,
            naming: Naming::new(self.graded, self.known),
        };

        let mut roster = Roster::default();
        let mut seen = Vec::new();
        for path in paths {
            let context = || format!("cannot use {}", path.display());
            let real = path.canonicalize().with_context(context)?;
            if !seen.contains(&real) {
                self.add(&classifier, path, &real, &mut roster).with_context(context)?;
                seen.push(real);
            }
        }

        roster.contestants = namesakes::join_or_rename(roster.contestants);
        let naming = &classifier.naming;
        namesakes::warn_of_later_versions(&roster.contestants, naming, &mut roster.notices);
        Ok(roster)
    }

    /// Adds the contestants under one path. `real` is that path with its links resolved.
    fn add(
        &self,
        classifier: &Classifier<'_>,
        path: &Path,
        real: &Path,
        roster: &mut Roster,
    ) -> Result<()> {
        let workspace = &self.machine.host.workspace;
        let absolute = with_own_name(path, real);
        let file_name = files::name(&absolute);

        let (name, items) = if real.is_dir() {
            (file_name.as_str(), listing::list_folder(real, self.excluded, usize::MAX)?)
        } else if let Some(stem) = archive::stem(&file_name) {
            (stem, listing::list_download(real)?)
        } else {
            let file = files::parent(&absolute).canonicalize()?.join(&file_name);
            let chooser = Chooser::new(classifier, workspace, &mut roster.notices);
            roster.contestants.push(chooser.choose_file(path, &file)?);
            return Ok(());
        };

        let splitter = Splitter { classifier, layout: self.layout };
        let mut unassigned = Unassigned::new();
        let handins = splitter.split(name, items, &mut unassigned);

        // `week1/chomp` and `week1/domino` hold the work of the same people.
        let origin =
            if classifier.naming.names_only_a_problem(name) { files::parent(real) } else { real };
        for handin in handins {
            interrupt::check()?;
            let chooser = Chooser::new(classifier, workspace, &mut roster.notices);
            let work = chooser.choose(handin, self.pins)?;
            roster.contestants.push(Work { given: path.into(), origin: origin.into(), ..work });
        }

        roster.add_unassigned(unassigned, classifier);
        Ok(())
    }
}

/// An absolute path in which a link keeps its own name. A path such as `..` has no name of its own,
/// and gives `real`.
fn with_own_name(path: &Path, real: &Path) -> PathBuf {
    match std::path::absolute(path) {
        Ok(absolute) if absolute.file_name().is_some() => absolute,
        _ => real.to_owned(),
    }
}
