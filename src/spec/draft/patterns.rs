//! Rules that may hold between values, each with the chance that the tests keep it by accident.

use crate::spec::layout::{Field, FieldId, WHOLE};
use crate::spec::rule::Expr;
use crate::spec::sample::ABSENT;
use crate::spec::{Range, Sample, Spec};
use crate::text::count;

/// Only so many fields of a row are compared with each other.
const COMPARED_FIELDS: usize = 8;

/// A number may happen to have as many digits as an earlier value says, up to this.
const LONGEST_BY_CHANCE: u32 = 4;

/// A rule that is still to be tried on the tests.
#[derive(Clone)]
pub struct Promise {
    pub rule: String,
    pub chance: f64,
    /// As in "all 14 lists".
    pub evidence: String,
    /// What an input that breaks it has, as in "two equal numbers". Empty if that says little.
    pub novelty: String,
}

pub struct Study<'a> {
    pub spec: &'a Spec,
    pub samples: &'a [Sample],
    /// By field. Empty if it has no value in any test.
    pub ranges: Vec<Range>,
}

impl Promise {
    fn new(rule: String, chance: f64, evidence: &str, novelty: &str) -> Self {
        Self { rule, chance, evidence: evidence.to_owned(), novelty: novelty.to_owned() }
    }

    pub fn mentions(&self, name: &str) -> bool {
        self.rule.split(|letter: char| !letter.is_alphanumeric()).any(|word| word == name)
    }
}

impl<'a> Study<'a> {
    pub fn new(spec: &'a Spec, samples: &'a [Sample]) -> Self {
        let mut study = Self { spec, samples, ranges: Vec::new() };
        for field in 0..spec.fields.len() {
            let (low, high) = (study.values(field).min(), study.values(field).max());
            study.ranges.push(Range { low: low.unwrap_or(1), high: high.unwrap_or(0) });
        }
        study
    }

