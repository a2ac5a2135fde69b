//! The inputs of a set of tests: from the smallest to the largest, through every bound.

use super::{Maker, Recipe, Size};
use crate::rng::Rng;
use crate::spec::Spec;
use crate::spec::bounds::Side;
use crate::spec::layout::FieldId;
use crate::spec::sample::Sample;
use crate::text::grouped;

/// The name of the first test.
pub const SMALLEST: &str = "smallest";
/// Of the tests that aim at no bound, in percent.
const SHARES: [(Size, usize); 4] =
    [(Size::Tiny, 18), (Size::Small, 24), (Size::Medium, 24), (Size::Large, 34)];
/// In so many ways a bound is tried.
const WAYS: usize = 6;
/// After so many repeats in a row, a size has nothing new, and the next one is used.
const REPEATS_PER_SIZE: usize = 8;
/// After so many rejections, a large input is made smaller each time.
const REJECTIONS_AT_FULL_SIZE: usize = 4;

/// What one test is for.
#[derive(Clone, Copy)]
pub enum Aim {
    Smallest,
    Reaching(FieldId, Side),
    /// The input at this place among those that are beside a step of the answer.
    Edge(usize),
    /// The styles take turns.
    InTurn(Size, usize),
}

/// What became of the earlier inputs for one aim.
#[derive(Clone, Copy, Default)]
pub struct Setbacks {
    /// Another test has the same input.
    pub repeats: usize,
    /// By a validator program.
    pub rejections: usize,
    /// Too many tests have the same answer.
    pub common_answers: usize,
}

#[derive(Clone)]
pub struct Label {
    pub size: Size,
    /// As in "sorted" or "max-n".
    pub name: String,
    /// As in "n = 200,000, all values equal".
    pub description: String,
}

impl Aim {
    /// The tests whose answers should differ share a size. The others have none.
    pub fn size(self) -> Option<Size> {
        if let Self::InTurn(size, _) = self { Some(size) } else { None }
    }
}

impl Spec {
    /// The fields that a rule can name.
    fn named_fields(&self) -> impl Iterator<Item = FieldId> {
        (0..self.fields.len()).filter(|id| !self.fields[*id].name.is_empty())
    }

    /// The values that lack a bound, so that the largest input is a guess.
    pub fn unbounded(&self) -> Vec<String> {
        let mut names = Vec::new();
        for id in self.named_fields() {
            let is_open = |side: &Side| self.ranges[id].stated(*side).is_none();
            if [Side::Low, Side::High].iter().any(is_open) {
                names.push(self.fields[id].measure());
            }
        }
        names
    }
}

