//! Deletes items of a dimension, and repairs the numbers that refer to them.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet};
use std::ops::Range;
use std::rc::Rc;

use super::column::{self, Column, ColumnKind};
use super::dimension::Dimension;
use super::part::select;
use super::sparse::{self, Labels};
use crate::stress::shape::input::{Input, Place, Token};
use crate::stress::shape::layout::Kind;

/// One way to delete from one input. The caller chooses which items go.
pub struct Deletion {
    pub dimension: Rc<Dimension>,
    /// The columns that are taken for indices into the dimension.
    pub indices: Vec<Rc<Column>>,
    /// The index of the first item.
    pub base: i64,
    pub repair: Repair,
    /// The lines of the edges, if the repair is `Contract`.
    pub edges: Option<Range<usize>>,
    pub total: Option<Total>,
    /// Stays the same for this way to delete after the input has shrunk.
    pub id: u64,
    /// Those of rank 0 are the likeliest to give valid inputs.
    pub rank: usize,
}

/// What happens to an index whose item is deleted.
#[derive(Clone, Copy, PartialEq, Hash)]
pub enum Repair {
    /// It moves to the previous item.
    Previous,
    /// It moves to the next item.
    Next,
    /// It moves to the item's parent, which an array gives.
    Parent,
    /// Its row is deleted.
    DropRow,
    /// It is deleted from its array, or from its row's list.
    DropEntry,
    /// The caller chooses edges, and the two ends of each become one vertex. That is the end with
    /// the lower index, or else the end with more edges.
    Contract { keeps_lower: bool },
    /// Like `Previous`, for a sparse dimension. The caller chooses whole ranges of labels.
    Sparse,
}

/// A number in a header that is the sum of a column.
pub struct Total {
    pub place: Place,
    pub column: Rc<Column>,
}

impl Deletion {
    /// How many items there are to choose from.
    pub fn item_count(&self) -> usize {
        match &self.edges {
            Some(edges) => edges.len(),
            None if self.repair == Repair::Sparse => sparse::RANGES,
            None => self.dimension.length,
        }
    }

    /// The input without the items that no index refers to, if some are used and some are not.
    pub fn without_unused(&self, input: &Input) -> Option<Input> {
        // No index needs a repair, so the other repairs would only give the same input again.
        if !matches!(self.repair, Repair::Previous | Repair::Sparse) {
            return None;
        }

        let indices = self.indices.iter().flat_map(|column| column.values(input));
        let used: BTreeSet<usize> = indices.filter_map(|index| self.item(index)).collect();
        if used.is_empty() || used.len() == self.dimension.length {
            return None;
        }

        if self.repair == Repair::Sparse {
            return Some(self.labels().compact(input, &used));
        }
        let unused: Vec<bool> = (0..self.item_count()).map(|item| !used.contains(&item)).collect();
        Some(self.apply(input, &unused))
    }

    /// The input without the chosen items.
    pub fn apply(&self, input: &Input, chosen: &[bool]) -> Input {
        if self.repair == Repair::Sparse {
            return self.labels().without_ranges(input, chosen);
        }

        let targets = match &self.edges {
            Some(edges) => self.targets_after_contraction(input, edges, chosen),
            None => self.targets(input, chosen),
        };

        let mut edit = Edit::new(self, input, targets);
        edit.set_count();
        edit.repair_indices();
        edit.drop_loops_and_repeated_edges();
        edit.set_total();
        edit.cut_parts();
        edit.set_other_counts();
        edit.finish()
    }

