//! Which problem each program is for, and which of several programs is the entry.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::candidate::Candidate;
use super::classify::Classifier;
use super::companions::{self, Neighbours};
use super::item::Batch;
use super::naming::{Mention, Naming, PathPart, is_test_or_draft, numbers};
use super::numbered::{differ_only_in_numbers, is_in_later_attempt};
use super::reason::Reason;
use super::version::Version;
use crate::files::{base_name, stem};

/// Why a file is counted for a problem, from the most certain reason to the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Basis {
    FileName,
    FolderName,
    /// It imports a module that is named for the problem.
    Module,
    /// Only one problem is graded, or a folder around the hand-in is named for the problem.
    Assumed,
}

/// What counts against a file, the most serious first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Flaws {
    is_assumed: bool,
    is_executable: bool,
    is_module: bool,
    is_test_or_draft: bool,
}

pub struct Ranked<'a> {
    pub candidate: &'a Candidate<'a>,
    pub basis: Basis,
    pub version: Version,
    /// How many of the other files replace it, from later numbered folders.
    pub later_attempts: usize,
    /// Whether its name could be that of any problem's entry, as `main.py` could and `product.py`
    /// could not, and its author has no work for another problem.
    is_plausible: bool,
    flaws: Flaws,
}

/// The file with the smallest key is the entry. The fields are compared from first to last.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct SortKey<'a> {
    later_attempts: usize,
    flaws: Flaws,
    version: Reverse<Version>,
    basis: Basis,
    /// The usual names are the problem's own and `main`.
    has_unusual_name: bool,
    is_not_called_solution: bool,
    folder_depth: usize,
    /// `sum_3.py` comes before `sum_2.py`.
    numbers: Reverse<Vec<u64>>,
    is_notebook: bool,
    path: &'a str,
}

impl<'a> Ranked<'a> {
    /// Whether the author could have meant this file instead of `entry`.
    pub fn is_rival_of(&self, entry: &Self) -> bool {
        self.candidate.has_entry_point() && self.flaws.is_executable == entry.flaws.is_executable
    }

    /// Whether only its folder ties it to the entry's problem, as with `sum/ex2.py` beside
    /// `sum/sum.py`.
    pub fn may_be_for_another_problem(&self, entry: &Self) -> bool {
        self.basis == Basis::FolderName
            && entry.basis == Basis::FileName
            && self.has_same_flaws_as(entry)
            && self.later_attempts == 0
    }

    /// If so, only the details of their names decide between the two.
    pub fn has_same_flaws_as(&self, entry: &Self) -> bool {
        self.flaws == entry.flaws
    }

    pub fn is_test_or_draft(&self) -> bool {
        self.flaws.is_test_or_draft
    }

    /// A file of the same name counts even without a `main`, which a last attempt may have lost.
    pub fn replaces(&self, earlier: &Self) -> bool {
        let name = &self.candidate.name;
        let earlier_name = &earlier.candidate.name;
        // `week2/product.c` is no attempt at `week1/sum.c`.
        if self.is_unnamed_beside(earlier) {
            return false;
        }
        is_in_later_attempt(name, earlier_name) && self.can_stand_for(earlier)
    }

    /// Whether `other` names the problem, and this file does not.
    pub fn is_unnamed_beside(&self, other: &Self) -> bool {
        self.flaws.is_assumed && !other.flaws.is_assumed
    }

    pub fn may_be_other_exercise_than(&self, other: &Self) -> bool {
        self.is_unnamed_beside(other) && !self.is_plausible
    }

    fn is_program(&self) -> bool {
        !self.flaws.is_executable && !self.flaws.is_module && !self.flaws.is_test_or_draft
    }

    /// Whether it is a program in its own right, or has the name of `other`.
    pub fn can_stand_for(&self, other: &Self) -> bool {
        let names = [self, other].map(|file| base_name(&file.candidate.name));
        self.is_program() || differ_only_in_numbers(names[0], names[1])
    }

