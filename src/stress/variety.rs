//! Inputs that are made from the model: from its spec, and from each of its loosened drafts.

use std::collections::HashSet;

use super::findings::Doubt;
use super::model::Model;
use crate::rng::Rng;
use crate::spec::{Constants, Maker, Recipe, Risk, Size};

/// In bytes. A larger input is no quick trial.
const LARGEST_INPUT: usize = 256 << 10;
/// If an input with fewer bytes is too slow, its values are too large and not its counts.
const SHORT_INPUT: usize = 100;
/// Up to this, a slow program is more likely exponential than linear.
const SMALL_VALUE: i64 = 60;
const MOST_STARTS: usize = 200;
/// So many inputs keep the spec, before any rule is loosened.
const FIRST_INSIDE: usize = 64;
/// After so many draws in a row with nothing new, a way has no more to give.
const FRUITLESS_DRAWS: usize = 300;
/// A validator sees every input of a way, until it has accepted so many more than it rejects.
const TRUSTED_AFTER: usize = 10;
const SIZES: [Size; 10] = {
    use Size::{Medium, Small, Tiny};
    [Tiny, Tiny, Tiny, Tiny, Tiny, Small, Small, Small, Small, Medium]
};

pub struct Made {
    pub text: String,
    /// The place of the way that made it.
    pub way: usize,
    pub doubt: Doubt,
}

pub enum Drawn {
    New(Made),
    /// Not this time.
    Nothing,
    NoMore,
}

/// One way to make inputs, and what has been learned of it.
struct Way<'a> {
    maker: Maker<'a>,
    /// The place of its loosened draft.
    loosened: Option<usize>,
    /// It changes earlier inputs, and does not make its own from nothing.
    varies: bool,
    accepted: usize,
    rejected: usize,
    fruitless: usize,
    /// These fall when an input is too slow.
    largest_count: i64,
    largest_value: i64,
}

pub struct Variety<'a> {
    model: &'a Model,
    has_validator: bool,
    ways: Vec<Way<'a>>,
    starts: Vec<String>,
    /// The kinds of answer that the kept inputs have.
    answers: HashSet<String>,
    rng: Rng,
    drawn: usize,
}

impl<'a> Variety<'a> {
    pub fn new(model: &'a Model, constants: &'a Constants, has_validator: bool, seed: u64) -> Self {
        let mut ways = Vec::new();
        for loosened in [None].into_iter().chain((0..model.loosened.len()).map(Some)) {
            for varies in [false, true] {
                ways.push(Way {
                    maker: Maker::new(model.variant(loosened), constants),
                    loosened,
                    varies,
                    accepted: 0,
                    rejected: 0,
                    fruitless: 0,
                    largest_count: i64::MAX,
                    largest_value: i64::MAX,
                });
            }
        }
        let (starts, rng) = (model.starts.clone(), Rng::new(seed, "variety"));
        Self { model, has_validator, ways, starts, answers: HashSet::new(), rng, drawn: 0 }
    }

    pub fn loosened_of(&self, way: usize) -> Option<usize> {
        self.ways[way].loosened
    }

    /// The next input that `is_new`, and less risky than `limit`.
    pub fn draw(&mut self, limit: Option<Risk>, mut is_new: impl FnMut(&str) -> bool) -> Drawn {
        let Some(way) = self.pick_way(limit) else { return Drawn::NoMore };
        self.drawn += 1;
        let made = self
            .make(way)
            .filter(|made| limit.is_none_or(|limit| made.doubt.risk < limit) && is_new(&made.text));
        self.ways[way].fruitless = if made.is_some() { 0 } else { self.ways[way].fruitless + 1 };
        made.map_or(Drawn::Nothing, Drawn::New)
    }

    fn risk_of(&self, way: &Way<'_>) -> Risk {
        way.loosened.map_or(Risk::None, |index| self.model.loosened[index].risk)
    }

