//! Lists a contestant's files that are not judged, and finds those that could be their work.
//!
//! Work that cannot be judged must not be scored as missing. So each file that is left over is
//! compared with each graded problem.

use std::collections::{BTreeMap, HashSet};

use super::attempts::is_later_file;
use super::classify::Classifier;
use super::item::{Batch, Item};
use super::naming::{Mention, PathPart, is_test_or_draft};
use super::numbered::is_in_later_attempt;
use super::reason::Reason;
use super::{Chosen, Work};
use crate::archive;
use crate::files::{base_name, stem};
use crate::notice::{Class, Notice};
use crate::report::Ignored;
use crate::settings::Attempts;
use crate::text;

/// Adds to `work` each of `items` that is not judged. `reasons` are those known so far, by path.
pub fn account_for(
    classifier: &Classifier<'_>,
    items: &[Item],
    mut reasons: BTreeMap<String, Reason>,
    work: &mut Work,
    notices: &mut Vec<Notice>,
) {
    let judged = judged_paths(work);
    let mut entries = BTreeMap::new();
    for (&problem, chosen) in &work.submissions {
        if let Some(entry) = items.iter().find(|item| item.path == chosen.path) {
            entries.insert(problem, entry);
        }
    }

    // An earlier attempt comes last, after the file that keeps it from counting.
    let mut items: Vec<&Item> = items.iter().collect();
    items.sort_by_key(|item| reasons.get(&item.path) == Some(&Reason::EarlierAttempt));

    let tried = tried_paths(work);
    let mut has_warned_of_name = false;
    for &item in &items {
        if judged.contains(&item.path) {
            continue;
        }
        let reason = item
            .clutter()
            .or_else(|| reasons.remove(&item.path))
            .unwrap_or_else(|| classifier.why_not_a_program(item));

        let file =
            Leftover { classifier, item, reason: &reason, judged: &judged, entries: &entries };
        if reason == Reason::OtherAttempt || file.is_replaced() {
            let is_rival = matches!(reason, Reason::Rival(_));
            work.ignored.push(item.ignored(if is_rival {
                &Reason::EarlierAttempt
            } else {
                &reason
            }));
            continue;
        }
        let is_listed_as_main_work = file.list_as_unjudged(work);
        // A contestant who has nothing else may have given the file a wrong number.
        let may_be_misnamed = reason == Reason::OtherExercise && judged.is_empty();
        if may_be_misnamed && !has_warned_of_name {
            has_warned_of_name = true;
            notices.push(item.as_possible_work(&reason));
        }
        if !is_listed_as_main_work && !tried.contains(&item.path) {
            notices.extend(file.warning(work));
        }
        work.ignored.push(item.ignored(&reason));
    }

    let has_handed_in = work.contestant.platform.is_some() || !items.is_empty();
    let is_all_clutter = items.iter().all(|item| item.clutter().is_some());
    if has_handed_in && is_all_clutter && work.unjudged.is_empty() {
        mark_all_problems_unjudged(classifier, work);
    }
}

fn judged_paths(work: &Work) -> HashSet<String> {
    let mut paths = HashSet::new();
    for chosen in work.submissions.values() {
        paths.insert(chosen.path.clone());
        paths.extend(chosen.companions.iter().cloned());
    }
    paths
}

/// The files of the rivals and the other attempts, which are judged but may not count.
fn tried_paths(work: &Work) -> HashSet<String> {
    let mut paths = HashSet::new();
    for chosen in work.submissions.values() {
        for other in chosen.rivals.iter().chain(&chosen.attempts) {
            paths.insert(other.path.clone());
            paths.extend(other.companions.iter().cloned());
        }
    }
    paths
}

