//! Shrinks a failing input of any problem, by steps that keep its shape.
//!
//! ```text
//! input ──layout──> blocks ──dimension──> counts and their items ──structure──> ways to delete
//! ```
//!
//! `chunks` chooses the items to delete, and `deletion` deletes them. When nothing can be deleted,
//! random `values` may let the deleting go on. At last the values are lowered.
//!
//! The *effort* is roughly how many inputs in a row may be tried without success. A run of the
//! programs is slow, so the effort starts low, and rises only when nothing helps.

mod chunks;
mod column;
mod deletion;
mod dimension;
mod part;
#[cfg(test)]
mod sample_formats;
mod sparse;
mod structure;
mod values;

use std::collections::HashMap;

use anyhow::Result;

use self::deletion::Deletion;
use self::structure::Structure;
use super::shape::input::{Input, Size};
use crate::fingerprint;
use crate::rng::Rng;

/// In tokens or bytes. On a larger input, a run takes longer than the start of a process.
const LARGE: usize = 5000;
/// How many inputs go to the oracle at once.
const BATCH: usize = 8;

const MIN_EFFORT: usize = 2;
/// Enough for deletions of every rank.
const FULL_EFFORT: usize = 16;

/// Perturbing gets one batch for this many bytes, since a small input has little to gain.
const BYTES_PER_BATCH: usize = 3;
const MIN_PERTURBED_BATCHES: usize = 3;
const MAX_PERTURBED_BATCHES: usize = 30;
/// How many random inputs may be made to fill one batch.
const DRAWS_PER_BATCH: usize = 20 * BATCH;
/// Half of the random inputs keep at most this many items.
const FEW_ITEMS: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub enum Outcome {
    Invalid,
    Passes,
    Fails,
}

/// Tries inputs in order, up to and including the first that fails. An error ends the shrinking.
pub type Oracle<'a> = dyn FnMut(Vec<String>) -> Result<Vec<Outcome>> + 'a;

/// What the inputs from one way to delete have been so far.
#[derive(PartialEq)]
enum History {
    OnlyInvalid { batches: usize },
    SomeValid,
}

struct Shrinker<'a, 'b> {
    oracle: &'a mut Oracle<'b>,
    /// The smallest failing input so far, and its size.
    best: Input,
    size: Size,
    /// By the fingerprint of the input.
    outcomes: HashMap<String, Outcome>,
    /// By the id of the deletion.
    history: HashMap<u64, History>,
    /// The largest value of each column of the first input.
    limits: Vec<i64>,
    rng: Rng,
}

/// Each input that the oracle finds to fail is smaller than the one before.
pub fn shrink(failing: &str, seed: u64, oracle: &mut Oracle<'_>) -> Result<()> {
    let input = Input::new(failing);
    let mut shrinker = Shrinker {
        oracle,
        size: input.size(),
        outcomes: HashMap::new(),
        history: HashMap::new(),
        limits: Structure::of(&input).columns.iter().map(|column| column.max).collect(),
        rng: Rng::new(seed, "shrink"),
        best: input,
    };
    shrinker.run()
}

impl Shrinker<'_, '_> {
    fn run(&mut self) -> Result<()> {
        let mut effort = MIN_EFFORT;
        // Once perturbing has not helped, it waits until the input has fewer tokens than this.
        let mut perturb_below = usize::MAX;
        loop {
            let size_before = self.size;
            self.delete(effort)?;

            let lost_a_tenth = self.size.bytes * 10 < size_before.bytes * 9;
            if lost_a_tenth {
                effort = MIN_EFFORT;
                continue;
            }
            if effort < FULL_EFFORT {
                effort *= 2;
                continue;
            }

            if self.delete_pair()? || (self.size.tokens < perturb_below && self.perturb()?) {
                effort = MIN_EFFORT;
                continue;
            }
            perturb_below = self.size.tokens;

            if effort < self.size.bytes {
                effort *= 4;
                continue;
            }

            self.lower()?;
            if self.size == size_before {
                return Ok(());
            }
        }
    }

