//! Deleting items of a dimension, and mending the numbers that refer to them.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use super::column::{self, Column, Role};
use super::dimension::{self, Dimension, Items};
use crate::stress::shape::input::{Input, Place, Token};
use crate::stress::shape::layout::{self, Block, Kind, Layout, Scale};

/// How many guesses at the layout are tried.
const LAYOUTS: usize = 3;

/// One way to delete. Which items go is the caller's choice.
#[derive(Clone)]
pub struct Deletion {
    dimension: Rc<Dimension>,
    /// Taken for indices into the dimension.
    indices: Vec<Rc<Column>>,
    /// The first index.
    base: i64,
    mending: Mending,
    /// A number in a header that is the sum of a column, and that column.
    total: Option<(Place, Rc<Column>)>,
    /// The same for this way of deleting after the input has shrunk.
    pub identity: u64,
    /// Those of rank 0 are the likeliest to be valid.
    pub rank: usize,
}

/// What becomes of an index whose item is deleted.
#[derive(Clone, Copy, PartialEq, Hash)]
enum Mending {
    Previous,
    Next,
    /// The item's own entry in an array of indices.
    Parent,
    DropRow,
    /// It leaves its array, or its row's list.
    DropEntry,
    /// Edges are deleted, and the two ends of each become one. The lower or the busier stays.
    Contract {
        keeps_lower: bool,
    },
}

/// What the best guesses make of an input.
pub struct Structure {
    pub deletions: Vec<Deletion>,
    /// Of the best guess, without its counts.
    pub columns: Vec<Rc<Column>>,
}

impl Structure {
    pub fn of(input: &Input) -> Self {
        let mut structure = Self { deletions: Vec::new(), columns: Vec::new() };
        let mut seen = Vec::new();
        for (rank, layout) in layout::guess(input, LAYOUTS).iter().enumerate() {
            let dimensions = dimension::of_layout(input, layout);
            let columns = columns(input, layout, &dimensions);
            let mut counted = HashSet::new();
            for dimension in dimensions {
                let is_alternative =
                    dimension.count.is_some_and(|count| !counted.insert((count.line, count.token)));
                let rank = usize::from(rank > 0)
                    + usize::from(is_alternative)
                    + usize::from(seen.contains(&dimension));
                seen.push(dimension.clone());
                let (own, dimension) = (
                    columns.get(dimension.case).map_or(&[][..], Vec::as_slice),
                    Rc::new(dimension),
                );
                structure.deletions.extend(deletions(input, &dimension, own, rank));
            }
            if rank == 0 {
                structure.columns = columns.concat();
                structure.columns.retain(|it| it.role != Role::Listed);
            }
        }
        structure.deletions.sort_by_key(|it| (it.rank, std::cmp::Reverse(it.reach())));
        structure
    }
}

/// For each case.
fn columns(input: &Input, layout: &Layout, dimensions: &[Dimension]) -> Vec<Vec<Rc<Column>>> {
    let parts = || dimensions.iter().filter(|it| it.count.is_some()).flat_map(|it| &it.parts);
    let counts_rows = |column: &Column| {
        let is_count =
            |block: &Block| matches!(block.kind, Kind::Rows(count, _) if column.places == [count]);
        layout.blocks.iter().flatten().any(is_count)
    };
    let is_array = |line: usize| {
        parts().any(|part| part.items == Items::Tokens(0) && part.lines.start == line)
    };
    let of_case = |blocks: &Vec<Block>| {
        column::of_blocks(input, blocks, is_array)
            .into_iter()
            .filter(|it| !counts_rows(it))
            .map(Rc::new)
            .collect()
    };
    layout.blocks.iter().map(of_case).collect()
}

