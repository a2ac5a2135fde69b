//! Finds the ways to delete from an input.
//!
//! Each way is a dimension, a guess at which numbers are indices into it, and a way to repair them.
//! Its rank starts at 0, and rises by one for each unlikely guess that it rests on.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::mem;
use std::ops::Range;
use std::rc::Rc;

use super::column::{self, Column, ColumnKind};
use super::deletion::{Deletion, Repair, Total};
use super::dimension::{self, Dimension};
use super::part::{Items, Part};
use crate::stress::shape::input::Input;
use crate::stress::shape::layout::{self, Block, Kind, Layout};

/// How many guesses at the layout are tried.
const LAYOUTS: usize = 3;
/// Later lines move as the input shrinks, so a deletion's id does not tell them apart.
const LAST_FIXED_LINE: usize = 4;
/// In tokens. Rows weigh much and so go first, since fewer rows hold fewer indices.
const ROW_WEIGHT: usize = 8;

/// What the best guesses at the layout make of an input.
pub struct Structure {
    /// The most promising first.
    pub deletions: Vec<Deletion>,
    /// Those of the best guess, without lists and without the counts of rows.
    pub columns: Vec<Rc<Column>>,
}

/// A guess at which columns hold indices.
#[derive(Clone, Copy, Hash)]
enum IndexGuess {
    FirstTwoFields,
    LaterFields,
    Arrays,
    Headers,
    HeadersAndFirstTwoFields,
    ArraysAndLaterFields,
    AllButLists,
    Lists,
    /// The first rows are edges. Later rows are queries that start with their type.
    EdgesAndQueries,
}

/// Each with what it adds to the rank.
const INDEX_GUESSES: [(IndexGuess, usize); 9] = [
    (IndexGuess::FirstTwoFields, 0),
    (IndexGuess::LaterFields, 0),
    (IndexGuess::Arrays, 0),
    (IndexGuess::Headers, 0),
    (IndexGuess::HeadersAndFirstTwoFields, 1),
    (IndexGuess::ArraysAndLaterFields, 1),
    (IndexGuess::AllButLists, 1),
    (IndexGuess::Lists, 0),
    (IndexGuess::EdgesAndQueries, 1),
];

/// What tells the deletions of one dimension apart.
#[derive(Hash)]
enum Variant {
    Plain,
    WithTotal,
    WithIndices { guess: IndexGuess, base: i64, repair: Repair },
}

impl Structure {
    pub fn of(input: &Input) -> Self {
        let mut deletions = Vec::new();
        let mut best_columns = Vec::new();
        let mut seen = Vec::new();

        for (index, layout) in layout::guess(input, LAYOUTS).iter().enumerate() {
            let is_best_layout = index == 0;
            let dimensions = dimension::of_layout(input, layout);
            let columns = columns_by_case(input, layout, &dimensions);

            let mut used_counts = BTreeSet::new();
            for dimension in dimensions.into_iter().map(Rc::new) {
                let reuses_count = dimension.count.is_some_and(|count| !used_counts.insert(count));
                let doubts = [!is_best_layout, reuses_count, seen.contains(&dimension)];
                let rank = doubts.into_iter().map(usize::from).sum();

                let columns = &columns[dimension.case];
                deletions.extend(Finder { input, dimension: &dimension, columns, rank }.find());
                seen.push(dimension);
            }

            if is_best_layout {
                best_columns = columns.concat();
                best_columns.retain(|column| column.kind != ColumnKind::List);
            }
        }

        deletions.sort_by_key(|deletion| (deletion.rank, Reverse(weight(&deletion.dimension))));
        Self { deletions, columns: best_columns }
    }
}

/// Without the counts of rows.
fn columns_by_case(
    input: &Input,
    layout: &Layout,
    dimensions: &[Dimension],
) -> Vec<Vec<Rc<Column>>> {
    let mut array_lines = BTreeSet::new();
    for dimension in dimensions {
        for part in &dimension.parts {
            if dimension.count.is_some() && part.items == Items::Tokens(0) {
                array_lines.insert(part.lines.start);
            }
        }
    }

    let mut row_counts = BTreeSet::new();
    for block in layout.blocks.iter().flatten() {
        if let Kind::Rows(count, _) = block.kind {
            row_counts.insert(count);
        }
    }

    let mut by_case = Vec::new();
    for blocks in &layout.blocks {
        let mut columns = Vec::new();
        for block in blocks {
            for column in column::of_block(input, block, array_lines.contains(&block.lines.start)) {
                if !matches!(column.places[..], [place] if row_counts.contains(&place)) {
                    columns.push(Rc::new(column));
                }
            }
        }
        by_case.push(columns);
    }
    by_case
}

