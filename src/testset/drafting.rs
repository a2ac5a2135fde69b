//! The draft of a problem's spec, from its tests and its validators.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use crate::blob::Blob;
use crate::interrupt;
use crate::jury::Jury;
use crate::problem::{Problem, TestInfo, Tool};
use crate::program::string_literals;
use crate::spec::Draft;

/// A draft is made from the smallest tests, up to this size in all.
const STUDIED_BYTES: u64 = 1 << 20;
/// The smallest test is studied even if it is as large as this.
const LARGEST_STUDIED_MIB: u64 = 4;
/// A validator gets so long for one input.
const PATIENCE: Duration = Duration::from_secs(10);

#[derive(Debug, thiserror::Error)]
#[error("the time ran out")]
struct OutOfTime;

/// Does nothing if there is no validator. What is found by the `deadline` counts.
pub fn probe(
    draft: &mut Draft,
    jury: &mut Jury<'_>,
    info: &TestInfo,
    deadline: Option<Instant>,
) -> Result<()> {
    if jury.validators().is_empty() {
        return Ok(());
    }
    jury.patience = PATIENCE;
    let probed = draft.probe(&hints(jury), &mut |text| {
        ensure!(deadline.is_none_or(|deadline| Instant::now() < deadline), OutOfTime);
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

fn hints(jury: &Jury<'_>) -> Vec<String> {
    let mut hints = Vec::new();
    for validator in jury.validators() {
        if let Tool::Program(program) = &validator.tool
            && let Ok(source) = &program.source
        {
            hints.extend(string_literals(source));
        }
    }
    hints
}

pub fn smallest_texts<'b>(inputs: impl IntoIterator<Item = &'b Blob>) -> Result<Vec<String>> {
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
    probe(&mut probed, jury, &problem.widest_test(), None)?;
    let Some(spec) = probed.spec() else { return Ok(Some(from_tests)) };
    for input in inputs {
        if spec.check(&input.read()?).is_err() {
            return Ok(Some(from_tests));
        }
    }
    Ok(Some(probed))
}
