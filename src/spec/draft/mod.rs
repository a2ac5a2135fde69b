//! What verdikt guesses from the tests, in the notation of a spec.
//!
//! A draft is text first. Each guess is tried on the tests as a rule like any other, so a draft
//! accepts the tests that it was made from.

mod asking;
mod layout;
mod lines;
mod loosen;
mod patterns;
mod print;
mod probe;
mod probe_bounds;
#[cfg(test)]
mod probe_tests;
mod probe_words;
mod shape;
mod words;

use std::collections::BTreeMap;

pub use loosen::{Loosened, Risk};

use self::patterns::{Promise, Study};
use self::shape::{Picture, Shape};
use self::words::Ladder;
use super::invalid::Fault;
use super::layout::{Content, FieldId};
use super::number::Decimal;
use super::{Known, Range, Recipe, Sample, Size, Spec};

/// A pattern that the tests would have by accident less often than this is a rule.
const RULE_CHANCE: f64 = 0.1;
/// Two fields share their range unless their values differ by more than this much luck explains.
const SHARING_CHANCE: f64 = 0.02;
/// A larger test is no start for new inputs.
const MOST_VALUES_IN_START: usize = 2000;

#[derive(Clone)]
pub struct Draft {
    picture: Picture,
    /// By field.
    columns: Vec<Column>,
    promises: Vec<(Promise, Standing)>,
    /// Those that follow from the others. They matter if a validator denies those.
    implied: Vec<(Promise, Standing)>,
    /// The small ones among the tests.
    pub starts: Vec<String>,
    /// No test is too large for `starts`.
    has_all_tests: bool,
    /// The validator rejects some inputs that keep it.
    pub lacks_rules: bool,
    /// As in [`Known`], from the probing.
    recipes: Vec<(Recipe, usize)>,
}

/// What is guessed of one field.
#[derive(Clone)]
struct Column {
    name: String,
    /// As a rule names its number. Empty if no rule can.
    measure: String,
    values: Values,
    is_size: bool,
    /// Low and high. None if there is no such bound.
    bounds: [Option<Decimal>; 2],
    standings: [Standing; 2],
    /// The bounds before any probing.
    tested: [Option<Decimal>; 2],
    /// The bounds before it shared them with other fields.
    own: [Option<Decimal>; 2],
    /// As in `<= n`.
    limit: Option<(String, Standing)>,
    /// The earlier list that has all its words.
    refers_to: Option<FieldId>,
}

#[derive(Clone)]
enum Values {
    Integers,
    /// With the least and the most decimals.
    Reals(u32, u32),
    Words(Ladder),
}

/// How well a guess is known.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Standing {
    /// It holds in the tests, but may be chance. It is no rule.
    Weak,
    FromTests,
    /// The validator rejects inputs that break it.
    Confirmed,
    /// Of a bound: the validator allows this much, and may allow more.
    AtLeast,
    /// Of a bound: the validator has rejected nothing on this side.
    Open,
}

impl Draft {
    /// None if there is no text to learn from.
    pub fn of(texts: &[&str]) -> Option<Self> {
        if texts.iter().all(|text| text.trim().is_empty()) {
            return None;
        }
        let attempt = |shapes: &[Shape]| Self::with_picture(shape::picture(shapes), texts);
        let shapes = layout::guess(texts);
        let mut draft = attempt(&shapes).or_else(|| attempt(&layout::any_text()))?;
        let small = texts
            .iter()
            .filter(|text| text.split_ascii_whitespace().nth(MOST_VALUES_IN_START).is_none());
        draft.starts = small
            .filter(|text| text.len() < 10 * MOST_VALUES_IN_START)
            .map(|text| (*text).to_owned())
            .collect();
        draft.has_all_tests = draft.starts.len() == texts.len();
        Some(draft)
    }

