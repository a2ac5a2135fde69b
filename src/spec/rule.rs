//! The rules below `where`, taken apart into clauses.

use std::cmp::Ordering;
use std::sync::Arc;

use super::layout::{FieldId, RepeatId};
use super::number::Ratio;
use super::pattern::Pattern;

/// The smallest piece of a rule. `1 <= a, b <= 9` has four.
#[derive(Clone, Debug)]
pub struct Clause {
    /// The whole line, as it was typed.
    pub rule: Arc<str>,
    /// The piece of that line, such as `1 <= a, b`.
    pub text: Arc<str>,
    /// It holds in each row of this.
    pub repeat: RepeatId,
    pub condition: Condition,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Condition {
    Compare(Expr, Comparison, Expr),
    CompareWords(Word, Comparison, Word),
    Matches(FieldId, Pattern),
    List(ListRule, Vec<FieldId>),
    Not(Box<Condition>),
    All(Vec<Condition>),
    Any(Vec<Condition>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    Number(Ratio),
    /// A number, or the length of a word.
    Field(FieldId),
    Abs(Box<Expr>),
    Binary(Box<Expr>, Operator, Box<Expr>),
    Total(Box<Total>),
}

/// `sum(…)` or `count(…)`.
#[derive(Clone, Debug, PartialEq)]
pub struct Total {
    pub text: String,
    pub term: Term,
    /// It adds up the rows of `over` that lie in one row of `within`.
    pub over: RepeatId,
    pub within: RepeatId,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    Sum(Expr),
    Count(Condition),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Word {
    Field(FieldId),
    Text(String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
    Power,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Comparison {
    Less,
    AtMost,
    Equal,
    Unequal,
    AtLeast,
    Greater,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ListRule {
    Distinct,
    Sorted,
    Permutation,
    Tree,
    Connected,
    Simple,
    Acyclic,
    Symmetric,
}

impl Operator {
    /// None for a division by zero, or a power that is no fraction.
    pub fn apply(self, left: Ratio, right: Ratio) -> Option<Ratio> {
        match self {
            Self::Add => Some(left + right),
            Self::Subtract => Some(left - right),
            Self::Multiply => Some(left * right),
            Self::Divide => left.divided_by(right),
            Self::Modulo => left.modulo(right),
            Self::Power => left.power(right),
        }
    }
}

impl Comparison {
    pub fn allows(self, order: Ordering) -> bool {
        match self {
            Self::Less => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Equal => order.is_eq(),
            Self::Unequal => order.is_ne(),
            Self::AtLeast => order.is_ge(),
            Self::Greater => order.is_gt(),
        }
    }

    /// With its two sides swapped.
    pub fn mirrored(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::AtMost => Self::AtLeast,
            Self::AtLeast => Self::AtMost,
            Self::Greater => Self::Less,
            Self::Equal | Self::Unequal => self,
        }
    }
}

impl ListRule {
    pub fn is_about_graph(self) -> bool {
        matches!(self, Self::Tree | Self::Connected | Self::Simple | Self::Acyclic)
    }
}

impl Expr {
    pub fn whole(number: i128) -> Self {
        Self::Number(Ratio::whole(number))
    }

    /// Two numbers are worked out at once.
    pub fn binary(self, operator: Operator, right: Self) -> Self {
        if let (Self::Number(left), Self::Number(right)) = (&self, &right)
            && let Some(result) = operator.apply(*left, *right)
        {
            return Self::Number(result);
        }
        Self::Binary(Box::new(self), operator, Box::new(right))
    }

    /// As `n - 1` does with `n`, and `9 - n` does not.
    pub fn grows_with(&self, field: FieldId) -> bool {
        match self {
            Self::Field(own) => *own == field,
            Self::Binary(left, Operator::Add | Operator::Multiply, right) => {
                left.grows_with(field) || right.grows_with(field)
            }
            Self::Binary(left, Operator::Subtract | Operator::Divide, _) => left.grows_with(field),
            _ => false,
        }
    }

    pub fn mentions(&self) -> Mentions<'_> {
        let mut mentions = Mentions::default();
        mentions.add_expr(self);
        mentions
    }
}

impl Condition {
    pub fn mentions(&self) -> Mentions<'_> {
        let mut mentions = Mentions::default();
        mentions.add_condition(self);
        mentions
    }
}

impl Total {
    /// The fields that it reads in each row.
    pub fn fields(&self) -> Vec<FieldId> {
        match &self.term {
            Term::Sum(term) => term.mentions().all_fields(),
            Term::Count(condition) => condition.mentions().all_fields(),
        }
    }
}

/// What an expression or a condition is about.
#[derive(Default)]
pub struct Mentions<'a> {
    /// Those whose value in the row is used.
    pub fields: Vec<FieldId>,
    pub totals: Vec<&'a Total>,
    pub lists: Vec<(ListRule, &'a [FieldId])>,
}

impl<'a> Mentions<'a> {
    pub fn all_fields(&self) -> Vec<FieldId> {
        let mut all = self.fields.clone();
        all.extend(self.totals.iter().flat_map(|total| total.fields()));
        all.extend(self.lists.iter().flat_map(|(_, fields)| *fields));
        all
    }

    fn add_expr(&mut self, expr: &'a Expr) {
        match expr {
            Expr::Number(_) => {}
            Expr::Field(field) => self.fields.push(*field),
            Expr::Abs(inner) => self.add_expr(inner),
            Expr::Binary(left, _, right) => {
                self.add_expr(left);
                self.add_expr(right);
            }
            Expr::Total(total) => self.totals.push(total),
        }
    }

    fn add_condition(&mut self, condition: &'a Condition) {
        match condition {
            Condition::Compare(left, _, right) => {
                self.add_expr(left);
                self.add_expr(right);
            }
            Condition::CompareWords(left, _, right) => {
                for word in [left, right] {
                    if let Word::Field(field) = word {
                        self.fields.push(*field);
                    }
                }
            }
            Condition::Matches(field, _) => self.fields.push(*field),
            Condition::List(rule, fields) => self.lists.push((*rule, fields)),
            Condition::Not(inner) => self.add_condition(inner),
            Condition::All(parts) | Condition::Any(parts) => {
                for part in parts {
                    self.add_condition(part);
                }
            }
        }
    }
}