fn deletions(
    input: &Input,
    dimension: &Rc<Dimension>,
    columns: &[Rc<Column>],
    rank: usize,
) -> Vec<Deletion> {
    let deletion =
        |choice: usize, indices: &[Rc<Column>], base: i64, mending: Mending, doubts: usize| {
            let mut hasher = DefaultHasher::new();
            let parts: Vec<_> = dimension
                .parts
                .iter()
                .map(|part| {
                    (std::mem::discriminant(&part.items), part.scale, part.lines.start.min(4))
                })
                .collect();
            (
                dimension.count.map(|it| (it.line.min(4), it.token)),
                dimension.case,
                parts,
                choice,
                base,
                mending,
            )
                .hash(&mut hasher);
            Deletion {
                dimension: Rc::clone(dimension),
                indices: indices.to_vec(),
                base,
                mending,
                total: None,
                identity: hasher.finish(),
                rank: rank + doubts,
            }
        };
    let mut all = Vec::from_iter(
        (!dimension.parts.is_empty()).then(|| deletion(0, &[], 0, Mending::Previous, 0)),
    );
    let is_cut = |it: &&Rc<Column>| {
        it.places.len() > 1
            && it.role != Role::Listed
            && dimension.parts.iter().any(|part| part.lines == it.block.lines)
    };
    for summed in columns.iter().filter(is_cut) {
        let sum = summed.values(input).into_iter().try_fold(0, i64::checked_add);
        let totals = columns.iter().filter(|it| {
            it.role == Role::Header && Some(it.most) == sum && Some(it.places[0]) != dimension.count
        });
        all.extend(totals.map(|it| Deletion {
            total: Some((it.places[0], Rc::clone(summed))),
            ..deletion(usize::MAX, &[], 0, Mending::Previous, 0)
        }));
    }
    let length = dimension.length as i64;
    let is_own_row = |it: &Column| {
        dimension.parts.iter().any(|part| {
            part.scale == Scale::Same && part.items == Items::Rows && part.lines == it.block.lines
        })
    };
    let may_refer = |it: &&Rc<Column>| {
        it.least >= -1 && it.most <= length && it.places.first().copied() != dimension.count
    };
    let is_case_list = dimension.parts.iter().any(|part| matches!(part.items, Items::Cases(_)));
    let columns: Vec<&Rc<Column>> =
        columns.iter().filter(may_refer).filter(|_| !is_case_list).collect();
    let first_rows =
        columns.iter().find(|it| matches!(it.role, Role::Field(_))).map(|it| &it.block);
    type Choice<'a> = &'a dyn Fn(&Column) -> bool;
    // Each with how doubtful it is.
    let choices: [(Choice<'_>, usize); 9] = [
        (&|it| matches!(it.role, Role::Field(0 | 1)) && !is_own_row(it), 0),
        (&|it| matches!(it.role, Role::Field(1..)) && !is_own_row(it), 0),
        (&|it| it.role == Role::Array, 0),
        (&|it| it.role == Role::Header, 0),
        (&|it| matches!(it.role, Role::Header | Role::Field(0 | 1)), 1),
        (&|it| matches!(it.role, Role::Array | Role::Field(1..)), 1),
        (&|it| it.role != Role::Listed, 1),
        (&|it| it.role == Role::Listed, 0),
        // Edges, and then queries that start with their type.
        (
            &|it| match it.role {
                Role::Field(field) if Some(&it.block) == first_rows => field < 2,
                role => matches!(role, Role::Field(1..)),
            },
            1,
        ),
    ];
    let mut tried: Vec<Vec<(Place, Role)>> = vec![Vec::new()];
    for (choice, (is_chosen, doubt)) in choices.iter().enumerate() {
        let indices: Vec<Rc<Column>> =
            columns.iter().filter(|it| is_chosen(it)).map(|it| Rc::clone(it)).collect();
        let key: Vec<(Place, Role)> = indices.iter().map(|it| (it.places[0], it.role)).collect();
        if tried.contains(&key)
            || (dimension.parts.is_empty() && indices.iter().all(|it| it.role == Role::Header))
        {
            continue;
        }
        tried.push(key);
        let bases: &[i64] = match (
            indices.iter().any(|it| it.least < 1),
            indices.iter().any(|it| it.most == length),
        ) {
            (true, _) => &[0],
            (false, true) => &[1],
            (false, false) => &[1, 0],
        };
        let has_rows = indices.iter().any(|it| matches!(it.role, Role::Field(_)));
        let has_edges = edges(input, &indices).is_some();
        let has_parents = indices
            .iter()
            .any(|it| it.role == Role::Array && it.places.len() + 1 == dimension.length);
        let are_listed = indices.iter().all(|it| it.role == Role::Listed);
        let are_labels =
            dimension.parts.is_empty() && indices.iter().all(|it| it.role == Role::Array);
        let mendings = [
            (Mending::DropEntry, are_listed || are_labels, 0),
            (Mending::Contract { keeps_lower: false }, has_edges, 0),
            (Mending::Parent, has_parents, 0),
            (Mending::Previous, true, 0),
            (Mending::DropRow, has_rows, 0),
            (Mending::Next, true, 1),
            (Mending::Contract { keeps_lower: true }, has_edges, 1),
        ];
        for (place, base) in bases.iter().enumerate() {
            let applying = mendings.iter().filter(|(_, applies, _)| *applies);
            all.extend(applying.map(|(mending, _, doubts)| {
                deletion(choice + 1, &indices, *base, *mending, doubts + place + doubt)
            }));
        }
    }
    all
}

/// The first rows that start with two indices.
fn edges<'a>(input: &Input, indices: &'a [Rc<Column>]) -> Option<&'a Block> {
    let covers = |block: &Block, field: usize| {
        let own = indices.iter().filter(|it| it.block == *block && it.role == Role::Field(field));
        own.map(|it| it.places.len()).sum::<usize>() == block.lines.len()
    };
    indices.iter().map(|it| &it.block).find(|block| {
        input.lines[block.lines.start].len() > 1 && covers(block, 0) && covers(block, 1)
    })
}

