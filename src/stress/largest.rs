//! The inputs of `gen` that a quick search lacks: the largest ones, which find programs that are too
//! slow, and those beside a step of the answer.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::model::Model;
use super::supply::{Draw, Origin};
use super::trial::{Source, is_past};
use crate::blob::Blob;
use crate::jury::Jury;
use crate::problem::TestInfo;
use crate::rng::Rng;
use crate::spec::{Aim, Constants, Draft, Known, Label, Maker, Reply, Setbacks, Size, Spec};
use crate::testset::answers;

/// Later ones would only repeat the styles.
const MOST_TURNS: usize = 200;
/// So many follow each batch of small inputs, which must get their share of the time too.
const TURNS_PER_BATCH: usize = 4;
const BYTES_PER_BATCH: usize = 4 << 20;
const REJECTIONS_IGNORED: usize = 2;
/// The reference runs many times for one edge, so a slow run ends that search.
const PATIENCE: Duration = Duration::from_millis(300);

pub struct Largest<'a> {
    spec: Spec,
    constants: &'a Constants,
    seed: u64,
    /// For each turn so far. None if it made no input.
    labels: Vec<Option<Label>>,
    known: Known,
    /// Of the validator, since it last accepted an input.
    rejections: usize,
    /// A validator that has accepted all that keeps the draft need only see the inputs that matter.
    pub is_trusted: bool,
    digests: HashSet<String>,
}

impl<'a> Largest<'a> {
    /// For a problem with a spec or a validator. None if a bound would be a guess.
    pub fn of(model: &Model, constants: &'a Constants, seed: u64) -> Option<Self> {
        let spec = match &model.draft {
            Some(draft) => draft.closed_spec()?,
            None => model.spec.clone(),
        };
        let has_bounds = spec.unbounded().is_empty();
        let known = model.draft.as_ref().map(Draft::known).unwrap_or_default();
        let (labels, rejections, digests) = Default::default();
        let is_trusted = model.draft.as_ref().is_some_and(|draft| !draft.lacks_rules);
        has_bounds.then_some(Self {
            spec,
            constants,
            seed,
            labels,
            known,
            rejections,
            is_trusted,
            digests,
        })
    }

    pub fn description(&self, turn: usize) -> Option<&str> {
        Some(&self.labels.get(turn)?.as_ref()?.description)
    }

    pub fn learn_validity(&mut self, turn: usize, is_valid: bool) {
        self.is_trusted &= is_valid;
        self.rejections = if is_valid { 0 } else { self.rejections + 1 };
        if is_valid && let Some(Label { recipe: Some(recipe), .. }) = &self.labels[turn] {
            self.known.recipes.push((recipe.clone(), usize::MAX));
        }
    }

    /// The inputs of the next few turns, apart from repeats.
    pub fn take(&mut self, info: &TestInfo) -> Result<Vec<Draw>> {
        let maker = Maker::new(&self.spec, self.constants);
        let mut draws = Vec::new();
        let mut bytes = 0;
        for turn in (self.labels.len()..MOST_TURNS).take(TURNS_PER_BATCH) {
            if bytes >= BYTES_PER_BATCH {
                break;
            }
            let rng = &mut Rng::new(self.seed, &format!("largest {turn}"));
            // Each style still gets its turn, while the validator accepts any.
            let rejections = self.rejections.saturating_sub(REJECTIONS_IGNORED);
            let setbacks = Setbacks { rejections, ..Setbacks::default() };
            let made = maker.make_for(Aim::InTurn(Size::Large, turn), setbacks, &self.known, rng);
            let (text, label) = made.unzip();
            self.labels.push(label);
            let Some(text) = text else { continue };

            bytes += text.len();
            let input = Blob::collect(text.as_bytes())?;
            if self.digests.insert(input.digest()?.to_owned()) {
                draws.push(Draw::new(Source::Input(info.clone(), input), Origin::Largest { turn }));
            }
        }
        Ok(draws)
    }

    /// Each call after [`Self::take`] looks for another one.
    pub fn edge(
        &self,
        mut jury: Jury<'_>,
        info: &TestInfo,
        deadline: Option<Instant>,
    ) -> Result<Vec<Draw>> {
        let turn = self.labels.len();
        if turn == MOST_TURNS {
            return Ok(Vec::new());
        }
        jury.patience = PATIENCE;
        let blob = |text: &str| Blob::from(text.as_bytes().to_vec());
        let rng = &mut Rng::new(self.seed, &format!("edge {turn}"));
        let found = Maker::new(&self.spec, self.constants).edge(rng, &mut |text| {
            if is_past(deadline)? {
                return Ok(Reply::Failure);
            }
            answers::reply(jury.solve(jury.reference()?, info, &blob(text)))
        })?;
        let draw =
            |text: &str| Draw::new(Source::Input(info.clone(), blob(text)), Origin::FROM_SPEC);
        Ok(found.iter().map(|(text, _)| draw(text)).collect())
    }
}
