//! Turns a contestant's files into submissions, and accounts for the rest.

use std::collections::{BTreeMap, HashSet, btree_map};
use std::path::PathBuf;
use std::rc::Rc;

use anyhow::{Context, Result};

use super::account::account_for;
use super::attempts::{self, Sorted};
use super::candidate::Candidate;
use super::classify::Classifier;
use super::companions::Neighbours;
use super::gather::Gatherer;
use super::item::{Batch, Item, Origin};
use super::naming::Mention;
use super::numbered::is_in_later_attempt;
use super::rank::{self, Basis, Ranked};
use super::reason::Reason;
use super::unpack::Unpacker;
use super::{Chosen, Handin, Pin, Unassigned, Work, addition};
use crate::archive;
use crate::blame::Blame;
use crate::notice::{Class, Entry, Notice};
use crate::sandbox::Workspace;
use crate::settings::Attempts;

/// How many other files are judged too, when the choice is in doubt.
const MAX_RIVALS: usize = 8;
/// How many of the other files get a note.
const MAX_RIVAL_NOTES: usize = 5;

/// Chooses the entries of one contestant.
pub struct Chooser<'a> {
    pub(super) classifier: &'a Classifier<'a>,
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

    /// Files that the teacher's patterns leave out go to `ignored`. None if there are no others.
    pub fn choose(
        mut self,
        handin: Handin,
        pins: &[Pin],
        ignored: &mut Unassigned,
    ) -> Result<Option<Work>> {
        let Handin { contestant, items, context } = handin;
        let ignored_before = ignored.len();
        let items = self.files_of(items, ignored)?;
        if items.is_empty() && ignored.len() > ignored_before {
            return Ok(None);
        }
        let usable: Vec<&Item> = items.iter().filter(|item| item.clutter().is_none()).collect();
        let candidates = self.classifier.candidates(usable.iter().copied());

        let mut submissions = BTreeMap::new();
        for pin in pins.iter().filter(|pin| pin.is_for(&contestant)) {
            let entry =
                pin.find_file(self.classifier, &candidates).with_context(|| pin.place.clone())?;
            let usable = self.usable_for(pin.problem, &usable);
            let usable = addition::overlaid(entry.item, &usable);
            let mut chosen = self.gather(entry, &usable, Neighbours::SameAuthor)?;
            chosen.pinned_as = Some(pin.file.clone());
            submissions.insert(pin.problem, chosen);
        }

        let by_problem = rank::rank(self.classifier, &candidates, &context, &mut self.reasons);
        self.choose_unpinned(by_problem, &usable, &mut submissions)?;

        let mut work = Work { contestant, submissions, ..Work::default() };
        account_for(self.classifier, &items, self.reasons, &mut work, self.notices);
        Ok(Some(work))
    }

    /// The problems that it has a program for. This is much less work than choosing.
    pub fn problems_in(mut self, handin: Handin) -> Result<Vec<usize>> {
        let items = self.files_of(handin.items, &mut Unassigned::new())?;
        let usable = items.iter().filter(|item| item.clutter().is_none());
        let candidates = self.classifier.candidates(usable);
        let ranked = rank::rank(self.classifier, &candidates, &handin.context, &mut self.reasons);
        Ok(ranked.into_keys().collect())
    }

    /// With archives opened, and without folders and ignored files.
    fn files_of(&mut self, items: Vec<Item>, ignored: &mut Unassigned) -> Result<Vec<Item>> {
        let mut files = Vec::new();
        for item in self.unpacker.expand(self.classifier, follow_links(items), 0)? {
            if item.is_folder() {
                continue;
            }
            match self.classifier.why_ignored(&item) {
                Some(reason) => ignored.push((item, reason)),
                None => files.push(item),
            }
        }
        Ok(files)
    }

    pub(super) fn usable_for<'i>(&self, problem: usize, usable: &[&'i Item]) -> Vec<&'i Item> {
        let mut usable = usable.to_vec();
        usable.retain(|item| !self.classifier.is_ignored_for(problem, item));
        usable
    }

    /// Adds an entry for each problem that has candidates. `submissions` has the pinned ones.
    fn choose_unpinned(
        &mut self,
        by_problem: BTreeMap<usize, Vec<Ranked<'_>>>,
        usable: &[&Item],
        submissions: &mut BTreeMap<usize, Chosen>,
    ) -> Result<()> {
        let naming = &self.classifier.naming;
        let pinned_paths: Vec<String> =
            submissions.values().map(|chosen| chosen.path.clone()).collect();
        let is_any_problem_missing = naming.graded().any(|problem| {
            !by_problem.contains_key(&problem) && !submissions.contains_key(&problem)
        });

        for (problem, mut ranked) in by_problem {
            ranked.retain(|file| !pinned_paths.contains(&file.candidate.item.path));
            let usable = self.usable_for(problem, usable);
            let rule = self.classifier.attempts(problem);
            let sorted = attempts::sort(naming, rule, ranked);
            let Sorted { current, competing, replaced } = &sorted;

            if let btree_map::Entry::Vacant(place) = submissions.entry(problem) {
                if self.has_unread_later_attempt(problem, current, &usable) {
                    self.set_reason(current.iter().chain(replaced), &Reason::EarlierAttempt);
                    continue;
                }
                let mut own = usable.clone();
                if rule.is_some()
                    && current.first().is_some_and(|entry| !entry.candidate.item.is_replaced())
                {
                    own.retain(|item| !item.is_replaced());
                }
                let Some(mut chosen) = self.best_of(current, &own)? else { continue };
                if rule == Some(Attempts::Best) {
                    self.add_download(&mut chosen, &current[0], &own)?;
                }
                self.add_attempts(&mut chosen, competing, &usable)?;
                place.insert(chosen);
            }

            // The entry gets a reason too, but the reason of a judged file is never read.
            let chosen = &submissions[&problem];
            let rival = Reason::Rival(chosen.path.clone());
            self.set_reason(replaced, &rival);
            if chosen.pinned_as.is_some() {
                self.set_reason(competing, &rival);
            }
            for file in current {
                if is_any_problem_missing && file.may_be_for_another_problem(&current[0]) {
                    self.set_reason([file], &Reason::NoProblem { could_be_entry: true });
                } else {
                    self.set_reason([file], &rival);
                }
            }
        }
        Ok(())
    }

    fn set_reason<'r>(&mut self, files: impl IntoIterator<Item = &'r Ranked<'r>>, reason: &Reason) {
        for file in files {
            self.reasons.insert(file.candidate.item.path.clone(), reason.clone());
        }
    }

    /// If so, an earlier attempt must not be graded in its place.
    fn has_unread_later_attempt(
        &self,
        problem: usize,
        ranked: &[Ranked<'_>],
        usable: &[&Item],
    ) -> bool {
        let rule = self.classifier.attempts(problem);
        let Some(best) = ranked.first() else { return false };
        if rule == Some(Attempts::Best) {
            return false;
        }
        usable.iter().any(|item| {
            if (rule.is_some() || item.batch == Batch::Added)
                && attempts::is_unjudged_successor(self.classifier, item, best, problem)
            {
                return true;
            }

            let is_unread = matches!(&item.origin, Origin::Refused(reason) if reason.hides_files());
            if !is_unread || self.classifier.is_named_as_data(item) {
                return false;
            }
            let mention = self.classifier.naming.mention_in(&item.name);
            // An archive that was refused stands for a folder.
            let name = format!("{}/", archive::stem(&item.name).unwrap_or(&item.name));
            item.batch >= best.candidate.item.batch
                && is_in_later_attempt(&name, &best.candidate.name)
                && mention.is_none_or(|mention| mention.problem == Mention::Graded(problem))
        })
    }

    /// If the teacher added a part of `chosen`, the entry as it was handed in is an attempt too.
    fn add_download(
        &mut self,
        chosen: &mut Chosen,
        entry: &Ranked<'_>,
        usable: &[&Item],
    ) -> Result<()> {
        let item = entry.candidate.item;
        let is_added_part =
            |part: &&Item| part.batch == Batch::Added && chosen.companions.contains(&part.path);
        if item.batch == Batch::Added || !usable.iter().any(is_added_part) {
            return Ok(());
        }

        let usable = attempts::files_at_the_time(item, usable);
        if let Some(attempt) = self.try_gather(entry.candidate, &usable)? {
            for path in &attempt.companions {
                self.reasons.insert(path.clone(), Reason::OtherAttempt);
            }
            chosen.attempts.push(attempt);
        }
        Ok(())
    }

    fn add_attempts(
        &mut self,
        chosen: &mut Chosen,
        competing: &[Ranked<'_>],
        usable: &[&Item],
    ) -> Result<()> {
        for file in competing {
            if chosen.companions.contains(&file.candidate.item.path) {
                continue;
            }
            let usable = attempts::files_at_the_time(file.candidate.item, usable);
            let usable = addition::overlaid(file.candidate.item, &usable);
            if let Some(attempt) = self.try_gather(file.candidate, &usable)? {
                self.reasons.insert(attempt.path.clone(), Reason::OtherAttempt);
                chosen.attempts.push(attempt);
            }
        }
        Ok(())
    }

    /// The first of `ranked`, with its rivals. None if there is none or it cannot be unpacked.
    fn best_of(&mut self, ranked: &[Ranked<'_>], usable: &[&Item]) -> Result<Option<Chosen>> {
        let Some((entry, others)) = ranked.split_first() else { return Ok(None) };
        let own = addition::overlaid(entry.candidate.item, usable);
        let Some(mut chosen) = self.try_gather(entry.candidate, &own)? else { return Ok(None) };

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
            if let Some(gathered) = self.try_gather(rival.candidate, usable)? {
                // No rule for attempts settles whether an unnamed file is for this problem.
                let is_earlier = !entry.is_unnamed_beside(rival)
                    && attempts::is_later_version(&self.classifier.naming, entry, rival);
                chosen.rivals.push(Chosen { is_earlier, ..gathered });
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

    pub(super) fn gather(
        &mut self,
        entry: &Candidate<'_>,
        items: &[&Item],
        neighbours: Neighbours,
    ) -> Result<Chosen> {
        Gatherer { classifier: self.classifier, unpacker: &mut self.unpacker, neighbours }
            .gather(entry, items)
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