    /// Drafts with other layouts that fit the same tests, the likeliest first. The
    /// `plain_values` of the first test are no counts.
    fn alternatives(
        &self,
        plain_values: Vec<(usize, usize)>,
    ) -> impl Iterator<Item = Self> + use<> {
        let starts = self.starts.clone();
        let texts = Vec::from_iter(starts.iter().map(String::as_str));
        let layouts =
            if self.has_all_tests { layout::candidates(&texts, plain_values) } else { Vec::new() };
        layouts.into_iter().filter_map(move |shapes| {
            let texts = Vec::from_iter(starts.iter().map(String::as_str));
            let draft = Self::with_picture(shape::picture(&shapes), &texts)?;
            Some(Self { starts: starts.clone(), has_all_tests: true, ..draft })
        })
    }

    fn with_picture(picture: Picture, texts: &[&str]) -> Option<Self> {
        let (types, spec, samples) = read_with_types(&picture, texts)?;
        let study = Study::new(&spec, &samples);
        let mut columns: Vec<Column> = Vec::new();
        for field in 0..spec.fields.len() {
            let column = Column::of(&study, field);
            // In `until end: a[]`, `count(a)` counts the values, and no rule can count the lines.
            for outer in columns.iter_mut().filter(|outer| outer.measure == column.measure) {
                outer.measure.clear();
            }
            columns.push(column);
        }
        let mut draft = Self {
            picture,
            columns,
            promises: Vec::new(),
            implied: Vec::new(),
            starts: Vec::new(),
            has_all_tests: false,
            lacks_rules: false,
            recipes: Vec::new(),
        };
        draft.share_ranges(&study);

        let limits: String = draft.columns.iter().filter_map(Column::as_position).collect();
        let holds = |rule: &str| {
            let spec = Spec::parse(&format!("{}where\n{types}{limits}{rule}", draft.picture.text));
            spec.is_ok_and(|spec| samples.iter().all(|sample| spec.allows(sample)))
        };
        for column in &mut draft.columns {
            if let Values::Words(ladder) = &mut column.values
                && !holds(&format!("{} is {}", column.name, ladder.patterns[ladder.chosen]))
            {
                *ladder = Ladder::of_any_word(draft.picture.texts.contains(&column.name));
            }
        }
        for promise in study.promises().into_iter().filter(|promise| holds(&promise.rule)) {
            let standing =
                if promise.chance < RULE_CHANCE { Standing::FromTests } else { Standing::Weak };
            draft.promises.push((promise, standing));
        }
        draft.drop_implied();

        let spec = Spec::parse(&draft.to_string()).ok()?;
        drop(samples);
        texts.iter().all(|text| spec.check(text.as_bytes()).is_ok()).then_some(draft)
    }

    /// Fields whose values look alike get one range, which is wider, and shorter to read.
    fn share_ranges(&mut self, study: &Study<'_>) {
        let fields = &study.spec.fields;
        let is_free = |column: &Column| {
            !column.is_size
                && column.limit.as_ref().is_none_or(|(_, standing)| *standing == Standing::Weak)
        };
        let fits = |field: FieldId, other: FieldId| {
            let range = study.ranges[field];
            let is_inside = |value: &i64| {
                (fields[field].ratio(range.low)..=fields[field].ratio(range.high))
                    .contains(&fields[other].ratio(*value))
            };
            let share = (1 + study.values(other).filter(is_inside).count()) as f64
                / (1 + study.values(other).count()) as f64;
            share.powf(study.values(field).count().min(5) as f64) > SHARING_CHANCE
        };
        let are_alike = |one: FieldId, other: FieldId| {
            let sign = |field: FieldId| study.ranges[field].low.signum();
            (fields[one].decimals() == 0) == (fields[other].decimals() == 0)
                && (sign(one) == sign(other) || (sign(one) + sign(other) < 0))
                && (fits(one, other) || fits(other, one))
        };

        let mut groups: Vec<Vec<FieldId>> = Vec::new();
        for field in (0..fields.len()).filter(|id| {
            fields[*id].is_number() && !study.ranges[*id].is_empty() && is_free(&self.columns[*id])
        }) {
            match groups
                .iter_mut()
                .find(|group| group.iter().any(|member| are_alike(*member, field)))
            {
                Some(group) => group.push(field),
                None => groups.push(vec![field]),
            }
        }
        for group in groups {
            let ends = group.iter().flat_map(|field| self.columns[*field].bounds).flatten();
            let (Some(mut low), high) =
                (ends.clone().min_by_key(Decimal::ratio), ends.max_by_key(Decimal::ratio))
            else {
                continue;
            };
            // Tests that go down to a small part of their range seldom have a reason to stop there.
            if low.units > 0
                && low.decimals == 0
                && high.is_some_and(|high| high.ratio().floor() >= 4 * i128::from(low.units))
            {
                low.units = 1;
            }
            for field in group {
                self.columns[field].bounds = [Some(low), high];
            }
        }
    }

