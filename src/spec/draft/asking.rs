//! Single questions to a validator.
//!
//! It may reject an input for a reason that no draft has, such as "a path exists". So a rejection
//! counts only beside a like input that is accepted.

use anyhow::Result;

use super::patterns::Promise;
use super::{Draft, Standing};
use crate::rng::Rng;
use crate::spec::layout::{Content, FieldId};
use crate::spec::number::Decimal;
use crate::spec::{Constants, Known, Maker, Recipe, Sample, Side, Size, Spec};

/// So many inputs must break a guess and be rejected, before it is a rule.
const REJECTIONS: usize = 6;
const TRIES_TO_BREAK: usize = 150;
/// Of those, so many are given to the validator.
const MOST_ASKED: usize = 14;
/// After so many questions in all, no guess is tested any more.
const MOST_QUESTIONS: usize = 1000;
/// So many inputs ignore all the guesses at once.
const FREE_INPUTS: usize = 24;
/// Counts, lengths and constants may go so far beyond the tests', to leave room to break a guess.
const ROOM: i64 = 3;
const MOST_PLAIN_VALUES: usize = 12;
/// So many inputs keep the draft, to see whether the validator has other rules.
const SURVEYED: usize = 10;
/// If it has, so many are tried, to learn which recipes keep those.
const SURVEYED_IF_PICKY: usize = 40;
/// A bound is tried in so many ways.
const WAYS: usize = 8;
const QUICK_WAYS: usize = 2;
/// A validator with other rules gets so many times as many inputs.
const PICKY_FACTOR: usize = 3;
/// An input of this many bytes is slow to make and to check, so fewer of them are tried.
const LARGE_INPUT: usize = 200_000;
const LARGE_WAYS_IF_PICKY: usize = 5;
/// Beyond this bound, the other counts are as large only if the draft needs it. That is slow.
const LARGEST_OTHER_COUNT: i64 = 2000;

/// Says whether the validator accepts an input. An error ends the probing.
pub type Probing<'a> = dyn FnMut(&str) -> Result<bool> + 'a;

