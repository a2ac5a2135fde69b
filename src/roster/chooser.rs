//! Turns a contestant's files into submissions, as `choose` decides.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;
use std::rc::Rc;

use anyhow::{Context, Result};

use super::account::account_for;
use super::choose::{Fate, choose};
use super::claims::{Claims, File};
use super::classify::Classifier;
use super::companions::Neighbours;
use super::facts::Facts;
use super::gather::Gatherer;
use super::item::{Batch, Item, Origin, Unassigned};
use super::pin::Pin;
use super::reason::Reason;
use super::unpack::Unpacker;
use super::work::{Chosen, Handin, Work};
use crate::blame::Blame;
use crate::files::base_name;
use crate::notice::{Class, Entry, Notice};
use crate::report::UnjudgedAttempt;
use crate::sandbox::Workspace;
use crate::settings::Attempts;

/// How many other files are judged too, when the choice is in doubt.
const MAX_RIVALS: usize = 8;

/// Chooses the entries of one contestant.
pub struct Chooser<'a> {
    pub(super) classifier: &'a Classifier<'a>,
    pub(super) unpacker: Unpacker<'a>,
    notices: &'a mut Vec<Notice>,
    /// Nothing shows that the files have one author, so numbered names may be a class after all.
    pub may_be_class: bool,
}

/// A file that could be the work for one problem.
struct Fated<'a> {
    file: File<'a>,
    facts: &'a Facts,
    fate: Fate,
}

impl<'a> Chooser<'a> {
    pub fn new(
        classifier: &'a Classifier<'a>,
        workspace: &'a Workspace,
        notices: &'a mut Vec<Notice>,
    ) -> Self {
        Self { classifier, unpacker: Unpacker::new(workspace), notices, may_be_class: false }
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
        let programs = self.classifier.candidates(usable.iter().copied());
        let mut claims = Claims::new(self.classifier, &items, &programs, &context);

        let mut pinned = BTreeMap::new();
        for pin in pins.iter().filter(|pin| pin.is_for(&contestant)) {
            let entry =
                pin.find_file(self.classifier, &programs).with_context(|| pin.place.clone())?;
            claims.pin(entry.item, pin.problem);
            pinned.insert(pin.problem, (entry.item, &pin.file));
        }

        let mut work = Work { contestant, ..Work::default() };
        let mut reasons = BTreeMap::new();
        for problem in self.classifier.naming.graded() {
            // One file may be pinned for several problems.
            let pin = pinned.get(&problem);
            if let Some((item, _)) = pin {
                claims.pin(item, problem);
            }
            let mut usable = usable.clone();
            usable.retain(|item| !self.classifier.is_ignored_for(problem, item));
            self.choose_for(problem, &mut claims, &usable, &mut work, &mut reasons)?;
            if let Some(chosen) = work.submissions.get_mut(&problem) {
                chosen.pinned_as = pin.map(|(_, name)| name.to_string());
            }
        }
        account_for(self.classifier, &claims.files, &reasons, &mut work, self.notices);
        Ok(Some(work))
    }

    /// The problems that it has a program for. This is much less work than choosing.
    pub fn problems_in(mut self, mut handin: Handin) -> Result<HashSet<usize>> {
        // A contestant's number is no problem's.
        let name = handin.contestant.name;
        handin.context.retain(|folder| *folder != name || name.parse::<u64>().is_err());

        let items = self.files_of(handin.items, &mut Unassigned::new())?;
        let usable = items.iter().filter(|item| item.clutter().is_none());
        let programs = self.classifier.candidates(usable);
        let claims = Claims::new(self.classifier, &items, &programs, &handin.context);
        Ok(claims.files.iter().filter_map(|file| Some(file.problem.as_ref().ok()?.0)).collect())
    }

    /// With archives opened, and without folders and ignored files.
    fn files_of(&mut self, items: Vec<Item>, ignored: &mut Unassigned) -> Result<Vec<Item>> {
        let mut files = Vec::new();
        for item in self.unpacker.expand(self.classifier, follow_links(items), 0)? {
            if item.is_folder() {
                continue;
            }
            match self.classifier.why_ignored(&item.name) {
                Some(reason) => ignored.push((item, reason)),
                None => files.push(item),
            }
        }
        Ok(files)
    }

