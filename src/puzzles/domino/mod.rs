//! Solitaire Domino: lay every stone of a set, where a double has three sides.
//!
//! Nothing rests on the [`solver`] alone. An order is confirmed by [`check`], and a `false` by
//! counting its [`obstruction`]. `docs/domino.md` gives the reasoning behind all three.

mod answer;
mod attach;
mod census;
mod check;
mod draw;
mod explain;
mod generate;
mod input;
mod obstruction;
mod search;
mod shapes;
mod solver;
mod stone;
mod table;
#[cfg(test)]
mod tests;

use anyhow::Context;

use crate::explanation::Explanation;
use crate::puzzles::{Budget, Extras, GeneratedTest, InputError, Puzzle, SolveError, TestGroup};
use crate::ruling::Ruling;
use answer::Answer;
use check::Fault;
use stone::Stone;

/// A generous bound on the solver's memory.
const BYTES_PER_STONE: u64 = 200;

pub struct Domino;

impl Puzzle for Domino {
    fn name(&self) -> &'static str {
        "domino"
    }

    fn groups(&self) -> &'static [TestGroup] {
        &generate::GROUPS
    }

    fn generate(&self, seed: u64) -> anyhow::Result<Vec<GeneratedTest>> {
        generate::tests(seed)
    }

    fn tidy(&self, input: &str) -> Result<String, InputError> {
        Ok(input::write(&input::parse(input)?))
    }

    fn solve(&self, input: &str, budget: &Budget) -> Result<String, SolveError> {
        let stones = parse_within(input, budget)?;
        Ok(solver::solve(&stones).map_or(Answer::Impossible, Answer::Order).to_string())
    }

    fn check(&self, input: &str, answer: &str, output: &[u8]) -> anyhow::Result<Ruling> {
        let stones = input::parse(input).context("the input is malformed")?;
        check::judge(&stones, answer, output)
    }

    fn proves_itself(&self, input: &str, output: &[u8]) -> bool {
        matches!(verify_order(input, output), Some(Ok(())))
    }

    fn has_one_right_answer(&self) -> bool {
        false
    }
}

impl Extras for Domino {
    fn explain(&self, input: &str, budget: &Budget) -> Result<Explanation, SolveError> {
        let stones = parse_within(input, budget)?;
        Ok(match solver::solve(&stones) {
            Ok(order) => explain::legal_order(&order),
            Err(obstruction) => explain::impossible(&stones, obstruction),
        })
    }

    fn explain_rejection(&self, input: &str, output: &[u8]) -> Explanation {
        match verify_order(input, output) {
            Some(Err(Fault::Stuck { table, stone })) => explain::stuck_order(&table, stone),
            _ => Explanation::new(),
        }
    }
}

/// Nothing, unless `output` is a list of stones.
fn verify_order(input: &str, output: &[u8]) -> Option<Result<(), Fault>> {
    let stones = input::parse(input).ok()?;
    let Answer::Order(order) = Answer::parse(output, stones.len()).ok()? else { return None };
    Some(check::verify(&stones, &order))
}

fn parse_within(input: &str, budget: &Budget) -> Result<Vec<Stone>, SolveError> {
    let stones = input::parse(input)?;
    let needed_mib = (stones.len() as u64 * BYTES_PER_STONE) >> 20;
    if needed_mib > budget.memory_mib {
        return Err(SolveError::TooLarge(format!(
            "{} stones need about {needed_mib} MiB, and the limit is {} MiB; --max-memory raises it",
            stones.len(),
            budget.memory_mib,
        )));
    }
    Ok(stones)
}
