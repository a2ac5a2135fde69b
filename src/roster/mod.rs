//! Finds the contestants and their submissions in folders and archives, which are only ever read.
//!
//! 1. `listing` lists the files, and `unpack` opens the archives among them.
//! 2. `layout`, `owners` and `lms` find whose each file is.
//! 3. `choose` makes one contestant's submissions: `rank` picks each problem's *entry*, which is
//!    the main file, and `gather` adds the `companions` that are compiled with it and the
//!    `surroundings` that its compiler may read.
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
mod gather;
mod item;
mod layout;
mod level;
mod listing;
mod lms;
mod namesakes;
mod naming;
mod notebook;
mod numbered;
mod owners;
mod pin;
mod rank;
mod reason;
mod surroundings;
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
use self::naming::{Mention, Naming};
use self::reason::Reason;
use crate::notice::Notice;
use crate::program::{Machine, Source};
use crate::report::{Contestant, FromNotebook, Ignored, Shard};
use crate::settings::Layout;
use crate::{archive, files, fingerprint, interrupt};

#[derive(Default)]
pub struct Roster {
    /// Sorted by name. No two have the same name.
    pub contestants: Vec<Work>,
    /// The files that belong to no contestant.
    ignored: Vec<Ignored>,
    pub notices: Vec<Notice>,
    /// The folders such as `class/sum/` that could not be read, each with its problem.
    unread_problems: Vec<(usize, Ignored)>,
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
    pub notebook: Option<FromNotebook>,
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
            for file in chosen.source.files.iter().chain(&chosen.source.surroundings) {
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

    /// Anybody's work may be in a problem's folder that could not be read.
    fn hold_unread_problems(&mut self) {
        for (problem, folder) in &self.unread_problems {
            for work in &mut self.contestants {
                if !work.submissions.contains_key(problem) {
                    work.unjudged.entry(*problem).or_default().push(folder.clone());
                }
            }
        }
    }

    /// Lists files that belong to no contestant, and warns of those that may be somebody's work.
    fn add_unassigned(&mut self, unassigned: Unassigned, classifier: &Classifier<'_>) {
        for (item, reason) in unassigned {
            let may_be_work = match reason {
                Reason::PossibleWork => true,
                Reason::NotPlatformNamed => classifier.may_be_program(&item),
                _ => reason.hides_files(),
            };
            if item.is_unreadable_folder()
                && let Some(mention) = classifier.naming.mention_in(&item.path)
                && let Mention::Graded(problem) = mention.problem
            {
                self.unread_problems.push((problem, item.unjudged(&reason)));
            }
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
                let is_one_of_several = paths.len() > 1;
                self.add(&classifier, path, &real, is_one_of_several, &mut roster)
                    .with_context(context)?;
                seen.push(real);
            }
        }

        roster.contestants = namesakes::join_or_rename(roster.contestants);
        roster.hold_unread_problems();
        let naming = &classifier.naming;
        namesakes::warn_of_other_exercises(&roster.contestants, naming, &mut roster.notices);
        namesakes::warn_of_later_versions(&roster.contestants, naming, &mut roster.notices);
        Ok(roster)
    }

    /// Adds the contestants under one path. `real` is that path with its links resolved.
    fn add(
        &self,
        classifier: &Classifier<'_>,
        path: &Path,
        real: &Path,
        is_one_of_several: bool,
        roster: &mut Roster,
    ) -> Result<()> {
        let workspace = &self.machine.host.workspace;
        let absolute = with_own_name(path, real);
        let file_name = files::name(&absolute);

        let (name, items) = if real.is_dir() {
            let items = match std::fs::read_dir(real) {
                // With `class/*`, one contestant's folder must not stop the others.
                Err(error) if is_one_of_several => {
                    vec![listing::unreadable_folder(Path::new(""), error.to_string())]
                }
                _ => listing::list_folder(real, self.excluded, usize::MAX)?,
            };
            (file_name.as_str(), items)
        } else if is_archive(&file_name, real) {
            (archive::stem(&file_name).unwrap_or(&file_name), listing::list_download(real)?)
        } else {
            let file = files::parent(&absolute).canonicalize()?.join(&file_name);
            let chooser = Chooser::new(classifier, workspace, &mut roster.notices);
            roster.contestants.push(chooser.choose_file(path, &file, self.excluded)?);
            return Ok(());
        };

        // `week1/chomp` is nobody's own folder, even if it cannot be read.
        if let [only] = &items[..]
            && only.is_unreadable_folder()
            && classifier.naming.names_only_a_problem(name)
        {
            let folder = Item { path: format!("{name}/{}", only.path), ..only.clone() };
            let reason = classifier.why_not_a_program(&folder);
            roster.add_unassigned(vec![(folder, reason)], classifier);
            return Ok(());
        }

        let splitter = Splitter { classifier, layout: self.layout };
        let mut unassigned = Unassigned::new();
        let handins = splitter.split(name, items, &mut unassigned);

        // `week1/chomp` and `week1/domino` hold the work of the same people.
        let origin =
            if classifier.naming.names_only_a_problem(name) { files::parent(real) } else { real };
        let is_alone = handins.len() == 1;
        for handin in handins {
            interrupt::check()?;
            let mut chooser = Chooser::new(classifier, workspace, &mut roster.notices);
            chooser.is_alone = is_alone;
            let work = chooser.choose(handin, self.pins)?;
            roster.contestants.push(Work { given: path.into(), origin: origin.into(), ..work });
        }

        roster.add_unassigned(unassigned, classifier);
        Ok(())
    }
}

fn is_archive(name: &str, real: &Path) -> bool {
    let origin = item::Origin::Disk(real.to_owned());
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
