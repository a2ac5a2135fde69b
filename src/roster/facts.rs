//! What is known of one file, as a possible solution to one problem.

use std::cmp::Reverse;

use super::companions::folder_depth;
use super::item::Item;
use super::naming::Naming;
use super::numbered::Numbered;
use super::reason::Reason;
use super::vocabulary::{is_test_or_draft, numbers};
use super::when::When;
use crate::files::stem;

pub struct Facts {
    pub claim: Claim,
    pub role: Role,
    pub runnable: Result<(), Reason>,
    pub when: When,
    pub purpose: Purpose,
    pub stem: Numbered,
    pub details: Details,
}

/// Why a file may be for the problem, from the most certain reason to the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Claim {
    Pinned,
    FileName,
    FolderName,
    /// It imports a module that is named for the problem.
    Module,
    /// As `main.py`: it could be any problem's entry.
    GeneralName,
    /// As `product.py`, when only `sum` is graded.
    OtherName,
    /// It is a sign of work, if there is nothing better.
    Remote,
}

/// From the likeliest solution to the least likely.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Program,
    /// A source that does not run alone.
    Module,
    Executable,
    /// It may hold code or show that there was some, as `sum.pdf` and `sum.c.bak` do.
    Document,
    /// A source with nothing but comments.
    Template,
    /// As `sum.md`.
    Data,
}

/// What the name says that it is for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Purpose {
    Solution,
    /// As `sum_old.py`.
    Draft,
    /// As `test_sum.py` or `gen.py`.
    Test,
}

/// They only break a tie. The smallest wins, and the fields are compared from first to last.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Details {
    /// The usual names are the problem's own and `main`.
    has_unusual_name: bool,
    is_not_called_solution: bool,
    folder_depth: usize,
    numbers: Reverse<Vec<u64>>,
    is_notebook: bool,
    path: String,
}

impl Facts {
    /// `name` is the item's, without what a browser has added.
    pub fn new(
        naming: &Naming,
        (item, name): (&Item, &str),
        claim: Claim,
        role: Role,
        runnable: Result<(), Reason>,
    ) -> Self {
        let purpose = if !is_test_or_draft(name) {
            Purpose::Solution
        } else if is_test_or_draft(&naming.unversioned(name).join("_")) {
            Purpose::Test
        } else {
            Purpose::Draft
        };

        let stem = stem(name);
        let lower_stem = stem.to_lowercase();
        let is_main = ["main", "__main__"].contains(&lower_stem.as_str());
        let details = Details {
            has_unusual_name: !naming.is_problem_name(stem) && !is_main,
            is_not_called_solution: !lower_stem.contains("sol"),
            folder_depth: folder_depth(name),
            numbers: Reverse(numbers(stem)),
            is_notebook: item.is_notebook(),
            path: item.path.clone(),
        };
        let when = When::of(naming, name, item.batch);
        Self { claim, role, runnable, when, purpose, stem: Numbered::of(stem), details }
    }

    pub fn is_named(&self) -> bool {
        self.claim < Claim::GeneralName
    }

    pub fn hides_files(&self) -> bool {
        self.runnable.as_ref().is_err_and(Reason::hides_files)
    }
}
