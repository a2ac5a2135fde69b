//! What an input has that no test has, and how much that speaks against its being valid.

use std::collections::BTreeSet;
use std::fmt;

use super::Shape;
use super::fact::{Fact, Known};
use super::format::{self, Case, FieldId, Role, Sample};
use super::input::Token;
use super::seen::size_of;

/// Of more numbers than this, the order is not described.
const MAX_ORDERED: usize = 6;

/// The risk of an input that breaks what is taken for a rule of the problem.
pub const BROKEN_RULE: usize = 10_000;

#[derive(Clone, Debug)]
pub struct Novelty {
    pub doubt: Doubt,
    pub kind: Kind,
    /// The higher, the likelier it is that the problem forbids this.
    pub risk: usize,
    /// The tests' limit or the new character, where the kind has one.
    detail: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Doubt {
    #[default]
    None,
    /// Most problems allow it.
    Slight,
    /// Many problems forbid it.
    Serious,
}

/// The plainest to tell come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Negative,
    Zero,
    Empty,
    Tie,
    PartialTie,
    AllEqual,
    AllNegative,
    Character,
    Word,
    Larger,
    Smaller,
    Longer,
    Shorter,
    OtherValue,
    Parity,
    Order,
    Disconnected,
    RepeatedPair,
    Pattern,
}

/// How the numbers within the tests' cases compare.
#[derive(Default)]
pub struct Orders {
    has_tie: bool,
    has_partial_tie: bool,
    has_all_equal: bool,
    has_all_negative: bool,
    ranks: BTreeSet<Vec<usize>>,
}

impl Novelty {
    fn new(doubt: Doubt, kind: Kind, detail: String) -> Self {
        let risk = match (doubt, kind) {
            (Doubt::None, Kind::Tie | Kind::PartialTie) => 1,
            (Doubt::None, Kind::AllEqual) => 2,
            (Doubt::None, _) => 0,
            (Doubt::Slight, Kind::Larger | Kind::Longer) => 2,
            (Doubt::Slight, _) => 4,
            (Doubt::Serious, Kind::Larger | Kind::Longer) => 200,
            (Doubt::Serious, Kind::Zero | Kind::OtherValue | Kind::Smaller) => 300,
            (Doubt::Serious, Kind::Negative | Kind::Empty) => 500,
            (Doubt::Serious, _) => 400,
        };
        Self { doubt, kind, risk, detail }
    }
}

impl Orders {
    pub fn of(fields: &[format::Field], cases: &[&Case]) -> Self {
        let mut orders = Self::default();
        for case in cases {
            let values = plain_numbers(fields, case);
            let distinct = BTreeSet::from_iter(values.iter().copied());
            orders.has_tie |= distinct.len() < values.len();
            orders.has_partial_tie |= (2..values.len()).contains(&distinct.len());
            orders.has_all_equal |= distinct.len() == 1 && values.len() > 1;
            orders.has_all_negative |= values.len() > 1 && distinct.last() < Some(&0);
            if (2..=MAX_ORDERED).contains(&values.len()) {
                orders
                    .ranks
                    .insert(values.iter().map(|own| distinct.range(..own).count()).collect());
            }
        }
        orders
    }
}

fn plain_numbers(fields: &[format::Field], case: &Case) -> Vec<i64> {
    let columns = fields.iter().zip(case).filter(|(field, _)| field.is_plain_number());
    columns.flat_map(|(_, column)| format::numbers(column)).collect()
}

impl Shape {
    /// One of each kind, the riskiest first.
    pub fn novelties(&self, sample: &Sample) -> Vec<Novelty> {
        let mut all = Vec::new();
        for case in &sample.cases {
            for (field, column) in case.iter().enumerate() {
                all.extend(self.of_sizes(field, column));
                all.extend(self.of_words(field, column));
            }
            all.extend(self.facts.iter().filter(|known| !known.fact.holds(case)).map(of_fact));
            all.extend(self.of_order(case));
        }

        all.sort_by_key(|novelty| (std::cmp::Reverse((novelty.doubt, novelty.risk)), novelty.kind));
        let mut kinds = BTreeSet::new();
        all.retain(|novelty| kinds.insert(novelty.kind));
        all
    }

    /// Of the least and the most of the numbers, or of the lengths.
    fn of_sizes(&self, id: FieldId, column: &[Token]) -> Vec<Novelty> {
        let field = &self.format.fields[id];
        let seen = &self.seen[id];
        let is_length = field.is_count() || !field.is_number();
        // A count speaks for the words that it counts.
        if field.length.is_some() {
            return Vec::new();
        }
        let is_fixed = match field.role {
            Role::HiddenCount => seen.has_fixed_length(),
            _ => !field.is_number() && seen.has_fixed_length(),
        };
        let sizes: BTreeSet<i64> = column.iter().map(size_of).collect();
        let shown = |size: i64| field.write(&Token::Number(size));

        let mut all = Vec::new();
        if let Some(&least) = sizes.first()
            && least < seen.least
        {
            let (kind, doubt) = match least {
                0 if is_length => (Kind::Empty, Doubt::Serious),
                _ if is_fixed => (Kind::Shorter, Doubt::Serious),
                _ if is_length => (Kind::Shorter, Doubt::Slight),
                _ if seen.is_signed && least >= -seen.likely_limit(field) => {
                    (Kind::Smaller, Doubt::None)
                }
                _ if seen.is_signed => (Kind::Smaller, Doubt::Serious),
                ..0 => (Kind::Negative, Doubt::Serious),
                0 => (Kind::Zero, Doubt::Serious),
                _ => (Kind::Smaller, Doubt::Slight),
            };
            all.push(Novelty::new(doubt, kind, shown(seen.least)));
        }
        if let Some(&most) = sizes.last()
            && most > seen.most
        {
            let limit = seen.likely_limit(field);
            let doubt = if is_fixed || most > limit { Doubt::Serious } else { Doubt::Slight };
            let kind = if is_length { Kind::Longer } else { Kind::Larger };
            all.push(Novelty::new(doubt, kind, shown(seen.most)));
        }
        all
    }

