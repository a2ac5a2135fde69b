//! From folders and archives, as they come, to contestants and their submissions.
//!
//! `item` lists the files, `layout` and `lms` tell whose they are, `rank` picks each problem's
//! entry, and `companions` adds the files that it needs. `choose` does those two, and
//! `account` sees that every other file is listed with the reason why not. The input is only ever read. docs/grading.md states the rules.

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
mod naming;
mod notebook;
mod pin;
mod rank;
mod reason;
mod unpack;
mod version;
mod vocabulary;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

pub use layout::Layout;
pub use pin::Pin;

use self::choose::Chooser;
use self::classify::Classifier;
use self::item::Item;
use self::layout::Splitter;
use self::naming::Naming;
use self::reason::Reason;
use crate::program::{Machine, Source};
use crate::report::{Contestant, Ignored, Shard};
use crate::{archive, files, fingerprint, interrupt};

#[derive(Default)]
pub struct Roster {
    /// Sorted by name, and no two share one.
    pub contestants: Vec<Work>,
    /// What belongs to no contestant.
    ignored: Vec<Ignored>,
    pub warnings: Vec<String>,
}

/// One contestant's.
#[derive(Default)]
pub struct Work {
    pub contestant: Contestant,
    /// By the problem's place among those graded.
    pub submissions: BTreeMap<usize, Chosen>,
    /// Likewise, the files that could be a problem which is missing.
    pub unjudged: BTreeMap<usize, Vec<Ignored>>,
    pub ignored: Vec<Ignored>,
    /// The argument that led to it.
    given: PathBuf,
    /// The real folder or zip that it is part of. Namesakes from elsewhere are other people.
    origin: PathBuf,
}

pub struct Chosen {
    /// As the user knows it.
    pub path: String,
    pub source: Source,
    pub companions: Vec<String>,
    pub notes: Vec<String>,
    /// A Makefile or the like beside it.
    pub build_file: Option<String>,
    /// Files that cannot be judged, and are likelier to be the entry than this.
    pub unjudged: Vec<Ignored>,
    /// Others that cannot be judged, and could be the entry too.
    pub also_unjudged: Vec<Ignored>,
    is_blank: bool,
    /// As the teacher named it, if that is how it was chosen.
    pub pinned_as: Option<String>,
    /// Other files that the author could have meant.
    pub rivals: Vec<Chosen>,
}

/// Files that belong to no contestant.
type Unassigned = Vec<(Item, Reason)>;

/// A contestant's files, before any is chosen.
struct Handin {
    contestant: Contestant,
    items: Vec<Item>,
    /// The names of the folders around it, nearest first: a last hint at the problem.
    context: Vec<String>,
}

#[derive(Clone, Copy)]
pub struct Finder<'a> {
    pub machine: &'a Machine,
    /// The names of the problems that are graded.
    pub graded: &'a [&'a str],
    /// A file named for one of these is not taken for another.
    pub known: &'a [&'a str],
    pub layout: Option<Layout>,
    /// Real paths that are nobody's work, such as tests and reports.
    pub excluded: &'a [PathBuf],
    pub pins: &'a [Pin],
}

impl Roster {
    /// Each with its contestant's name and its problem's place, in the order of reports.
    pub fn submissions(&self) -> impl Iterator<Item = (&str, usize, &Chosen)> {
        self.contestants.iter().flat_map(|work| {
            work.submissions
                .iter()
                .map(|(&problem, chosen)| (work.contestant.name.as_str(), problem, chosen))
        })
    }

    pub fn all_ignored(&self) -> impl Iterator<Item = &Ignored> {
        self.ignored.iter().chain(self.contestants.iter().flat_map(|work| &work.ignored))
    }

    /// Of the contestants' names, and the files that are judged.
    pub fn fingerprint(&self) -> String {
        let contents = self.submissions().flat_map(|(.., chosen)| &chosen.source.files);
        let contents =
            contents.map(|file| fingerprint::of(files::read(&file.path).unwrap_or_default()));
        fingerprint::of_parts(
            self.contestants.iter().map(|work| work.contestant.name.clone()).chain(contents),
        )
    }

    /// Keeps every `count`th contestant, starting with the one at `index`, counted from 1.
    pub fn keep_shard(&mut self, index: usize, count: usize) -> Shard {
        let class = self.fingerprint();
        self.contestants = std::mem::take(&mut self.contestants)
            .into_iter()
            .skip(index - 1)
            .step_by(count)
            .collect();
        Shard { index, count, class }
    }
}

