//! Chooses which items to delete: halves, then quarters, and so on, and at last pairs.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use anyhow::Result;

use super::deletion::Deletion;
use super::structure::Structure;
use super::{BATCH, History, LARGE, MIN_EFFORT, Outcome, Shrinker};
use crate::stress::shape::input::Input;

/// Deletions of a higher rank need no more effort than those of this rank.
const MAX_RANK: usize = 3;
/// How many large inputs go to the oracle at once.
const LARGE_BATCH: usize = 2;
/// From this effort on, chunks of two items overlap, so that all neighbours are tried together.
const OVERLAP_EFFORT: usize = 8;
/// Pairs are tried among this many items. More items have too many pairs.
const PAIRED_ITEMS: RangeInclusive<usize> = 4..=24;

/// One deletion's turn on one input.
struct Turn<'a> {
    input: &'a Input,
    deletion: &'a Deletion,
    effort: usize,
    /// The items without which the input still fails.
    removed: Vec<bool>,
}

impl Turn<'_> {
    /// The last item is first, since nothing refers to what comes last.
    fn remaining(&self) -> Vec<usize> {
        (0..self.removed.len()).rev().filter(|item| !self.removed[*item]).collect()
    }

    fn removed_with(&self, chunk: &[usize]) -> Vec<bool> {
        let mut removed = self.removed.clone();
        for item in chunk {
            removed[*item] = true;
        }
        removed
    }

    fn input_without(&self, chunk: &[usize]) -> Input {
        self.deletion.apply(self.input, &self.removed_with(chunk))
    }
}

impl Shrinker<'_, '_> {
    /// Gives one turn to each deletion that is worth this effort.
    pub(super) fn delete(&mut self, effort: usize) -> Result<()> {
        let mut finished = HashSet::new();
        while self.delete_until_smaller(effort, &mut finished)? {}
        Ok(())
    }

    /// Stops after the first turn that helps, since the other deletions fit only the old input.
    /// Says whether a turn helped. `finished` has the ids of those that have had their turn.
    fn delete_until_smaller(&mut self, effort: usize, finished: &mut HashSet<u64>) -> Result<bool> {
        let input = self.best.clone();
        let size_before = self.size;
        let mut deletions = Structure::of(&input).deletions;
        // Several deletions can share an id, and each of them gets a turn.
        deletions.retain(|deletion| !finished.contains(&deletion.id));

        for deletion in &deletions {
            if !self.is_worth(deletion, effort) {
                continue;
            }
            if self.take_turn(&input, deletion, effort)? {
                finished.insert(deletion.id);
            }
            if self.size < size_before {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn is_worth(&self, deletion: &Deletion, effort: usize) -> bool {
        if let Some(History::OnlyInvalid { batches }) = self.history.get(&deletion.id)
            && *batches >= 2 * effort
        {
            return false;
        }
        effort >= MIN_EFFORT << deletion.rank.min(MAX_RANK)
    }

    /// Says whether the turn was finished. It stops early once a large input has become much
    /// smaller, because every later candidate would still be made from the large one.
    fn take_turn(&mut self, input: &Input, deletion: &Deletion, effort: usize) -> Result<bool> {
        if let Some(smaller) = deletion.without_unused(input)
            && self.improves(vec![smaller])?
        {
            return Ok(true);
        }

        let bytes_at_start = self.size.bytes;
        let mut turn =
            Turn { input, deletion, effort, removed: vec![false; deletion.item_count()] };
        let mut width = deletion.item_count().div_ceil(2);
        let mut useless_widths = 0;
        while width > 0 && useless_widths <= effort.ilog2() {
            let size_before = self.size;
            let was_valid = self.delete_chunks(&mut turn, width)?;
            if bytes_at_start > LARGE && self.size.bytes < bytes_at_start / 4 {
                return Ok(false);
            }

            // Where large chunks are only invalid, as in a connected graph, small ones may be fine.
            // So such a width does not count, unless runs are slow.
            if self.size < size_before {
                useless_widths = 0;
            } else if was_valid || self.is_large() {
                useless_widths += 1;
            }

            if width == 1 {
                break;
            }
            width = width.min(turn.remaining().len()).div_ceil(2);
        }
        Ok(true)
    }

    /// Tries to delete chunks of this width, until too many in a row do not help. Says whether any
    /// input was valid.
    fn delete_chunks(&mut self, turn: &mut Turn<'_>, width: usize) -> Result<bool> {
        let step = if width == 2 && turn.effort >= OVERLAP_EFFORT { 1 } else { width };
        let mut was_valid = false;
        let mut skipped = 0;
        let mut tries_left = turn.effort;

        while tries_left > 0 {
            let remaining = turn.remaining();
            let batch = if self.is_large() { LARGE_BATCH } else { BATCH };
            let mut chunks = Vec::new();
            for start in (skipped..remaining.len()).step_by(step).take(batch.min(tries_left)) {
                let end = remaining.len().min(start + width);
                chunks.push(&remaining[start..end]);
            }

            let inputs = chunks.iter().map(|chunk| turn.input_without(chunk)).collect();
            let outcomes = self.try_all(inputs)?;
            let Some(last) = outcomes.last() else {
                break;
            };
            let invalid = outcomes.iter().filter(|outcome| **outcome == Outcome::Invalid).count();
            let has_valid = invalid < outcomes.len();
            self.record_batch(turn.deletion, has_valid);
            was_valid |= has_valid;

            if *last == Outcome::Fails {
                let failing = outcomes.len() - 1;
                turn.removed = turn.removed_with(chunks[failing]);
                skipped += failing * step;
                tries_left = turn.effort;
            } else {
                skipped += outcomes.len() * step;
                // An invalid input counts twice.
                tries_left = tries_left.saturating_sub(outcomes.len() + invalid);
            }
        }
        Ok(was_valid)
    }

    fn record_batch(&mut self, deletion: &Deletion, has_valid: bool) {
        let history =
            self.history.entry(deletion.id).or_insert(History::OnlyInvalid { batches: 0 });
        if has_valid {
            *history = History::SomeValid;
        } else if let History::OnlyInvalid { batches } = history {
            *batches += 1;
        }
    }

    /// Where no item can go alone, two that lie apart may go together, as brackets do. Says whether
    /// that helped.
    pub(super) fn delete_pair(&mut self) -> Result<bool> {
        for deletion in self.proven_deletions() {
            let count = deletion.item_count();
            if !PAIRED_ITEMS.contains(&count) {
                continue;
            }
            let without = |items: &[usize]| {
                let chosen: Vec<bool> = (0..count).map(|item| items.contains(&item)).collect();
                deletion.apply(&self.best, &chosen)
            };
            let cannot_go = |item| self.known_outcome(&without(&[item])) == Some(Outcome::Invalid);
            if !(0..count).all(cannot_go) {
                continue;
            }

            let mut inputs = Vec::new();
            for gap in (2..count).rev() {
                for second in gap..count {
                    inputs.push(without(&[second - gap, second]));
                }
            }
            if self.improves(inputs)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