    pub fn values(&self, field: FieldId) -> impl Iterator<Item = i64> + use<'a> {
        self.samples.iter().flat_map(move |sample| sample.values(field))
    }

    fn name(&self, field: FieldId) -> &str {
        &self.spec.fields[field].name
    }

    fn is_integer(&self, field: FieldId) -> bool {
        self.spec.fields[field].is_number() && self.spec.fields[field].decimals() == 0
    }

    /// Each value of `inner`, with the value of `outer` in its row.
    fn pairs(&self, inner: FieldId, outer: FieldId) -> impl Iterator<Item = (i64, i64)> {
        let (spec, fields) = (self.spec, &self.spec.fields);
        let of_sample = move |sample: &'a Sample| {
            sample.numbers[inner].iter().enumerate().map(move |(row, value)| {
                (
                    *value,
                    sample.numbers[outer]
                        [sample.place(spec, fields[inner].repeat, row)[fields[outer].depth]],
                )
            })
        };
        self.samples
            .iter()
            .flat_map(of_sample)
            .filter(|(one, other)| *one != ABSENT && *other != ABSENT)
    }

    /// The fields that have one value for each value of this one.
    fn in_sight_of(&self, field: FieldId) -> Vec<FieldId> {
        let is_in_sight = |other: &FieldId| {
            self.spec.is_within(self.spec.fields[field].repeat, self.spec.fields[*other].repeat)
        };
        (0..field)
            .filter(is_in_sight)
            .filter(|other| !self.ranges[*other].is_empty())
            .take(COMPARED_FIELDS)
            .collect()
    }

    /// Whether it is a word such as `10110`, because an earlier value is its length.
    pub fn is_string_of_digits(&self, field: FieldId) -> bool {
        let is_length = |other: FieldId| {
            // It may start with zeros.
            let zeros = || {
                self.pairs(field, other)
                    .map(|(value, length)| length.saturating_sub(value.to_string().len() as i64))
            };
            let has_length = zeros().all(|count| count >= 0)
                && 2 * zeros().filter(|count| *count == 0).count() >= zeros().count();
            let is_no_chance = self.ranges[field].high.checked_ilog10() >= Some(LONGEST_BY_CHANCE);
            self.is_integer(other) && is_no_chance && has_length
        };
        self.is_integer(field)
            && !self.ranges[field].is_empty()
            && !self.spec.is_size(field)
            && self.spec.fields[field].repeat == WHOLE
            && self.in_sight_of(field).into_iter().any(is_length)
    }

    /// The outer field that all its values are positions in, as `n` is for the ends of an edge.
    pub fn limit_of(&self, field: FieldId) -> Option<(String, f64)> {
        let range = self.ranges[field];
        if !self.is_integer(field) || range.low < -1 || range.is_empty() {
            return None;
        }
        let mut best: Option<((bool, i128), String, f64)> = None;
        let own_count = &self.spec.repeats[self.spec.fields[field].repeat].count;
        for outer in self.in_sight_of(field) {
            let is_outer = self.is_integer(outer)
                && self.spec.fields[outer].depth < self.spec.fields[field].depth;
            if !is_outer || self.pairs(field, outer).any(|(value, limit)| value > limit) {
                continue;
            }
            // Of the two ends of an edge, only one may happen to be 0.
            let mut row = self.spec.fields_of(self.spec.fields[field].repeat);
            let is_from_zero = row.any(|own| matches!(self.ranges[own].low, -1 | 0))
                && self.pairs(field, outer).all(|(value, limit)| value < limit);
            let slack: i128 =
                self.pairs(field, outer).map(|(value, limit)| i128::from(limit - value)).sum();
            let shares = self
                .pairs(field, outer)
                .map(|(_, limit)| (limit as f64 / range.high.max(1) as f64).min(1.0));
            let mut chance: f64 = shares.product();
            // Many values that come near the limit and stop there are evidence too.
            if range.high.saturating_add(1) >= self.ranges[outer].high {
                chance = chance.min(2.0 / range.high.max(1) as f64);
            }
            // In `n m` and `m lines: u v`, the ends are vertices even if `m` is nearer to them.
            let row = self.spec.fields_of(self.spec.fields[field].repeat);
            let mut pairs =
                row.filter(|own| self.is_integer(*own)).flat_map(|own| self.pairs(own, outer));
            let is_reached = pairs.any(|(value, limit)| value == limit || value == limit - 1);
            let rank = (!is_reached || *own_count == Expr::Field(outer), slack);
            if best.as_ref().is_none_or(|(least, ..)| rank < *least) {
                best = Some((
                    rank,
                    format!("{} {}", if is_from_zero { "<" } else { "<=" }, self.name(outer)),
                    chance,
                ));
            }
        }
        best.map(|(_, limit, chance)| (limit, chance))
    }

    pub fn promises(&self) -> Vec<Promise> {
        let mut promises = Vec::new();
        for (id, field) in self.spec.fields.iter().enumerate() {
            if self.ranges[id].is_empty() || !(field.is_number() || field.is_word()) {
                continue;
            }
            self.add_of_one_field(id, &mut promises);
            for other in self.in_sight_of(id) {
                self.add_of_pair(other, id, &mut promises);
            }
            if field.repeat != WHOLE {
                self.add_of_list(id, &mut promises);
            }
        }
        promises
    }

    fn add_of_one_field(&self, field: FieldId, promises: &mut Vec<Promise>) {
        let (name, range) = (self.name(field), self.ranges[field]);
        let values = self.values(field).count();
        let evidence = format!("all {}", count(values, "value"));
        if self.spec.fields[field].is_number() && range.low < 0 && range.high > 0 {
            let chance = (1.0 - 1.0 / range.size() as f64).powf(values as f64);
            promises.push(Promise::new(format!("{name} != 0"), chance, &evidence, "a zero there"));
        }
        if self.is_integer(field) && range.size() > 1 {
            let different = values.min(range.size().div_ceil(2) as usize);
            let rule = format!("{name} % 2 == {}", range.low.rem_euclid(2));
            let chance = 0.5_f64.powf(different as f64 - 1.0);
            promises.push(Promise::new(rule, chance, &evidence, ""));
        }
    }

    fn add_of_pair(&self, first: FieldId, second: FieldId, promises: &mut Vec<Promise>) {
        let (one, other) = (&self.spec.fields[first], &self.spec.fields[second]);
        let rows = self.pairs(second, first).count();
        let is_same_row = one.repeat == other.repeat;
        let evidence =
            format!("all {}", count(rows, if other.repeat == WHOLE { "test" } else { "row" }));
        let mut add = |rule: String, chance: f64, novelty: &str| {
            promises.push(Promise::new(rule, chance, &evidence, novelty));
        };

        let (a, b) = (one.measure(), other.measure());
        if rows > 0 && other.is_word() && (self.is_integer(first) || one.is_word()) {
            // The length of a word is seldom another value by accident.
            let chance = if one.is_word() { 0.3_f64.powf(rows as f64) } else { 0.0 };
            add(format!("{b} == {a}"), chance, "");
            if !one.is_word() && self.ranges[first].size() > 1 || self.ranges[first].low > 3 {
                for formula in [format!("{a} - 1"), format!("{a} + 1"), format!("2 * {a}")] {
                    add(format!("{b} == {formula}"), 0.2_f64.powf(rows as f64), "");
                }
            }
        }
        if rows == 0 || !one.is_number() || !other.is_number() {
            return;
        }
        if !is_same_row {
            add(
                format!("sum({b}) == {a}"),
                0.1_f64.powf(self.values(first).count() as f64) / 2.0,
                "",
            );
            return;
        }

        let (ours, theirs) = (self.ranges[first], self.ranges[second]);
        let overlap = one.ratio(ours.low) < other.ratio(theirs.high)
            && other.ratio(theirs.low) < one.ratio(ours.high);
        let chance = if overlap { 0.5_f64.powf(rows as f64 - 1.0) } else { 1.0 };
        add(format!("{a} <= {b}"), chance, "");
        add(format!("{b} <= {a}"), chance, "");
        let chance = (1.0 - 1.0 / ours.size().max(theirs.size()).max(2) as f64).powf(rows as f64);
        add(format!("{a} != {b}"), if overlap { chance } else { 1.0 }, "two equal numbers");
    }

    fn add_of_list(&self, id: FieldId, promises: &mut Vec<Promise>) {
        let (field, name) = (&self.spec.fields[id], self.name(id));
        let lengths: Vec<usize> = self
            .samples
            .iter()
            .flat_map(|sample| sample.lists(field.repeat))
            .map(|rows| rows.len())
            .filter(|length| *length > 1)
            .collect();
        if lengths.is_empty() {
            return;
        }
        let evidence = format!("all {}", count(lengths.len(), "list"));
        let mut add = |rule: String, chance: f64, novelty: &str| {
            promises.push(Promise::new(rule, chance, &evidence, novelty));
        };
        // Each factor is for one more value of a list.
        let product = |factor: &dyn Fn(f64) -> f64| -> f64 {
            lengths
                .iter()
                .flat_map(|length| 1..*length)
                .map(|earlier| factor(earlier as f64).max(0.0))
                .product()
        };
        let different = |choices: f64| product(&|earlier| 1.0 - earlier / choices);

        let choices = self.ranges[id].size() as f64;
        if choices > 1.0 || field.is_word() {
            add(format!("sorted({name})"), product(&|earlier| 1.0 / (earlier + 1.0)), "");
        }
        let follows = |is_right: fn(&Field) -> bool| {
            let before = id.checked_sub(1).map(|before| &self.spec.fields[before]);
            before.is_some_and(|before| before.repeat == field.repeat && is_right(before))
        };
        if field.is_word() {
            add(format!("distinct({name})"), 1.0, "the same word twice in a list");
            if follows(|before| before.is_number() || before.is_word()) {
                add(format!("distinct({}, {name})", self.name(id - 1)), 1.0, "");
            }
            return;
        }
        add(format!("distinct({name})"), different(choices), "two equal numbers in a list");
        if field.depth > 1 {
            add(
                format!("symmetric({name})"),
                0.5_f64.powf(lengths.iter().map(|length| length - 1).sum::<usize>() as f64 / 2.0),
                "",
            );
        }

        if follows(Field::is_number) {
            let ends = format!("{}, {name}", self.name(id - 1));
            add(
                format!("distinct({ends})"),
                different(choices * self.ranges[id - 1].size() as f64),
                "",
            );
            if self.limit_of(id).is_some() && self.limit_of(id - 1).is_some() {
                let by_luck = product(&|_| 0.7);
                add(format!("tree({ends})"), by_luck, "");
                add(format!("connected({ends})"), 0.6_f64.powf(lengths.len() as f64), "");
                add(
                    format!("simple({ends})"),
                    different(choices * choices / 2.0) * product(&|_| 1.0 - 1.0 / choices),
                    "",
                );
                add(format!("acyclic({ends})"), by_luck.sqrt(), "");
            }
        }
    }
}
