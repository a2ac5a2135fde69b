//! What holds in every test, and may be a rule of the problem.
//!
//! A few small tests prove little. So each fact comes with the chance that it holds by luck.

use std::collections::{BTreeMap, BTreeSet};

use super::format::{self, Case, Field, FieldId, FieldKind, Role};
use super::input::Token;
use super::seen::{Class, Seen};

/// A fact that is less likely than this to hold by luck is taken for a rule.
const RULE: f64 = 0.05;
/// The least luck of a habit. People like round numbers, and they forget ties.
const HABIT: f64 = 0.3;
/// A person types columns up to this length, and likes them tidy.
const TYPED_LENGTH: usize = 12;
/// Facts about two fields are looked for among so many fields.
const MAX_PAIRED_FIELDS: usize = 24;

/// In the order in which they are restored, so that a later one keeps the earlier ones.
#[derive(Clone, PartialEq, PartialOrd)]
pub enum Fact {
    Constant(FieldId, Token),
    Parity {
        field: FieldId,
        is_odd: bool,
    },
    /// `low + gap <= high`. `high` is single, or in the same row as `low`.
    AtMost {
        low: FieldId,
        high: FieldId,
        gap: i64,
    },
    /// The value in place `i` is at most `first + i`, as the parents in a tree are.
    PointsBack {
        field: FieldId,
        first: i64,
    },
    /// The value in place `i` is not `first + i`, as when nobody may choose themselves.
    NotOwnPlace {
        field: FieldId,
        first: i64,
    },
    Distinct(FieldId),
    Permutation {
        field: FieldId,
        first: i64,
    },
    Sorted {
        field: FieldId,
        is_falling: bool,
    },
    Sum {
        field: FieldId,
        total: FieldId,
    },
    /// The edges join all the vertices from `first` on.
    Connected {
        from: FieldId,
        to: FieldId,
        vertices: FieldId,
        first: i64,
    },
    Differ(FieldId, FieldId),
    /// In either order.
    DistinctPairs(FieldId, FieldId),
    /// All the words of both fields.
    SameLength(FieldId, FieldId),
    /// The range of the character in each place, as in `12:30`.
    Pattern(FieldId, Vec<(char, char)>),
    NoLeadingZero(FieldId),
    /// As the start in a maze.
    Once(FieldId, char),
}

pub struct Known {
    pub fact: Fact,
    /// The chance that it holds in all the tests although it is no rule.
    pub luck: f64,
    /// Authors often keep to it with no need, so it is never taken for a rule.
    pub is_habit: bool,
}

impl Known {
    pub fn is_rule(&self) -> bool {
        self.luck < RULE
    }
}

pub fn learn(fields: &[Field], seen: &[Seen], cases: &[&Case]) -> Vec<Known> {
    let mut known = Vec::new();
    for fact in candidates(fields, seen) {
        if cases.iter().all(|case| fact.holds(case)) {
            let luck: f64 = cases.iter().map(|case| fact.luck(case)).product();
            if luck <= 0.5 {
                let is_habit = fact.is_habit(fields);
                let luck = if is_habit { luck.max(HABIT) } else { luck };
                known.push(Known { fact, luck, is_habit });
            }
        }
    }
    known.sort_by(|a, b| a.fact.partial_cmp(&b.fact).unwrap_or(std::cmp::Ordering::Equal));
    known
}

