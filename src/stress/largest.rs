//! The largest inputs that a spec or a validator allows, to find programs that are too slow.

use std::collections::HashSet;

use anyhow::Result;

use super::model::Model;
use super::supply::{Draw, Origin};
use super::trial::Source;
use crate::blob::Blob;
use crate::problem::TestInfo;
use crate::rng::Rng;
use crate::spec::{Aim, Constants, Maker, Setbacks, Size, Spec};

/// Later ones would only repeat the styles.
const MOST_TURNS: usize = 200;

pub struct Largest<'a> {
    spec: Spec,
    constants: &'a Constants,
    seed: u64,
    /// For each turn so far.
    pub descriptions: Vec<String>,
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
        let (descriptions, digests) = Default::default();
        has_bounds.then_some(Self { spec, constants, seed, descriptions, digests })
    }

    /// The inputs of so many turns, apart from repeats.
    pub fn take(&mut self, turns: usize, info: &TestInfo) -> Result<Vec<Draw>> {
        let maker = Maker::new(&self.spec, self.constants);
        let mut draws = Vec::new();
        for turn in (self.descriptions.len()..MOST_TURNS).take(turns) {
            let rng = &mut Rng::new(self.seed, &format!("largest {turn}"));
            let made =
                maker.make_for(Aim::InTurn(Size::Large, turn), Setbacks::default(), &[], rng);
            let Some((text, label)) = made else {
                self.descriptions.push(String::new());
                continue;
            };
            self.descriptions.push(label.description);

            let input = Blob::collect(text.as_bytes())?;
            if self.digests.insert(input.digest()?.to_owned()) {
                draws.push(Draw::new(Source::Input(info.clone(), input), Origin::Largest { turn }));
            }
        }
        Ok(draws)
    }
}
