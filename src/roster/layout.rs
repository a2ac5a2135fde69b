//! Tells whose files are whose: one contestant's, a class of folders, or a flat folder of programs.

use std::collections::{BTreeMap, BTreeSet};

use super::companions::{self, Candidate};
use super::item::{self, Item, Origin};
use super::naming::{composed, file_name, stem};
use super::{Finder, Handin, lms};
use crate::report::{Contestant, Ignored};

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Layout {
    /// One contestant's work
    Contestant,
    /// A folder or zip for each contestant
    Class,
    /// A file for each contestant
    Flat,
}

/// The top level of a folder.
#[derive(Default)]
struct Level {
    /// Folders and zips by name, with their items' names made relative to them.
    holders: BTreeMap<String, Vec<Item>>,
    loose: Vec<Item>,
}

impl Level {
    fn new(items: &[Item]) -> Self {
        let mut level = Self::default();
        for item in items {
            let is_archive = [".zip", ".rar", ".7z", ".tgz", ".tar", ".tar.gz"]
                .iter()
                .find(|end| item.name.to_lowercase().ends_with(**end));
            let (holder, name) = match (item.name.split_once('/'), is_archive) {
                (Some((holder, rest)), _) if !["", ".."].contains(&holder) => (holder, rest),
                (None, _) if item.is_folder() => (item.name.as_str(), ""),
                (None, Some(end)) => item
                    .name
                    .split_at_checked(item.name.len().saturating_sub(end.len()))
                    .unwrap_or((&item.name, "")),
                _ => {
                    level.loose.push(item.clone());
                    continue;
                }
            };
            // An archive that stands for the contestant keeps a name that says nothing.
            let name = if name.starts_with('.') && !item.name.contains('/') {
                format!("files{name}")
            } else {
                name.to_owned()
            };
            level.holders.entry(composed(holder)).or_default().push(Item { name, ..item.clone() });
        }
        level
    }
}

