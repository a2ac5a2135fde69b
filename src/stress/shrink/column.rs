//! Numbers that play the same part: an array, a field of some rows, a number in a header.

use std::collections::BTreeMap;

use crate::stress::shape::input::{Input, Place, Token};
use crate::stress::shape::layout::{Block, Kind, MAX_HEADER};

/// A wider row is a row of a matrix.
const MAX_FIELDS: usize = 6;

pub struct Column {
    pub places: Vec<Place>,
    pub role: Role,
    pub block: Block,
    pub least: i64,
    pub most: i64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Header,
    Array,
    Field(usize),
    /// What follows the count in rows such as `3 7 1 4`. These numbers are in other columns too.
    Listed,
}

/// `is_array` says whether a count counts the tokens of a line.
pub fn of_blocks(input: &Input, blocks: &[Block], is_array: impl Fn(usize) -> bool) -> Vec<Column> {
    let mut columns = Vec::new();
    for block in blocks {
        let rows = &input.lines[block.lines.clone()];
        // Queries start with their type, and each type has its own fields.
        let is_type = |token: &Token| token.number().is_none_or(|number| (0..=4).contains(&number));
        let is_typed = rows.iter().all(|row| row.first().is_some_and(is_type))
            && rows.iter().any(|row| row.len() > 2);
        let mut groups: BTreeMap<_, (Role, Vec<Place>)> = BTreeMap::new();
        for place in block
            .lines
            .clone()
            .flat_map(|line| input.places(line))
            .filter(|it| input.number(*it).is_some())
        {
            let row = &input.lines[place.line];
            let (key, role) = match block.kind {
                Kind::Line if row.len() <= MAX_HEADER && !is_array(place.line) => {
                    ((place.token, None), Role::Header)
                }
                _ if block.kind == Kind::Line || row.len() > MAX_FIELDS => {
                    ((usize::MAX, None), Role::Array)
                }
                _ => (
                    (place.token, row.first().filter(|_| is_typed && place.token > 0)),
                    Role::Field(place.token),
                ),
            };
            groups.entry(key).or_insert((role, Vec::new())).1.push(place);
        }
        let is_list = |line: usize| {
            input
                .count(Place { line, token: 0 })
                .is_some_and(|count| count + 1 == input.lines[line].len())
        };
        if block.kind != Kind::Line && block.lines.clone().all(is_list) {
            let listed = block.lines.clone().flat_map(|line| input.places(line).skip(1));
            let listed: Vec<Place> = listed.filter(|it| input.number(*it).is_some()).collect();
            groups.extend(
                (!listed.is_empty()).then_some(((usize::MAX - 1, None), (Role::Listed, listed))),
            );
        }
        columns.extend(groups.into_values().map(|(role, places)| {
            let values = || places.iter().filter_map(|place| input.number(*place));
            let (least, most) = (values().min().unwrap_or(0), values().max().unwrap_or(0));
            Column { role, block: block.clone(), least, most, places }
        }));
    }
    columns
}

impl Column {
    pub fn values(&self, input: &Input) -> Vec<i64> {
        self.places.iter().filter_map(|place| input.number(*place)).collect()
    }

    pub fn is_permutation(&self, input: &Input) -> bool {
        let is_dense = self.role == Role::Array
            && (0..=1).contains(&self.least)
            && (self.most - self.least) as usize == self.places.len() - 1;
        is_dense && ranks(&self.values(input)).iter().max() == Some(&(self.most - self.least))
    }
}

/// For each value, how many distinct ones are less.
pub fn ranks(values: &[i64]) -> Vec<i64> {
    let mut sorted = values.to_vec();
    sorted.sort_unstable();
    sorted.dedup();
    values.iter().map(|value| sorted.partition_point(|other| other < value) as i64).collect()
}