    fn is_large(&self) -> bool {
        self.size.tokens > LARGE
    }

    /// The outcomes up to and including the first failure, which becomes the best input.
    /// An input that is not smaller than the best is not run, and counts as invalid.
    fn try_all(&mut self, inputs: Vec<Input>) -> Result<Vec<Outcome>> {
        let mut keys = Vec::new();
        let mut new_keys = Vec::new();
        let mut new_texts = Vec::new();
        for input in &inputs {
            if input.size() >= self.size {
                keys.push(None);
                continue;
            }
            let text = input.to_string();
            let key = fingerprint::of(&text);
            if !self.outcomes.contains_key(&key) && !new_keys.contains(&key) {
                new_keys.push(key.clone());
                new_texts.push(text);
            }
            keys.push(Some(key));
        }

        let new_outcomes = (self.oracle)(new_texts)?;
        self.outcomes.extend(new_keys.into_iter().zip(new_outcomes));

        let mut outcomes = Vec::new();
        for (input, key) in inputs.into_iter().zip(keys) {
            let known = key.and_then(|key| self.outcomes.get(&key).copied());
            let outcome = known.unwrap_or(Outcome::Invalid);
            outcomes.push(outcome);
            if outcome == Outcome::Fails {
                self.size = input.size();
                self.best = input;
                break;
            }
        }
        Ok(outcomes)
    }

    fn improves(&mut self, inputs: Vec<Input>) -> Result<bool> {
        Ok(self.try_all(inputs)?.contains(&Outcome::Fails))
    }

    fn known_outcome(&self, input: &Input) -> Option<Outcome> {
        self.outcomes.get(&fingerprint::of(input.to_string())).copied()
    }

    /// The ways to delete from the best input that have given a valid input before.
    fn proven_deletions(&self) -> Vec<Deletion> {
        let mut deletions = Structure::of(&self.best).deletions;
        deletions.retain(|deletion| self.history.get(&deletion.id) == Some(&History::SomeValid));
        deletions
    }

