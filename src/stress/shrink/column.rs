//! Numbers with the same meaning: an array, a field of some rows, a number in a header.

use std::collections::BTreeMap;

use crate::stress::shape::input::{Input, Place, Token};
use crate::stress::shape::layout::{Block, Kind, MAX_HEADER};

/// A wider row is a row of a matrix.
const MAX_FIELDS: usize = 6;
/// A row that starts with a larger number is not a query of that type.
const MAX_QUERY_TYPE: i64 = 4;

pub struct Column {
    /// Never empty.
    pub places: Vec<Place>,
    pub kind: ColumnKind,
    pub block: Block,
    pub min: i64,
    pub max: i64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ColumnKind {
    Header,
    /// The token at this index in each row.
    Field(usize),
    /// What follows the count in rows such as `3 7 1 4`. These numbers are in other columns too.
    List,
    Array,
}

/// Tells the columns of a block apart, and puts them in order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Key<'a> {
    Header { token: usize },
    Field { token: usize, query_type: Option<&'a Token> },
    List,
    Array,
}

/// `is_array` says whether the block is a line whose tokens have a count.
pub fn of_block(input: &Input, block: &Block, is_array: bool) -> Vec<Column> {
    let rows = &input.lines[block.lines.clone()];
    let has_query_types = are_typed_queries(rows);
    let has_lists = block.kind != Kind::Line && rows.iter().all(|row| is_list(row));

    let mut groups: BTreeMap<Key<'_>, Vec<Place>> = BTreeMap::new();
    for place in input.number_places(block.lines.clone()) {
        let row = &input.lines[place.line];
        let key = if block.kind == Kind::Line && row.len() <= MAX_HEADER && !is_array {
            Key::Header { token: place.token }
        } else if block.kind == Kind::Line || row.len() > MAX_FIELDS {
            Key::Array
        } else if has_query_types && place.token > 0 {
            Key::Field { token: place.token, query_type: row.first() }
        } else {
            Key::Field { token: place.token, query_type: None }
        };
        groups.entry(key).or_default().push(place);

        if has_lists && place.token > 0 {
            groups.entry(Key::List).or_default().push(place);
        }
    }

    let mut columns = Vec::new();
    for (key, places) in groups {
        let kind = match key {
            Key::Header { .. } => ColumnKind::Header,
            Key::Field { token, .. } => ColumnKind::Field(token),
            Key::List => ColumnKind::List,
            Key::Array => ColumnKind::Array,
        };
        columns.push(Column::new(input, block, kind, places));
    }
    columns
}

/// Such queries start with their type, and each type has its own fields.
fn are_typed_queries(rows: &[Vec<Token>]) -> bool {
    let starts_with_type = |row: &Vec<Token>| match row.first() {
        Some(Token::Number(number)) => (0..=MAX_QUERY_TYPE).contains(number),
        Some(Token::Word(_)) => true,
        None => false,
    };
    rows.iter().all(starts_with_type) && rows.iter().any(|row| row.len() > 2)
}

/// Whether the first token counts the others.
fn is_list(row: &[Token]) -> bool {
    match row {
        [Token::Number(count), rest @ ..] => *count == rest.len() as i64,
        _ => false,
    }
}

impl Column {
    fn new(input: &Input, block: &Block, kind: ColumnKind, places: Vec<Place>) -> Self {
        let values = input.numbers(&places);
        let min = values.iter().copied().min().unwrap_or(0);
        let max = values.iter().copied().max().unwrap_or(0);
        Self { places, kind, block: block.clone(), min, max }
    }

    pub fn values(&self, input: &Input) -> Vec<i64> {
        input.numbers(&self.places)
    }

    pub fn is_field(&self) -> bool {
        matches!(self.kind, ColumnKind::Field(_))
    }

    /// Whether it is an array that holds each number from 0 or 1 up exactly once.
    pub fn is_permutation(&self, input: &Input) -> bool {
        if self.kind != ColumnKind::Array || !(0..=1).contains(&self.min) {
            return false;
        }
        let last_rank = self.places.len() as i64 - 1;
        self.max - self.min == last_rank && ranks(&self.values(input)).contains(&last_rank)
    }
}

/// For each value, how many distinct ones are less.
pub fn ranks(values: &[i64]) -> Vec<i64> {
    let mut sorted = values.to_vec();
    sorted.sort_unstable();
    sorted.dedup();
    values.iter().map(|value| sorted.partition_point(|other| other < value) as i64).collect()
}
