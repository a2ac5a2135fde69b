//! The picture above `where`: the lines of an input, and the names of its values.

use super::number::{Decimal, Ratio};
use super::pattern::Pattern;
use super::rule::Expr;

pub type FieldId = usize;
pub type RepeatId = usize;

/// The whole input, as a repeat with one row.
pub const WHOLE: RepeatId = 0;
/// Of repeats within repeats, with the whole input.
pub const MAX_DEPTH: usize = 8;

/// A name, which has a value in each row of its repeat.
#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    pub repeat: RepeatId,
    /// That of its repeat.
    pub depth: usize,
    pub content: Content,
    pub only_in: Option<Options>,
}

#[derive(Clone, Debug)]
pub enum Content {
    Integer,
    Real {
        least_decimals: u32,
        decimals: u32,
    },
    /// Its number is its length.
    Word(Option<Pattern>),
    /// Not written: how many rows a repeat without a count has.
    RowCount,
    /// Not written: which of so many lines stands here.
    Choice(usize),
}

/// Some of the lines between `|`.
#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    pub choice: FieldId,
    pub lines: Vec<i64>,
}

/// A list or a block that repeats. Those with the same count are one repeat, so in `a[n]` and
/// `b[n]` each `a` has its `b`.
#[derive(Clone, Debug)]
pub struct Repeat {
    pub parent: RepeatId,
    pub depth: usize,
    pub count: Expr,
    pub only_in: Option<Options>,
}

#[derive(Clone, Debug)]
pub enum Block {
    Line(Vec<Part>),
    Choice(FieldId, Vec<Vec<Part>>),
    Repeat(RepeatId, Until, Vec<Block>),
}

#[derive(Clone, Debug)]
pub enum Part {
    Value(FieldId),
    /// One token.
    Text(String),
    Repeat(RepeatId, Until, Vec<Part>),
}

/// The field is the one that holds the number of rows.
#[derive(Clone, Debug)]
pub enum Until {
    Count,
    /// Of the input for a block, and of the line for a part.
    End(FieldId),
    /// A line with these tokens.
    Line(FieldId, Vec<String>),
}

impl Field {
    /// Its values are whole numbers of units of this decimal place.
    pub fn decimals(&self) -> u32 {
        if let Content::Real { decimals, .. } = self.content { decimals } else { 0 }
    }

    pub fn ratio(&self, units: i64) -> Ratio {
        Ratio::decimal(units, self.decimals())
    }

    /// As an input has it.
    pub fn written(&self, units: i64) -> Decimal {
        let least = if let Content::Real { least_decimals, .. } = self.content {
            least_decimals
        } else {
            0
        };
        Decimal { units, decimals: self.decimals() }.trimmed(least)
    }

    pub fn is_number(&self) -> bool {
        matches!(self.content, Content::Integer | Content::Real { .. })
    }

    pub fn is_word(&self) -> bool {
        matches!(self.content, Content::Word(_))
    }

    pub fn pattern(&self) -> Option<&Pattern> {
        if let Content::Word(pattern) = &self.content { pattern.as_ref() } else { None }
    }

    pub fn takes_rest_of_line(&self) -> bool {
        self.pattern().is_some_and(|pattern| pattern.allows_space)
    }

    /// Its number, as a rule names it.
    pub fn measure(&self) -> String {
        match self.content {
            Content::Word(_) => format!("len({})", self.name),
            Content::RowCount => format!("count({})", self.name),
            _ => self.name.clone(),
        }
    }
}
