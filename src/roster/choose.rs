//! Gives its fate to each file that could be one contestant's work on one problem.
//!
//! It reads no file. Files that cannot be judged are ranked with the others.

use std::cmp::Reverse;

use super::facts::{Claim, Details, Facts, Purpose, Role};
use super::item::Batch;
use super::reason::Reason;
use super::version::Version;
use super::when::Later;
use crate::settings::Attempts;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fate {
    Entry,
    /// It is judged, and counts if it is the best.
    Attempt {
        is_earlier: bool,
    },
    /// It is judged only to see whether the choice matters.
    Rival {
        is_earlier: bool,
    },
    /// The teacher has stated that a later attempt counts.
    Replaced,
    /// It has no part in the grade.
    Passed,
    /// Nothing is judged for the problem, and the grade waits for this file.
    Awaited,
    /// It cannot be judged, and could be the best attempt.
    UnjudgedAttempt {
        is_earlier: bool,
    },
    /// It cannot be judged, and is likelier to be the solution than the entry.
    Likelier,
    /// It cannot be judged, and could be the solution just as well.
    Possible,
}

/// The smallest wins. The fields are compared from first to last.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    is_unpinned: bool,
    later_attempts: usize,
    is_empty: bool,
    /// All the names that could be the problem's are equal here.
    claim: Claim,
    role: Role,
    purpose: Purpose,
    is_unnamed: bool,
    version: Reverse<Version>,
}

struct Ranked<'a> {
    place: usize,
    facts: &'a Facts,
    rank: Rank,
    /// The last upload in which a program is surely a later attempt.
    replaced_in: Option<Batch>,
}

/// Each file's place in `files`, with its fate. The likeliest solution comes first.
pub fn choose(files: &[Facts], rule: Option<Attempts>) -> Vec<(usize, Fate)> {
    let mut ranked: Vec<Ranked<'_>> = (0..files.len()).map(|place| rank(files, place)).collect();
    ranked.sort_by(|a, b| a.key().cmp(&b.key()));

    let best = ranked.iter().find(|file| file.facts.runnable.is_ok());
    let is_stopped = |best: &Ranked<'_>| files.iter().any(|file| stops(file, best.facts, rule));
    let Some(entry) = best.filter(|best| !is_stopped(best)) else {
        ranked.sort_by_key(|file| file.facts.runnable.is_ok());
        return ranked.iter().map(|file| (file.place, Fate::Awaited)).collect();
    };

    let mut fates = Vec::new();
    for file in &ranked {
        let fate = if file.place == entry.place {
            Fate::Entry
        } else if file.facts.runnable.is_ok() {
            fate_of_program(file, entry.facts, files, rule)
        } else {
            fate_of_unjudged(file, entry, rule)
        };
        fates.push((file.place, fate));
    }
    fates
}

fn rank(files: &[Facts], place: usize) -> Ranked<'_> {
    let facts = &files[place];
    let mut later_attempts = 0;
    let mut replaced_in = None;
    for other in files.iter().filter(|other| other.runnable.is_ok()) {
        let Some(later) = follows(other, facts) else { continue };
        later_attempts += 1;
        if later.is_sure {
            replaced_in = replaced_in.max(Some(other.when.batch));
        }
    }

    let rank = Rank {
        is_unpinned: facts.claim != Claim::Pinned,
        later_attempts,
        is_empty: facts.role >= Role::Template,
        claim: facts.claim.max(Claim::GeneralName),
        role: facts.role,
        purpose: facts.purpose,
        is_unnamed: !facts.is_named(),
        version: Reverse(facts.when.version),
    };
    Ranked { place, facts, rank, replaced_in }
}

impl Ranked<'_> {
    fn key(&self) -> (&Rank, Claim, &Details) {
        (&self.rank, self.facts.claim, &self.facts.details)
    }

    /// What the teacher adds counts, even with no rule.
    fn is_replaced_under(&self, rule: Option<Attempts>) -> bool {
        self.replaced_in.is_some_and(|batch| rule.is_some() || batch == Batch::Added)
    }
}

