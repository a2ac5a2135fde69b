//! Seeded randomness that is the same on every machine and in every release.
//!
//! Only the raw PCG stream comes from a crate: `rand` may change how it samples ranges, and test
//! inputs are pinned by hash.

use rand_pcg::Pcg64;
use rand_pcg::rand_core::{Rng as _, SeedableRng};
use sha2::{Digest, Sha256};

pub struct Rng(Pcg64);

impl Rng {
    /// Streams with different labels are independent, so one test never shifts another.
    pub fn new(seed: u64, label: &str) -> Self {
        let digest = Sha256::new().chain_update(seed.to_le_bytes()).chain_update(label).finalize();
        Self(Pcg64::from_seed(digest.into()))
    }

    /// A number from 0 up to, but not including, `bound`; 0 if `bound` is.
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.0.next_u64()) * bound as u128) >> 64) as usize
    }

    /// A number from `low` to `high`, both included.
    pub fn between(&mut self, low: usize, high: usize) -> usize {
        low + self.below(high.saturating_sub(low) + 1)
    }

    /// The same for numbers that may be negative.
    pub fn between_signed(&mut self, low: i64, high: i64) -> i64 {
        let width = high.max(low).abs_diff(low) as usize;
        low.saturating_add_unsigned(self.below(width.saturating_add(1)) as u64)
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len()))
    }

    /// The place of one of the weights. None if they are all 0.
    pub fn pick_weighted(&mut self, weights: &[f64]) -> Option<usize> {
        const STEPS: usize = 1 << 40;
        let mut rest = weights.iter().sum::<f64>() * self.below(STEPS) as f64 / STEPS as f64;
        weights.iter().position(|weight| {
            rest -= weight;
            rest < 0.0
        })
    }

    pub fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
