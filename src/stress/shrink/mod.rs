//! Shrinks a failing input of any problem, by moves that keep its shape.
//!
//! ```text
//! input ──layout──> blocks ──dimension──> counts and their items ──deletion──> smaller inputs
//! ```
//!
//! Each way to delete is tried on halves, then quarters, and so on. A run of the programs is dear,
//! so the effort starts low, and doubles only when nothing helps. Then values are perturbed, to
//! get past an input from which nothing can be deleted, and at last they are lowered.

mod column;
mod deletion;
mod dimension;
#[cfg(test)]
mod sample_formats;
mod values;

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use self::deletion::{Deletion, Structure};
use super::shape::input::{Input, Size};
use crate::fingerprint;
use crate::rng::Rng;

/// In tokens. Above this, a run costs more than a process's start.
const LARGE: usize = 5000;
/// In bytes. Perturbing gets a batch for each few of them, since a small input has little to gain.
const BYTES_PER_BATCH: usize = 3;
const BATCH: usize = 8;
/// Of more items than this, pairs are too many to try.
const MAX_PAIRED: usize = 24;

#[derive(Clone, Copy, PartialEq)]
pub enum Outcome {
    Invalid,
    Passes,
    Fails,
}

/// Tries inputs in order, up to and including the first that fails. An error ends the shrinking.
pub type Oracle<'a> = dyn FnMut(Vec<String>) -> Result<Vec<Outcome>> + 'a;

struct Shrinker<'a, 'b> {
    oracle: &'a mut Oracle<'b>,
    best: Input,
    size: Size,
    known: HashMap<String, Outcome>,
    /// By a deletion's identity: how many of its inputs were invalid, unless one was valid.
    rejections: HashMap<u64, Option<usize>>,
    /// The largest values of the first input's columns.
    extremes: Vec<i64>,
    rng: Rng,
}

/// Each input that the oracle finds to fail is smaller than the one before.
pub fn shrink(failing: &str, seed: u64, oracle: &mut Oracle<'_>) -> Result<()> {
    let best = Input::new(failing);
    let extremes = Structure::of(&best).columns.iter().map(|column| column.most).collect();
    let (known, rejections, rng) = (HashMap::new(), HashMap::new(), Rng::new(seed, "shrink"));
    Shrinker { oracle, size: best.size(), best, known, rejections, extremes, rng }.run()
}

impl Shrinker<'_, '_> {
    fn run(&mut self) -> Result<()> {
        let (mut effort, mut perturbed_at) = (2, usize::MAX);
        loop {
            let before = self.size;
            self.delete(effort)?;
            if self.size.bytes * 10 < before.bytes * 9 {
                effort = 2;
            } else if effort < 16 {
                effort *= 2;
            } else if self.delete_pair()? || (self.size.tokens < perturbed_at && self.perturb()?) {
                effort = 2;
            } else if effort < self.size.bytes {
                (effort, perturbed_at) = (effort * 4, self.size.tokens);
            } else {
                perturbed_at = self.size.tokens;
                self.lower()?;
                if self.size == before {
                    return Ok(());
                }
            }
        }
    }

    /// The outcomes up to and including the first failure, which becomes the best input.
    fn try_all(&mut self, inputs: Vec<Input>) -> Result<Vec<Outcome>> {
        let (mut keys, mut unknown, mut asked) = (Vec::new(), Vec::new(), Vec::new());
        for input in &inputs {
            let text = (input.size() < self.size).then(|| input.to_string());
            let key = text.as_ref().map(fingerprint::of);
            if let Some((text, key)) = text
                .zip(key.clone())
                .filter(|(_, key)| !self.known.contains_key(key) && !asked.contains(key))
            {
                unknown.push(text);
                asked.push(key);
            }
            keys.push(key);
        }
        self.known.extend(asked.into_iter().zip((self.oracle)(unknown)?));
        let mut outcomes = Vec::new();
        for (input, key) in inputs.into_iter().zip(keys) {
            outcomes.push(
                key.and_then(|key| self.known.get(&key).copied()).unwrap_or(Outcome::Invalid),
            );
            if outcomes.last() == Some(&Outcome::Fails) {
                (self.size, self.best) = (input.size(), input);
                break;
            }
        }
        Ok(outcomes)
    }