fn candidates(fields: &[Field], seen: &[Seen]) -> Vec<Fact> {
    let mut all = Vec::new();
    for (id, field) in fields.iter().enumerate() {
        let own = &seen[id];
        // A large count that never changes is the limit, and no rule.
        let is_limit = field.is_count() && own.least > TYPED_LENGTH as i64;
        if let [only] = &own.values[..]
            && !is_limit
        {
            all.push(Fact::Constant(id, only.clone()));
        }
        let is_written_integer =
            field.kind == FieldKind::Integer && matches!(field.role, Role::Value | Role::Count);
        if is_written_integer && own.values.len() > 2 {
            all.extend([false, true].map(|is_odd| Fact::Parity { field: id, is_odd }));
        }
        if field.role != Role::Value {
            continue;
        }
        if !field.is_number() {
            all.extend(about_words(id, own));
        } else if !field.is_single {
            all.extend([false, true].map(|is_falling| Fact::Sorted { field: id, is_falling }));
            if let first @ (0 | 1) = own.least {
                all.push(Fact::Permutation { field: id, first });
                all.push(Fact::NotOwnPlace { field: id, first });
                all.push(Fact::PointsBack { field: id, first });
            }
        }
        if !field.is_single {
            all.push(Fact::Distinct(id));
        }
    }

    let paired = fields.len().min(MAX_PAIRED_FIELDS);
    for one in 0..paired {
        for other in 0..paired {
            all.extend(about_pair(fields, seen, one, other));
        }
    }
    all
}

fn about_words(field: FieldId, seen: &Seen) -> Vec<Fact> {
    let mut all = Vec::new();
    if seen.alphabet.len() > 2 && seen.alphabet.iter().all(char::is_ascii_digit) {
        all.push(Fact::NoLeadingZero(field));
    }
    if seen.alphabet.len() <= 8 {
        all.extend(seen.alphabet.iter().map(|letter| Fact::Once(field, *letter)));
    }

    let letters = seen.values.first().map(format::letters).unwrap_or_default();
    let classes: BTreeSet<Class> = letters.iter().map(|letter| Class::of(*letter)).collect();
    if seen.least == seen.most && classes.len() > 1 && letters.len() <= 2 * TYPED_LENGTH {
        let ranges = (0..letters.len()).map(|place| range_in_place(seen, &letters, place));
        all.push(Fact::Pattern(field, ranges.collect()));
    }
    all
}

fn range_in_place(seen: &Seen, letters: &[char], place: usize) -> (char, char) {
    let letter = letters[place];
    let in_place = seen.values.iter().filter_map(|word| format::letters(word).get(place).copied());
    let highest = in_place.filter(|own| Class::of(*own) == Class::of(letter)).max();
    let is_before_digit = letters.get(place + 1).is_some_and(char::is_ascii_digit);
    match Class::of(letter) {
        Class::Digit if is_before_digit => ('0', highest.unwrap_or(letter)),
        Class::Digit => ('0', '9'),
        Class::Lower => ('a', highest.unwrap_or(letter)),
        Class::Upper => ('A', highest.unwrap_or(letter)),
        Class::Other => (letter, letter),
    }
}

fn about_pair(fields: &[Field], seen: &[Seen], one: FieldId, other: FieldId) -> Vec<Fact> {
    let [first, second] = [&fields[one], &fields[other]];
    let is_free_word = |field: &Field| !field.is_number() && field.length.is_none();
    if is_free_word(first) && is_free_word(second) && one <= other {
        return vec![Fact::SameLength(one, other)];
    }
    let is_comparable =
        |field: &Field| field.is_number() && matches!(field.role, Role::Value | Role::Count);
    if one == other || !is_comparable(first) || !is_comparable(second) || first.kind != second.kind
    {
        return Vec::new();
    }

    let mut all = Vec::new();
    let is_same_row = first.row == second.row;
    // If the ranges lie far apart, their order says nothing.
    let are_near = seen[one].most >= seen[other].least / 2;
    let may_be_index = second.is_single && (first.is_single || seen[one].least >= 0);
    if are_near && (is_same_row || may_be_index) {
        all.push(Fact::AtMost { low: one, high: other, gap: 0 });
        if first.kind == FieldKind::Integer {
            all.push(Fact::AtMost { low: one, high: other, gap: 1 });
        }
    }
    if second.is_single && !first.is_single && !second.is_count() {
        all.push(Fact::Sum { field: one, total: other });
    }
    if is_same_row && other == one + 1 && !first.is_single {
        all.extend([Fact::Differ(one, other), Fact::DistinctPairs(one, other)]);
        if let first @ (0 | 1) = seen[one].least.min(seen[other].least) {
            let counts = (0..one).filter(|field| fields[*field].is_single);
            all.extend(counts.map(|vertices| Fact::Connected {
                from: one,
                to: other,
                vertices,
                first,
            }));
        }
    }
    all
}