    /// Deletes at random, and changes the values of what is left. Says whether that helped.
    fn perturb(&mut self) -> Result<bool> {
        if self.is_large() {
            return Ok(false);
        }
        let mut deletions = self.proven_deletions();
        deletions.retain(|deletion| deletion.item_count() > 1);
        if deletions.is_empty() {
            return Ok(false);
        }

        let batches = self.size.bytes / BYTES_PER_BATCH;
        for _ in 0..batches.clamp(MIN_PERTURBED_BATCHES, MAX_PERTURBED_BATCHES) {
            let batch = self.perturbed_batch(&deletions);
            if self.improves(batch)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn perturbed_batch(&mut self, deletions: &[Deletion]) -> Vec<Input> {
        let mut batch = Vec::new();
        for _ in 0..DRAWS_PER_BATCH {
            let shorter = self.without_random_items(deletions);
            let columns = Structure::of(&shorter).columns;
            let input = values::perturbed(&shorter, &columns, &self.limits, &mut self.rng);

            let is_shorter = input.size() < self.size || shorter.size().bytes + 1 < self.size.bytes;
            if is_shorter && self.known_outcome(&input).is_none() {
                batch.push(input);
            }
            if batch.len() == BATCH {
                break;
            }
        }
        batch
    }

    /// At least one item goes, and at least one stays.
    fn without_random_items(&mut self, deletions: &[Deletion]) -> Input {
        let deletion = &deletions[self.rng.below(deletions.len())];
        let count = deletion.item_count();
        let most_kept = if self.rng.one_in(2) { count - 1 } else { FEW_ITEMS.min(count - 1) };
        let kept = self.rng.between(1, most_kept);

        let mut chosen: Vec<bool> = (0..count).map(|item| item >= kept).collect();
        self.rng.shuffle(&mut chosen);
        deletion.apply(&self.best, &chosen)
    }

    fn lower(&mut self) -> Result<()> {
        let columns = Structure::of(&self.best).columns;
        for group in values::groups(&self.best, &columns) {
            while self.improves(values::lowered(&self.best, &group))? {}
        }
        while self.improves(values::with_earlier_letters(&self.best))? {}
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Small numbers fit as counts in the most ways.
    const TEXTS: &str = "(((-?[0-4]|[ab]{1,3}|[19]000000|-?922337203685477580[78]) ){0,5}\n){0,8}";

    /// Shrinks with an oracle that calls `judge` for each input. Returns the last failing input.
    pub fn shrink_with(start: &str, mut judge: impl FnMut(&str) -> Outcome) -> String {
        let mut smallest = start.to_string();
        let mut oracle = |inputs: Vec<String>| {
            let mut outcomes = Vec::new();
            for input in inputs {
                let outcome = judge(&input);
                outcomes.push(outcome);
                if outcome == Outcome::Fails {
                    smallest = input;
                    break;
                }
            }
            Ok(outcomes)
        };
        shrink(start, 1, &mut oracle).unwrap();
        smallest
    }

    /// An array that has to end with `constant`, and then a position in it. It fails if the array
    /// has four numbers or more.
    fn judge_array(input: &str, constant: i64) -> Outcome {
        let numbers: Vec<i64> =
            input.split_whitespace().map(|word| word.parse().unwrap()).collect();
        let [length, values @ .., last, position] = &numbers[..] else {
            return Outcome::Invalid;
        };
        let is_valid = *length == values.len() as i64 + 1
            && *last == constant
            && (1..*length).contains(position);
        if !is_valid {
            Outcome::Invalid
        } else if *length >= 4 {
            Outcome::Fails
        } else {
            Outcome::Passes
        }
    }

    #[test]
    fn a_large_constant_takes_no_more_runs_than_a_small_one() {
        let runs_with = |constant: i64| {
            let mut runs = 0;
            let found = shrink_with(&format!("5\n2 66 2 3 {constant}\n2\n"), |input| {
                runs += 1;
                judge_array(input, constant)
            });
            assert_eq!(found, format!("4\n0 0 0 {constant}\n1\n"));
            runs
        };

        // More digits allow a few more tries, and the random values differ.
        let most = 2 * runs_with(100);
        for constant in [1_000_000, i64::MAX] {
            assert!(runs_with(constant) <= most, "{constant}");
        }
    }

    /// All the inputs that are tried when none of them fails.
    fn candidates(start: &str) -> Vec<String> {
        let mut tried = Vec::new();
        shrink_with(start, |input| {
            tried.push(input.to_string());
            Outcome::Passes
        });
        tried
    }

    #[test]
    fn the_vertices_of_a_huge_sparse_graph_are_numbered_without_gaps() {
        let start = "1000000000000000000 2\n7000 999999999999999999\n123456789012 7000\n";
        assert!(candidates(start).contains(&"3 2\n1 3\n2 1\n".to_string()));
    }

    #[test]
    fn a_huge_limit_is_lowered_together_with_the_numbers_below_it() {
        let start = "3 6400000000000\n5 3200000000007 6400000000000\n";
        let without_lower_half = "3 3200000000000\n1 7 3200000000000\n";
        assert!(candidates(start).contains(&without_lower_half.to_string()));
    }

    proptest! {
        #![proptest_config(crate::seeded(150))]

        /// Time and memory grow with the number of items.
        #[test]
        fn the_number_of_items_does_not_follow_a_value(text in TEXTS) {
            for deletion in Structure::of(&Input::new(&text)).deletions {
                prop_assert!(deletion.item_count() < 1000);
            }
        }

        #[test]
        fn any_text_shrinks_without_a_panic(text in TEXTS, odds in 1usize..6) {
            let mut smallest = Input::new(&text).size();
            shrink_with(&text, |input| {
                let size = Input::new(input).size();
                assert!(size < smallest, "{input:?}");
                match size.bytes % odds {
                    0 => {
                        smallest = size;
                        Outcome::Fails
                    }
                    1 => Outcome::Passes,
                    _ => Outcome::Invalid,
                }
            });
        }
    }
}
