//! Makes a failing input simpler, for as long as it still fails.
//!
//! An input is simpler if it has fewer tokens, then fewer bytes, and then if it sorts first. Each
//! pass proposes simpler inputs, and the first that fails becomes the best. The passes run in
//! order, from the one that takes away most, and start again until none of them helps.

mod items;
mod plain;
#[cfg(test)]
mod sample_formats;
mod values;

use std::collections::HashSet;

use anyhow::Result;

use super::{Constants, Maker, Recipe, Sample, Size, Spec};
use crate::fingerprint;
use crate::rng::Rng;

/// How many inputs go to the oracle at once.
const BATCH: usize = 8;
/// How many small inputs are made afresh, in each round.
const FRESH_INPUTS: usize = 120;
/// With fewer tokens than this, a fresh input has little to gain.
const FEW_TOKENS: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    Invalid,
    Passes,
    Fails,
}

/// Tries inputs in order, up to and including the first that fails. An error ends the shrinking.
pub type Oracle<'a> = dyn FnMut(Vec<String>) -> Result<Vec<Outcome>> + 'a;

/// The inputs that have been tried, and the best of them.
struct Attempts<'a, 'b> {
    oracle: &'a mut Oracle<'b>,
    best: String,
    tokens: usize,
    /// Their fingerprints.
    tried: HashSet<String>,
}

/// The passes that know the spec.
struct Shrinker<'a, 'b> {
    attempts: Attempts<'a, 'b>,
    maker: Maker<'a>,
    best: Sample,
    rng: Rng,
}

/// Every input that the oracle gets is simpler than the last that failed, and keeps the spec. If
/// there is no spec, or `is_guessed`, lines, tokens and letters are then deleted without one.
pub fn shrink(
    spec: Option<&Spec>,
    is_guessed: bool,
    failing: &str,
    seed: u64,
    oracle: &mut Oracle<'_>,
) -> Result<()> {
    let tokens = failing.split_ascii_whitespace().count();
    let mut attempts = Attempts { oracle, best: failing.to_owned(), tokens, tried: HashSet::new() };
    let constants = Constants::default();
    if let Some(spec) = spec
        && let Ok(best) = spec.read(failing)
    {
        let mut shrinker = Shrinker {
            attempts,
            maker: Maker::new(spec, &constants),
            best,
            rng: Rng::new(seed, "shrink"),
        };
        shrinker.run()?;
        attempts = shrinker.attempts;
        if !is_guessed {
            return Ok(());
        }
    }
    plain::shrink(&mut attempts)
}

impl Attempts<'_, '_> {
    /// The first of the candidates whose text is simpler and fails.
    fn first_failing<T>(
        &mut self,
        candidates: impl IntoIterator<Item = (String, T)>,
    ) -> Result<Option<T>> {
        let mut candidates = candidates.into_iter();
        loop {
            let mut batch = Vec::new();
            while batch.len() < BATCH
                && let Some((text, source)) = candidates.next()
            {
                let tokens = text.split_ascii_whitespace().count();
                let is_simpler =
                    (tokens, text.len(), &text) < (self.tokens, self.best.len(), &self.best);
                if is_simpler
                    && !self.tried.contains(&fingerprint::of(&text))
                    && batch.iter().all(|(known, _, _)| *known != text)
                {
                    batch.push((text, tokens, source));
                }
            }
            if batch.is_empty() {
                return Ok(None);
            }

            let outcomes = (self.oracle)(batch.iter().map(|(text, ..)| text.clone()).collect())?;
            for ((text, tokens, source), outcome) in batch.into_iter().zip(outcomes) {
                self.tried.insert(fingerprint::of(&text));
                if outcome == Outcome::Fails {
                    (self.best, self.tokens) = (text, tokens);
                    return Ok(Some(source));
                }
            }
        }
    }
}

impl Shrinker<'_, '_> {
    fn run(&mut self) -> Result<()> {
        let mut is_lowered = false;
        loop {
            while self.delete_items()? {}
            if self.make_afresh()? {
                continue;
            }
            // Lower values may tie, and so let more be deleted. A third round seldom helps.
            if !self.lower_values()? || std::mem::replace(&mut is_lowered, true) {
                return Ok(());
            }
        }
    }

    /// Repairs each rough sample that `edit` makes of the best. Says whether one of them failed.
    fn try_edits<T>(
        &mut self,
        edits: impl IntoIterator<Item = T>,
        edit: impl Fn(&Spec, &mut Sample, T),
    ) -> Result<bool> {
        let Self { attempts, maker, best, rng } = self;
        let candidates = edits.into_iter().filter_map(|how| {
            let mut rough = best.clone();
            edit(maker.spec, &mut rough, how);
            let sample = maker.repair(&rough, rng)?;
            Some((maker.spec.write(&sample), sample))
        });
        let found = attempts.first_failing(candidates)?;
        Ok(found.map(|sample| self.best = sample).is_some())
    }

    /// Deleting can end in a large input from which no one item can go.
    fn make_afresh(&mut self) -> Result<bool> {
        let tokens = self.attempts.tokens;
        if tokens < FEW_TOKENS && self.attempts.best.len() < 4 * FEW_TOKENS {
            return Ok(false);
        }
        let mut made = Vec::new();
        for turn in 0..FRESH_INPUTS {
            let size = if turn % 4 == 0 { Size::Small } else { Size::Tiny };
            let mut recipe = Recipe::random(size, &mut self.rng);
            if let Some(sample) = self.maker.make(&mut recipe, &mut self.rng) {
                made.push((self.maker.spec.write(&sample), sample));
            }
        }
        let bytes = self.attempts.best.len();
        made.retain(|(text, _)| {
            text.split_ascii_whitespace().count() < tokens || 2 * text.len() < bytes
        });
        made.sort_by_key(|(text, _)| text.len());
        let found = self.attempts.first_failing(made)?;
        Ok(found.map(|sample| self.best = sample).is_some())
    }
}

/// Stretches of `count` items to delete: the halves, the quarters, and so on down to single ones.
fn stretches(count: usize) -> impl Iterator<Item = std::ops::Range<usize>> {
    let lengths =
        std::iter::successors(Some(count), |length| (*length > 1).then(|| length.div_ceil(2)));
    lengths.filter(|length| *length > 0).flat_map(move |length| {
        (0..count).step_by(length).map(move |start| start..count.min(start.saturating_add(length)))
    })
}
