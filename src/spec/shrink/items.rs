//! Deletes what a size counts: rows, letters and vertices.

use std::ops::Range;

use anyhow::Result;

use super::{Shrinker, stretches};
use crate::spec::layout::FieldId;
use crate::spec::sample::ABSENT;
use crate::spec::{Sample, Spec};

/// How many stretches of one size are tried, in a first round and in a second.
const STRETCHES: [usize; 2] = [15, 600];

const MOST_HALVINGS: usize = 64;

/// Some of the items that one value of a field counts.
#[derive(Clone)]
struct Deletion {
    field: FieldId,
    row: usize,
    items: Range<usize>,
    /// Rows that name a deleted item go too. Otherwise they name its neighbour.
    takes_references: bool,
}

impl Shrinker<'_, '_> {
    /// Says whether the best has changed.
    pub(super) fn delete_items(&mut self) -> Result<bool> {
        for most in STRETCHES {
            let mut has_helped = false;
            for field in 0..self.maker.spec.fields.len() {
                has_helped |= self.delete_items_of(field, most)?;
            }
            if has_helped {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn delete_items_of(&mut self, field: FieldId, most: usize) -> Result<bool> {
        let spec = self.maker.spec;
        let is_named = !references_to(spec, field).is_empty();
        if !spec.is_size(field) && !is_named {
            return Ok(false);
        }

        let mut has_helped = false;
        // After a success, longer stretches than twice that one are not worth trying again.
        let mut longest = usize::MAX;
        loop {
            let mut deletions = Vec::new();
            for (row, &count) in self.best.numbers[field].iter().enumerate().take(most) {
                let count = count.max(0) as usize;
                let own = stretches(count).skip_while(|items| items.len() > longest);
                // Cutting off the end finds the size from which a program fails in a few steps.
                let ends = std::iter::successors(Some(count.min(longest)), |length| {
                    (*length > 1).then(|| length / 2)
                });
                for items in ends
                    .filter(|length| *length > 0)
                    .map(|length| count - length..count)
                    .chain(own.take(most))
                {
                    if is_named {
                        deletions.push(Deletion {
                            field,
                            row,
                            items: items.clone(),
                            takes_references: true,
                        });
                    }
                    deletions.push(Deletion { field, row, items, takes_references: false });
                }
            }
            deletions.sort_by_key(|deletion| std::cmp::Reverse(deletion.items.len()));
            deletions.truncate(2 * most + MOST_HALVINGS);

            let before: i128 = self.best.values(field).map(i128::from).sum();
            if !self.try_edits(deletions, delete)? {
                return Ok(has_helped);
            }
            has_helped = true;
            let after: i128 = self.best.values(field).map(i128::from).sum();
            longest = usize::try_from(before - after)
                .map_or(usize::MAX, |deleted| deleted.max(1).saturating_mul(2));
        }
    }
}

/// The fields that name its items, as `u` does in `1 <= u <= n`.
fn references_to(spec: &Spec, size: FieldId) -> Vec<FieldId> {
    let mut fields = spec.bounded_by(size);
    fields.retain(|field| {
        let own = &spec.fields[*field];
        own.is_number() && own.depth > spec.fields[size].depth && spec.counted_by(*field).is_empty()
    });
    fields
}

fn delete(spec: &Spec, rough: &mut Sample, deletion: Deletion) {
    let Deletion { field: size, row, ref items, takes_references } = deletion;
    let outer = spec.fields[size].repeat;
    let rows_of = |rough: &Sample, repeat| rough.rows_within(spec, repeat, outer, row);
    let references = references_to(spec, size);
    let new_size = rough.numbers[size][row] - items.len() as i64;

    for word in [size]
        .into_iter()
        .chain(spec.bounded_by(size))
        .filter(|field| spec.fields[*field].is_word())
    {
        if spec.is_within(spec.fields[word].repeat, outer) {
            for own in rows_of(rough, spec.fields[word].repeat) {
                let letters = rough.words[word][own].chars().enumerate();
                let kept = letters
                    .filter(|(index, _)| !items.contains(index))
                    .map(|(_, letter)| letter)
                    .collect();
                if rough.numbers[word][own] != ABSENT {
                    rough.set_word(word, own, kept);
                }
            }
        }
    }

    // Inner repeats come later, and go first, so that the rows of the outer ones stay in place.
    for repeat in (1..spec.repeats.len())
        .rev()
        .filter(|repeat| *repeat != outer && spec.is_within(*repeat, outer))
    {
        let own_references: Vec<FieldId> =
            spec.fields_of(repeat).filter(|field| references.contains(field)).collect();
        let is_counted = spec.counted_by(size).contains(&repeat);
        let goes_by_reference = takes_references && !own_references.is_empty();
        let inside = rows_of(rough, repeat);

        let mut is_kept = vec![true; rough.row_count(repeat)];
        for list in rough.lists(repeat).filter(|list| inside.contains(&list.start)) {
            for (index, own) in list.enumerate() {
                let is_deleted = |field: &FieldId| {
                    items.contains(&item_of(spec, *field, rough.numbers[*field][own]))
                };
                let goes = if goes_by_reference {
                    own_references.iter().any(is_deleted)
                } else {
                    is_counted && items.contains(&index)
                };
                is_kept[own] = !goes;
            }
        }
        for &field in &own_references {
            for own in inside.clone() {
                let value = &mut rough.numbers[field][own];
                if *value != ABSENT {
                    *value -= item_of(spec, field, *value)
                        .saturating_add(1)
                        .min(items.end)
                        .saturating_sub(items.start) as i64;
                }
            }
        }
        if is_kept.contains(&false) {
            rough.copy_rows(spec, repeat, |own| usize::from(is_kept[own]));
            if !is_counted {
                spec.recount(rough, repeat);
            }
        }
    }
    rough.numbers[size][row] = new_size;
}

/// Items count from 0, whether the input numbers them from 0 or from 1.
fn item_of(spec: &Spec, field: FieldId, value: i64) -> usize {
    let first = spec.ranges[field].low.clamp(0, 1);
    usize::try_from(value.saturating_sub(first)).unwrap_or(usize::MAX)
}
