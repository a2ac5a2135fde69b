//! Deletes labels from a dimension that has too many to list, such as a billion vertices.
//!
//! The labels are split into a few ranges, and a range is deleted as a whole. This scales a limit
//! together with the numbers below it, such as a knapsack's capacity and its weights. The time and
//! memory needed do not depend on the number of labels.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::column::Column;
use super::dimension::Dimension;
use crate::stress::shape::input::Input;

/// How many ranges the labels are split into.
pub const RANGES: usize = 64;

/// A sparse dimension, and the columns that hold its labels.
pub struct Labels<'a> {
    pub dimension: &'a Dimension,
    pub columns: &'a [Rc<Column>],
    /// How the input writes the first label. In this file, labels are counted from 0.
    pub base: i64,
}

impl Labels<'_> {
    /// Numbers the used labels again, without gaps.
    pub fn compact(&self, input: &Input, used: &BTreeSet<usize>) -> Input {
        let used: Vec<usize> = used.iter().copied().collect();
        self.renumber(input, used.len(), |label| used.partition_point(|other| *other < label))
    }

    /// A deleted label becomes the previous one that stays. `removed` has a flag for each range.
    pub fn without_ranges(&self, input: &Input, removed: &[bool]) -> Input {
        let length = self.dimension.length;
        let start = |range: usize| (length as u128 * range as u128 / RANGES as u128) as usize;
        let mut removed_ranges = Vec::new();
        for (range, is_removed) in removed.iter().enumerate() {
            if *is_removed {
                removed_ranges.push(start(range)..start(range + 1));
            }
        }

        let kept_below = |end: usize| {
            let lost = removed_ranges.iter().map(|range| range.end.min(end) - range.start.min(end));
            end - lost.sum::<usize>()
        };
        self.renumber(input, kept_below(length), |label| kept_below(label + 1).saturating_sub(1))
    }

    /// Sets the count to `length`, and changes every label.
    fn renumber(&self, input: &Input, length: usize, new_label: impl Fn(usize) -> usize) -> Input {
        let mut renumbered = input.clone();
        if let Some(count) = self.dimension.count {
            renumbered.set(count, length as i64);
        }

        for column in self.columns {
            for (place, value) in column.places.iter().zip(column.values(input)) {
                // A number below the base stands for "none".
                if let Ok(label) = usize::try_from(value - self.base) {
                    renumbered.set(*place, new_label(label) as i64 + self.base);
                }
            }
        }
        renumbered
    }
}