    /// A tree is connected, simple and more, and needs no lines that say so.
    fn drop_implied(&mut self) {
        let in_force = self.promises.iter().filter(|(_, standing)| *standing != Standing::Weak);
        let mut implied = Vec::new();
        for (promise, _) in in_force {
            let Some((kind, ends)) =
                promise.rule.strip_suffix(')').and_then(|rule| rule.split_once('('))
            else {
                continue;
            };
            if matches!(kind, "tree" | "simple") {
                implied.extend([format!("distinct({ends})"), ends.replace(", ", " != ")]);
            }
            if kind == "tree" {
                implied.extend(
                    ["connected", "simple", "acyclic"].map(|other| format!("{other}({ends})")),
                );
            }
        }
        let is_implied = |(promise, _): &mut (Promise, Standing)| implied.contains(&promise.rule);
        self.implied = self.promises.extract_if(.., is_implied).collect();
    }

    /// None if its rules contradict each other, which only a changed draft's can.
    pub fn spec(&self) -> Option<Spec> {
        Spec::parse(&self.to_string()).ok()
    }

    /// With the tests' bound wherever the validator has none, since the statement surely has one.
    pub fn closed_spec(&self) -> Option<Spec> {
        let mut closed = self.clone();
        for column in &mut closed.columns {
            for side in (0..2).filter(|side| column.standings[*side] == Standing::Open) {
                column.bounds[side] = column.tested[side];
            }
        }
        closed.spec()
    }

    pub fn known(&self) -> Known {
        let starts = self.starts.iter().map(|text| (text.clone(), Size::Small)).collect();
        Known { starts, recipes: self.recipes.clone() }
    }

    /// For the low bound and the high one.
    pub fn has_confirmed_bounds(&self, field: FieldId) -> [bool; 2] {
        self.columns[field].standings.map(|standing| standing == Standing::Confirmed)
    }

    /// What an input has and no test has, although no rule forbids it.
    pub fn novelties(&self, input: &str) -> Vec<String> {
        let mut novelties = Vec::new();
        let breaks = |rule: &str| {
            let Ok(spec) = Spec::parse(&format!("{self}{rule}")) else { return false };
            spec.read(input).is_ok_and(|sample| spec.broken(&sample).contains(&rule))
        };
        for (promise, standing) in &self.promises {
            if *standing == Standing::Weak
                && !promise.novelty.is_empty()
                && !novelties.contains(&promise.novelty)
                && breaks(&promise.rule)
            {
                novelties.push(promise.novelty.clone());
            }
        }

        let sample = self.spec().and_then(|spec| spec.read(input).ok());
        for (column, words) in
            self.columns.iter().zip(sample.iter().flat_map(|sample| &sample.words))
        {
            if let Values::Words(ladder) = &column.values
                && ladder.has_keywords
                && ladder.chosen > 0
                && let Some(new) = words.iter().find(|word| {
                    !self
                        .starts
                        .iter()
                        .any(|test| test.split_ascii_whitespace().any(|own| own == *word))
                })
            {
                novelties.push(format!("the word {}", crate::text::one_line(new, 20)));
            }
        }
        novelties
    }
}

