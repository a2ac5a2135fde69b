//! Which problem each program is for, and which of several is the entry.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::Finder;
use super::companions::{self, Candidate};
use super::naming::{Mention, copy_number, is_aside, is_meant, stem};

/// How a file came to be counted for a problem, the surest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tie {
    FileName,
    FolderName,
    /// It takes in a module that is named for the problem.
    Module,
    Assumed,
}

pub struct Rival<'a, 'b> {
    pub candidate: &'a Candidate<'b>,
    pub tie: Tie,
    /// What counts against it, the gravest first.
    flaws: [bool; 4],
}

impl Rival<'_, '_> {
    pub fn could_replace(&self, entry: &Self) -> bool {
        let is_executable = |it: &Self| it.candidate.language.is_executable();
        self.candidate.may_start() && is_executable(self) == is_executable(entry)
    }

    /// Only the details of their names part the two.
    pub fn is_level_with(&self, entry: &Self) -> bool {
        self.flaws == entry.flaws
    }
}

impl Finder<'_> {
    pub(super) fn first_graded(&self, names: &[String]) -> Option<usize> {
        match names.iter().find_map(|name| self.naming.mention(name))? {
            Mention::Graded(problem) => Some(problem),
            Mention::Other(_) => None,
        }
    }

    /// Each problem's candidates, the best first. The others get a reason.
    pub(super) fn rank<'a, 'b>(
        &self,
        candidates: &'a [Candidate<'b>],
        context: &[String],
        reasons: &mut BTreeMap<&'b str, String>,
    ) -> BTreeMap<usize, Vec<Rival<'a, 'b>>> {
        let stand_alone: BTreeSet<&str> =
            companions::stand_alone(candidates).iter().map(|it| it.item.path.as_str()).collect();
        let named = || candidates.iter().filter(|it| self.naming.mention_in(&it.name).is_some());
        let any_is_named = named().next().is_some();
        let has_named_module = named().any(|it| !stand_alone.contains(&*it.item.path));
        let assumed = (self.naming.only_problem())
            .or_else(|| self.first_graded(context).filter(|_| !any_is_named));
        let mut ranked: BTreeMap<usize, Vec<Rival<'_, '_>>> = BTreeMap::new();
        for candidate in candidates {
            let path = candidate.item.path.as_str();
            let (starts, is_executable) =
                (stand_alone.contains(path), candidate.language.is_executable());
            let could_be_entry = !any_is_named || (starts && !is_executable);
            let by_name = self.naming.mention_in(&candidate.name).map(|(mention, is_own)| {
                (mention, if is_own { Tie::FileName } else { Tie::FolderName })
            });
            let by_module = || {
                let found =
                    (starts && has_named_module).then(|| self.named_module(candidate, candidates));
                Some((found??, Tie::Module))
            };
            let by_default =
                assumed.filter(|_| could_be_entry).map(|it| (Mention::Graded(it), Tie::Assumed));
            match by_name.or_else(by_module).or(by_default) {
                Some((Mention::Graded(problem), tie)) => {
                    let flaws =
                        [tie == Tie::Assumed, is_executable, !starts, is_aside(&candidate.name)];
                    ranked.entry(problem).or_default().push(Rival { candidate, tie, flaws });
                }
                Some((Mention::Other(other), _)) => {
                    reasons.insert(path, format!("for {other}, which is not being graded"));
                }
                None => {
                    reasons.insert(path, "its name does not say which problem it is for".into());
                }
            }
        }
        for rivals in ranked.values_mut() {
            rivals.sort_by_cached_key(|&Rival { candidate, tie, flaws }| {
                let (name, stem) = (&candidate.name, stem(&candidate.name));
                let is_usual = self.naming.is_exact(stem)
                    || ["main", "__main__"].contains(&&*stem.to_lowercase());
                let depth = name.split('/').count();
                (
                    flaws,
                    tie,
                    !is_usual,
                    !is_meant(name),
                    depth,
                    Reverse(copy_number(stem)),
                    &candidate.item.path,
                )
            });
        }
        ranked
    }

    /// The one problem after which the files that `program` takes in are named.
    fn named_module(
        &self,
        program: &Candidate<'_>,
        others: &[Candidate<'_>],
    ) -> Option<Mention<'_>> {
        let modules = companions::of(program, others, true);
        let mut mentions =
            modules.iter().filter_map(|it| Some(self.naming.mention_in(&it.name)?.0));
        mentions.next().filter(|first| mentions.all(|other| other == *first))
    }
}