    fn labels(&self) -> Labels<'_> {
        Labels { dimension: &self.dimension, columns: &self.indices, base: self.base }
    }

    /// The item that an index refers to, counted from 0.
    fn item(&self, index: i64) -> Option<usize> {
        usize::try_from(index - self.base).ok().filter(|item| *item < self.dimension.length)
    }

    /// For each item: itself if it stays, or else the ancestor that takes its place, if any.
    fn targets(&self, input: &Input, removed: &[bool]) -> Vec<Option<usize>> {
        let parents = self.parents(input);
        let mut targets = Vec::new();
        for (item, is_removed) in removed.iter().enumerate() {
            if !is_removed {
                targets.push(Some(item));
            } else if let Some(&Some(parent)) = parents.get(item)
                && parent < item
            {
                targets.push(targets[parent]);
            } else {
                targets.push(None);
            }
        }
        targets
    }

    /// The parent of each item. Empty unless the repair is `Parent`.
    fn parents(&self, input: &Input) -> Vec<Option<usize>> {
        if self.repair != Repair::Parent {
            return Vec::new();
        }

        // The array has no entry for the root.
        let mut parents = vec![None];
        let is_parent_array = |column: &&Rc<Column>| column.places.len() + 1 == self.item_count();
        if let Some(column) = self.indices.iter().find(is_parent_array) {
            parents.extend(column.values(input).into_iter().map(|index| self.item(index)));
        }
        parents
    }

    /// For each vertex, the one that it becomes part of.
    fn targets_after_contraction(
        &self,
        input: &Input,
        edges: &Range<usize>,
        chosen: &[bool],
    ) -> Vec<Option<usize>> {
        let vertex = |line: usize, token: usize| self.item(input.number(Place { line, token })?);
        let ends: Vec<Option<(usize, usize)>> =
            edges.clone().map(|line| vertex(line, 0).zip(vertex(line, 1))).collect();

        let vertex_count = self.dimension.length;
        let mut degrees = vec![0; vertex_count];
        if let Repair::Contract { keeps_lower: false } = self.repair {
            for &(from, to) in ends.iter().flatten() {
                degrees[from] += 1;
                degrees[to] += 1;
            }
        }

        let mut leaders: Vec<usize> = (0..vertex_count).collect();
        for (from, to) in select(ends, chosen).flatten() {
            let mut roots = [find_root(&mut leaders, from), find_root(&mut leaders, to)];
            roots.sort_by_key(|root| (Reverse(degrees[*root]), *root));
            let [kept, merged] = roots;
            leaders[merged] = kept;
        }
        (0..vertex_count).map(|vertex| Some(find_root(&mut leaders, vertex))).collect()
    }
}

/// The "find" of a union-find.
fn find_root(leaders: &mut [usize], mut vertex: usize) -> usize {
    while leaders[vertex] != vertex {
        leaders[vertex] = leaders[leaders[vertex]];
        vertex = leaders[vertex];
    }
    vertex
}

/// A deletion in progress. Dropped lines and entries stay until the end, so that places hold.
struct Edit<'a> {
    deletion: &'a Deletion,
    original: &'a Input,
    edited: Input,
    /// For each item, the one that its indices now refer to. `None` leaves that to the repair.
    targets: Vec<Option<usize>>,
    removed: Vec<bool>,
    /// For each item, how many earlier ones stay.
    kept_before: Vec<i64>,
    kept_count: i64,
    dropped_lines: Vec<bool>,
}

impl<'a> Edit<'a> {
    fn new(deletion: &'a Deletion, original: &'a Input, targets: Vec<Option<usize>>) -> Self {
        let mut removed = Vec::new();
        let mut kept_before = Vec::new();
        let mut kept_count = 0;
        for (item, target) in targets.iter().enumerate() {
            let stays = *target == Some(item);
            removed.push(!stays);
            kept_before.push(kept_count);
            if stays {
                kept_count += 1;
            }
        }

        let edited = original.clone();
        let dropped_lines = vec![false; original.lines.len()];
        Self {
            deletion,
            original,
            edited,
            targets,
            removed,
            kept_before,
            kept_count,
            dropped_lines,
        }
    }

    fn set_count(&mut self) {
        if let Some(count) = self.deletion.dimension.count {
            self.edited.set(count, self.kept_count);
        }
    }

    fn repair_indices(&mut self) {
        for column in &self.deletion.indices {
            if column.places.len() == self.removed.len() && column.is_permutation(self.original) {
                self.repair_permutation(column);
                continue;
            }
            for (place, index) in column.places.iter().zip(column.values(self.original)) {
                // A lower number stands for "none".
                if index >= self.deletion.base {
                    self.repair_index(column, *place, index);
                }
            }
        }
    }

