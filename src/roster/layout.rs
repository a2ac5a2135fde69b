//! Tells whose files are whose: one contestant's, a class of folders, or a flat folder of programs.

use std::collections::{BTreeMap, BTreeSet};

use super::classify::Classifier;
use super::item::{Item, Origin};
use super::listing;
use super::reason::Reason;
use super::{Handin, Unassigned, companions, lms};
use crate::archive;
use crate::files::{base_name, stem};
use crate::report::Contestant;
use crate::text::composed;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Layout {
    /// One contestant's work
    Contestant,
    /// A folder or archive for each contestant
    Class,
    /// A file for each contestant
    Flat,
}

pub struct Splitter<'a> {
    pub classifier: &'a Classifier<'a>,
    /// None if it is to be told from the names.
    pub layout: Option<Layout>,
}

/// For an archive whose own name went to its contestant.
const UNNAMED: &str = "(archive)";

/// The top level of a folder.
#[derive(Default)]
struct Level {
    /// Folders and archives by name, with their items' names made relative to them.
    holders: BTreeMap<String, Vec<Item>>,
    loose: Vec<Item>,
}

impl Level {
    fn new(items: &[Item]) -> Self {
        let mut level = Self::default();
        for item in items {
            let (holder, name) = match (item.name.split_once('/'), archive::stem(&item.name)) {
                (Some((holder, rest)), _) if !["", ".."].contains(&holder) => (holder, rest),
                (None, _) if item.is_folder() => (item.name.as_str(), ""),
                (None, Some(stem)) => item.name.split_at(stem.len()),
                _ => {
                    level.loose.push(item.clone());
                    continue;
                }
            };
            // An archive that stands for the contestant keeps a name that says nothing.
            let name = if name.starts_with('.') && !item.name.contains('/') {
                format!("{UNNAMED}{name}")
            } else {
                name.to_owned()
            };
            level.holders.entry(composed(holder)).or_default().push(Item { name, ..item.clone() });
        }
        level
    }
}