impl Fact {
    pub fn holds(&self, case: &Case) -> bool {
        let numbers = |field: &FieldId| format::numbers(&case[*field]);
        match self {
            Self::Constant(field, value) => case[*field].iter().all(|own| own == value),
            Self::Parity { field, is_odd } => {
                numbers(field).into_iter().all(|value| (value % 2 != 0) == *is_odd)
            }
            Self::AtMost { low, high, gap } => {
                pairs(case, *low, *high).all(|(low, high)| low.saturating_add(*gap) <= high)
            }
            Self::PointsBack { field, first } => {
                numbers(field).into_iter().zip(*first..).all(|(value, most)| value <= most)
            }
            Self::NotOwnPlace { field, first } => {
                numbers(field).into_iter().zip(*first..).all(|(value, place)| value != place)
            }
            Self::Distinct(field) => BTreeSet::from_iter(&case[*field]).len() == case[*field].len(),
            Self::Permutation { field, first } => {
                let mut values = numbers(field);
                values.sort_unstable();
                values.into_iter().zip(*first..).all(|(value, wanted)| value == wanted)
            }
            Self::Sorted { field, is_falling: false } => numbers(field).is_sorted(),
            Self::Sorted { field, is_falling: true } => numbers(field).iter().rev().is_sorted(),
            Self::Sum { field, total } => numbers(total) == [sum(&case[*field])],
            Self::Connected { from, to, vertices, first } => {
                is_connected(pairs(case, *from, *to).collect(), &numbers(vertices), *first)
            }
            Self::Differ(one, other) => pairs(case, *one, *other).all(|(a, b)| a != b),
            Self::DistinctPairs(one, other) => {
                let mut met = BTreeSet::new();
                pairs(case, *one, *other).all(|(a, b)| met.insert((a.min(b), a.max(b))))
            }
            Self::SameLength(one, other) => {
                let words = case[*one].iter().chain(&case[*other]);
                words.map(Token::len).collect::<BTreeSet<usize>>().len() <= 1
            }
            Self::Pattern(field, ranges) => case[*field].iter().all(|word| {
                let letters = format::letters(word);
                let is_in_range = |(letter, (low, high))| low <= letter && letter <= high;
                let ranges = ranges.iter().copied();
                letters.len() == ranges.len() && letters.into_iter().zip(ranges).all(is_in_range)
            }),
            Self::NoLeadingZero(field) => {
                case[*field].iter().all(|word| !matches!(format::letters(word)[..], ['0', _, ..]))
            }
            Self::Once(field, letter) => {
                let letters = case[*field].iter().flat_map(format::letters);
                letters.filter(|own| own == letter).count() == 1
            }
        }
    }

    fn is_habit(&self, fields: &[Field]) -> bool {
        match *self {
            Self::Parity { .. } => true,
            Self::AtMost { low, high, gap: 1 } => fields[low].is_single && !fields[high].is_count(),
            _ => false,
        }
    }