/// Roughly how much of the input belongs to the dimension.
fn weight(dimension: &Dimension) -> usize {
    let of_part = |part: &Part| match part.items {
        Items::Rows | Items::Cases(_) => ROW_WEIGHT * part.lines.len(),
        _ => dimension.length * part.lines.len(),
    };
    dimension.parts.iter().map(of_part).sum()
}

/// Finds the ways to delete from one dimension.
struct Finder<'a> {
    input: &'a Input,
    dimension: &'a Rc<Dimension>,
    /// Those of the dimension's case.
    columns: &'a [Rc<Column>],
    /// The dimension's own.
    rank: usize,
}

impl Finder<'_> {
    fn find(&self) -> Vec<Deletion> {
        let mut deletions = Vec::new();
        if !self.dimension.has_only_labels() {
            deletions.push(self.deletion(Variant::Plain));
        }
        for total in self.totals() {
            deletions.push(Deletion { total: Some(total), ..self.deletion(Variant::WithTotal) });
        }

        // Nothing refers to a case.
        if !self.dimension.parts.iter().any(|part| matches!(part.items, Items::Cases(_))) {
            deletions.extend(self.with_indices());
        }
        deletions
    }

    /// A deletion that repairs nothing.
    fn deletion(&self, variant: Variant) -> Deletion {
        Deletion {
            dimension: Rc::clone(self.dimension),
            indices: Vec::new(),
            base: 0,
            repair: Repair::Previous,
            edges: None,
            total: None,
            id: self.id(variant),
            rank: self.rank,
        }
    }

    /// Made only of what stays the same as the input shrinks.
    fn id(&self, variant: Variant) -> u64 {
        let Dimension { count, parts, case, .. } = &**self.dimension;
        let mut hasher = DefaultHasher::new();
        variant.hash(&mut hasher);
        case.hash(&mut hasher);
        count.map(|place| (place.line.min(LAST_FIXED_LINE), place.token)).hash(&mut hasher);
        for part in parts {
            mem::discriminant(&part.items).hash(&mut hasher);
            part.scale.hash(&mut hasher);
            part.lines.start.min(LAST_FIXED_LINE).hash(&mut hasher);
        }
        hasher.finish()
    }

    fn is_count(&self, column: &Column) -> bool {
        self.dimension.count == Some(column.places[0])
    }

    /// The numbers in headers that equal the sum of one of the dimension's columns.
    fn totals(&self) -> Vec<Total> {
        let mut totals = Vec::new();
        for column in self.columns {
            let is_own = self.dimension.parts.iter().any(|part| part.lines == column.block.lines);
            if !is_own || column.places.len() < 2 || column.kind == ColumnKind::List {
                continue;
            }

            let sum = column.values(self.input).into_iter().try_fold(0, i64::checked_add);
            for other in self.columns {
                let is_header = other.kind == ColumnKind::Header;
                if is_header && Some(other.max) == sum && !self.is_count(other) {
                    totals.push(Total { place: other.places[0], column: Rc::clone(column) });
                }
            }
        }
        totals
    }

    fn with_indices(&self) -> Vec<Deletion> {
        // -1 often stands for "none".
        let length = self.dimension.length as i64;
        let mut candidates = self.columns.to_vec();
        candidates.retain(|column| column.min >= -1 && column.max <= length);
        candidates.retain(|column| !self.is_count(column));
        let first_rows = candidates.iter().find(|column| column.is_field());
        let first_rows = first_rows.map(|column| &column.block);

        let mut deletions = Vec::new();
        let mut tried = Vec::new();
        for (guess, guess_rank) in INDEX_GUESSES {
            let mut indices = candidates.clone();
            indices.retain(|column| self.includes(guess, column, first_rows));

            // If only headers hold the labels, deleting one just lowers a few values.
            let only_lowers_headers = self.dimension.has_only_labels()
                && indices.iter().all(|column| column.kind == ColumnKind::Header);
            let key: Vec<_> =
                indices.iter().map(|column| (column.places[0], column.kind)).collect();
            if indices.is_empty() || only_lowers_headers || tried.contains(&key) {
                continue;
            }
            tried.push(key);

            deletions.extend(self.with_each_repair(guess, &indices, self.rank + guess_rank));
        }
        deletions
    }

    /// Whether the guess takes the column for indices.
    fn includes(&self, guess: IndexGuess, column: &Column, first_rows: Option<&Block>) -> bool {
        use ColumnKind::{Array, Field, Header, List};

        // A row that is itself an item more likely holds values than indices.
        let own_rows = Part::unscaled(column.block.lines.clone(), Items::Rows);
        let is_in_own_rows = self.dimension.parts.contains(&own_rows);

        let kind = column.kind;
        match guess {
            IndexGuess::FirstTwoFields => matches!(kind, Field(0 | 1)) && !is_in_own_rows,
            IndexGuess::LaterFields => matches!(kind, Field(1..)) && !is_in_own_rows,
            IndexGuess::Arrays => kind == Array,
            IndexGuess::Headers => kind == Header,
            IndexGuess::HeadersAndFirstTwoFields => matches!(kind, Header | Field(0 | 1)),
            IndexGuess::ArraysAndLaterFields => matches!(kind, Array | Field(1..)),
            IndexGuess::AllButLists => kind != List,
            IndexGuess::Lists => kind == List,
            IndexGuess::EdgesAndQueries if first_rows == Some(&column.block) => {
                matches!(kind, Field(0 | 1))
            }
            IndexGuess::EdgesAndQueries => matches!(kind, Field(1..)),
        }
    }

    fn with_each_repair(
        &self,
        guess: IndexGuess,
        indices: &[Rc<Column>],
        rank: usize,
    ) -> Vec<Deletion> {
        let edges = edge_lines(self.input, indices);
        let repairs = self.repairs(indices, edges.is_some());

        let mut deletions = Vec::new();
        for (base_rank, &base) in self.bases(indices).iter().enumerate() {
            for &(repair, repair_rank) in &repairs {
                let is_contraction = matches!(repair, Repair::Contract { .. });
                deletions.push(Deletion {
                    indices: indices.to_vec(),
                    base,
                    repair,
                    edges: if is_contraction { edges.clone() } else { None },
                    rank: rank + base_rank + repair_rank,
                    ..self.deletion(Variant::WithIndices { guess, base, repair })
                });
            }
        }
        deletions
    }

    /// What the index of the first item may be, the likelier first.
    fn bases(&self, indices: &[Rc<Column>]) -> &'static [i64] {
        if indices.iter().any(|column| column.min < 1) {
            &[0]
        } else if indices.iter().any(|column| column.max == self.dimension.length as i64) {
            &[1]
        } else {
            &[1, 0]
        }
    }

    /// The repairs that suit these indices, each with what it adds to the rank.
    fn repairs(&self, indices: &[Rc<Column>], has_edges: bool) -> Vec<(Repair, usize)> {
        if self.dimension.is_sparse(self.input) {
            return vec![(Repair::Sparse, 0)];
        }

        let are_all = |kind: ColumnKind| indices.iter().all(|column| column.kind == kind);
        let is_parent_array = |column: &Rc<Column>| {
            column.kind == ColumnKind::Array && column.places.len() + 1 == self.dimension.length
        };
        let are_label_arrays = self.dimension.has_only_labels() && are_all(ColumnKind::Array);

        let mut repairs = Vec::new();
        if are_all(ColumnKind::List) || are_label_arrays {
            repairs.push((Repair::DropEntry, 0));
        }
        if has_edges {
            repairs.push((Repair::Contract { keeps_lower: false }, 0));
        }
        if indices.iter().any(is_parent_array) {
            repairs.push((Repair::Parent, 0));
        }
        repairs.push((Repair::Previous, 0));
        if indices.iter().any(|column| column.is_field()) {
            repairs.push((Repair::DropRow, 0));
        }
        repairs.push((Repair::Next, 1));
        if has_edges {
            repairs.push((Repair::Contract { keeps_lower: true }, 1));
        }
        repairs
    }
}

/// The first block in which every row starts with two indices.
fn edge_lines(input: &Input, indices: &[Rc<Column>]) -> Option<Range<usize>> {
    let is_index_in_every_row = |block: &Block, field: usize| {
        // A field has a column for each type of query.
        let mut rows = 0;
        for column in indices {
            if column.block == *block && column.kind == ColumnKind::Field(field) {
                rows += column.places.len();
            }
        }
        rows == block.lines.len()
    };

    for column in indices {
        let block = &column.block;
        let has_two_fields = input.lines[block.lines.start].len() > 1;
        if has_two_fields && is_index_in_every_row(block, 0) && is_index_in_every_row(block, 1) {
            return Some(block.lines.clone());
        }
    }
    None
}