    fn of_words(&self, field: FieldId, column: &[Token]) -> Vec<Novelty> {
        let seen = &self.seen[field];
        let mut all = Vec::new();
        if self.format.fields[field].is_number() {
            return all;
        }
        if seen.has_keywords()
            && let Some(word) = column.iter().find(|word| !seen.values.contains(word))
        {
            all.push(Novelty::new(Doubt::Serious, Kind::Word, word.to_string()));
        }
        let letters: BTreeSet<char> = column.iter().flat_map(format::letters).collect();
        for letter in letters.difference(&seen.alphabet) {
            let doubt = if seen.expects(*letter) { Doubt::Slight } else { Doubt::Serious };
            all.push(Novelty::new(doubt, Kind::Character, letter.to_string()));
        }
        all
    }

    fn of_order(&self, case: &Case) -> Option<Novelty> {
        let own = Orders::of(&self.format.fields, &[case]);
        let kind = if own.has_tie && !self.orders.has_tie {
            Kind::Tie
        } else if own.has_partial_tie && !self.orders.has_partial_tie {
            Kind::PartialTie
        } else if own.has_all_equal && !self.orders.has_all_equal {
            Kind::AllEqual
        } else if own.has_all_negative && !self.orders.has_all_negative {
            Kind::AllNegative
        } else if !own.ranks.is_subset(&self.orders.ranks) {
            Kind::Order
        } else {
            return None;
        };
        Some(Novelty::new(Doubt::None, kind, String::new()))
    }
}

fn of_fact(broken: &Known) -> Novelty {
    let (kind, detail) = match &broken.fact {
        Fact::Constant(_, value) => (Kind::OtherValue, value.to_string()),
        Fact::Parity { is_odd: true, .. } => (Kind::Parity, "even".to_owned()),
        Fact::Parity { is_odd: false, .. } => (Kind::Parity, "odd".to_owned()),
        Fact::AtMost { .. } | Fact::PointsBack { .. } | Fact::Sorted { .. } => {
            (Kind::Order, String::new())
        }
        Fact::Distinct(_) | Fact::Differ(..) => (Kind::Tie, "there".to_owned()),
        Fact::Connected { .. } => (Kind::Disconnected, String::new()),
        Fact::DistinctPairs(..) => (Kind::RepeatedPair, String::new()),
        Fact::NotOwnPlace { .. } => (Kind::Pattern, "a number that is its own place".to_owned()),
        Fact::Permutation { .. } => (Kind::Pattern, "a list that is not a permutation".to_owned()),
        Fact::Sum { .. } => (Kind::Pattern, "a list whose sum is not given".to_owned()),
        Fact::SameLength(..) => (Kind::Pattern, "words of different lengths".to_owned()),
        Fact::Pattern(..) => (Kind::Pattern, "a word of this form".to_owned()),
        Fact::NoLeadingZero(_) => (Kind::Pattern, "a number that starts with 0".to_owned()),
        Fact::Once(_, letter) => (Kind::Pattern, format!("more or fewer than one `{letter}`")),
    };
    let (doubt, risk) = match kind {
        // A number that never changes is often just the author's habit.
        Kind::OtherValue if broken.is_rule() => return Novelty::new(Doubt::Serious, kind, detail),
        _ if broken.is_rule() => (Doubt::Serious, BROKEN_RULE),
        _ => (Doubt::Slight, (2.0 / broken.luck) as usize),
    };
    Novelty { doubt, kind, risk, detail }
}

/// What follows "no test has".
impl fmt::Display for Novelty {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let detail = &self.detail;
        match self.kind {
            Kind::Negative => write!(out, "a negative number"),
            Kind::Zero => write!(out, "a zero there"),
            Kind::Empty => write!(out, "a length of 0"),
            Kind::Tie if detail.is_empty() => write!(out, "two equal numbers"),
            Kind::Tie => write!(out, "two equal values there"),
            Kind::PartialTie => write!(out, "two equal numbers beside a different one"),
            Kind::AllEqual => write!(out, "all its numbers equal"),
            Kind::AllNegative => write!(out, "only negative numbers"),
            Kind::Character => write!(out, "the character `{detail}`"),
            Kind::Word => write!(out, "the word `{detail}`"),
            Kind::Larger => write!(out, "a number above {detail} there"),
            Kind::Smaller => write!(out, "a number below {detail} there"),
            Kind::Longer => write!(out, "a length above {detail}"),
            Kind::Shorter => write!(out, "a length below {detail}"),
            Kind::OtherValue => write!(out, "anything but {detail} there"),
            Kind::Parity => write!(out, "an {detail} number there"),
            Kind::Order => write!(out, "its numbers in this order"),
            Kind::Disconnected => write!(out, "a graph that is not connected"),
            Kind::RepeatedPair => write!(out, "the same pair twice"),
            Kind::Pattern => write!(out, "{detail}"),
        }
    }
}