    fn improves(&mut self, inputs: Vec<Input>) -> Result<bool> {
        Ok(self.try_all(inputs)?.contains(&Outcome::Fails))
    }

    /// Gives each deletion that is worth this effort one turn.
    fn delete(&mut self, effort: usize) -> Result<()> {
        let mut done = HashSet::new();
        'anew: loop {
            let (input, size, mut now) = (self.best.clone(), self.size, Vec::new());
            for deletion in Structure::of(&input).deletions {
                let is_hopeless = self
                    .rejections
                    .get(&deletion.identity)
                    .is_some_and(|it| it.is_some_and(|count| count >= 2 * effort));
                if done.contains(&deletion.identity)
                    || is_hopeless
                    || 2 << deletion.rank.min(3) > effort
                {
                    continue;
                }
                let is_finished = self.delete_with(&input, &deletion, effort)?;
                now.extend(is_finished.then_some(deletion.identity));
                if self.size < size {
                    done.extend(now);
                    continue 'anew;
                }
            }
            return Ok(());
        }
    }

    /// Says whether it finished. It leaves off once a large input is so much smaller that a fresh look pays.
    fn delete_with(&mut self, input: &Input, deletion: &Deletion, effort: usize) -> Result<bool> {
        let (mut removed, bytes) = (vec![false; deletion.items(input)], self.size.bytes);
        if let Some(unused) = deletion.unused(input)
            && self.improves(vec![deletion.apply(input, &unused)])?
        {
            return Ok(true);
        }
        let (mut width, mut fruitless_widths) = (removed.len().div_ceil(2), 0);
        while width > 0 && fruitless_widths <= effort.ilog2() {
            let (mut skipped, mut patience, mut was_valid, before) = (0, effort, false, self.size);
            // From the end, since nothing refers to what comes last.
            while patience > 0 {
                let left: Vec<usize> =
                    (0..removed.len()).rev().filter(|item| !removed[*item]).collect();
                let step = if width == 2 && effort >= 8 { 1 } else { width };
                let starts = (skipped..left.len())
                    .step_by(step)
                    .take(patience.min(if self.size.tokens > LARGE { 2 } else { BATCH }));
                let chunks: Vec<&[usize]> =
                    starts.map(|start| &left[start..left.len().min(start + width)]).collect();
                let without = |chunk: &[usize]| {
                    let mut removed = removed.clone();
                    chunk.iter().for_each(|item| removed[*item] = true);
                    removed
                };
                let outcomes = self.try_all(
                    chunks.iter().map(|chunk| deletion.apply(input, &without(chunk))).collect(),
                )?;
                let invalid = outcomes.iter().filter(|it| **it == Outcome::Invalid).count();
                was_valid |= invalid < outcomes.len();
                let rejections = self.rejections.entry(deletion.identity).or_insert(Some(0));
                *rejections = rejections.filter(|_| !was_valid).map(|count| count + invalid.min(1));
                match outcomes.split_last() {
                    None => break,
                    Some((Outcome::Fails, missed)) => {
                        removed = without(chunks[missed.len()]);
                        (skipped, patience) = (skipped + missed.len() * step, effort);
                    }
                    Some(_) => {
                        (skipped, patience) = (
                            skipped + outcomes.len() * step,
                            patience.saturating_sub(outcomes.len() + invalid),
                        )
                    }
                }
            }
            if bytes > LARGE && self.size.bytes < bytes / 4 {
                return Ok(false);
            }
            // Where large chunks are only invalid, as in a connected graph, small ones may be fine.
            let is_telling = was_valid || self.size.tokens > LARGE;
            fruitless_widths =
                if self.size < before { 0 } else { fruitless_widths + u32::from(is_telling) };
            let left = removed.iter().filter(|is_removed| !**is_removed).count();
            width = if width == 1 { 0 } else { width.min(left).div_ceil(2) };
        }
        Ok(true)
    }

    /// Where no item can go alone, two that lie apart may, as brackets do. Says whether that helped.
    fn delete_pair(&mut self) -> Result<bool> {
        let input = self.best.clone();
        let has_worked = |it: &Deletion| self.rejections.get(&it.identity) == Some(&None);
        let mut deletions = Structure::of(&input).deletions;
        deletions.retain(|it| has_worked(it) && (4..=MAX_PAIRED).contains(&it.items(&input)));
        for deletion in deletions {
            let items = deletion.items(&input);
            let without = |pair: [usize; 2]| {
                deletion.apply(&input, &Vec::from_iter((0..items).map(|item| pair.contains(&item))))
            };
            let is_invalid = |item: usize| {
                self.known.get(&fingerprint::of(without([item; 2]).to_string()))
                    == Some(&Outcome::Invalid)
            };
            if (0..items).all(is_invalid) {
                let pairs = (2..items)
                    .rev()
                    .flat_map(|gap| (gap..items).map(move |last| [last - gap, last]));
                if self.improves(pairs.map(without).collect())? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Deletes at random, and changes the values of what is left. Says whether that helped.
    fn perturb(&mut self) -> Result<bool> {
        let mut deletions = Structure::of(&self.best).deletions;
        deletions.retain(|it| {
            self.rejections.get(&it.identity) == Some(&None) && it.items(&self.best) > 1
        });
        for _ in
            (0..(self.size.bytes / BYTES_PER_BATCH).clamp(3, 30)).filter(|_| !deletions.is_empty())
        {
            let mut inputs = Vec::new();
            for _ in (0..20 * BATCH).filter(|_| self.size.tokens <= LARGE) {
                let deletion = &deletions[self.rng.below(deletions.len())];
                let items = deletion.items(&self.best);
                let most_kept = if self.rng.one_in(2) { items - 1 } else { (items - 1).min(4) };
                let kept = self.rng.between(1, most_kept);
                let mut removed: Vec<bool> = (0..items).map(|item| item >= kept).collect();
                self.rng.shuffle(&mut removed);
                let smaller = deletion.apply(&self.best, &removed);
                let input = values::perturbed(
                    &smaller,
                    &Structure::of(&smaller).columns,
                    &self.extremes,
                    &mut self.rng,
                );
                let is_shorter = input.size().tokens < self.size.tokens
                    || smaller.size().bytes + 1 < self.size.bytes
                    || input.size() < self.size;
                if is_shorter && !self.known.contains_key(&fingerprint::of(input.to_string())) {
                    inputs.push(input);
                }
                if inputs.len() == BATCH {
                    break;
                }
            }
            if self.improves(inputs)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn lower(&mut self) -> Result<()> {
        for group in values::groups(&self.best, &Structure::of(&self.best).columns) {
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

    proptest! {
        #![proptest_config(crate::seeded(150))]

        /// Small numbers fit as counts in the most ways.
        #[test]
        fn any_text_shrinks_without_a_panic(text in "(((-?[0-4]|[ab]{1,3}|-?922337203685477580[78]) ){0,5}\n){0,8}", odds in 1usize..6) {
            let mut last = Input::new(&text).size();
            let mut oracle = |inputs: Vec<String>| {
                let mut outcomes = Vec::new();
                for input in inputs {
                    let size = Input::new(&input).size();
                    assert!(size < last, "{input:?}");
                    outcomes.push([Outcome::Fails, Outcome::Passes, Outcome::Invalid][(size.bytes % odds).min(2)]);
                    if outcomes.last() == Some(&Outcome::Fails) {
                        last = size;
                        break;
                    }
                }
                Ok(outcomes)
            };
            shrink(&text, 1, &mut oracle).unwrap();
        }
    }
}
