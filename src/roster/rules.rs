//! What the teacher has stated about which files count.

use std::collections::HashSet;

use super::Unassigned;
use super::classify::Classifier;
use super::item::Item;
use super::naming::Mention;
use super::reason::Reason;
use crate::settings::{Attempts, Glob};
use crate::text::composed;

/// For one problem.
#[derive(Clone, Default)]
pub struct Rules {
    pub attempts: Option<Attempts>,
    pub ignore: Vec<Glob>,
}

impl Classifier<'_> {
    pub fn attempts(&self, problem: usize) -> Option<Attempts> {
        self.rules.get(problem)?.attempts
    }

    /// Whether one problem leaves the file out. Another problem may still use it.
    pub fn is_ignored_for(&self, problem: usize, item: &Item) -> bool {
        self.find_glob(problem, |glob| matches_item(glob, item)).is_some()
    }

    /// The problem that the path names, or else all of them.
    pub fn problems_of(&self, path: &str) -> std::ops::Range<usize> {
        match self.naming.mention_in(path).map(|mention| mention.problem) {
            Some(Mention::Graded(problem)) => problem..problem + 1,
            _ => self.naming.graded(),
        }
    }

    /// Some, if no problem can use the file.
    pub fn why_ignored(&self, item: &Item) -> Option<Reason> {
        self.why_ignored_by(&item.name, |glob| matches_item(glob, item))
    }

    /// Moves to `ignored` the files that no problem can use, and drops the folders that hold
    /// nothing else. `root` is the folder or archive that holds `items`.
    pub fn without_ignored(
        &self,
        root: Root<'_>,
        items: Vec<Item>,
        ignored: &mut Unassigned,
    ) -> Vec<Item> {
        if self.rules.iter().all(|rules| rules.ignore.is_empty()) {
            return items;
        }

        let mut kept = Vec::new();
        let mut emptied = HashSet::new();
        for item in items {
            let slash = if item.is_folder() { "/" } else { "" };
            let inner = composed(&format!("{}{slash}", item.name));
            let whole = format!("{}/{inner}", composed(root.name));
            let matches = |glob: &Glob| {
                let sees_root = root.may_be_ignored || glob.has_folders();
                glob.matches(if sees_root { &whole } else { &inner })
            };
            let Some(reason) = self.why_ignored_by(&whole, matches) else {
                kept.push(item);
                continue;
            };

            for (slash, _) in item.name.match_indices('/') {
                emptied.insert(item.name[..slash].to_owned());
            }
            if !item.is_folder() {
                ignored.push((item, reason));
            }
        }

        // A folder that still has files is known from their names.
        kept.retain(|item| !item.is_folder() || !emptied.contains(&item.name));
        kept
    }

    fn why_ignored_by(&self, path: &str, matches: impl Fn(&Glob) -> bool) -> Option<Reason> {
        let mut found = None;
        for problem in self.problems_of(path) {
            found = Some(self.find_glob(problem, &matches)?);
        }
        Some(Reason::Ignored(found?.to_string()))
    }

    pub fn find_glob(&self, problem: usize, matches: impl Fn(&Glob) -> bool) -> Option<&Glob> {
        self.rules.get(problem)?.ignore.iter().find(|glob| matches(glob))
    }
}

/// A folder or archive whose files have been listed.
#[derive(Clone, Copy)]
pub struct Root<'a> {
    pub name: &'a str,
    /// True for a part of a class, as with `class/*`. A pattern is never meant for the whole class.
    pub may_be_ignored: bool,
}

/// By the name that its author gave it, or by the archives around it.
fn matches_item(glob: &Glob, item: &Item) -> bool {
    // The first part of the path may be the name of the whole class.
    let path = item.path.split_once('/').map_or(&*item.path, |(_, rest)| rest);
    glob.matches(&composed(&item.name)) || (item.is_archived() && glob.matches(&composed(path)))
}