impl Deletion {
    /// How many items there are to choose from.
    pub fn items(&self, input: &Input) -> usize {
        match self.mending {
            Mending::Contract { .. } => {
                edges(input, &self.indices).map_or(0, |block| block.lines.len())
            }
            _ => self.dimension.length,
        }
    }

    /// Roughly how much it could take away. Rows come first, since fewer rows hold fewer indices.
    fn reach(&self) -> usize {
        let of_part = |part: &dimension::Part| match part.items {
            Items::Rows | Items::Cases(_) => 8 * part.lines.len(),
            _ => self.dimension.length * part.lines.len(),
        };
        self.dimension.parts.iter().map(of_part).sum()
    }

    /// The items that no index refers to.
    pub fn unused(&self, input: &Input) -> Option<Vec<bool>> {
        let mut unused = vec![true; self.dimension.length];
        let values = self.indices.iter().flat_map(|column| column.values(input));
        values.filter_map(|value| self.item(value)).for_each(|item| unused[item] = false);
        (self.mending == Mending::Previous && unused.contains(&true) && unused.contains(&false))
            .then_some(unused)
    }

    fn item(&self, index: i64) -> Option<usize> {
        usize::try_from(index - self.base).ok().filter(|item| *item < self.dimension.length)
    }

    pub fn apply(&self, original: &Input, chosen: &[bool]) -> Input {
        let (mut input, mut dropped) = (original.clone(), vec![false; original.lines.len()]);
        let contracted = edges(original, &self.indices)
            .filter(|_| matches!(self.mending, Mending::Contract { .. }));
        let heirs = match contracted {
            Some(block) => self.contract(original, block, chosen),
            None => self.heirs(original, chosen),
        };
        let removed: Vec<bool> =
            heirs.iter().enumerate().map(|(item, heir)| *heir != Some(item)).collect();
        let mut before = vec![0];
        removed
            .iter()
            .for_each(|is_removed| before.push(before[before.len() - 1] + i64::from(!is_removed)));
        let left = before[removed.len()];
        self.dimension.count.into_iter().for_each(|count| input.set(count, left));
        for column in &self.indices {
            if self.rerank(original, column, &removed, &mut input) {
                continue;
            }
            for (place, index) in column
                .places
                .iter()
                .zip(column.values(original))
                .filter(|(_, index)| *index >= self.base)
            {
                let item = match self.item(index).map(|item| (item, heirs[item])) {
                    // One past the end, as in a half-open range.
                    None => left,
                    Some((_, Some(heir))) => before[heir],
                    Some((item, None)) if self.mending == Mending::Next => {
                        before[item].min(left - self.base)
                    }
                    Some((_, None)) if self.mending == Mending::DropEntry => {
                        input.lines[place.line][place.token] = Token::Word("".into());
                        let count = Place { token: 0, ..*place };
                        if let (Role::Listed, Some(length)) = (column.role, input.number(count)) {
                            input.set(count, length - 1);
                        }
                        continue;
                    }
                    Some((item, None)) => {
                        dropped[place.line] |=
                            self.mending == Mending::DropRow && column.block.kind != Kind::Line;
                        before[item] - 1
                    }
                };
                input.set(*place, item.max(0) + self.base);
            }
        }
        if let Some(block) = contracted {
            let mut seen = HashSet::new();
            for line in block.lines.clone() {
                let [from, to] = [0, 1].map(|token| input.number(Place { line, token }));
                dropped[line] |= from == to || !seen.insert((from.min(to), from.max(to)));
            }
        }
        if let Some((total, column)) = &self.total {
            input.set(*total, self.sum_of_kept(original, column, &removed));
        }
        for part in self
            .dimension
            .parts
            .iter()
            .filter(|part| contracted.is_none_or(|block| block.lines != part.lines))
        {
            part.cut(&mut input, &removed, &mut dropped);
        }
        self.recount(original, &dropped, &mut input);
        let mut dropped = dropped.into_iter();
        input.lines.retain(|_| dropped.next() == Some(false));
        input.lines.iter_mut().for_each(|line| {
            line.retain(|token| !matches!(token, Token::Word(word) if word.is_empty()))
        });
        input
    }