    /// Whether another attempt may earn the grade. `sum_old.py` may, and `test_sum.py` may not.
    pub fn may_count_beside(&self, entry: &Self, naming: &Naming) -> bool {
        let is_test = self.is_test_or_draft()
            && is_test_or_draft(&naming.unversioned(&self.candidate.name).join("_"));
        let is_like_entry = if self.flaws.is_executable {
            entry.flaws.is_executable
        } else {
            !self.flaws.is_module
        };
        self.can_stand_for(entry) || (is_like_entry && !is_test)
    }

    pub fn has_no_more_flaws_than(&self, other: &Self) -> bool {
        self.flaws <= other.flaws
    }

    fn sort_key(&self, naming: &Naming) -> SortKey<'a> {
        let Candidate { item, name, .. } = self.candidate;
        let stem = stem(name);
        let lower_stem = stem.to_lowercase();
        let is_main = ["main", "__main__"].contains(&lower_stem.as_str());

        SortKey {
            later_attempts: self.later_attempts,
            flaws: self.flaws,
            version: Reverse(self.version),
            basis: self.basis,
            has_unusual_name: !naming.is_problem_name(stem) && !is_main,
            is_not_called_solution: !lower_stem.contains("sol"),
            folder_depth: companions::folder_depth(name),
            numbers: Reverse(numbers(stem)),
            is_notebook: item.is_notebook(),
            path: &item.path,
        }
    }
}

/// Gives each problem's candidates, the best first. A candidate that is for no graded problem is
/// added to `reasons`. `context` is the names of the folders around the candidates.
pub fn rank<'a>(
    classifier: &Classifier<'_>,
    candidates: &'a [Candidate<'a>],
    context: &[String],
    reasons: &mut BTreeMap<String, Reason>,
) -> BTreeMap<usize, Vec<Ranked<'a>>> {
    let naming = &classifier.naming;
    let clues = Clues::new(naming, candidates, context);
    let mut by_problem: BTreeMap<usize, Vec<Ranked<'_>>> = BTreeMap::new();

    for candidate in candidates {
        let path = &candidate.item.path;
        let Some(Guess { problem, basis }) = clues.problem_of(candidate) else {
            let could_be_entry = clues.is_standalone_source(candidate);
            reasons.insert(path.clone(), Reason::NoProblem { could_be_entry });
            continue;
        };

        match problem {
            Mention::Graded(problem) if classifier.is_ignored_for(problem, candidate.item) => {
                reasons.insert(path.clone(), Reason::NoProblem { could_be_entry: true });
            }
            Mention::Graded(problem) => {
                let flaws = Flaws {
                    is_assumed: basis == Basis::Assumed,
                    is_executable: candidate.language.is_executable(),
                    is_module: !clues.is_standalone(candidate),
                    is_test_or_draft: is_test_or_draft(&candidate.name),
                };
                let version = naming.version(&candidate.name);
                let is_plausible = basis == Basis::Assumed
                    && !clues.any_file_names_another_problem
                    && naming.is_generic(stem(&candidate.name));
                let ranked =
                    Ranked { candidate, basis, version, later_attempts: 0, is_plausible, flaws };
                by_problem.entry(problem).or_default().push(ranked);
            }
            Mention::Other(name) => {
                reasons.insert(path.clone(), Reason::OtherProblem(name.to_owned()));
            }
            Mention::OtherExercise => {
                reasons.insert(path.clone(), Reason::OtherExercise);
            }
        }
    }

    for files in by_problem.values_mut() {
        trust_added_files(files);
        count_later_attempts(files);
        files.sort_by_cached_key(|file| file.sort_key(naming));
    }
    by_problem
}

/// The teacher means what they add to count. So `draft` or `test` in a name only decides among the
/// added programs.
fn trust_added_files(files: &mut [Ranked<'_>]) {
    let is_added = |file: &Ranked<'_>| file.candidate.item.batch == Batch::Added;
    let has_source = files.iter().any(|file| is_added(file) && !file.flaws.is_executable);
    let is_better = |file: &Ranked<'_>| {
        if has_source { file.is_program() } else { !file.is_test_or_draft() }
    };
    if files.iter().any(|file| is_added(file) && is_better(file)) {
        return;
    }

    for file in files.iter_mut().filter(|file| is_added(file)) {
        file.flaws.is_test_or_draft = false;
    }
}

