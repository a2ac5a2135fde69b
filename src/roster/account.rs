//! Lists a contestant's files that are not judged, and warns of those that may be meant to count.

use std::collections::{BTreeMap, HashSet};

use super::claims::File;
use super::classify::Classifier;
use super::item::{Batch, Item};
use super::reason::Reason;
use super::when::When;
use super::work::{Chosen, Work};
use crate::files::base_name;
use crate::notice::{Class, Notice};
use crate::report::Ignored;

/// `reasons` say, by path, why programs do not count.
pub fn account_for(
    classifier: &Classifier<'_>,
    files: &[File<'_>],
    reasons: &BTreeMap<String, Reason>,
    work: &mut Work,
    notices: &mut Vec<Notice>,
) {
    let entries = || work.submissions.values();
    // The gradesheet lists the attempts that turn out not to count.
    let judged: HashSet<&String> =
        entries().flat_map(Chosen::all).flat_map(Chosen::paths).collect();
    // The teacher hears of these in any case, if they matter.
    let mut told: HashSet<&String> =
        entries().flat_map(|entry| &entry.rivals).flat_map(Chosen::paths).collect();
    let holding = entries().flat_map(|entry| &entry.likelier_entries);
    told.extend(holding.chain(work.unjudged.values().flatten()).map(|file| &file.path));
    told.extend(entries().flat_map(|entry| &entry.unjudged_attempts).map(|own| &own.file.path));

    let mut ignored = Vec::new();
    // A contestant who has nothing else may have given a file the wrong number.
    let mut may_be_misnamed = judged.is_empty();
    for file in files.iter().filter(|file| !judged.contains(&file.item.path)) {
        let decided = reasons.get(&file.item.path);
        let Some(reason) = file.problem.as_ref().err().or(decided) else { continue };
        ignored.push(file.item.ignored(reason));

        let is_replaced = decided.is_some_and(|reason| !matches!(reason, Reason::Rival(_)));
        if *reason == Reason::OtherExercise && std::mem::take(&mut may_be_misnamed) {
            notices.push(file.item.as_possible_work(reason));
        } else if !is_replaced && !told.contains(&file.item.path) {
            notices.extend(warning(classifier, file, reason, files, work));
        }
    }
    work.ignored = ignored;

    // That is not the same as no hand-in.
    let has_handed_in = work.contestant.platform.is_some() || !files.is_empty();
    let is_all_clutter = files.iter().all(|file| file.item.clutter().is_some());
    if has_handed_in && is_all_clutter && work.unjudged.is_empty() {
        let (path, reason) = (work.contestant.name.clone(), Reason::NothingUsable.to_string());
        let handin = Ignored { path, reason, ..Ignored::default() };
        work.unjudged = classifier.naming.graded().map(|own| (own, vec![handin.clone()])).collect();
    }
}

/// For a file that no grade waits for.
fn warning(
    classifier: &Classifier<'_>,
    file: &File<'_>,
    reason: &Reason,
    all: &[File<'_>],
    work: &Work,
) -> Option<Notice> {
    let item = file.item;
    let path = item.path.clone();
    let is_code = file.program.is_some() || *reason == Reason::UnusedHeader;
    match reason {
        _ if reason.hides_files() => Some(item.as_possible_work(reason)),
        Reason::OtherProblem(_) | Reason::Clutter(_) => None,
        _ if item.batch == Batch::Added && (is_code || reason.could_be_work()) => {
            Some(Class::UnusedAddition { path, reason: reason.to_string() }.into())
        }
        _ if is_code && *reason != Reason::OtherExercise => {
            let counted = entry_before(classifier, item, all, work)?.path.clone();
            Some(Class::UnusedLaterAttempt { path, counted }.into())
        }
        _ => None,
    }
}

/// An entry that `item`, from a later numbered folder, may be meant to correct.
fn entry_before<'w>(
    classifier: &Classifier<'_>,
    item: &Item,
    all: &[File<'_>],
    work: &'w Work,
) -> Option<&'w Chosen> {
    let when = |item: &Item| When::of(&classifier.naming, &item.name, item.batch);
    let own = when(item);
    let is_earlier = |entry: &Chosen| {
        let Some(file) = all.iter().find(|file| file.item.path == entry.path) else { return false };
        file.item.batch == item.batch
            && own.after(&when(file.item)).is_some_and(|later| later.is_by_place)
    };

    for problem in classifier.problems_of(&item.name) {
        let Some(entry) = work.submissions.get(&problem) else { continue };
        let is_new_part =
            entry.companions.iter().any(|old| base_name(old) == base_name(&item.name));
        let is_in_unused_attempt =
            classifier.attempts(problem).is_some() && work.submissions.values().all(is_earlier);
        if entry.pinned_as.is_none() && (is_in_unused_attempt || (is_new_part && is_earlier(entry)))
        {
            return Some(entry);
        }
    }
    None
}