pub struct Asker<'a, 'b> {
    accepts: &'a mut Probing<'b>,
    rng: Rng,
    /// The one that worked last.
    way: usize,
    questions: usize,
    /// The validator rejects some inputs that keep the draft.
    pub is_picky: bool,
    pub known: Known,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Effort {
    Quick,
    Full,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Answer {
    Accepted,
    Rejected,
    /// The other rules allow no such input.
    Impossible,
    /// It rejects the like inputs too.
    Unclear,
}

impl Draft {
    fn with_room(&self) -> Option<Spec> {
        let mut wider = self.clone();
        for column in &mut wider.columns {
            let is_cramped = column.is_size || column.bounds[0] == column.bounds[1];
            if let Some(high) = &mut column.bounds[1]
                && is_cramped
                && column.standings[1] == Standing::FromTests
            {
                high.units = high.units.saturating_add(ROOM);
            }
        }
        wider.spec()
    }
}

impl<'a, 'b> Asker<'a, 'b> {
    pub fn new(accepts: &'a mut Probing<'b>) -> Self {
        let (rng, known) = (Rng::new(1, "probe"), Known::default());
        Self { accepts, rng, way: 0, questions: 0, is_picky: false, known }
    }

    fn factor(&self) -> usize {
        if self.is_picky { PICKY_FACTOR } else { 1 }
    }

    pub fn favour_repeats(&mut self) {
        self.is_picky = true;
        self.known.recipes.push((Recipe::repeating(&mut self.rng), usize::MAX));
    }

    pub fn survey(&mut self, draft: &Draft) -> Result<()> {
        if let Some(spec) = draft.spec() {
            self.is_picky |= !self.accepts_all(&spec, SURVEYED)?;
        }
        if self.is_picky
            && let Some(spec) = draft.with_room()
        {
            self.accepts_all(&spec, SURVEYED_IF_PICKY)?;
        }
        Ok(())
    }

    fn accepts_all(&mut self, spec: &Spec, inputs: usize) -> Result<bool> {
        let constants = Constants::default();
        let maker = Maker::new(spec, &constants);
        let mut are_accepted = true;
        for turn in 0..inputs {
            let mut recipe = Recipe::in_turn(Size::Small, turn, &mut self.rng);
            if let Some(sample) = maker.make(&mut recipe, &mut self.rng) {
                are_accepted &= self.ask_for_recipe(&spec.write(&sample), Some(recipe))?;
            }
        }
        Ok(are_accepted)
    }

    fn ask_for_recipe(&mut self, input: &str, recipe: Option<Recipe>) -> Result<bool> {
        let is_accepted = self.ask(input)?;
        if is_accepted && let Some(recipe) = recipe {
            self.known.recipes.push((recipe, input.len()));
        }
        Ok(is_accepted)
    }

    /// None if the validator takes any, or for variety.
    fn known_recipe(&mut self, size: Size) -> Option<Recipe> {
        if !self.is_picky || self.rng.one_in(4) {
            return None;
        }
        self.known.recipe(size, &mut self.rng)
    }

    /// Whether a test stays valid with this new word in the field.
    pub fn allows_word(&mut self, draft: &Draft, field: FieldId, word: &str) -> Result<bool> {
        let Some(spec) = draft.spec() else { return Ok(false) };
        for mut sample in draft.starts.iter().filter_map(|start| spec.read(start).ok()) {
            if let Some(row) = sample.words[field].iter().rposition(|own| !own.is_empty()) {
                sample.set_word(field, row, word.to_owned());
                return Ok(!spec.allows(&sample) && self.ask(&spec.write(&sample))?);
            }
        }
        Ok(false)
    }

    fn ask(&mut self, input: &str) -> Result<bool> {
        self.questions += 1;
        (self.accepts)(input)
    }

    /// Most guesses are chance, and one accepted input can show that of many.
    pub fn drop_chance_guesses(&mut self, draft: &mut Draft) -> Result<()> {
        let free = Draft { promises: Vec::new(), ..draft.clone() };
        let (Some(strict), Some(loose)) = (draft.with_room(), free.with_room()) else {
            return Ok(());
        };
        let constants = Constants::default();
        let maker = Maker::new(&loose, &constants);
        for turn in 0..FREE_INPUTS {
            let Some(sample) = self.small_sample(draft, &maker, turn) else { continue };
            let text = loose.write(&sample);
            let Ok(sample) = strict.read(&text) else { continue };
            let broken = strict.broken(&sample);
            let is_broken = |promise: &Promise| broken.contains(&promise.rule.as_str());
            if draft.promises.iter().any(|(promise, _)| is_broken(promise)) && self.ask(&text)? {
                draft.promises.retain(|(promise, _)| !is_broken(promise));
            }
        }
        Ok(())
    }

    /// Whether the validator accepts so many inputs that keep `looser` and break the `draft`.
    pub fn allows(&mut self, draft: &Draft, looser: &Draft, acceptances: usize) -> Result<Answer> {
        if self.questions >= MOST_QUESTIONS {
            return Ok(Answer::Unclear);
        }
        let (Some(strict), Some(loose)) = (draft.with_room(), looser.with_room()) else {
            return Ok(Answer::Impossible);
        };
        let constants = Constants::default();
        let (breaker, mender) = (Maker::new(&loose, &constants), Maker::new(&strict, &constants));
        let (mut asked, mut accepted, mut rejected) = (0, 0, 0);
        let factor = self.factor();
        for turn in 0..factor * TRIES_TO_BREAK {
            let Some(sample) = self.small_sample(draft, &breaker, turn) else { continue };
            let text = loose.write(&sample);
            if strict.check(text.as_bytes()).is_ok() {
                continue;
            }
            asked += 1;
            if self.ask(&text)? {
                accepted += 1;
            } else {
                // It cannot be mended if its numbers have other decimals.
                let mended =
                    strict.read(&text).ok().and_then(|rough| mender.repair(&rough, &mut self.rng));
                match mended {
                    Some(like) => rejected += usize::from(self.ask(&strict.write(&like))?),
                    None => rejected += 1,
                }
            }
            if accepted == acceptances
                || rejected == factor * REJECTIONS / acceptances
                || asked == factor * MOST_ASKED
            {
                break;
            }
        }
        Ok(match (accepted, rejected) {
            _ if asked == 0 => Answer::Impossible,
            (0, 0 | 1) => Answer::Unclear,
            _ if accepted == acceptances || rejected == 0 => Answer::Accepted,
            _ => Answer::Rejected,
        })
    }

    /// Changed tests and new ones in turn.
    fn small_sample(&mut self, draft: &Draft, maker: &Maker<'_>, turn: usize) -> Option<Sample> {
        if turn.is_multiple_of(2)
            && let Some(start) = self.rng.pick(&draft.starts)
        {
            return maker.vary(&maker.spec.read(start).ok()?, &mut self.rng);
        }
        let size = if turn.is_multiple_of(3) { Size::Small } else { Size::Tiny };
        let mut recipe = self.known_recipe(size).unwrap_or(Recipe::random(size, &mut self.rng));
        maker.make(&mut recipe, &mut self.rng)
    }

    /// The first numbers of a test that can be one more, with no other change. They count nothing.
    /// Each is a line, apart from empty ones, and a place in it.
    pub fn plain_values(&mut self, test: &str) -> Result<Vec<(usize, usize)>> {
        let (mut plain, mut asked) = (Vec::new(), 0);
        let lines = test.lines().filter(|line| !line.trim_ascii().is_empty());
        for (number, line) in lines.enumerate() {
            for (place, token) in line.split_ascii_whitespace().enumerate() {
                let Ok(value) = token.parse::<u16>() else { continue };
                if asked == MOST_PLAIN_VALUES {
                    return Ok(plain);
                }
                asked += 1;
                let start = token.as_ptr().addr() - test.as_ptr().addr();
                let (before, after) = (&test[..start], &test[start + token.len()..]);
                if self.ask(&format!("{before}{}{after}", u32::from(value) + 1))? {
                    plain.push((number, place));
                }
            }
        }
        Ok(plain)
    }

    /// For each count of the layout, whether it can be one more or less. In a layout that fits the
    /// tests by chance, it cannot.
    pub fn free_counts(&mut self, draft: &Draft, tries: usize) -> Result<Vec<bool>> {
        let mut free = Vec::new();
        let Some(spec) = draft.spec() else { return Ok(vec![false]) };
        for field in (0..spec.fields.len()).filter(|field| !spec.counted_by(*field).is_empty()) {
            let mut is_free = false;
            for turn in 0..tries {
                if !is_free && let Some(text) = self.resized(draft, field, turn) {
                    is_free = self.ask(&text)?;
                }
            }
            free.push(is_free);
        }
        Ok(free)
    }

    fn resized(&mut self, draft: &Draft, field: FieldId, turn: usize) -> Option<String> {
        let mut looser = draft.clone().at_its_strictest();
        for (own, guessed) in looser.columns.iter_mut().zip(&draft.columns) {
            own.values = guessed.values.clone();
        }
        looser.columns[field].limit = None;
        if let Some(low) = &mut looser.columns[field].bounds[0] {
            low.units = low.units.min(1);
        }
        // The guesses may be what the validator wants, or may stand in the way.
        if turn % 4 >= 2 {
            looser.promises.clear();
        }
        let spec = looser.with_room()?;
        let start = self.rng.pick(&draft.starts)?;
        let old = spec.read(start).ok()?;
        let mut rough = old.clone();
        *rough.numbers[field].last_mut()? += if turn.is_multiple_of(2) { -1 } else { 1 };

        let constants = Constants::default();
        let maker = Maker::new(&spec, &constants);
        let sample = if turn < 4 {
            maker.repair(&rough, &mut self.rng)?
        } else {
            // The last row may be needed, and a new one may break a rule.
            for repeat in spec.counted_by(field) {
                rough.shuffle_rows(&spec, repeat, &mut self.rng);
            }
            maker.tile(&rough, &mut self.rng)?
        };
        let has_changed = sample.numbers[field].last() != old.numbers[field].last();
        has_changed.then(|| spec.write(&sample))
    }

    /// If the validator accepts an input with this value, it becomes the draft's bound.
    pub fn try_bound(
        &mut self,
        draft: &mut Draft,
        field: FieldId,
        side: Side,
        value: Decimal,
        effort: Effort,
    ) -> Result<Answer> {
        let mut wider = draft.clone();
        wider.columns[field].bounds[side as usize] = Some(value.trimmed(0));
        let Some(spec) = wider.spec() else { return Ok(Answer::Impossible) };
        if !spec.ranges[field].contains(value.units) {
            return Ok(Answer::Impossible);
        }
        let constants = Constants::default();
        let maker = Maker::new(&spec, &constants);
        let is_there = |sample: &Sample| {
            // A rule can only count the values of all the lines together.
            if matches!(spec.fields[field].content, Content::RowCount) {
                return sample.values(field).sum::<i64>() == value.units;
            }
            sample.values(field).any(|own| own == value.units)
        };

        let needs_others =
            spec.is_size(field) || spec.bounds[field].iter().any(|bound| bound.is_relative());
        let factor = self.factor();
        let most_asked = factor * if effort == Effort::Quick { QUICK_WAYS } else { WAYS };
        let most_large = if self.is_picky { LARGE_WAYS_IF_PICKY } else { 1 };
        let (mut asked, mut large_inputs) = (0, 0);
        // The ways with large inputs never come first.
        let is_slow = value.units > LARGEST_OTHER_COUNT && self.way % 4 >= 2;
        let first = if is_slow { 1 } else { self.way };
        for way in first..first + factor * WAYS {
            let start = if way % 4 == 0 { draft.starts.get(way % WAYS / 4) } else { None };
            let (sample, recipe) = match start.and_then(|start| spec.read(start).ok()) {
                Some(mut rough) if !rough.numbers[field].is_empty() => {
                    let row = if side == Side::Low { 0 } else { rough.numbers[field].len() - 1 };
                    rough.numbers[field][row] = value.units;
                    let is_tiled = self.is_picky && way % (2 * WAYS) < WAYS;
                    let sample = if is_tiled {
                        maker.tile(&rough, &mut self.rng)
                    } else {
                        maker.repair(&rough, &mut self.rng)
                    };
                    (sample, None)
                }
                _ => {
                    let plain = Recipe::plain(way % WAYS, &mut self.rng);
                    let base = self.known_recipe(Size::Tiny).unwrap_or(plain);
                    let mut recipe = base.reaching(field, side);
                    // Many edges need many vertices, and a late time needs a long day.
                    let is_affordable =
                        value.units <= LARGEST_OTHER_COUNT || (asked == 0 && needs_others);
                    if way % 4 >= 2 && side == Side::High && is_affordable {
                        let count = value.units + i64::from(way % 4 == 2);
                        (recipe.size, recipe.largest_count) = (Size::Large, count);
                    }
                    (maker.make(&mut recipe, &mut self.rng), Some(recipe))
                }
            };
            let Some(sample) = sample.filter(is_there) else { continue };
            let text = spec.write(&sample);
            if self.ask_for_recipe(&text, recipe)? {
                (*draft, self.way) = (wider, way % WAYS);
                return Ok(Answer::Accepted);
            }
            asked += 1;
            large_inputs += usize::from(text.len() >= LARGE_INPUT);
            if asked == most_asked || large_inputs == most_large {
                break;
            }
        }
        Ok(if asked == 0 { Answer::Impossible } else { Answer::Rejected })
    }
}
