//! What the teacher has stated about which files count.

use std::collections::HashSet;

use super::classify::Classifier;
use super::item::{Item, Unassigned};
use super::naming::Mention;
use super::reason::Reason;
use super::upload::is_upload;
use crate::archive;
use crate::files::base_name;
use crate::settings::{Attempts, Glob};
use crate::text::composed;

impl Classifier<'_> {
    pub fn attempts(&self, problem: usize) -> Option<Attempts> {
        self.rules.get(problem)?.attempts
    }

    /// Whether one problem leaves the file out. Another problem may still use it.
    pub fn is_ignored_for(&self, problem: usize, item: &Item) -> bool {
        self.find_glob(problem, |glob| glob.matches(&composed(&item.name))).is_some()
    }

    /// The problem that the path names, or else all of them.
    pub fn problems_of(&self, path: &str) -> std::ops::Range<usize> {
        match self.naming.mention_in(path).map(|mention| mention.problem) {
            Some(Mention::Graded(problem)) => problem..problem + 1,
            _ => self.naming.graded(),
        }
    }

    /// Some, if no problem can use the file. `name` is the one that its author gave it.
    pub fn why_ignored(&self, name: &str) -> Option<Reason> {
        self.why_ignored_by(name, |glob| glob.matches(&composed(name)))
    }

    /// The same, while it is not known whose the file is. Any folder or archive may then have a
    /// contestant's name, which no wildcard may match. So may the start of a platform's name.
    pub fn why_ignored_in(&self, root: Root<'_>, path: &str) -> Option<Reason> {
        let inner = composed(path);
        let whole = format!("{}/{inner}", composed(root.name));
        let may_name_owner = archive::stem(path).is_some() || is_upload(base_name(path));
        self.why_ignored_by(&whole, |glob| {
            let path = if root.may_be_ignored || glob.has_folders() { &whole } else { &inner };
            if glob.has_wildcard() {
                !may_name_owner && glob.matches_file(path)
            } else {
                glob.matches(path)
            }
        })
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
            let Some(reason) = self.why_ignored_in(root, &format!("{}{slash}", item.name)) else {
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
