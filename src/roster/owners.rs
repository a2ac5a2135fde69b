//! Gives each folder and each loose file of a class to its owner.

use std::collections::BTreeMap;

use super::classify::Classifier;
use super::item::{Item, Origin, Unassigned};
use super::level::Level;
use super::reason::Reason;
use super::work::Handin;
use crate::files::{base_name, stem};
use crate::settings::Layout;

impl Classifier<'_> {
    pub(super) fn is_unreadable_source(&self, item: &Item) -> bool {
        item.is_unreadable() && self.has_source_name(item)
    }

    /// Makes a contestant of each folder, and gives each loose file to the owner in its name.
    pub(super) fn split_by_owner(&self, level: Level, ignored: &mut Unassigned) -> Vec<Handin> {
        let Level { folders: mut by_owner, mut loose } = level;
        let layout = if by_owner.is_empty() { Layout::Flat } else { Layout::Class };

        // Programs go first, so that their owners are known when the documents come.
        loose.sort_by_cached_key(|item| !self.may_be_program(item));
        for item in loose {
            match self.owner_of_loose_file(&item, layout, &by_owner) {
                Ok(owner) => by_owner.entry(owner).or_default().push(item),
                Err(reason) => ignored.push((item, reason)),
            }
        }

        by_owner
            .into_iter()
            .map(|(name, items)| Handin {
                context: vec![name.clone()],
                ..Handin::new(&name, items)
            })
            .collect()
    }

    /// Whose the file is, or why it is nobody's. `by_owner` has the contestants found so far.
    fn owner_of_loose_file(
        &self,
        item: &Item,
        layout: Layout,
        by_owner: &BTreeMap<String, Vec<Item>>,
    ) -> Result<String, Reason> {
        match &item.origin {
            _ if self.is_unreadable_source(item) => {}
            Origin::Refused(reason) => return Err(reason.clone()),
            Origin::Link(_) => return Err(Reason::Link),
            _ => {}
        }

        let naming = &self.naming;
        let name = self.source_name(base_name(&item.name));
        let names_problem = naming.mention(&name).is_some();
        let is_generic = naming.is_generic(stem(&name));
        let owner = naming.owner(stem(&name));
        let known_owner = by_owner.keys().find(|known| known.eq_ignore_ascii_case(&owner));

        // `kiwi_chomp.pdf` is kiwi's, though it is not judged.
        let is_known_owners_work = names_problem && known_owner.is_some();
        if !is_known_owners_work && !self.may_be_program(item) {
            let may_be_only_handin = layout == Layout::Flat
                && known_owner.is_none()
                && !is_generic
                && self.could_hold_code(item);
            return Err(if may_be_only_handin {
                Reason::PossibleWork
            } else {
                Reason::NotAProgram
            });
        }

        // Beside contestants' folders, a file needs both an owner and a problem.
        let has_problem = names_problem || naming.only_problem().is_some();
        if layout == Layout::Class && (is_generic || !has_problem) {
            return Err(Reason::OutsideContestantFolders);
        }
        Ok(known_owner.cloned().unwrap_or(owner))
    }
}