    /// The loosened drafts together get about as many turns as the spec itself.
    fn pick_way(&mut self, limit: Option<Risk>) -> Option<usize> {
        let share_of_loosened = if self.drawn < FIRST_INSIDE {
            1e-6
        } else {
            1.0 / self.model.loosened.len().max(1) as f64
        };
        let weight = |way: &Way<'_>| {
            let risk = self.risk_of(way);
            let is_too_risky = !self.has_validator && limit.is_some_and(|limit| risk >= limit);
            if way.fruitless >= FRUITLESS_DRAWS
                || is_too_risky
                || (way.varies && self.starts.is_empty())
            {
                return 0.0;
            }
            let share = match risk {
                Risk::None => 1.0,
                Risk::Low => 3.0 * share_of_loosened,
                Risk::Medium => 1.5 * share_of_loosened,
                Risk::High | Risk::Extreme => 0.5 * share_of_loosened,
            };
            share * (1 + way.accepted) as f64 / (1 + way.accepted + way.rejected) as f64
        };
        self.rng.pick_weighted(&Vec::from_iter(self.ways.iter().map(weight)))
    }

    fn make(&mut self, index: usize) -> Option<Made> {
        let (way, rng) = (&mut self.ways[index], &mut self.rng);
        let spec = way.maker.spec;
        let sample = if way.varies {
            way.maker.vary(&spec.read(rng.pick(&self.starts)?).ok()?, rng)?
        } else {
            let mut recipe = Recipe::random(*rng.pick(&SIZES)?, rng);
            if way.loosened.is_some() && rng.one_in(2) {
                // Otherwise most of its inputs would keep the rule that was loosened.
                recipe = Recipe::random(*rng.pick(&[Size::Tiny, Size::Small, Size::Medium])?, rng);
                recipe.largest_value = i64::MAX;
            }
            recipe.largest_count = recipe.largest_count.min(way.largest_count);
            recipe.largest_value = recipe.largest_value.min(way.largest_value);
            recipe.has_large_columns &= way.largest_value == i64::MAX;
            way.maker.make(&mut recipe, rng)?
        };
        let text = spec.write(&sample);
        if text.len() > LARGEST_INPUT || !way.allows(&text) {
            way.avoid(&text);
            // Such an input is slow to make, and the rules may allow no smaller one.
            way.fruitless += usize::from(text.len() > LARGEST_INPUT) * FRUITLESS_DRAWS / 2;
            return None;
        }

        let mut doubt = Doubt::default();
        if let Some(index) = way.loosened
            && !self.has_validator
        {
            let breaks = self.model.breaks(&text)?;
            if !breaks.is_empty() {
                let loosened = &self.model.loosened[index];
                doubt = Doubt { risk: loosened.risk, breaks, is_larger: loosened.is_larger };
            }
        }
        Some(Made { text, way: index, doubt })
    }

    /// Later inputs stay well below one that was too slow.
    pub fn avoid(&mut self, way: usize, text: &str) {
        let loosened = self.ways[way].loosened;
        for way in self.ways.iter_mut().filter(|way| way.loosened == loosened) {
            way.avoid(text);
        }
    }

    pub fn is_avoided(&self, way: usize, text: &str) -> bool {
        !self.ways[way].allows(text)
    }

    /// Whether its inputs are so often valid that a validator need only see those that matter.
    pub fn is_trusted(&self, way: usize) -> bool {
        self.ways[way].accepted >= TRUSTED_AFTER + 3 * self.ways[way].rejected
    }

    pub fn learn_validity(&mut self, way: usize, is_valid: bool) {
        let way = &mut self.ways[way];
        if is_valid { way.accepted += 1 } else { way.rejected += 1 }
    }

    /// A valid input with a new kind of answer is a good start for more.
    pub fn keep(&mut self, text: &str, kind_of_answer: String) {
        if self.starts.len() < MOST_STARTS && self.answers.insert(kind_of_answer) {
            self.starts.push(text.to_owned());
        }
    }
}

impl Way<'_> {
    /// The largest count, and the largest of the other numbers.
    fn extent(&self, text: &str) -> [i64; 2] {
        let spec = self.maker.spec;
        let mut extent = [0; 2];
        let Ok(sample) = spec.read(text) else { return extent };
        for (id, field) in spec.fields.iter().enumerate() {
            let largest =
                sample.values(id).map(|units| field.ratio(units).abs().floor() as i64).max();
            let own = &mut extent[usize::from(!spec.is_size(id))];
            *own = largest.unwrap_or(0).max(*own);
        }
        extent
    }

    fn allows(&self, text: &str) -> bool {
        if (self.largest_count, self.largest_value) == (i64::MAX, i64::MAX) {
            return true;
        }
        let [count, value] = self.extent(text);
        count <= self.largest_count && value <= self.largest_value
    }

    fn avoid(&mut self, text: &str) {
        let [count, value] = self.extent(text);
        if count > self.largest_count || value > self.largest_value {
            return;
        }
        if text.len() > SHORT_INPUT || count >= value {
            self.largest_count = count * 2 / 3;
        } else {
            // Time often grows with the value itself, and not with its digits.
            self.largest_value =
                if value > SMALL_VALUE { (value / 30).max(SMALL_VALUE) } else { value * 2 / 3 };
        }
    }
}
