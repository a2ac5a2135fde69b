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

/// How a file stands among the others for its problem.
#[derive(Default)]
struct Standing {
    /// How many files are later versions of it.
    later_count: usize,
    /// False if it names the problem and no later version does. It is then judged as a rival.
    is_surely_replaced: bool,
    /// Whether it does not name the problem, and a program in the same folder does.
    has_named_neighbour: bool,
}

impl Standing {
    fn of(naming: &Naming, rule: Option<Attempts>, file: &Ranked<'_>, all: &[Ranked<'_>]) -> Self {
        let mut standing = Self::default();
        for other in all {
            let batch = other.candidate.item.batch;
            if (rule.is_some() || batch == Batch::Added) && is_later_version(naming, other, file) {
                standing.later_count += 1;
                standing.is_surely_replaced |= !other.is_unnamed_beside(file);
            }
            standing.has_named_neighbour |= file.is_unnamed_beside(other)
                && batch == file.candidate.item.batch
                && other.candidate.folder() == file.candidate.folder();
        }
        standing
    }
}

/// `ranked` has the likeliest entry first. With no rule, only the teacher's own files replace any.
pub fn sort<'a>(naming: &Naming, rule: Option<Attempts>, ranked: Vec<Ranked<'a>>) -> Sorted<'a> {
    let standings: Vec<Standing> =
        ranked.iter().map(|file| Standing::of(naming, rule, file, &ranked)).collect();
    // Names can contradict each other, and then no file is the latest.
    if standings.iter().all(|standing| standing.later_count > 0) {
        return Sorted { current: ranked, ..Sorted::default() };
    }

    let mut files: Vec<(Standing, Ranked<'a>)> = standings.into_iter().zip(ranked).collect();
    files.sort_by_key(|(standing, _)| standing.later_count);

    let mut sorted = Sorted::default();
    for (standing, file) in files {
        let Some(entry) = sorted.current.first() else {
            sorted.current.push(file);
            continue;
        };
        let is_twin = rule.is_some() && is_same_name_elsewhere(naming, &file, entry);
        let item = file.candidate.item;
        let is_same_upload = item.batch == entry.candidate.item.batch;
        let is_in_other_attempt = is_same_upload
            && compare_attempts(&item.name, &entry.candidate.item.name) != Ordering::Equal;
        let is_attempt = is_twin || is_in_other_attempt || is_later_version(naming, entry, &file);
        let is_other_exercise = is_same_upload && standing.has_named_neighbour;
        let may_count = !is_other_exercise && file.may_count_beside(entry, naming);

        if rule == Some(Attempts::Best) && is_attempt && may_count {
            sorted.competing.push(file);
        } else if rule == Some(Attempts::Best) && !is_attempt {
            sorted.current.push(file);
        } else if standing.is_surely_replaced || (is_twin && is_copy(&file, entry)) {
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
    if file.may_be_other_exercise_than(earlier) && !earlier_item.is_replaced() {
        return false;
    }
    if item.batch != earlier_item.batch {
        let are_executables =
            [file, earlier].iter().all(|one| one.candidate.language.is_executable());
        let can_stand_for_it =
            file.can_stand_for(earlier) || (are_executables && !file.is_test_or_draft());
        return item.batch > earlier_item.batch && can_stand_for_it;
    }
    match compare_attempts(&item.name, &earlier_item.name) {
        Ordering::Greater => file.can_stand_for(earlier),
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

/// As `sum_v2.py`, `sum_2.py` and `final/sum.py` have, beside `sum.py`. `sum_old.py` is earlier.
fn has_later_name(naming: &Naming, path: &str, earlier: &str) -> bool {
    let order = |path: &str| (!is_test_or_draft(path), naming.version(path), numbers(stem(path)));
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