/// For a hand-in with no usable file, which is not the same as no hand-in.
fn mark_all_problems_unjudged(classifier: &Classifier<'_>, work: &mut Work) {
    let whole_handin = Ignored {
        path: work.contestant.name.clone(),
        reason: Reason::NothingUsable.to_string(),
        ..Ignored::default()
    };
    for problem in classifier.naming.graded() {
        work.unjudged.insert(problem, vec![whole_handin.clone()]);
    }
}

/// A file that is not judged.
struct Leftover<'a> {
    classifier: &'a Classifier<'a>,
    item: &'a Item,
    reason: &'a Reason,
    /// The paths of the contestant's files that are judged.
    judged: &'a HashSet<String>,
    /// By the problem's index.
    entries: &'a BTreeMap<usize, &'a Item>,
}

impl Leftover<'_> {
    /// For a file that no grade waits for, but that somebody may have meant to count.
    fn warning(&self, work: &Work) -> Option<Notice> {
        if self.reason.hides_files() {
            return Some(self.item.as_possible_work(self.reason));
        }
        if matches!(self.reason, Reason::OtherProblem(_) | Reason::Clutter(_)) {
            return None;
        }

        let path = self.item.path.clone();
        let is_code =
            || *self.reason == Reason::UnusedHeader || self.classifier.is_program(self.item);
        if self.item.batch == Batch::Added && (self.reason.could_be_work() || is_code()) {
            return Some(Class::UnusedAddition { path, reason: self.reason.to_string() }.into());
        }

        let counted = self.entry_of_earlier_attempt(work)?.path.clone();
        is_code().then(|| Class::UnusedLaterAttempt { path, counted }.into())
    }

    /// An entry that this file, from a later numbered folder, may be meant to correct.
    fn entry_of_earlier_attempt<'w>(&self, work: &'w Work) -> Option<&'w Chosen> {
        if *self.reason == Reason::OtherExercise {
            return None;
        }
        let name = &self.item.name;
        let is_earlier = |entry: &&Item| {
            entry.batch == self.item.batch && is_in_later_attempt(name, &entry.name)
        };

        for problem in self.classifier.problems_of(name) {
            let Some(chosen) = work.submissions.get(&problem) else { continue };
            if chosen.pinned_as.is_some() || !self.entries.get(&problem).is_some_and(is_earlier) {
                continue;
            }
            let is_new_part =
                chosen.companions.iter().any(|part| base_name(part) == base_name(name));
            let is_in_unused_attempt = self.classifier.attempts(problem).is_some()
                && self.entries.values().all(is_earlier);
            if is_new_part || is_in_unused_attempt {
                return Some(chosen);
            }
        }
        None
    }

    /// Whether the teacher has stated that a later file counts, for all that it could be for.
    fn is_replaced(&self) -> bool {
        self.classifier.problems_of(&self.item.name).all(|problem| self.is_replaced_for(problem))
    }

    fn is_replaced_for(&self, problem: usize) -> bool {
        let Some(entry) = self.entries.get(&problem) else { return false };
        let only_latest_counts = match self.classifier.attempts(problem) {
            Some(rule) => rule == Attempts::Latest,
            None => entry.batch == Batch::Added,
        };
        let naming = &self.classifier.naming;
        let may_be_other_exercise = entry.batch == Batch::Added
            && naming.mention_in(&entry.name).is_none()
            && naming.mention_in(&self.item.name).is_some();
        only_latest_counts && !may_be_other_exercise && is_later_file(naming, entry, self.item)
    }

    /// Whether it could not be judged, and may be a better attempt than those that were.
    fn may_be_best_attempt(&self, entry: &Item, problem: usize) -> bool {
        let naming = &self.classifier.naming;
        self.classifier.attempts(problem) == Some(Attempts::Best)
            && self.could_also_be_entry(problem)
            && (is_later_file(naming, entry, self.item) || is_later_file(naming, self.item, entry))
    }

    /// Lists the file under each problem that it could be for. Returns whether, for some problem,
    /// it is more likely to be the entry than anything that is judged.
    fn list_as_unjudged(&self, work: &mut Work) -> bool {
        let unjudged = || self.item.unjudged(self.reason);
        let mut is_main_work = false;
        if !self.reason.could_be_work() && !self.is_sign_of_work() && !self.is_other_program() {
            return false;
        }

        for problem in self.classifier.naming.graded() {
            if self.classifier.is_ignored_for(problem, self.item) || self.is_replaced_for(problem) {
                continue;
            }
            let Some(chosen) = work.submissions.get_mut(&problem) else {
                if self.could_be_missing_work(problem) {
                    work.unjudged.entry(problem).or_default().push(unjudged());
                    is_main_work = true;
                }
                continue;
            };
            let Some(entry) = self.entries.get(&problem) else { continue };
            if chosen.pinned_as.is_none() && self.may_be_best_attempt(entry, problem) {
                chosen.likelier_entries.push(unjudged());
                is_main_work = true;
                continue;
            }
            if is_in_later_attempt(&entry.name, &self.item.name) {
                continue;
            }

            if self.may_be_unread_part_of(entry, problem) {
                chosen.likelier_entries.push(unjudged());
                is_main_work = true;
            } else if chosen.pinned_as.is_some() {
                continue;
            } else if self.is_likelier_entry_than(chosen, entry, problem) {
                chosen.likelier_entries.push(unjudged());
                is_main_work = true;
            } else if self.could_also_be_entry(problem) {
                chosen.possible_entries.push(unjudged());
            }
        }
        is_main_work
    }

    fn is_other_program(&self) -> bool {
        matches!(self.reason, Reason::NoProblem { .. } | Reason::OtherProblem(_))
    }

    /// An unreadable `run.log` is still only a log.
    fn could_be_work(&self) -> bool {
        let is_unread_data =
            self.item.is_unreadable() && self.classifier.is_named_as_data(self.item);
        self.reason.could_be_work() && !is_unread_data
    }

    /// Whether the entry may have failed for want of this file, or is not the real entry.
    fn may_be_unread_part_of(&self, entry: &Item, problem: usize) -> bool {
        if !self.item.is_unreadable() {
            return false;
        }
        if text::decode(&entry.head(1 << 20)).contains(base_name(&self.item.name))
            && !self.item.is_unreadable_folder()
        {
            return true;
        }

        let mention = self.classifier.naming.mention_in(&self.item.name);
        self.could_be_work()
            && mention.is_none_or(|mention| mention.problem == Mention::Graded(problem))
    }

    /// For a file in one problem's folder: whether it may still be for another problem.
    fn may_be_in_wrong_folder(&self) -> bool {
        // One zip, named for the first problem, may hold the work for all of them.
        let mut parts = self.item.path.split('/').skip(1);
        let is_archived = parts.any(|part| archive::stem(part).is_some());
        let stem = stem(&self.item.name);
        let is_named_like_an_exercise =
            self.classifier.naming.is_generic(stem) && stem.contains(char::is_numeric);

        is_archived || is_named_like_an_exercise || self.is_other_program()
    }

    /// Whether it may hold code or show that there was some, as `sum.pdf` and `sum.c.bak` do.
    fn is_sign_of_work(&self) -> bool {
        if self.item.is_trace_of_source() {
            return true;
        }

        let name = &self.item.name;
        match self.reason {
            Reason::EarlierAttempt => {
                self.classifier.languages.of_submitted_file(name).is_some()
                    || archive::stem(name).is_some()
            }
            Reason::NotAProgram | Reason::WindowsProgram | Reason::UnusedHeader => {
                let is_test_data = [".in", ".out", ".ans"].iter().any(|end| name.ends_with(end));
                !is_test_data && !self.item.head(1).is_empty()
            }
            _ => false,
        }
    }

    /// Whether it could be the work for `problem`, which has no entry.
    fn could_be_missing_work(&self, problem: usize) -> bool {
        let naming = &self.classifier.naming;
        let Some(mention) = naming.mention_in(&self.item.name) else {
            return self.could_be_work_for_any_problem();
        };

        match mention.problem {
            Mention::Graded(named) if named == problem => {
                self.could_be_work() || self.is_sign_of_work()
            }
            Mention::Graded(_) => {
                mention.part == PathPart::FolderName
                    && !self.judged.is_empty()
                    && self.could_be_work()
                    && self.may_be_in_wrong_folder()
            }
            Mention::OtherExercise => false,
            // The teacher's problem may be a built-in one under another name.
            Mention::Other(name) => {
                self.judged.is_empty()
                    && !naming.grades_a_known_problem()
                    && !naming.is_left_out(name)
            }
        }
    }

    /// For a file whose path mentions no problem.
    fn could_be_work_for_any_problem(&self) -> bool {
        if self.could_be_work() {
            return true;
        }
        if self.judged.is_empty() {
            return self.is_sign_of_work() || matches!(self.reason, Reason::NoProblem { .. });
        }

        // `task1.pdf` counts. `main.exe` does not, if `main.c` is judged.
        let name = &self.item.name;
        let is_named_like_an_exercise =
            self.classifier.naming.is_generic(stem(name)) && !is_test_or_draft(name);
        let has_judged_namesake = self.judged.iter().any(|path| stem(path) == stem(name));
        is_named_like_an_exercise
            && !has_judged_namesake
            && self.is_sign_of_work()
            && self.classifier.could_hold_code(self.item)
    }

    /// Whether it is as likely to be the entry as the chosen file. Beside `sum.py`, `sum.rb` is,
    /// and `plot.rb` is not.
    fn could_also_be_entry(&self, problem: usize) -> bool {
        let naming = &self.classifier.naming;
        let name = &self.item.name;
        if !self.could_be_work()
            || matches!(self.reason, Reason::NoProblem { .. })
            || is_test_or_draft(name)
        {
            return false;
        }

        let mention = naming.mention_in(name);
        if mention.is_some_and(|mention| mention.problem != Mention::Graded(problem)) {
            return false;
        }
        if *self.reason == Reason::UnknownLanguage {
            let is_named_for_problem =
                mention.is_some_and(|mention| mention.part == PathPart::FileName);
            return is_named_for_problem || naming.is_generic(stem(name));
        }
        true
    }

    /// Whether it is more likely to be the entry than the chosen file, as `sum.rb` is beside
    /// `test_sum.py`.
    fn is_likelier_entry_than(&self, chosen: &Chosen, entry: &Item, problem: usize) -> bool {
        let is_data = self.classifier.is_named_as_data(self.item);
        if chosen.is_blank && !is_data && self.could_be_missing_work(problem) {
            return true;
        }

        let naming = &self.classifier.naming;
        let name = &self.item.name;
        let could_be_work = self.could_be_work();
        if !could_be_work && !self.is_sign_of_work() {
            return false;
        }
        if is_test_or_draft(name) || self.item.is_trace_of_source() {
            return false;
        }
        // On Blackboard, `sum.pdf` in the last attempt must not quietly give way to the one before.
        if entry.is_replaced()
            && self.item.batch > entry.batch
            && self.could_be_missing_work(problem)
        {
            return true;
        }

        let Some(mention) = naming.mention_in(name) else {
            return could_be_work && is_test_or_draft(&entry.name);
        };
        if mention.problem != Mention::Graded(problem) || mention.part != PathPart::FileName {
            return false;
        }
        if is_test_or_draft(&entry.name)
            || (could_be_work && is_in_later_attempt(name, &entry.name))
        {
            return true;
        }

        let is_later_version = naming.version(name) > naming.version(&entry.name);
        if is_later_version {
            // `sum_final.txt` may well be code.
            return could_be_work || name.to_lowercase().ends_with(".txt");
        }
        could_be_work && naming.mention_in(&entry.name).is_none()
    }
}
