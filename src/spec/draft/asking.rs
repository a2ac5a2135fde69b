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
use crate::spec::{Constants, Maker, Recipe, Sample, Side, Size, Spec};

/// So many inputs must break a guess and be rejected, before it is a rule.
const REJECTIONS: usize = 6;
const TRIES_TO_BREAK: usize = 150;
/// Of those, so many are given to the validator.
const MOST_ASKED: usize = 14;
/// After so many questions in all, no guess is tested any more.
const MOST_QUESTIONS: usize = 600;
/// So many inputs ignore all the guesses at once.
const FREE_INPUTS: usize = 24;
/// Counts and lengths may go so far beyond the tests', to leave room to break a guess.
const ROOM: i64 = 3;
const TRIES_TO_RESIZE: usize = 8;
/// A bound is tried in so many ways.
const WAYS: usize = 8;
/// An input of this many bytes is slow to make and to check, so fewer of them are tried.
const LARGE_INPUT: usize = 200_000;
const WAYS_IF_LARGE: usize = 2;
/// Up to this bound, the other counts are tried just as large. More would be slow.
const LARGEST_OTHER_COUNT: i64 = 2000;

/// Says whether the validator accepts an input. An error ends the probing.
pub type Probing<'a> = dyn FnMut(&str) -> Result<bool> + 'a;

pub struct Asker<'a, 'b> {
    accepts: &'a mut Probing<'b>,
    rng: Rng,
    /// The one that worked last.
    way: usize,
    questions: usize,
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
            if let Some(high) = &mut column.bounds[1]
                && column.is_size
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
        Self { accepts, rng: Rng::new(1, "probe"), way: 0, questions: 0 }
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
        for turn in 0..TRIES_TO_BREAK {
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
                || rejected == REJECTIONS / acceptances
                || asked == MOST_ASKED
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
        maker.make(&mut Recipe::random(size, &mut self.rng), &mut self.rng)
    }

    /// For each count of the layout, whether it can be one more or less. In a layout that fits the
    /// tests by chance, it cannot.
    pub fn free_counts(&mut self, draft: &Draft) -> Result<Vec<bool>> {
        let mut free = Vec::new();
        let Some(spec) = draft.spec() else { return Ok(vec![false]) };
        for field in (0..spec.fields.len()).filter(|field| !spec.counted_by(*field).is_empty()) {
            let mut is_free = false;
            for turn in 0..TRIES_TO_RESIZE {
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

        let sample = Maker::new(&spec, &Constants::default()).repair(&rough, &mut self.rng)?;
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
    ) -> Result<Answer> {
        let mut wider = draft.clone();
        wider.columns[field].bounds[side as usize] = Some(value.trimmed(0));
        let Some(spec) = wider.spec() else { return Ok(Answer::Impossible) };
        let constants = Constants::default();
        let maker = Maker::new(&spec, &constants);

        let (mut answer, mut large_inputs) = (Answer::Impossible, 0);
        let first = self.way;
        for way in (0..WAYS).map(|turn| (first + turn) % WAYS) {
            let start = if way % 4 == 0 { draft.starts.get(way / 4) } else { None };
            let sample = match start.and_then(|start| spec.read(start).ok()) {
                Some(mut rough) if !rough.numbers[field].is_empty() => {
                    let row = if side == Side::Low { 0 } else { rough.numbers[field].len() - 1 };
                    rough.numbers[field][row] = value.units;
                    maker.repair(&rough, &mut self.rng)
                }
                _ => {
                    let mut recipe = Recipe::reaching(field, side, way, &mut self.rng);
                    // Many edges need many vertices, and a late time needs a long day.
                    if way % 4 >= 2 && side == Side::High && value.units <= LARGEST_OTHER_COUNT {
                        (recipe.size, recipe.largest_count) = (Size::Large, value.units + 1);
                    }
                    maker.make(&mut recipe, &mut self.rng)
                }
            };
            let is_there = |sample: &Sample| {
                // A rule can only count the values of all the lines together.
                if matches!(spec.fields[field].content, Content::RowCount) {
                    return sample.values(field).sum::<i64>() == value.units;
                }
                sample.values(field).any(|own| own == value.units)
            };
            let Some(sample) = sample.filter(is_there) else { continue };
            let text = spec.write(&sample);
            if self.ask(&text)? {
                (*draft, self.way) = (wider, way);
                return Ok(Answer::Accepted);
            }
            answer = Answer::Rejected;
            large_inputs += usize::from(text.len() >= LARGE_INPUT);
            if large_inputs == WAYS_IF_LARGE {
                break;
            }
        }
        Ok(answer)
    }
}
