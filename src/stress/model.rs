//! What a search knows of a problem's inputs: its spec, or else a draft from its tests.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::trial::is_past;
use crate::blob::Blob;
use crate::interrupt;
use crate::jury::Jury;
use crate::problem::{Problem, TestInfo};
use crate::spec::{Draft, Loosened, Spec};

/// A draft is made from the smallest tests, up to this size in all.
const STUDIED_BYTES: u64 = 1 << 20;
/// The smallest test is studied even if it is as large as this.
pub const LARGEST_STUDIED_MIB: u64 = 4;
/// A larger test is no start for new inputs.
const START_BYTES: usize = 20_000;
/// A validator gets so long for one input.
const PATIENCE: Duration = Duration::from_secs(10);

pub struct Model {
    pub spec: Spec,
    /// None if the spec is stated.
    pub draft: Option<Draft>,
    pub loosened: Vec<Loosened>,
    /// Small inputs that are known to be valid.
    pub starts: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
#[error("the time ran out")]
struct OutOfTime;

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
        probe(&mut draft, jury, &widest_test(problem), deadline)?;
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

/// The last group usually has the loosest limits.
pub fn widest_test(problem: &Problem) -> TestInfo {
    problem.tests.last().map(|test| test.info.clone()).unwrap_or_default()
}

/// Does nothing if there is no validator. What is found by the `deadline` counts.
fn probe(
    draft: &mut Draft,
    jury: &mut Jury<'_>,
    info: &TestInfo,
    deadline: Option<Instant>,
) -> Result<()> {
    if jury.validators().is_empty() {
        return Ok(());
    }
    jury.patience = PATIENCE;
    let probed = draft.probe(&mut |text| {
        ensure!(!is_past(deadline)?, OutOfTime);
        // A validator that hangs on an odd input has not accepted it.
        let rejection = jury.rejection(info, &text.as_bytes().to_vec().into());
        interrupt::check()?;
        Ok(matches!(rejection, Ok(None)))
    });
    match probed {
        Err(error) if !error.is::<OutOfTime>() => Err(error),
        _ => Ok(()),
    }
}

fn smallest_texts<'b>(inputs: impl IntoIterator<Item = &'b Blob>) -> Result<Vec<String>> {
    let mut inputs = Vec::from_iter(inputs);
    inputs.sort_by_key(|input| input.len());
    let (mut texts, mut bytes) = (Vec::new(), 0);
    for input in inputs {
        let room = if bytes == 0 { LARGEST_STUDIED_MIB << 20 } else { STUDIED_BYTES };
        bytes += input.len();
        if bytes > room {
            break;
        }
        if let Ok(text) = String::from_utf8(input.read()?)
            && !text.contains('\0')
            && !texts.contains(&text)
        {
            texts.push(text);
        }
    }
    Ok(texts)
}

/// A draft that accepts every one of the inputs, however large. None if they are not all text.
pub fn whole_draft(
    jury: &mut Jury<'_>,
    problem: &Problem,
    inputs: &[&Blob],
) -> Result<Option<Draft>> {
    let of_texts = |texts: &[String]| Draft::of(&Vec::from_iter(texts.iter().map(String::as_str)));
    let mut texts = smallest_texts(inputs.iter().copied())?;
    let mut draft = of_texts(&texts);
    // An input that the draft accepts adds nothing. But a new draft may reject one that the last accepted.
    let mut has_grown = true;
    while std::mem::take(&mut has_grown) {
        for input in inputs.iter().rev() {
            interrupt::check()?;
            let Ok(text) = String::from_utf8(input.read()?) else { return Ok(None) };
            let spec = draft.as_ref().and_then(Draft::spec);
            if spec.is_none_or(|spec| spec.check(text.as_bytes()).is_err())
                && !texts.contains(&text)
            {
                texts.push(text);
                draft = of_texts(&texts);
                has_grown = true;
            }
        }
    }

    let Some(from_tests) = draft else { return Ok(None) };
    let mut probed = from_tests.clone();
    probe(&mut probed, jury, &widest_test(problem), None)?;
    let Some(spec) = probed.spec() else { return Ok(Some(from_tests)) };
    for input in inputs {
        if spec.check(&input.read()?).is_err() {
            return Ok(Some(from_tests));
        }
    }
    Ok(Some(probed))
}