impl Maker<'_> {
    pub fn aims(&self, count: usize, edges: usize) -> Vec<Aim> {
        let mut aims = vec![Aim::Smallest];
        for field in self.spec.named_fields() {
            let range = self.spec.ranges[field];
            for side in [Side::High, Side::Low] {
                if range.size() > 1 && range.stated(side).is_some() {
                    aims.push(Aim::Reaching(field, side));
                }
            }
        }
        aims.extend((0..edges).map(Aim::Edge));
        aims.truncate(count / 2);

        let (first, rest, mut percent) = (aims.len(), count - aims.len(), 0);
        for (size, share) in SHARES {
            percent += share;
            let turns = first + rest * percent / 100 - aims.len();
            aims.extend((0..turns).map(|turn| Aim::InTurn(size, turn)));
        }
        aims
    }

    /// `starts` are valid inputs, with rare answers. A small change to one often keeps the rules that
    /// only a validator knows, and is a close case for the answer.
    pub fn make_for(
        &self,
        aim: Aim,
        setbacks: Setbacks,
        starts: &[(String, Size)],
        rng: &mut Rng,
    ) -> Option<(String, Label)> {
        let Setbacks { repeats, rejections, common_answers } = setbacks;
        let is_often_rejected = rejections > REJECTIONS_AT_FULL_SIZE && rejections % 2 == 1;
        let mut starts = Vec::from_iter(starts);
        if !is_often_rejected {
            let is_its_turn = common_answers > 0 && common_answers % 2 == 0;
            starts.retain(|(_, size)| is_its_turn && aim.size() == Some(*size));
        }
        if let Some((start, size)) = rng.pick(&starts)
            && let Some(sample) = self.vary(&self.spec.read(start).ok()?, rng)
        {
            let (name, description) = ("varied".to_owned(), "a changed test".to_owned());
            return Some((self.spec.write(&sample), Label { size: *size, name, description }));
        }

        let tries = repeats + rejections + common_answers;
        let mut recipe = match aim {
            Aim::Smallest if tries == 0 => Recipe::smallest(rng),
            Aim::Reaching(field, side) if tries < WAYS => {
                if let Some(made) = self.reach(field, side, tries, rng) {
                    return Some(made);
                }
                Recipe::random(Size::Small, rng)
            }
            Aim::InTurn(size, turn) if tries == 0 => Recipe::in_turn(size, turn, rng),
            _ => {
                let place = aim.size().unwrap_or(Size::Tiny) as usize + repeats / REPEATS_PER_SIZE;
                Recipe::random(SHARES[place % SHARES.len()].0, rng)
            }
        };
        if let Some(halvings) = rejections.checked_sub(REJECTIONS_AT_FULL_SIZE) {
            let lower = self.largest_size() >> halvings.min(62);
            recipe.largest_count = recipe.largest_count.min(lower.max(2));
        }

        let sample = self.make(&mut recipe, rng)?;
        let mut label = self.label(&sample, &recipe);
        if matches!(aim, Aim::Smallest) && tries == 0 {
            label.name = SMALLEST.to_owned();
        }
        Some((self.spec.write(&sample), label))
    }

    fn reach(
        &self,
        id: FieldId,
        side: Side,
        first_way: usize,
        rng: &mut Rng,
    ) -> Option<(String, Label)> {
        let (field, bound) = (&self.spec.fields[id], self.spec.ranges[id].end(side));
        let size = match side {
            Side::High if self.spec.is_size(id) => Size::Large,
            _ => Size::Small,
        };
        let end = if side == Side::Low { "min" } else { "max" };

        for way in first_way..first_way + WAYS {
            let mut recipe = Recipe::reaching(id, side, way, rng);
            // A position reaches its bound only if the count does too.
            if way >= first_way + WAYS / 2 && side == Side::High {
                (recipe.size, recipe.largest_count) = (Size::Large, i64::MAX);
            }
            if let Some(sample) = self.make(&mut recipe, rng)
                && sample.values(id).any(|value| value == bound)
            {
                let name = format!("{end}-{}", field.name);
                let description = format!("{} = {}", field.measure(), field.written(bound));
                let label = Label { size: size.max(recipe.size), name, description };
                return Some((self.spec.write(&sample), label));
            }
        }
        None
    }

    fn label(&self, sample: &Sample, recipe: &Recipe) -> Label {
        let mut parts = Vec::new();
        for id in self.spec.named_fields().filter(|id| self.spec.is_size(*id)) {
            if let Some(most) = sample.values(id).max() {
                let sign = if sample.values(id).all(|own| own == most) { "=" } else { "up to" };
                let measure = self.spec.fields[id].measure();
                parts.push(format!("{measure} {sign} {}", grouped(&most.to_string())));
            }
        }

        let (name, description) =
            if recipe.is_mixed { ("mixed", "mixed values") } else { recipe.style.words() };
        let mut name = name.to_owned();
        let has_graph = self.columns.iter().any(|column| column.edge_to.is_some());
        if has_graph && let Some(shape) = recipe.shape.name() {
            name = format!("{shape}-{name}");
            parts.push(format!("a {shape} graph"));
        }
        parts.push(description.to_owned());
        Label { size: recipe.size, name, description: parts.join(", ") }
    }
}