impl Finder<'_> {
    /// `name` is the folder's or the zip's.
    pub(super) fn split(
        &self,
        name: &str,
        items: Vec<Item>,
        ignored: &mut Vec<Ignored>,
    ) -> Vec<Handin> {
        let items = without_clutter(items, ignored);
        let mut handins = self.split_level(name, &items, ignored, 0);
        let is_one_contestant =
            matches!(&handins[..], [only] if only.contestant.name == composed(name));
        for handin in &mut handins {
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
        ignored: &mut Vec<Ignored>,
        depth: usize,
    ) -> Vec<Handin> {
        if let Some(platform) = lms::recognise(items, |name| self.naming.is_plain(name))
            .filter(|_| self.layout.is_none())
        {
            return lms::split(platform, items.to_vec(), ignored);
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

    /// Sees through a folder that only wraps the class, and through a folder for each problem.
    fn look_inside(
        &self,
        name: &str,
        level: &Level,
        ignored: &mut Vec<Ignored>,
        depth: usize,
    ) -> Option<Vec<Handin>> {
        let is_for_problem =
            |holder: &String| self.naming.is_plain(holder) && self.naming.mention(holder).is_some();
        let is_wrapper = level.holders.len() == 1 || level.holders.keys().all(is_for_problem);
        if !is_wrapper
            || depth > 4
            || level.loose.iter().any(|item| self.language_of(item).is_some())
        {
            return None;
        }
        let (mut merged, mut left_out, mut is_class) =
            (BTreeMap::<String, Handin>::new(), Vec::new(), false);
        for (holder, items) in &level.holders {
            let inner_name = if self.naming.is_plain(holder) { name } else { holder };
            let inner: Vec<Item> =
                items.iter().filter(|item| !item.name.is_empty()).cloned().collect();
            let inner = match &inner[..] {
                // A download that was put in a folder, and not unpacked.
                [Item { origin: Origin::Disk(path), name, .. }]
                    if item::is_zip(name) && depth == 0 =>
                {
                    without_clutter(item::list_download(path).ok()?, &mut left_out)
                }
                _ => inner,
            };
            let handins = self.split_level(inner_name, &inner, &mut left_out, depth + 1);
            is_class |=
                handins.len() > 1 || handins.iter().any(|handin| handin.contestant.id.is_some());
            for mut handin in handins {
                handin.context.push(holder.clone());
                for item in handin.items.iter_mut().filter(|_| is_for_problem(holder)) {
                    item.name = format!("{holder}/{}", item.name);
                }
                match merged.get_mut(&handin.contestant.name) {
                    Some(same) => same.items.extend(handin.items),
                    None => drop(merged.insert(handin.contestant.name.clone(), handin)),
                }
            }
        }
        is_class.then(|| {
            ignored.extend(
                left_out
                    .into_iter()
                    .chain(level.loose.iter().map(|item| item.ignored("not a program"))),
            );
            merged.into_values().collect()
        })
    }

    fn guess(&self, level: &Level) -> Layout {
        let holds_program = |items: &[Item]| {
            items.iter().any(|item| item.is_zip() || self.language_of(item).is_some())
        };
        let holds_entry = |items: &[Item]| {
            let has_problem = |item: &Item| {
                self.naming.only_problem().is_some() || self.naming.mention_in(&item.name).is_some()
            };
            items.iter().any(|item| {
                item.is_zip() || (has_problem(item) && self.language_of(item).is_some())
            })
        };
        let (plain, owned): (Vec<_>, Vec<_>) = level
            .holders
            .iter()
            .filter(|(_, items)| holds_program(items))
            .partition(|(name, _)| self.naming.is_plain(name));
        let (plain_files, owners) = self.loose_entries(&level.loose);
        let is_somebodys =
            plain_files > 0 || plain.iter().any(|(name, _)| self.naming.mention(name).is_some());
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
        let candidates: Vec<Candidate<'_>> = loose
            .iter()
            .filter_map(|item| Some(Candidate::new(item, self.language_of(item)?)))
            .collect();
        let has_sources = candidates.iter().any(|it| !it.language.is_executable());
        let entries = companions::stand_alone(&candidates)
            .into_iter()
            .filter(|it| !(has_sources && it.language.is_executable()));
        let (plain, owned): (Vec<&str>, Vec<&str>) =
            entries.map(|it| stem(&it.name)).partition(|stem| self.naming.is_plain(stem));
        (plain.len(), owned.into_iter().map(|stem| self.naming.owner(stem)).collect())
    }

    fn share_out(&self, level: Level, ignored: &mut Vec<Ignored>) -> Vec<Handin> {
        let Level { mut holders, loose } = level;
        let is_flat = holders.is_empty();
        for item in loose {
            let name = self.source_name(file_name(&item.name));
            let has_problem =
                self.naming.only_problem().is_some() || self.naming.mention(&name).is_some();
            match &item.origin {
                Origin::Refused(reason) => ignored.push(item.ignored(reason)),
                Origin::Link(_) => {
                    ignored.push(item.ignored("a symbolic link, which is not followed"))
                }
                _ if self.language_of(&item).is_none() => {
                    ignored.push(item.ignored("not a program"))
                }
                _ if !is_flat && (self.naming.is_plain(stem(&name)) || !has_problem) => {
                    ignored.push(item.ignored("not in any contestant's folder"))
                }
                _ => {
                    holders.entry(composed(&self.naming.owner(stem(&name)))).or_default().push(item)
                }
            }
        }
        holders
            .into_iter()
            .map(|(name, items)| Handin { context: vec![name.clone()], ..handin(&name, items) })
            .collect()
    }
}

fn without_clutter(mut items: Vec<Item>, ignored: &mut Vec<Ignored>) -> Vec<Item> {
    ignored.extend(
        items
            .iter()
            .filter(|item| !item.is_folder())
            .filter_map(|item| Some(item.ignored(item.clutter()?))),
    );
    items.retain(|item| item.clutter().is_none());
    items
}

fn handin(name: &str, items: Vec<Item>) -> Handin {
    Handin { contestant: Contestant { name: composed(name), id: None }, items, context: Vec::new() }
}