/// Whether `file` is a later attempt at the solution that `earlier` is.
fn follows(file: &Facts, earlier: &Facts) -> Option<Later> {
    if file.claim == Claim::Remote {
        return None;
    }
    let later = file.when.after(&earlier.when)?;

    // `week2/product.c` is no attempt at `week1/sum.c`, but `week2/main.c` may be.
    let lacks_name = earlier.is_named() && !file.is_named();
    let is_uploaded_again = matches!(earlier.when.batch, Batch::Replaced(_));
    if lacks_name && file.claim == Claim::OtherName && !is_uploaded_again && !file.hides_files() {
        return None;
    }

    let is_as_good = file.role != Role::Module
        && file.role <= earlier.role
        && (file.purpose <= earlier.purpose || file.when.batch == Batch::Added);
    // A last attempt may have lost its `main`.
    let has_same_name = later.is_by_place && file.stem.is_like(&earlier.stem);
    let is_sure = later.is_sure && !lacks_name;
    (is_as_good || has_same_name).then_some(Later { is_sure, ..later })
}

/// Whether `file` is the attempt that counts, so that `program` must not be graded in its place.
fn stops(file: &Facts, program: &Facts, rule: Option<Attempts>) -> bool {
    let Err(reason) = &file.runnable else { return false };
    if program.claim == Claim::Pinned || rule == Some(Attempts::Best) {
        return false;
    }
    let Some(later) = follows(file, program) else { return false };
    if rule.is_some() || file.when.batch == Batch::Added {
        reason.could_be_work() && *reason != Reason::TypedText
    } else {
        later.is_by_place && file.hides_files()
    }
}

fn fate_of_program(
    file: &Ranked<'_>,
    entry: &Facts,
    all: &[Facts],
    rule: Option<Attempts>,
) -> Fate {
    let facts = file.facts;
    if entry.claim == Claim::Pinned {
        return Fate::Passed;
    }

    let is_earlier = file.replaced_in.is_some();
    let is_whole =
        matches!(facts.role, Role::Program | Role::Executable) && facts.role <= entry.role;
    if rule == Some(Attempts::Best) && facts.when.is_other_attempt_than(&entry.when) {
        let is_named_neighbour =
            |other: &Facts| other.is_named() && other.when.is_beside(&facts.when);
        let is_other_exercise = !facts.is_named() && all.iter().any(is_named_neighbour);
        let is_solution = is_whole && facts.purpose != Purpose::Test;
        if !is_other_exercise && (is_solution || facts.stem.is_like(&entry.stem)) {
            return Fate::Attempt { is_earlier };
        }
    }

    let has_better_name = facts.is_named() && !entry.is_named();
    if file.is_replaced_under(rule) {
        Fate::Replaced
    } else if is_whole && (facts.purpose <= entry.purpose || has_better_name) {
        Fate::Rival { is_earlier }
    } else {
        Fate::Passed
    }
}

fn fate_of_unjudged(file: &Ranked<'_>, chosen: &Ranked<'_>, rule: Option<Attempts>) -> Fate {
    let (facts, entry) = (file.facts, chosen.facts);
    let is_earlier = file.replaced_in.is_some();
    let is_near = facts.claim != Claim::Remote;
    // The entry may have failed for want of it.
    let is_unread_part = is_near && matches!(facts.runnable, Err(Reason::Unreadable(_)));
    if entry.claim == Claim::Pinned {
        return if is_unread_part && !is_earlier { Fate::Likelier } else { Fate::Passed };
    }

    let may_be_solution = facts.purpose == Purpose::Solution && facts.role != Role::Data;
    let may_be_entry = may_be_solution && is_near && facts.role == Role::Program;
    if may_be_entry && rule == Some(Attempts::Best) && facts.when.is_other_attempt_than(&entry.when)
    {
        return Fate::UnjudgedAttempt { is_earlier };
    }
    if file.is_replaced_under(rule) {
        return Fate::Replaced;
    }

    let is_in_later_upload =
        matches!(entry.when.batch, Batch::Replaced(_)) && facts.when.batch > entry.when.batch;
    let is_likelier = file.rank < chosen.rank
        || follows(facts, entry).is_some()
        || is_in_later_upload
        || entry.purpose != Purpose::Solution;
    if (may_be_solution && is_likelier) || (is_unread_part && !is_earlier) {
        Fate::Likelier
    } else if may_be_entry {
        Fate::Possible
    } else {
        Fate::Passed
    }
}

#[cfg(test)]
mod tests;
