//! Which of a contestant's files are versions of each other, and what a stated rule does with them.

use std::cmp::Ordering;

use super::classify::Classifier;
use super::item::{Batch, Item};
use super::naming::{Mention, Naming, PathPart, is_test_or_draft, numbers};
use super::numbered::compare_attempts;
use super::rank::Ranked;
use super::reason::Reason;
use crate::archive;
use crate::files::{base_name, stem};
use crate::settings::Attempts;

/// How much of two files is compared to see that one is a copy.
const MAX_COMPARED_BYTES: u64 = 1 << 20;

/// One problem's files, sorted by a rule. Each list has the latest first.
#[derive(Default)]
pub struct Sorted<'a> {
    /// The entry, and then the files that the rule does not tell from it.
    pub current: Vec<Ranked<'a>>,
    /// The other attempts that are judged, and may count.
    pub competing: Vec<Ranked<'a>>,
    /// They are not judged, and nobody is told.
    pub replaced: Vec<Ranked<'a>>,
}

/// `ranked` has the likeliest entry first. With no rule, only the teacher's own files replace any.
pub fn sort<'a>(naming: &Naming, rule: Option<Attempts>, ranked: Vec<Ranked<'a>>) -> Sorted<'a> {
    let mut later_counts = Vec::new();
    for file in &ranked {
        let later = ranked.iter().filter(|other| {
            let may_replace = rule.is_some() || other.candidate.item.batch == Batch::Added;
            may_replace && is_later_version(naming, other, file)
        });
        later_counts.push(later.count());
    }
    // Names can contradict each other, and then no file is the latest.
    if !later_counts.contains(&0) {
        return Sorted { current: ranked, ..Sorted::default() };
    }

    let mut files: Vec<(usize, Ranked<'a>)> = later_counts.into_iter().zip(ranked).collect();
    files.sort_by_key(|(later_count, _)| *later_count);

    let mut sorted = Sorted::default();
    for (later_count, file) in files {
        let Some(entry) = sorted.current.first() else {
            sorted.current.push(file);
            continue;
        };
        let is_twin = rule.is_some() && is_same_name_elsewhere(naming, &file, entry);
        let is_attempt = is_twin || is_later_version(naming, entry, &file);

        if rule == Some(Attempts::Best) && is_attempt && file.may_count_beside(entry) {
            sorted.competing.push(file);
        } else if rule == Some(Attempts::Best) && !is_attempt {
            sorted.current.push(file);
        } else if later_count > 0 || (is_twin && is_copy(&file, entry)) {
            sorted.replaced.push(file);
        } else {
            sorted.current.push(file);
        }
    }
    sorted
}

pub fn is_later_version(naming: &Naming, file: &Ranked<'_>, earlier: &Ranked<'_>) -> bool {
    let item = file.candidate.item;
    let earlier_item = earlier.candidate.item;
    if item.batch != earlier_item.batch {
        let are_executables =
            [file, earlier].iter().all(|one| one.candidate.language.is_executable());
        let can_stand_for_it =
            file.can_stand_for(earlier) || (are_executables && !file.is_test_or_draft());
        return item.batch > earlier_item.batch && can_stand_for_it;
    }
    match compare_attempts(&item.name, &earlier_item.name) {
        Ordering::Greater => file.replaces(earlier),
        Ordering::Less => false,
        Ordering::Equal => {
            file.has_no_more_flaws_than(earlier)
                && has_later_name(naming, &file.candidate.name, &earlier.candidate.name)
        }
    }
}

/// For any two files, whatever they hold.
pub fn is_later_file(naming: &Naming, item: &Item, earlier: &Item) -> bool {
    match compare_places(item, earlier) {
        Ordering::Equal => has_later_name(naming, &item.name, &earlier.name),
        order => order == Ordering::Greater,
    }
}

/// Whether `item` is a later attempt than `entry`, and cannot be judged.
pub fn is_unjudged_successor(
    classifier: &Classifier<'_>,
    item: &Item,
    entry: &Ranked<'_>,
    problem: usize,
) -> bool {
    let naming = &classifier.naming;
    let mention = naming.mention_in(&item.name);
    if mention.is_some_and(|mention| mention.problem != Mention::Graded(problem))
        || !is_later_file(naming, item, entry.candidate.item)
        || classifier.is_program(item)
        || is_test_or_draft(&item.name)
    {
        return false;
    }

    match classifier.why_not_a_program(item) {
        Reason::UnknownLanguage => {
            let is_named_for_problem = mention.is_some_and(|one| one.part == PathPart::FileName);
            is_named_for_problem || stem(&item.name) == stem(&entry.candidate.name)
        }
        Reason::TypedText => false,
        reason => reason.could_be_work() && !classifier.is_named_as_data(item),
    }
}

/// What an earlier attempt is built with: not the files that the teacher added later.
pub fn files_at_the_time<'a>(entry: &Item, usable: &[&'a Item]) -> Vec<&'a Item> {
    let mut files = usable.to_vec();
    files.retain(|item| item.batch != Batch::Added || entry.batch == Batch::Added);
    files
}

/// By their uploads, and then by their numbered folders.
fn compare_places(first: &Item, second: &Item) -> Ordering {
    // An archive that was refused stands for a folder.
    let place = |item: &Item| match archive::stem(&item.name) {
        Some(folder) => format!("{folder}/"),
        None => item.name.clone(),
    };
    first.batch.cmp(&second.batch).then_with(|| compare_attempts(&place(first), &place(second)))
}

/// As `sum_v2.py`, `sum_2.py` and `final/sum.py` have, beside `sum.py`.
fn has_later_name(naming: &Naming, path: &str, earlier: &str) -> bool {
    let order = |path: &str| (naming.version(path), numbers(stem(path)));
    path != earlier
        && naming.unversioned(path) == naming.unversioned(earlier)
        && order(path) > order(earlier)
}

/// As `sum.py` and `001/sum.py` are: versions, but nothing says which is the later.
fn is_same_name_elsewhere(naming: &Naming, first: &Ranked<'_>, second: &Ranked<'_>) -> bool {
    let first = &first.candidate.name;
    let second = &second.candidate.name;
    base_name(first) == base_name(second) && naming.unversioned(first) == naming.unversioned(second)
}

fn is_copy(first: &Ranked<'_>, second: &Ranked<'_>) -> bool {
    let content = first.candidate.item.head(MAX_COMPARED_BYTES);
    (content.len() as u64) < MAX_COMPARED_BYTES
        && content == second.candidate.item.head(MAX_COMPARED_BYTES)
}
