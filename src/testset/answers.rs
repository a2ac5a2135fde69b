//! Which answers the tests of a spec have so far, so that no answer gets too many.

use std::collections::BTreeMap;

use anyhow::Result;

use crate::blob::Blob;
use crate::spec::{Reply, Size};
use crate::{interrupt, tokens};

/// Within a size, an answer is common if it has more than one part in so many. If there are fewer
/// answers, each may have an equal part.
const PARTS: usize = 6;
/// Only the start of an input or an answer is read.
const STUDIED_BYTES: u64 = 200;

/// Answers of one kind test the same case.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum AnswerKind {
    /// It repeats this value of the input's first line, as "all n" does.
    Echo(usize),
    Digest(String),
}

/// For each size: how many tests there will be, and how many have each kind of answer.
#[derive(Default)]
pub struct Answers {
    slots: BTreeMap<Option<Size>, usize>,
    counts: BTreeMap<Option<Size>, BTreeMap<AnswerKind, usize>>,
}

impl AnswerKind {
    pub fn of(input: &Blob, answer: &Blob) -> Result<Self> {
        let (start, printed) = (input.head(STUDIED_BYTES)?, answer.head(STUDIED_BYTES)?);
        let first_line = start.split(|byte| *byte == b'\n').next().unwrap_or_default();
        // 0 and 1 are cases of their own, whatever the input is.
        let is_echo = |token: &[u8]| token == printed.trim_ascii() && !matches!(token, b"0" | b"1");
        Ok(match tokens::split(first_line).position(is_echo) {
            Some(place) => Self::Echo(place),
            None => Self::Digest(answer.digest()?.to_owned()),
        })
    }
}

impl Answers {
    pub fn new(sizes: impl Iterator<Item = Option<Size>>) -> Self {
        let mut answers = Self::default();
        for size in sizes {
            *answers.slots.entry(size).or_default() += 1;
        }
        answers
    }

    pub fn count(&mut self, size: Option<Size>, kind: &AnswerKind) -> &mut usize {
        self.counts.entry(size).or_default().entry(kind.clone()).or_default()
    }

    pub fn is_common(&mut self, size: Option<Size>, kind: &AnswerKind) -> bool {
        let count = *self.count(size, kind);
        let parts = self.counts[&size].len().clamp(2, PARTS);
        count > self.slots[&size].div_ceil(parts)
    }
}

/// What the search for an edge needs to know of a run of the reference.
pub fn reply(solved: Result<Blob>) -> Result<Reply> {
    interrupt::check()?;
    let Ok(answer) = solved else { return Ok(Reply::Failure) };
    let is_decimal = |pair: &[u8]| pair[0] == b'.' && pair[1].is_ascii_digit();
    if answer.read()?.windows(2).any(is_decimal) {
        return Ok(Reply::HasDecimals);
    }
    Ok(Reply::Answer(answer.digest()?.to_owned()))
}