impl Splitter<'_> {
    /// `name` is the folder's or the zip's.
    pub fn split(&self, name: &str, items: Vec<Item>, ignored: &mut Unassigned) -> Vec<Handin> {
        let items = without_clutter(items, ignored);
        let mut handins = self.split_level(name, &items, ignored, 0);
        let is_one_contestant =
            matches!(&handins[..], [only] if only.contestant.name == composed(name));
        for handin in &mut handins {
            if let Some(author) =
                lms::author(name, &self.classifier.naming).filter(|_| is_one_contestant)
            {
                handin.contestant = author;
            }
            handin.context.push(name.to_owned());
            // Paths start with the contestant's folder, however it was given.
            for item in handin
                .items
                .iter_mut()
                .filter(|item| is_one_contestant && !item.path.starts_with(&format!("{name}/")))
            {
                item.path = format!("{name}/{}", item.path);
            }
        }
        handins
    }

    fn split_level(
        &self,
        name: &str,
        items: &[Item],
        ignored: &mut Unassigned,
        depth: usize,
    ) -> Vec<Handin> {
        if let Some(platform) =
            lms::recognise(items, &self.classifier.naming, |it| self.classifier.may_be_program(it))
                .filter(|_| self.layout.is_none())
        {
            return lms::split(platform, items.to_vec(), &self.classifier.naming, ignored);
        }
        if self.layout.is_none() && self.is_one_program(items) {
            return vec![handin(name, items.to_vec())];
        }
        let level = Level::new(items);
        if self.layout.is_none()
            && let Some(handins) = self.look_inside(name, &level, ignored, depth)
        {
            return handins;
        }
        match self.layout.unwrap_or_else(|| self.guess(&level)) {
            Layout::Contestant => vec![handin(name, items.to_vec())],
            Layout::Class => self.share_out(level, ignored),
            Layout::Flat => self.share_out(
                Level {
                    loose: items.iter().filter(|it| !it.is_folder()).cloned().collect(),
                    ..Level::default()
                },
                ignored,
            ),
        }
    }

    /// Sees through a folder that wraps the class, and a folder for each problem or each section.
    fn look_inside(
        &self,
        name: &str,
        level: &Level,
        ignored: &mut Unassigned,
        depth: usize,
    ) -> Option<Vec<Handin>> {
        let programs: Vec<&Item> =
            level.loose.iter().filter(|it| self.classifier.as_program(it).is_some()).collect();
        let is_entry = |item: &&Item| {
            self.classifier.naming.is_generic(stem(&item.name))
                || self.classifier.naming.mention(&item.name).is_some()
        };
        if depth > 4 || programs.iter().any(is_entry) || level.holders.contains_key("src") {
            return None;
        }
        let is_wrapper = programs.is_empty()
            && (level.holders.len() == 1
                || level.holders.keys().all(|it| self.classifier.naming.names_only_a_problem(it)));
        let (mut parts, mut left_out) = (Vec::new(), Vec::new());
        for (holder, items) in &level.holders {
            let inner = contents(items, depth, &mut left_out)?;
            let mut unused = Vec::new();
            let inner_name = if self.classifier.naming.is_generic(holder) { name } else { holder };
            let handins = self.split_level(inner_name, &inner, &mut unused, depth + 1);
            let has_ids = handins.iter().any(|handin| handin.contestant.id.is_some());
            // With no wrapper to go by, several loose programs may well be one contestant's.
            let is_sure = is_wrapper
                || Level::new(&inner)
                    .loose
                    .iter()
                    .all(|it| self.classifier.as_program(it).is_none());
            let is_class = has_ids || (handins.len() > 1 && is_sure);
            if !is_class && !is_wrapper {
                return None;
            }
            parts.push((holder, inner, is_class.then_some((handins, unused))));
        }
        parts.iter().find(|(.., class)| class.is_some())?;

        let mut merged = BTreeMap::<String, Handin>::new();
        for (holder, inner, class) in parts {
            left_out.extend(class.iter().flat_map(|(_, unused)| unused).cloned());
            // Beside the class's other problems, a lone file is named for its author too.
            let handins =
                class.map_or_else(|| self.share_out(Level::new(&inner), &mut left_out), |it| it.0);
            // A wrapper's name, such as `Chomp week`, is only a last hint.
            let names_problem = self.classifier.naming.names_only_a_problem(holder)
                || (!is_wrapper && self.classifier.naming.mention(holder).is_some());
            for mut handin in handins {
                handin.context.push(holder.clone());
                for item in handin.items.iter_mut().filter(|_| names_problem) {
                    item.name = format!("{holder}/{}", item.name);
                }
                match merged.get_mut(&handin.contestant.name) {
                    // A name that recurs in every folder is more likely a task's than a contestant's.
                    Some(same) if !is_wrapper && same.contestant.id.is_none() => return None,
                    Some(same) => same.items.extend(handin.items),
                    None => drop(merged.insert(handin.contestant.name.clone(), handin)),
                }
            }
        }
        ignored.extend(
            left_out
                .into_iter()
                .chain(level.loose.iter().map(|it| (it.clone(), Reason::OutsideContestantFolders))),
        );
        Some(merged.into_values().collect())
    }

    /// Whether the folders are only the packages of one program.
    fn is_one_program(&self, items: &[Item]) -> bool {
        let candidates = self.classifier.candidates(items);
        let mut starts = candidates.iter().filter(|it| it.has_entry_point());
        let (Some(entry), None) = (starts.next(), starts.next()) else { return false };
        let others = self.classifier.as_files_of(&entry.language, items);
        let mut needed = companions::needed_by(entry, &others, companions::Neighbours::SameAuthor);
        needed.retain(|it| entry.language.is_source(&it.name));
        needed.iter().any(|it| companions::shared_folders(&it.name, &entry.name) == 0)
            && needed.len() + 1 == candidates.len()
            && !items.iter().any(Item::is_archive)
    }

    fn guess(&self, level: &Level) -> Layout {
        let holds_entry = |items: &[Item]| {
            let has_problem = |item: &Item| {
                self.classifier.naming.only_problem().is_some()
                    || self.classifier.naming.mention_in(&item.name).is_some()
            };
            items.iter().any(|item| {
                item.is_archive()
                    || (has_problem(item) && self.classifier.as_program(item).is_some())
            })
        };
        let (plain, owned): (Vec<_>, Vec<_>) = level
            .holders
            .iter()
            .filter(|(_, items)| items.iter().any(|item| self.classifier.may_be_program(item)))
            .partition(|(name, _)| self.classifier.naming.is_generic(name));
        let (plain_files, owners) = self.loose_entries(&level.loose);
        let is_somebodys = plain_files > 0
            || plain.iter().any(|(name, _)| self.classifier.naming.mention(name).is_some());
        match owned.len() {
            0 if owners.len() >= 2 && owners.len() > plain_files => Layout::Flat,
            0 => Layout::Contestant,
            _ if is_somebodys
                && owned.iter().filter(|(_, items)| holds_entry(items)).count() < 2 =>
            {
                Layout::Contestant
            }
            _ => Layout::Class,
        }
    }

    /// Of the programs that no other takes in: how many have plain names, and who owns the rest.
    fn loose_entries(&self, loose: &[Item]) -> (usize, BTreeSet<String>) {
        let candidates = self.classifier.candidates(loose);
        let has_sources = candidates.iter().any(|it| !it.language.is_executable());
        let entries = companions::standalone_programs(&candidates)
            .into_iter()
            .filter(|it| !(has_sources && it.language.is_executable()));
        let (plain, owned): (Vec<&str>, Vec<&str>) = entries
            .map(|it| stem(&it.name))
            .partition(|stem| self.classifier.naming.is_generic(stem));
        (plain.len(), owned.into_iter().map(|stem| self.classifier.naming.owner(stem)).collect())
    }

    fn share_out(&self, level: Level, ignored: &mut Unassigned) -> Vec<Handin> {
        let Level { mut holders, mut loose } = level;
        loose.sort_by_cached_key(|item| !self.classifier.may_be_program(item));
        let is_flat = holders.is_empty();
        for item in loose {
            let name = self.classifier.source_name(base_name(&item.name));
            let has_problem = self.classifier.naming.only_problem().is_some()
                || self.classifier.naming.mention(&name).is_some();
            let is_named = self.classifier.naming.mention(&name).is_some();
            let owner = self.classifier.naming.owner(stem(&name));
            let known = holders.keys().find(|it| it.eq_ignore_ascii_case(&owner)).cloned();
            match &item.origin {
                Origin::Refused(reason) => ignored.push((item.clone(), reason.clone())),
                Origin::Link(_) => ignored.push((item, Reason::Link)),
                // `kiwi_chomp.pdf` is kiwi's, though it is not judged.
                _ if !(self.classifier.may_be_program(&item) || (is_named && known.is_some())) => {
                    let is_owned = is_flat
                        && !self.classifier.naming.is_generic(stem(&name))
                        && self.classifier.could_hold_code(&item);
                    ignored.push((
                        item,
                        if is_owned && known.is_none() {
                            Reason::PossibleWork
                        } else {
                            Reason::NotAProgram
                        },
                    ))
                }
                _ if !is_flat
                    && (self.classifier.naming.is_generic(stem(&name)) || !has_problem) =>
                {
                    ignored.push((item, Reason::OutsideContestantFolders))
                }
                _ => holders.entry(known.unwrap_or(owner)).or_default().push(item),
            }
        }
        holders
            .into_iter()
            .map(|(name, items)| Handin { context: vec![name.clone()], ..handin(&name, items) })
            .collect()
    }
}

