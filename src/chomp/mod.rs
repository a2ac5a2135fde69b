//! Chomp: who wins from a bitten chocolate bar.
//!
//! [`solve`] settles what it can by a [`closed_form`], and groups the rest into shapes. For each
//! shape whose [`cost`] is within the budget, a [`sweep`] finds the P-positions inside it. The tests
//! hold the sweep to a plain `sieve`, and both to a `brute_force` and to `published` figures.

mod bits;
#[cfg(test)]
mod brute_force;
mod check;
mod closed_form;
mod cost;
mod explain;
mod generate;
mod parents;
mod parse;
mod position;
#[cfg(test)]
mod published;
mod ranking;
mod row;
mod search_space;
#[cfg(test)]
mod sieve;
mod solve;
mod survey;
mod sweep;

pub use survey::{count, survey};

use crate::explanation::Explanation;
use crate::puzzle::{
    Budget, GeneratedTest, InputError, Judgement, Puzzle, SearchSpace, SolveError, TestGroup,
};

pub struct Chomp;

impl Puzzle for Chomp {
    fn name(&self) -> &'static str {
        "chomp"
    }

    fn groups(&self) -> &'static [TestGroup] {
        &generate::GROUPS
    }

    fn generate(&self, seed: u64) -> anyhow::Result<Vec<GeneratedTest>> {
        generate::tests(seed)
    }

    fn tidy(&self, input: &str) -> Result<String, InputError> {
        Ok(parse::queries(input)?.iter().map(parse::Query::tidy).collect())
    }

    fn solve(&self, input: &str, budget: &Budget) -> Result<String, SolveError> {
        let outcomes = solve::outcomes(&parse::queries(input)?, budget)?;
        Ok(outcomes.into_iter().map(position::Outcome::line).collect())
    }

    fn check(&self, input: &str, answer: &str, output: &[u8]) -> anyhow::Result<Judgement> {
        check::check(&parse::queries(input)?, answer, output)
    }

    fn explain(&self, input: &str, budget: &Budget) -> Result<Explanation, SolveError> {
        explain::explain(&parse::queries(input)?, budget)
    }

    fn search_space(&self) -> &dyn SearchSpace {
        self
    }
}