    fn sum_of_kept(&self, input: &Input, column: &Column, removed: &[bool]) -> i64 {
        let part = self.dimension.parts.iter().find(|part| part.lines == column.block.lines);
        let kept = part.map(|part| part.kept(removed)).unwrap_or_default();
        let values = column.values(input).into_iter().zip(kept).filter(|(_, is_kept)| *is_kept);
        values.fold(0, |sum, (value, _)| sum.saturating_add(value))
    }

    /// For each item, the one that indices to it now lead to.
    fn heirs(&self, input: &Input, removed: &[bool]) -> Vec<Option<usize>> {
        let parents = self
            .indices
            .iter()
            .find(|it| self.mending == Mending::Parent && it.places.len() + 1 == removed.len());
        let parents = parents.map(|column| column.values(input)).unwrap_or_default();
        let mut heirs: Vec<Option<usize>> = Vec::new();
        for (item, is_removed) in removed.iter().enumerate() {
            let inherited = || *heirs.get(self.item(*parents.get(item.checked_sub(1)?)?)?)?;
            heirs.push(if *is_removed { inherited() } else { Some(item) });
        }
        heirs
    }

    /// Likewise, when the chosen edges are contracted.
    fn contract(&self, input: &Input, edges: &Block, chosen: &[bool]) -> Vec<Option<usize>> {
        let end = |line: usize, token: usize| self.item(input.number(Place { line, token })?);
        let ends: Vec<Option<(usize, usize)>> =
            edges.lines.clone().map(|line| end(line, 0).zip(end(line, 1))).collect();
        let mut degrees = vec![0; self.dimension.length];
        if self.mending == (Mending::Contract { keeps_lower: false }) {
            ends.iter()
                .flatten()
                .flat_map(|(from, to)| [from, to])
                .for_each(|end| degrees[*end] += 1);
        }
        let mut parents: Vec<usize> = (0..self.dimension.length).collect();
        let root = |parents: &mut Vec<usize>, mut item: usize| {
            while parents[item] != item {
                parents[item] = parents[parents[item]];
                item = parents[item];
            }
            item
        };
        for (from, to) in
            ends.iter().zip(chosen).filter_map(|(ends, is_chosen)| ends.filter(|_| *is_chosen))
        {
            let mut roots = [root(&mut parents, from), root(&mut parents, to)];
            roots.sort_by_key(|root| (std::cmp::Reverse(degrees[*root]), *root));
            parents[roots[1]] = roots[0];
        }
        (0..parents.len()).map(|item| Some(root(&mut parents, item))).collect()
    }

    /// What stays of a permutation becomes one again. Says whether the column is one.
    fn rerank(
        &self,
        original: &Input,
        column: &Column,
        removed: &[bool],
        input: &mut Input,
    ) -> bool {
        if column.places.len() != removed.len() || !column.is_permutation(original) {
            return false;
        }
        let kept: Vec<Place> = column
            .places
            .iter()
            .zip(removed)
            .filter(|(_, is_removed)| !**is_removed)
            .map(|(place, _)| *place)
            .collect();
        let values: Vec<i64> = kept.iter().filter_map(|place| original.number(*place)).collect();
        kept.iter()
            .zip(column::ranks(&values))
            .for_each(|(place, rank)| input.set(*place, rank + column.least));
        true
    }

    /// Lowers the counts of other dimensions that have lost rows.
    fn recount(&self, original: &Input, dropped: &[bool], input: &mut Input) {
        for Block { lines, kind } in self.indices.iter().map(|column| &column.block) {
            if let Kind::Rows(count, _) = *kind
                && Some(count) != self.dimension.count
                && count.token < input.lines[count.line].len()
            {
                let lost = dropped[lines.clone()].iter().filter(|is_dropped| **is_dropped).count();
                input.set(count, original.number(count).unwrap_or(0) - lost as i64);
            }
        }
    }
}