    /// A rough chance that it holds in this case although it is no rule.
    fn luck(&self, case: &Case) -> f64 {
        let length = case[self.field()].len();
        let by_length = |shortest: usize, typed: f64| match length {
            _ if length < shortest => 1.0,
            ..=TYPED_LENGTH => typed,
            _ => 0.01,
        };
        match self {
            // Nobody expects a 1 to count the lines that follow, but it often does.
            Self::Constant(_, Token::Number(1)) => by_length(1, 0.4),
            Self::Constant(..) => by_length(1, 0.55),
            Self::Parity { .. } => by_length(1, 0.5),
            Self::AtMost { low, high, gap } => luck_of_bound(case, *low, *high, *gap),
            Self::NotOwnPlace { field, .. } => {
                let are_places =
                    format::numbers(&case[*field]).iter().all(|own| *own <= length as i64);
                if are_places { by_length(2, 0.4).max(0.4) } else { 1.0 }
            }
            // As many edges as a tree has are seldom connected by chance.
            Self::Connected { vertices, .. } => {
                let is_tree = format::numbers(&case[*vertices]) == [length as i64 + 1];
                by_length(2, if is_tree { 0.15 } else { 0.4 })
            }
            Self::Distinct(field) => {
                let values = format::numbers(&case[*field]);
                let span = values.iter().max().zip(values.iter().min());
                let span = span.map_or(0, |(most, least)| most.abs_diff(*least)).max(100);
                // As in the birthday problem.
                (-((length * length.saturating_sub(1)) as f64) / (2.0 * span as f64)).exp()
            }
            Self::PointsBack { .. } | Self::Sorted { .. } | Self::Permutation { .. } => {
                let is_varied = case[self.field()].windows(2).any(|pair| pair[0] != pair[1]);
                if is_varied { by_length(3, 0.5) } else { 1.0 }
            }
            Self::Differ(..) | Self::DistinctPairs(..) => by_length(2, 0.5),
            Self::Sum { .. } => by_length(2, 0.1),
            Self::SameLength(one, other) if one == other => by_length(2, 0.3),
            Self::SameLength(..) | Self::NoLeadingZero(_) | Self::Once(..) => by_length(1, 0.4),
            Self::Pattern(..) => by_length(1, 0.1),
        }
    }

    /// The field that it is mainly about.
    pub fn field(&self) -> FieldId {
        match self {
            Self::Constant(field, _)
            | Self::Parity { field, .. }
            | Self::AtMost { low: field, .. }
            | Self::PointsBack { field, .. }
            | Self::NotOwnPlace { field, .. }
            | Self::Distinct(field)
            | Self::Permutation { field, .. }
            | Self::Sorted { field, .. }
            | Self::Sum { field, .. }
            | Self::Connected { from: field, .. }
            | Self::Differ(field, _)
            | Self::DistinctPairs(field, _)
            | Self::SameLength(field, _)
            | Self::Pattern(field, _)
            | Self::NoLeadingZero(field)
            | Self::Once(field, _) => *field,
        }
    }
}

/// Only a value near its bound shows that the bound matters.
fn luck_of_bound(case: &Case, low: FieldId, high: FieldId, gap: i64) -> f64 {
    let is_near = |&(low, high): &(i64, i64)| match gap {
        0 => low >= high / 2,
        _ => low >= high.saturating_sub(2),
    };
    let near: Vec<(i64, i64)> = pairs(case, low, high).filter(is_near).collect();
    let has_one_bound = case[high].len() == 1 && case[low].len() > 1;
    let reaches_it = near.iter().any(|(low, high)| low.saturating_add(gap) == *high);
    match near.len() {
        0 => 0.9,
        // A column that goes right up to one number is most likely a column of indices.
        1..=TYPED_LENGTH if has_one_bound && reaches_it => 0.2,
        1..=TYPED_LENGTH => 0.5,
        _ => 0.01,
    }
}

/// Each value of `one` with the value of `other` in its row, or with the single value of `other`.
pub fn pairs(
    case: &Case,
    one: FieldId,
    other: FieldId,
) -> impl Iterator<Item = (i64, i64)> + use<> {
    format::numbers(&case[one]).into_iter().zip(format::numbers(&case[other]).into_iter().cycle())
}

pub fn sum(column: &[Token]) -> i64 {
    column.iter().filter_map(Token::number).fold(0, i64::saturating_add)
}

fn is_connected(edges: Vec<(i64, i64)>, vertices: &[i64], first: i64) -> bool {
    let &[vertices] = vertices else { return false };
    let mut neighbours: BTreeMap<i64, Vec<i64>> = BTreeMap::new();
    for (from, to) in edges {
        neighbours.entry(from).or_default().push(to);
        neighbours.entry(to).or_default().push(from);
    }

    let mut reached = BTreeSet::from([first]);
    let mut pending = vec![first];
    while let Some(vertex) = pending.pop() {
        for next in neighbours.remove(&vertex).unwrap_or_default() {
            if reached.insert(next) {
                pending.push(next);
            }
        }
    }
    reached.into_iter().eq(first..first.saturating_add(vertices))
}