impl Column {
    fn of(study: &Study<'_>, id: FieldId) -> Self {
        let (field, range) = (&study.spec.fields[id], study.ranges[id]);
        let words: Vec<&str> = study
            .samples
            .iter()
            .flat_map(|sample| &sample.words[id])
            .map(String::as_str)
            .filter(|word| !word.is_empty())
            .collect();
        let values = match field.content {
            Content::Real { least_decimals, decimals } => Values::Reals(least_decimals, decimals),
            Content::Word(_) if words.is_empty() || words.iter().any(|own| own.contains('\t')) => {
                Values::Words(Ladder::of_any_word(field.takes_rest_of_line()))
            }
            Content::Word(_) => Values::Words(words::ladder(&words)),
            _ => Values::Integers,
        };
        let has_bounds = !field.name.is_empty() && !range.is_empty();
        let is_size = study.spec.is_size(id);
        let mut column = Self {
            name: field.name.clone(),
            measure: if has_bounds { field.measure() } else { String::new() },
            values,
            is_size,
            bounds: [range.low, range.high]
                .map(|end| has_bounds.then(|| field.written(end).trimmed(0))),
            standings: [Standing::FromTests; 2],
            tested: [None; 2],
            own: [None; 2],
            refers_to: None,
            limit: study.limit_of(id).map(|(limit, chance)| {
                (limit, if chance < RULE_CHANCE { Standing::FromTests } else { Standing::Weak })
            }),
        };
        if matches!(field.content, Content::RowCount) && field.depth > 0 {
            // A rule can only count the values of all the lines together.
            let totals = study.samples.iter().map(|sample| sample.values(id).sum::<i64>());
            let Range { low, high } =
                Range { low: totals.clone().min().unwrap_or(0), high: totals.max().unwrap_or(0) };
            column.bounds = [low, high].map(|units| Some(Decimal { units, decimals: 0 }));
        }
        if column.limit.is_some() && range.low > 1 && !is_size {
            column.bounds[0] = Some(Decimal { units: 1, decimals: 0 });
        }
        column.own = column.bounds;
        column
    }

    /// The rule that makes it a position, for the rules about graphs.
    fn as_position(&self) -> Option<String> {
        let ((limit, _), low) = (self.limit.as_ref()?, self.bounds[0]?);
        Some(format!("{} <= {} {limit}\n", low.units.min(1), self.measure))
    }
}

/// Starts with integers everywhere, and changes the type of each name that a test contradicts.
/// Returns the rules that state the types too.
fn read_with_types(picture: &Picture, texts: &[&str]) -> Option<(String, Spec, Vec<Sample>)> {
    let mut types: BTreeMap<String, String> = BTreeMap::new();
    for name in &picture.texts {
        types.insert(name.clone(), format!("{name} is {}\n", words::ANY_TEXT));
    }
    'again: loop {
        let rules: String = types.values().cloned().collect();
        let spec = Spec::parse(&format!("{}where\n{rules}", picture.text)).ok()?;
        let mut samples = Vec::new();
        for text in texts {
            let (name, rule) = match spec.read(text).map_err(|invalid| invalid.fault) {
                Ok(sample) => {
                    samples.push(sample);
                    continue;
                }
                Err(Fault::NoNumber { name, .. } | Fault::TooManyDigits { name, .. }) => {
                    (name.clone(), format!("{name} is \\S+\n"))
                }
                Err(Fault::OtherDecimals { name, found, least, most }) => {
                    let own = Decimal::parse(found.as_bytes()).ok()?.decimals;
                    let least = if types.contains_key(&name) { least.min(own) } else { own };
                    (name.clone(), format!("{least} <= decimals({name}) <= {}\n", most.max(own)))
                }
                Err(_) => return None,
            };
            types.insert(name, rule);
            continue 'again;
        }
        let study = Study::new(&spec, &samples);
        match (0..spec.fields.len()).find(|field| study.is_string_of_digits(*field)) {
            Some(field) => {
                let name = &spec.fields[field].name;
                types.insert(name.clone(), format!("{name} is \\S+\n"));
            }
            None => return Some((rules, spec, samples)),
        }
    }
}
