//! What a search knows of a problem's inputs: its spec, or else a draft from its tests.

use std::time::Instant;

use anyhow::Result;

use crate::blob::Blob;
use crate::interrupt;
use crate::jury::Jury;
use crate::problem::Problem;
use crate::spec::{Draft, Loosened, Spec};
use crate::testset::drafting::{probe, smallest_texts};

/// A larger test is no start for new inputs.
const START_BYTES: usize = 20_000;

pub struct Model {
    pub spec: Spec,
    /// None if the spec is stated.
    pub draft: Option<Draft>,
    pub loosened: Vec<Loosened>,
    /// Small inputs that are known to be valid.
    pub starts: Vec<String>,
}

impl Model {
    /// None if there is no spec, and no text to make a draft from. A validator is asked for the
    /// bounds until the `deadline`.
    pub fn of<'b>(
        jury: &mut Jury<'_>,
        problem: &Problem,
        inputs: impl IntoIterator<Item = &'b Blob>,
        deadline: Option<Instant>,
    ) -> Result<Option<Self>> {
        let texts = smallest_texts(inputs)?;
        let starts: Vec<String> =
            texts.iter().filter(|text| text.len() <= START_BYTES).cloned().collect();
        if let Some(file) = problem.spec() {
            return Ok(Some(Self {
                spec: file.spec.clone(),
                draft: None,
                loosened: Vec::new(),
                starts,
            }));
        }

        let Some(mut draft) = Draft::of(&Vec::from_iter(texts.iter().map(String::as_str))) else {
            return Ok(None);
        };
        drop(texts);
        interrupt::check()?;
        probe(&mut draft, jury, &problem.widest_test(), deadline)?;
        Ok(Self::of_draft(draft, starts))
    }

    pub fn of_draft(draft: Draft, starts: Vec<String>) -> Option<Self> {
        Some(Self { spec: draft.spec()?, loosened: draft.loosened(), draft: Some(draft), starts })
    }

    /// The spec itself, or one of the loosened ones.
    pub fn variant(&self, loosened: Option<usize>) -> &Spec {
        loosened.map_or(&self.spec, |index| &self.loosened[index].spec)
    }

    /// The rules of the draft that an input breaks. None if it has another layout.
    pub fn breaks(&self, text: &str) -> Option<Vec<String>> {
        let sample = self.spec.read(text).ok()?;
        Some(self.spec.broken(&sample).into_iter().map(String::from).collect())
    }
}