    /// Adds to `reasons`, by path, why the problem's other programs do not count.
    fn choose_for(
        &mut self,
        problem: usize,
        claims: &mut Claims<'_>,
        usable: &[&Item],
        work: &mut Work,
        reasons: &mut BTreeMap<String, Reason>,
    ) -> Result<()> {
        let rule = self.classifier.attempts(problem);
        let (own, facts) = claims.on(problem);
        let mut files = Vec::new();
        for (place, fate) in choose(&facts, rule) {
            files.push(Fated { file: own[place].clone(), facts: &facts[place], fate });
        }

        let Some(entry) = files.iter().find(|file| file.fate == Fate::Entry) else {
            for Fated { file, facts, .. } in &files {
                let reason = facts.runnable.clone().err().unwrap_or(Reason::EarlierAttempt);
                work.unjudged.entry(problem).or_default().push(file.item.unjudged(&reason));
                reasons.insert(file.item.path.clone(), reason);
            }
            return Ok(());
        };
        let item = entry.file.item;
        let mut chosen = match self.gather(&entry.file, Batch::Added, usable)? {
            Ok(chosen) => chosen,
            Err(reason) => {
                claims.refuse(item, reason);
                return self.choose_for(problem, claims, usable, work, reasons);
            }
        };
        if !entry.facts.is_named() && self.classifier.naming.only_problem().is_none() {
            chosen.notes.push(Entry::ProblemFromFolder.into());
        }

        // If the teacher added a part, the entry as it was handed in is an attempt too.
        let is_added_part =
            |part: &&Item| part.batch == Batch::Added && chosen.companions.contains(&part.path);
        let batch = item.batch;
        if rule == Some(Attempts::Best) && batch != Batch::Added && usable.iter().any(is_added_part)
        {
            let download = self.gather(&entry.file, batch, usable)?;
            chosen.attempts.extend(download.map(|own| Chosen { is_earlier: true, ..own }));
        }

        let mut others: Vec<&Fated<'_>> =
            files.iter().filter(|own| own.fate != Fate::Entry).collect();
        others.retain(|other| !chosen.companions.contains(&other.file.item.path));
        for other in &others {
            self.add_other(other, &mut chosen, usable)?;
            let reason = match other.fate {
                Fate::Replaced => {
                    other.facts.runnable.clone().err().unwrap_or(Reason::EarlierAttempt)
                }
                _ if other.facts.runnable.is_ok() => Reason::Rival(chosen.path.clone()),
                _ => continue,
            };
            reasons.insert(other.file.item.path.clone(), reason);
        }
        self.warn_of_other_authors(entry, &others);
        work.submissions.insert(problem, chosen);
        Ok(())
    }

    fn add_other(
        &mut self,
        other: &Fated<'_>,
        chosen: &mut Chosen,
        usable: &[&Item],
    ) -> Result<()> {
        let item = other.file.item;
        let unjudged = || other.facts.runnable.as_ref().err().map(|reason| item.unjudged(reason));
        match other.fate {
            Fate::Attempt { is_earlier } => match self.gather(&other.file, item.batch, usable)? {
                Ok(attempt) => chosen.attempts.push(Chosen { is_earlier, ..attempt }),
                Err(reason) => {
                    let file = item.unjudged(&reason);
                    chosen.unjudged_attempts.push(UnjudgedAttempt { file, is_earlier });
                }
            },
            Fate::Rival { is_earlier } if chosen.rivals.len() < MAX_RIVALS => {
                chosen.notes.push(Entry::ChosenOver { path: item.path.clone() }.into());
                let rival = self.gather(&other.file, Batch::Added, usable)?;
                chosen.rivals.extend(rival.map(|rival| Chosen { is_earlier, ..rival }));
            }
            Fate::UnjudgedAttempt { is_earlier } => {
                let attempt = unjudged().map(|file| UnjudgedAttempt { file, is_earlier });
                chosen.unjudged_attempts.extend(attempt);
            }
            Fate::Likelier => chosen.likelier_entries.extend(unjudged()),
            Fate::Possible => chosen.possible_entries.extend(unjudged()),
            _ => {}
        }
        Ok(())
    }

    /// A rule for attempts says which one counts. It does not say who is who.
    fn warn_of_other_authors(&mut self, entry: &Fated<'_>, others: &[&Fated<'_>]) {
        let kind = |facts: &Facts| {
            (facts.role, facts.purpose, facts.is_named(), facts.when.batch, facts.when.version)
        };
        let mut paths = Vec::new();
        for Fated { file, facts, fate } in others {
            let is_in_other_attempt = !facts.when.is_beside(&entry.facts.when)
                && facts.when.is_other_attempt_than(&entry.facts.when);
            let is_in_doubt = match fate {
                Fate::Rival { .. } => self.may_be_class || !is_in_other_attempt,
                Fate::Attempt { .. } | Fate::Replaced => self.may_be_class,
                _ => false,
            };
            if is_in_doubt && facts.runnable.is_ok() && kind(facts) == kind(entry.facts) {
                paths.push(file.item.path.clone());
            }
        }
        if !paths.is_empty() {
            let chosen = entry.file.item.path.clone();
            self.notices.push(Class::EquallyLikelyEntries { chosen, others: paths }.into());
        }
    }

    /// `file` with what it needs, out of the uploads up to `last`. A bad archive becomes a reason,
    /// and does not stop the grading.
    fn gather(
        &mut self,
        file: &File<'_>,
        last: Batch,
        usable: &[&Item],
    ) -> Result<Result<Chosen, Reason>> {
        let Some(program) = file.program else { return Ok(Err(Reason::NotAProgram)) };
        let items = built_with(file.item, last, usable);
        let (classifier, unpacker) = (self.classifier, &mut self.unpacker);
        let mut gatherer = Gatherer { classifier, unpacker, neighbours: Neighbours::SameAuthor };
        match gatherer.gather(program, &items) {
            Err(error) if Blame::of(&error) == Blame::User => {
                Ok(Err(Reason::RefusedArchive(format!("{error:#}"))))
            }
            result => result.map(Ok),
        }
    }
}

/// An added `util.h` replaces the one that was handed in, as a later upload does.
fn built_with<'a>(entry: &Item, last: Batch, usable: &[&'a Item]) -> Vec<&'a Item> {
    let mut items = usable.to_vec();
    items.retain(|item| item.batch <= last.max(Batch::Current));
    let added = items.iter().filter(|item| item.batch == Batch::Added);
    let added: HashSet<&str> = added.map(|item| base_name(&item.name)).collect();

    let is_replaced = |item: &Item| match item.batch {
        Batch::Replaced(_) if !entry.is_replaced() => true,
        Batch::Added => false,
        _ => item.path != entry.path && added.contains(base_name(&item.name)),
    };
    items.iter().copied().filter(|item| !is_replaced(item)).collect()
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