/// What a folder at the top holds. That may be a download, zipped or both zipped and unpacked.
fn contents(items: &[Item], depth: usize, ignored: &mut Unassigned) -> Option<Vec<Item>> {
    let mut inner: Vec<Item> = items.iter().filter(|item| !item.name.is_empty()).cloned().collect();
    match &inner[..] {
        [Item { origin: Origin::Disk(path), name, .. }]
            if archive::stem(name).is_some() && depth == 0 =>
        {
            return Some(without_clutter(listing::list_download(path).ok()?, ignored));
        }
        [_, _, ..] => {
            let twins = inner.extract_if(.., |item| {
                item.is_archive() && archive::stem(&item.name) == Some(UNNAMED)
            });
            ignored.extend(twins.map(|twin| (twin, Reason::AlreadyUnpacked)));
        }
        _ => {}
    }
    Some(inner)
}

/// Traces of a source stay with their contestant, but can no longer be read.
fn without_clutter(mut items: Vec<Item>, ignored: &mut Unassigned) -> Vec<Item> {
    let clutter = items
        .extract_if(.., |item| item.clutter().is_some() && !item.is_trace_of_source())
        .filter(|item| !item.is_folder());
    ignored.extend(clutter.filter_map(|item| Some((item.clone(), item.clutter()?))));
    for item in &mut items {
        if let Some(reason) = item.clutter() {
            item.origin = Origin::Refused(reason);
        }
    }
    items
}

fn handin(name: &str, items: Vec<Item>) -> Handin {
    Handin { contestant: Contestant::named(composed(name)), items, context: Vec::new() }
}
