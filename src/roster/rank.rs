//! Which problem each program is for, and which of several is the entry.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::companions::{self, Candidate};
use super::naming::{Mention, Naming, Version, is_test_or_draft, numbers};
use super::reason::Reason;
use crate::files::stem;

/// How a file came to be counted for a problem, the surest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Basis {
    FileName,
    FolderName,
    /// It takes in a module that is named for the problem.
    Module,
    Assumed,
}

/// What counts against a file, the gravest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Flaws {
    is_executable: bool,
    is_module: bool,
    is_assumed: bool,
    is_test_or_draft: bool,
}

pub struct Ranked<'a> {
    pub candidate: &'a Candidate<'a>,
    pub basis: Basis,
    pub version: Version,
    flaws: Flaws,
}

impl Ranked<'_> {
    /// Whether the author could have meant it instead.
    pub fn is_rival_of(&self, entry: &Self) -> bool {
        self.candidate.has_entry_point() && self.flaws.is_executable == entry.flaws.is_executable
    }

    /// Whether only its folder ties it to the entry's problem, as with `sum/ex2.py` beside `sum/sum.py`.
    pub fn may_be_for_another_problem(&self, entry: &Self) -> bool {
        (self.basis, entry.basis) == (Basis::FolderName, Basis::FileName)
            && self.has_same_flaws_as(entry)
    }

    /// Only the details of their names part the two.
    pub fn has_same_flaws_as(&self, entry: &Self) -> bool {
        self.flaws == entry.flaws
    }

    pub fn is_test_or_draft(&self) -> bool {
        self.flaws.is_test_or_draft
    }
}

/// Each problem's candidates, the best first. The others get a reason. `context` is the names of
/// the folders around them.
pub fn rank<'a>(
    naming: &Naming,
    candidates: &'a [Candidate<'a>],
    context: &[String],
    reasons: &mut BTreeMap<String, Reason>,
) -> BTreeMap<usize, Vec<Ranked<'a>>> {
    let stand_alone: BTreeSet<&str> = companions::standalone_programs(candidates)
        .iter()
        .map(|it| it.item.path.as_str())
        .collect();
    let named = || candidates.iter().filter(|it| naming.mention_in(&it.name).is_some());
    let any_is_named = named().next().is_some();
    let has_named_module = named().any(|it| !stand_alone.contains(&*it.item.path));
    let assumed = naming
        .only_problem()
        .or_else(|| naming.first_graded_problem(context).filter(|_| !any_is_named));
    let mut ranked: BTreeMap<usize, Vec<Ranked<'_>>> = BTreeMap::new();
    for candidate in candidates {
        let path = &candidate.item.path;
        let (starts, is_executable) =
            (stand_alone.contains(path.as_str()), candidate.language.is_executable());
        let is_program = starts && !is_executable;
        let by_name = naming.mention_in(&candidate.name).map(|(mention, is_own)| {
            (mention, if is_own { Basis::FileName } else { Basis::FolderName })
        });
        let by_module = || Some((named_module(naming, candidate, candidates)?, Basis::Module));
        let by_default = assumed
            .filter(|_| !any_is_named || is_program)
            .map(|it| (Mention::Graded(it), Basis::Assumed));
        let is_test_or_draft = is_test_or_draft(&candidate.name);
        match by_name.or_else(|| (starts && has_named_module).then(by_module)?).or(by_default) {
            Some((Mention::Graded(problem), basis)) => {
                let flaws = Flaws {
                    is_executable,
                    is_module: !starts,
                    is_assumed: basis == Basis::Assumed,
                    is_test_or_draft,
                };
                let version = naming.version(&candidate.name);
                ranked.entry(problem).or_default().push(Ranked {
                    candidate,
                    basis,
                    version,
                    flaws,
                });
            }
            Some((Mention::Other(other), _)) => {
                drop(reasons.insert(path.clone(), Reason::OtherProblem(other.to_owned())))
            }
            None => {
                drop(reasons.insert(path.clone(), Reason::NoProblem { could_be_entry: is_program }))
            }
        }
    }
    for own in ranked.values_mut() {
        own.sort_by_cached_key(|&Ranked { candidate, basis, version, flaws }| {
            let (name, stem) = (&candidate.name, stem(&candidate.name));
            let is_usual = naming.is_problem_name(stem)
                || ["main", "__main__"].contains(&&*stem.to_lowercase());
            let is_solution = stem.to_lowercase().contains("sol");
            let details = (
                !is_usual,
                !is_solution,
                name.split('/').count(),
                Reverse(numbers(stem)),
                candidate.item.is_notebook(),
            );
            (flaws.is_assumed, flaws, Reverse(version), basis, details, &candidate.item.path)
        });
    }
    ranked
}

/// The one problem after which the files that `program` takes in are named.
fn named_module<'n>(
    naming: &'n Naming,
    program: &Candidate<'_>,
    others: &[Candidate<'_>],
) -> Option<Mention<'n>> {
    let same = others.iter().filter(|it| it.language.id == program.language.id);
    let same: Vec<Candidate<'_>> =
        same.map(|it| Candidate::new(it.item, (it.name.clone(), it.language.clone()))).collect();
    let modules = companions::needed_by(program, &same, true);
    let mut mentions = modules.iter().filter_map(|it| Some(naming.mention_in(&it.name)?.0));
    mentions.next().filter(|first| mentions.all(|other| other == *first))
}