fn count_later_attempts(files: &mut [Ranked<'_>]) {
    for index in 0..files.len() {
        let later = files.iter().filter(|other| other.replaces(&files[index])).count();
        files[index].later_attempts = later;
    }
}

/// The problem that a file is taken to be for, and why.
struct Guess<'a> {
    problem: Mention<'a>,
    basis: Basis,
}

/// What one contestant's files, seen together, say about their problems.
struct Clues<'a> {
    naming: &'a Naming,
    candidates: &'a [Candidate<'a>],
    standalone_paths: BTreeSet<&'a str>,
    any_file_names_a_problem: bool,
    any_module_names_a_problem: bool,
    /// One that is not being graded.
    any_file_names_another_problem: bool,
    /// The problem of a file that has no other clue.
    assumed_problem: Option<usize>,
}

impl<'a> Clues<'a> {
    fn new(naming: &'a Naming, candidates: &'a [Candidate<'a>], context: &[String]) -> Self {
        let standalone_paths: BTreeSet<&str> = companions::standalone_programs(candidates)
            .iter()
            .map(|program| program.item.path.as_str())
            .collect();

        let mut any_file_names_a_problem = false;
        let mut any_module_names_a_problem = false;
        let mut any_file_names_another_problem = false;
        for candidate in candidates {
            if let Some(mention) = naming.mention_in(&candidate.name) {
                any_file_names_another_problem |= !matches!(mention.problem, Mention::Graded(_));
                any_file_names_a_problem = true;
                if !standalone_paths.contains(candidate.item.path.as_str()) {
                    any_module_names_a_problem = true;
                }
            }
        }

        let mut assumed_problem = naming.only_problem();
        if assumed_problem.is_none() && !any_file_names_a_problem {
            assumed_problem = naming.first_graded_problem(context);
        }

        Self {
            naming,
            candidates,
            standalone_paths,
            any_file_names_a_problem,
            any_module_names_a_problem,
            any_file_names_another_problem,
            assumed_problem,
        }
    }

    fn is_standalone(&self, candidate: &Candidate<'_>) -> bool {
        self.standalone_paths.contains(candidate.item.path.as_str())
    }

    fn is_standalone_source(&self, candidate: &Candidate<'_>) -> bool {
        self.is_standalone(candidate) && !candidate.language.is_executable()
    }

    fn problem_of(&self, candidate: &Candidate<'_>) -> Option<Guess<'a>> {
        if let Some(mention) = self.naming.mention_in(&candidate.name) {
            let basis = match mention.part {
                PathPart::FileName => Basis::FileName,
                PathPart::FolderName => Basis::FolderName,
            };
            return Some(Guess { problem: mention.problem, basis });
        }

        if self.any_module_names_a_problem
            && self.is_standalone(candidate)
            && let Some(problem) = self.problem_of_modules(candidate)
        {
            return Some(Guess { problem, basis: Basis::Module });
        }

        // Beside files that name their problem, only a whole program is worth a guess.
        if self.any_file_names_a_problem && !self.is_standalone_source(candidate) {
            return None;
        }
        Some(Guess { problem: Mention::Graded(self.assumed_problem?), basis: Basis::Assumed })
    }

    /// The problem that the modules of `program` are named for, if they agree. For example, a
    /// `main.py` that imports `chomp.py` is for `chomp`.
    fn problem_of_modules(&self, program: &Candidate<'_>) -> Option<Mention<'a>> {
        let same_language: Vec<Candidate<'_>> = self
            .candidates
            .iter()
            .filter(|file| file.language.id == program.language.id)
            .cloned()
            .collect();
        let modules = companions::needed_by(program, &same_language, Neighbours::SameAuthor);

        let mut mentions = modules.iter().filter_map(|module| self.naming.mention_in(&module.name));
        let first = mentions.next()?.problem;
        if mentions.all(|mention| mention.problem == first) { Some(first) } else { None }
    }
}
