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
use crate::puzzles::{Budget, Extras, GeneratedTest, InputError, Puzzle, SolveError, TestGroup};
use crate::ruling::Ruling;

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

    fn check(&self, input: &str, answer: &str, output: &[u8]) -> anyhow::Result<Ruling> {
        check::check(&parse::queries(input)?, answer, output)
    }
}

impl Extras for Chomp {
    fn explain(&self, input: &str, budget: &Budget) -> Result<Explanation, SolveError> {
        explain::explain(&parse::queries(input)?, budget)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rng::Rng;

    #[test]
    #[ignore = "slow without optimisation; .ci/run runs it"]
    fn extreme_positions_are_explained_as_solved_or_refused() {
        let lengths = [0, 1, 1, 2, 2, 3, 5, 14, 65, 513, 70_000, 999_999_999, 1_000_000_000];
        let budget = Budget { memory_mib: 16, work: 0.02 };
        let mut rng = Rng::new(0, "extremes");
        for _ in 0..300 {
            let mut rows = Vec::new();
            for _ in 0..rng.between(1, 3) {
                let repeats = [1, 1, 1, 2, 40, 3000][rng.below(6)];
                rows.extend(std::iter::repeat_n(lengths[rng.below(lengths.len())], repeats));
            }
            rows.sort_unstable();
            let input = position::Position::new(rows.into_iter().rev()).line(0);
            match (Chomp.solve(&input, &budget), Chomp.explain(&input, &budget)) {
                (Ok(answer), Ok(explanation)) => {
                    let claim = format!(" is {}", answer.trim());
                    assert!(format!("{:?}", explanation[0]).contains(&claim), "{input}");
                }
                (Err(SolveError::TooLarge(_)), Err(SolveError::TooLarge(_))) => {}
                other => panic!("{input} gave {other:?}"),
            }
        }
    }
}