    /// What stays of a permutation becomes a permutation again.
    fn repair_permutation(&mut self, column: &Column) {
        let kept: Vec<bool> = self.removed.iter().map(|is_removed| !is_removed).collect();
        let places: Vec<Place> = select(column.places.iter().copied(), &kept).collect();
        let ranks = column::ranks(&self.original.numbers(&places));
        for (place, rank) in places.into_iter().zip(ranks) {
            self.edited.set(place, column.min + rank);
        }
    }

    fn repair_index(&mut self, column: &Column, place: Place, index: i64) {
        let Some(item) = self.deletion.item(index) else {
            // It is one past the end, as in a half-open range.
            self.set_index(place, self.kept_count);
            return;
        };
        if let Some(target) = self.targets[item] {
            self.set_index(place, self.kept_before[target]);
            return;
        }

        let next = self.kept_before[item];
        match self.deletion.repair {
            Repair::Next => self.set_index(place, next.min(self.kept_count - self.deletion.base)),
            Repair::DropEntry => self.drop_entry(column, place),
            Repair::DropRow if column.block.kind != Kind::Line => {
                self.dropped_lines[place.line] = true;
            }
            _ => self.set_index(place, next - 1),
        }
    }

    fn set_index(&mut self, place: Place, item: i64) {
        self.edited.set(place, item.max(0) + self.deletion.base);
    }

    fn drop_entry(&mut self, column: &Column, place: Place) {
        self.edited.lines[place.line][place.token] = empty_token();

        let count = Place { token: 0, ..place };
        if column.kind == ColumnKind::List
            && let Some(length) = self.edited.number(count)
        {
            self.edited.set(count, length - 1);
        }
    }

    fn drop_loops_and_repeated_edges(&mut self) {
        let Some(edges) = &self.deletion.edges else {
            return;
        };
        let mut seen = HashSet::new();
        for line in edges.clone() {
            let from = self.edited.number(Place { line, token: 0 });
            let to = self.edited.number(Place { line, token: 1 });
            if from == to || !seen.insert((from.min(to), from.max(to))) {
                self.dropped_lines[line] = true;
            }
        }
    }

    fn set_total(&mut self) {
        let Some(Total { place, column }) = &self.deletion.total else {
            return;
        };
        let parts = &self.deletion.dimension.parts;
        if let Some(part) = parts.iter().find(|part| part.lines == column.block.lines) {
            let kept = part.kept(&self.removed);
            let sum = select(column.values(self.original), &kept).fold(0, i64::saturating_add);
            self.edited.set(*place, sum);
        }
    }

    fn cut_parts(&mut self) {
        for part in &self.deletion.dimension.parts {
            // Contracted edges have become loops, and are dropped already.
            if self.deletion.edges.as_ref() != Some(&part.lines) {
                part.cut(&mut self.edited, &self.removed, &mut self.dropped_lines);
            }
        }
    }

    /// Lowers the counts of other dimensions that have lost rows.
    fn set_other_counts(&mut self) {
        for column in &self.deletion.indices {
            let Kind::Rows(count, _) = column.block.kind else {
                continue;
            };
            let was_cut_off = count.token >= self.edited.lines[count.line].len();
            if was_cut_off || Some(count) == self.deletion.dimension.count {
                continue;
            }

            let lost = column.block.lines.clone().filter(|line| self.dropped_lines[*line]).count();
            let old_count = self.original.number(count).unwrap_or(0);
            self.edited.set(count, old_count - lost as i64);
        }
    }

    fn finish(self) -> Input {
        let empty = empty_token();
        let mut lines = Vec::new();
        for (mut line, is_dropped) in self.edited.lines.into_iter().zip(self.dropped_lines) {
            if !is_dropped {
                line.retain(|token| *token != empty);
                lines.push(line);
            }
        }
        Input { lines }
    }
}

/// Stands for a dropped entry, or for a word that has lost all its characters.
fn empty_token() -> Token {
    Token::new("")
}
