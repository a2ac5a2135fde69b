//! The inputs of a set of tests: from the smallest to the largest, through every bound.

use super::{Known, Maker, Recipe, Size};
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
const REJECTIONS_AT_FULL_SIZE: usize = 6;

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
    /// If it was made afresh.
    pub recipe: Option<Recipe>,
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

    /// What is `known` should have rare answers. A small change to such an input is a close case.
    pub fn make_for(
        &self,
        aim: Aim,
        setbacks: Setbacks,
        known: &Known,
        rng: &mut Rng,
    ) -> Option<(String, Label)> {
        let Setbacks { repeats, rejections, common_answers } = setbacks;
        let is_often_rejected = rejections > REJECTIONS_AT_FULL_SIZE && rejections % 3 == 2;
        let mut starts = Vec::from_iter(&known.starts);
        if !is_often_rejected {
            let is_its_turn = common_answers > 0 && common_answers % 2 == 0;
            starts.retain(|(_, size)| is_its_turn && aim.size() == Some(*size));
        }
        if let Some((start, size)) = rng.pick(&starts)
            && let Some(made) = self.make_from(start, *size, aim, rng)
        {
            return Some(made);
        }

        let tries = repeats + rejections + common_answers;
        let mut recipe = match aim {
            Aim::Smallest if tries == 0 => Recipe::smallest(rng),
            Aim::Reaching(field, side) if tries < WAYS => {
                let known = if rejections > 0 { known } else { &Known::default() };
                if let Some(made) = self.reach(field, side, tries, known, rng) {
                    return Some(made);
                }
                Recipe::random(Size::Small, rng)
            }
            Aim::InTurn(size, turn) if tries == 0 => Recipe::in_turn(size, turn, rng),
            _ => {
                let place = aim.size().unwrap_or(Size::Tiny) as usize + repeats / REPEATS_PER_SIZE;
                let size = SHARES[place % SHARES.len()].0;
                let fresh = Recipe::random(size, rng);
                // New recipes give variety, but a large input that is rejected costs much time.
                let odds_of_fresh = if size == Size::Large { 4 } else { 2 };
                if rejections + common_answers == 0 || rng.one_in(odds_of_fresh) {
                    fresh
                } else {
                    known.recipe(size, rng).unwrap_or(fresh)
                }
            }
        };
        if let Some(halvings) = rejections.checked_sub(REJECTIONS_AT_FULL_SIZE) {
            let lower = self.largest_size() >> halvings.min(62);
            recipe.largest_count = recipe.largest_count.min(lower.max(2));
        }

        let sample = self.make(&mut recipe, rng)?;
        let mut label = self.label(&sample, recipe);
        if matches!(aim, Aim::Smallest) && tries == 0 {
            label.name = SMALLEST.to_owned();
        }
        Some((self.spec.write(&sample), label))
    }

    fn make_from(
        &self,
        start: &str,
        size: Size,
        aim: Aim,
        rng: &mut Rng,
    ) -> Option<(String, Label)> {
        let mut sample = self.vary(&self.spec.read(start).ok()?, rng)?;
        let (name, description) = ("varied".to_owned(), "a changed test".to_owned());
        let mut label = Label { size, name, description, recipe: None };
        if let Some(wanted @ (Size::Medium | Size::Large)) = aim.size()
            && wanted > size
            && rng.one_in(2)
        {
            sample = self.enlarge(&sample, &Recipe::random(wanted, rng), rng)?;
            (label.size, label.name) = (wanted, "tiled".to_owned());
            label.description = self.with_sizes(&sample, vec!["a few rows again and again".into()]);
        }
        Some((self.spec.write(&sample), label))
    }

    fn reach(
        &self,
        id: FieldId,
        side: Side,
        first_way: usize,
        known: &Known,
        rng: &mut Rng,
    ) -> Option<(String, Label)> {
        let (field, bound) = (&self.spec.fields[id], self.spec.ranges[id].end(side));
        let size = match side {
            Side::High if self.spec.is_size(id) => Size::Large,
            _ => Size::Small,
        };
        let end = if side == Side::Low { "min" } else { "max" };

        for way in first_way..first_way + WAYS {
            let base = known.recipe(Size::Tiny, rng).unwrap_or(Recipe::plain(way, rng));
            let mut recipe = base.reaching(id, side);
            // A position reaches its bound only if the count does too.
            if way >= first_way + WAYS / 2 && side == Side::High {
                (recipe.size, recipe.largest_count) = (Size::Large, i64::MAX);
            }
            if let Some(sample) = self.make(&mut recipe, rng)
                && sample.values(id).any(|value| value == bound)
            {
                let label = Label {
                    size: size.max(recipe.size),
                    name: format!("{end}-{}", field.name),
                    description: format!("{} = {}", field.measure(), field.written(bound)),
                    recipe: Some(recipe),
                };
                return Some((self.spec.write(&sample), label));
            }
        }
        None
    }

    fn label(&self, sample: &Sample, recipe: Recipe) -> Label {
        let (name, values) =
            if recipe.is_mixed { ("mixed", "mixed values") } else { recipe.style.words() };
        let (mut name, mut parts) = (name.to_owned(), vec![values.to_owned()]);
        let has_graph = self.columns.iter().any(|column| column.edge_to.is_some());
        if has_graph && let Some(shape) = recipe.shape.name() {
            name = format!("{shape}-{name}");
            parts.insert(0, format!("a {shape} graph"));
        }
        let description = self.with_sizes(sample, parts);
        Label { size: recipe.size, name, description, recipe: Some(recipe) }
    }

    /// A description that starts with the sample's counts and lengths.
    fn with_sizes(&self, sample: &Sample, rest: Vec<String>) -> String {
        let mut parts = Vec::new();
        for id in self.spec.named_fields().filter(|id| self.spec.is_size(*id)) {
            if let Some(most) = sample.values(id).max() {
                let sign = if sample.values(id).all(|own| own == most) { "=" } else { "up to" };
                let measure = self.spec.fields[id].measure();
                parts.push(format!("{measure} {sign} {}", grouped(&most.to_string())));
            }
        }
        parts.extend(rest);
        parts.join(", ")
    }
}
