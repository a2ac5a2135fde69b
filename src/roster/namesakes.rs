//! Contestants, or their files, whose names are the same or nearly the same.

use std::collections::{BTreeMap, BTreeSet};

use super::naming::Naming;
use super::version::Version;
use super::work::Work;
use crate::files::stem;
use crate::notice::{Class, Notice};

/// Joins the parts of one contestant's work that were given separately, and renames different
/// contestants who share a name. The result is sorted by name.
pub fn join_or_rename(works: Vec<Work>) -> Vec<Work> {
    let mut by_name: BTreeMap<String, Vec<Work>> = BTreeMap::new();
    for work in works {
        let namesakes = by_name.entry(work.contestant.name.clone()).or_default();
        match namesakes.iter_mut().find(|earlier| can_join(earlier, &work)) {
            Some(earlier) => join(earlier, work),
            None => namesakes.push(work),
        }
    }

    let mut by_unique_name: BTreeMap<String, Work> = BTreeMap::new();
    for (shared_name, namesakes) in by_name {
        let names = distinct_names(&shared_name, &namesakes);
        for (mut work, mut name) in namesakes.into_iter().zip(names) {
            while by_unique_name.contains_key(&name) {
                name.push('+');
            }
            set_name(&mut work, &name);
            by_unique_name.insert(name, work);
        }
    }
    by_unique_name.into_values().collect()
}

/// Whether two works with one name are by one person, and for different problems.
fn can_join(earlier: &Work, later: &Work) -> bool {
    let is_same_person = later.contestant.id.is_some() || earlier.origin == later.origin;
    let share_a_problem =
        later.submissions.keys().any(|problem| earlier.submissions.contains_key(problem));
    is_same_person && !share_a_problem
}

fn join(earlier: &mut Work, later: Work) {
    earlier.submissions.extend(later.submissions);
    earlier.ignored.extend(later.ignored);
    for (problem, files) in later.unjudged {
        earlier.unjudged.entry(problem).or_default().extend(files);
    }
    earlier.contestant.late |= later.contestant.late;
}

/// Adds to the name where each work came from, as in `kiwi (monday)` and `kiwi (friday)`.
fn distinct_names(name: &str, namesakes: &[Work]) -> Vec<String> {
    if namesakes.len() == 1 {
        return vec![name.to_owned()];
    }

    // If one argument led to two of them, only the paths of their entries differ.
    let share_an_argument = namesakes.windows(2).any(|pair| pair[0].given == pair[1].given);
    let mut names = Vec::new();
    for work in namesakes {
        let place = match work.submissions.values().next() {
            Some(chosen) if share_an_argument => chosen.path.clone(),
            _ => work.given.display().to_string(),
        };
        names.push(format!("{name} ({place})"));
    }
    names
}

fn set_name(work: &mut Work, name: &str) {
    work.contestant.name = name.to_owned();
    for ignored in &mut work.ignored {
        ignored.contestant = Some(name.to_owned());
    }
}

/// Warns of a contestant such as `kiwi_v2` beside `kiwi`, who may be the same person.
pub fn warn_of_later_versions(works: &[Work], naming: &Naming, notices: &mut Vec<Notice>) {
    let names_without_id: BTreeSet<&str> = works
        .iter()
        .filter(|work| work.contestant.id.is_none())
        .map(|work| work.contestant.name.as_str())
        .collect();

    for name in &names_without_id {
        let Some(last_separator) = name.rfind([' ', '_', '-', '(']) else { continue };
        let other = name[..last_separator].trim_end();
        if names_without_id.contains(other) && naming.version(name) != Version::default() {
            let notice = Class::MayBeLaterVersion { name: name.to_string(), other: other.into() };
            notices.push(notice.into());
        }
    }
}

/// Warns if `product.c` counts for `sum`, though others hand in a `product.c` beside their `sum.c`.
pub fn warn_of_other_exercises(works: &[Work], naming: &Naming, notices: &mut Vec<Notice>) {
    let names_problem = |path: &str| naming.mention_in(path).is_some();
    let submissions = || works.iter().flat_map(|work| work.submissions.values());

    let mut other_programs = BTreeSet::new();
    for chosen in submissions().filter(|chosen| names_problem(&chosen.path)) {
        other_programs.extend(chosen.rivals.iter().map(|rival| stem(&rival.path).to_lowercase()));
    }

    for chosen in submissions().filter(|chosen| chosen.pinned_as.is_none()) {
        let name = stem(&chosen.path);
        let could_be_any_program = naming.is_generic(name) && !name.contains(char::is_numeric);
        if other_programs.contains(&name.to_lowercase())
            && !names_problem(&chosen.path)
            && !could_be_any_program
        {
            notices.push(Class::MayBeOtherExercise { path: chosen.path.clone() }.into());
        }
    }
}