impl<'a> Finder<'a> {
    pub fn new(machine: &'a Machine, graded: &'a [&'a str], known: &'a [&'a str]) -> Self {
        Self { machine, graded, known, layout: None, excluded: &[], pins: &[] }
    }

    pub fn find(&self, paths: &[PathBuf]) -> Result<Roster> {
        let mut roster = Roster::default();
        let mut seen = Vec::new();
        for path in paths {
            let context = || format!("cannot use {}", path.display());
            let real = path.canonicalize().with_context(context)?;
            if !seen.contains(&real) {
                self.add(path, &real, &mut roster).with_context(context)?;
                seen.push(real);
            }
        }
        roster.contestants = keep_apart(roster.contestants);
        let names: BTreeSet<&str> = roster
            .contestants
            .iter()
            .filter(|it| it.contestant.id.is_none())
            .map(|it| &*it.contestant.name)
            .collect();
        let naming = Naming::new(self.graded, self.known);
        for name in names.iter().filter(|name| naming.version(name) != Default::default()) {
            let start = name.rfind([' ', '_', '-', '(']).map(|end| name[..end].trim_end());
            let warning = |other: &str| {
                format!(
                    "{name} is taken for another contestant than {other}; if it is a later version, remove the earlier"
                )
            };
            roster.warnings.extend(start.filter(|start| names.contains(start)).map(warning));
        }
        Ok(roster)
    }

    fn add(&self, path: &Path, real: &Path, roster: &mut Roster) -> Result<()> {
        let given = std::path::absolute(path)
            .ok()
            .filter(|it| it.file_name().is_some())
            .unwrap_or_else(|| real.to_owned());
        let name = files::name(&given);
        let classifier = Classifier {
            languages: &self.machine.languages,
            naming: Naming::new(self.graded, self.known),
        };
        let workspace = &self.machine.host.workspace;
        let (name, items) = match archive::stem(&name) {
            _ if real.is_dir() => {
                (name.as_str(), listing::list_folder(real, self.excluded, usize::MAX)?)
            }
            Some(stem) => (stem, listing::list_download(real)?),
            None => {
                let file = files::parent(&given).canonicalize()?.join(name);
                let work = Chooser::new(&classifier, workspace, &mut roster.warnings)
                    .choose_file(path, &file)?;
                roster.contestants.push(work);
                return Ok(());
            }
        };
        let origin =
            if classifier.naming.names_only_a_problem(name) { files::parent(real) } else { real };
        let mut unassigned = Unassigned::new();
        for handin in (Splitter { classifier: &classifier, layout: self.layout }).split(
            name,
            items,
            &mut unassigned,
        ) {
            interrupt::check()?;
            let work = Chooser::new(&classifier, workspace, &mut roster.warnings)
                .choose(handin, self.pins)?;
            roster.contestants.push(Work { given: path.into(), origin: origin.into(), ..work });
        }
        for (item, reason) in unassigned {
            // Each of these may be a whole contestant's work.
            let is_work = reason.hides_files()
                || reason == Reason::PossibleWork
                || (reason == Reason::NotPlatformNamed && classifier.may_be_program(&item));
            roster.warnings.extend(is_work.then(|| format!("{}: {reason}", item.path)));
            roster.ignored.push(item.ignored(&reason));
        }
        Ok(())
    }
}

/// Joins the parts of one contestant's work that were given apart, and renames other namesakes.
fn keep_apart(works: Vec<Work>) -> Vec<Work> {
    let mut by_name: BTreeMap<String, Vec<Work>> = BTreeMap::new();
    for work in works {
        let namesakes = by_name.entry(work.contestant.name.clone()).or_default();
        let is_disjoint = |other: &Work| {
            work.submissions.keys().all(|problem| !other.submissions.contains_key(problem))
        };
        let is_same = |other: &Work| work.contestant.id.is_some() || other.origin == work.origin;
        match namesakes.iter_mut().find(|other| is_same(other) && is_disjoint(other)) {
            Some(same) => {
                same.submissions.extend(work.submissions);
                same.ignored.extend(work.ignored);
                work.unjudged.into_iter().for_each(|(problem, files)| {
                    same.unjudged.entry(problem).or_default().extend(files)
                });
                same.contestant.late |= work.contestant.late;
            }
            None => namesakes.push(work),
        }
    }
    let mut apart: BTreeMap<String, Work> = BTreeMap::new();
    for (name, namesakes) in by_name {
        let is_alone = namesakes.len() == 1;
        let came_together = namesakes.windows(2).any(|pair| pair[0].given == pair[1].given);
        for mut work in namesakes {
            let place = work
                .submissions
                .values()
                .next()
                .filter(|_| came_together)
                .map_or(work.given.display().to_string(), |chosen| chosen.path.clone());
            let mut name = if is_alone { name.clone() } else { format!("{name} ({place})") };
            while apart.contains_key(&name) {
                name.push('+');
            }
            work.ignored.iter_mut().for_each(|ignored| ignored.contestant = Some(name.clone()));
            work.contestant.name.clone_from(&name);
            apart.insert(name, work);
        }
    }
    apart.into_values().collect()
}
