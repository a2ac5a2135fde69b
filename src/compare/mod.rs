//! Compares an output with the answer, for a problem that has no checker.
//!
//! First the parts that count are selected from both files. Those are then compared as tokens,
//! and last, if the rules ask for it, by their white space.

pub mod ambiguity;
pub mod cuts;
mod extract;
pub mod ignored_words;
mod lines;
mod numbers;
mod white_space;

use std::io::{BufWriter, IntoInnerError, Write};

use anyhow::Result;
use serde::{Deserialize, Serialize};

pub use extract::{Extract, as_text};
pub use numbers::{numbers_in, without_numbers};

use crate::blob::Blob;
use crate::ruling::Ruling;
use crate::tokens::{Difference, NumberFormat, TokenRules};
use crate::{diff, text};

#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Compare {
    /// Words and numbers, whatever the white space and the letter case
    #[default]
    Tokens,
    /// Letter case and spacing count, but not white space at the end of a line or of the output
    Lines,
    /// Every byte
    Exact,
    /// Only the numbers, in order
    Numbers,
}

/// All the rules for one test.
#[derive(Clone, Copy, Default)]
pub struct Comparison<'a> {
    pub mode: Compare,
    pub tokens: TokenRules,
    pub extract: Option<&'a Extract>,
    /// Whether `extract` matches in either letter case.
    pub extracts_any_case: bool,
    /// None if the user has not stated it.
    pub number_format: Option<NumberFormat>,
}

/// What counts of an answer and an output.
pub struct Selected {
    pub answer: Blob,
    pub output: Blob,
    /// They are numbers or matches, one on each line, and not the lines of the files.
    pub is_partial: bool,
}

impl Comparison<'_> {
    pub fn check(&self, answer: &Blob, output: &Blob) -> Result<Ruling> {
        if is_identical(answer, output)? {
            return Ok(Ruling::accepted());
        }

        let selected = self.select(answer, output)?;
        let cause = if let Some(found) = self.token_difference(&selected)? {
            self.describe(&selected, &found)
        } else if let Some(found) = self.space_difference(&selected)? {
            white_space::describe(&selected, &found)?
        } else {
            return Ok(Ruling { is_inexact: self.is_default(), ..Ruling::accepted() });
        };

        if self.selects_parts() && !selected.is_partial {
            let reason = "the answer has nothing to pick out, so the whole output counts";
            return Ok(Ruling::rejected(format!("{cause}; {reason}")));
        }
        Ok(Ruling::rejected(cause))
    }

    pub fn selects_parts(&self) -> bool {
        self.extract.is_some() || self.mode == Compare::Numbers
    }

    /// Whether numbers are searched for in the text, and compared by their value.
    pub fn reads_numbers(&self) -> bool {
        self.mode == Compare::Numbers || self.tokens.inner_numbers.is_some()
    }

    /// Whether tokens are compared, with no tolerance and no pattern.
    pub fn is_default(&self) -> bool {
        self.mode == Compare::Tokens && self.extract.is_none() && !self.tokens.has_tolerance()
    }

    /// If the answer has no part to select, the whole files count. Otherwise a program that prints
    /// nothing would be right.
    pub fn select(&self, answer: &Blob, output: &Blob) -> Result<Selected> {
        let mut selected =
            Selected { answer: answer.clone(), output: output.clone(), is_partial: false };
        if self.selects_parts() {
            let parts = self.parts_of(answer)?;
            if !parts.is_empty() {
                selected =
                    Selected { answer: parts, output: self.parts_of(output)?, is_partial: true };
            }
        }
        Ok(selected)
    }

    /// The matches or the numbers, one on each line.
    pub fn parts_of(&self, file: &Blob) -> Result<Blob> {
        let mut parts = file.clone();
        if let Some(extract) = self.extract {
            parts = extract.matches_in(&parts, self.extracts_any_case)?;
        }
        if self.mode == Compare::Numbers {
            parts = numbers::numbers_of_format(&parts, self.number_format.unwrap_or_default())?;
        }
        Ok(parts)
    }

    pub fn token_difference(&self, selected: &Selected) -> Result<Option<Difference>> {
        self.tokens.difference(&selected.answer, &selected.output)
    }

    /// Only for files whose tokens agree.
    fn space_difference(&self, selected: &Selected) -> Result<Option<white_space::Found>> {
        if !self.tokens.space_change_sensitive {
            return Ok(None);
        }

        let mut answer = selected.answer.clone();
        let mut output = selected.output.clone();
        if self.mode == Compare::Lines {
            answer = lines::trimmed(&answer)?;
            output = lines::trimmed(&output)?;
        }
        let difference = self.tokens.difference_with_spaces(&answer, &output)?;
        Ok(difference.map(|difference| white_space::Found { answer, output, difference }))
    }

    fn describe(&self, selected: &Selected, difference: &Difference) -> String {
        if !selected.is_partial {
            return difference.describe("token");
        }
        match self.extract {
            Some(extract) if selected.output.is_empty() => {
                let pattern = text::one_line(extract.pattern(), 60);
                format!("nothing in the output matches the pattern `{pattern}`")
            }
            _ if self.mode == Compare::Numbers => difference.describe("number"),
            _ => difference.describe("extracted token"),
        }
    }

    /// For an output whose tokens differ only because they are joined or split in other places.
    /// Such tokens alone would not show the mistake. None if the tokens agree.
    pub fn describe_spacing(&self, answer: &Blob, output: &Blob) -> Result<Option<String>> {
        let selected = self.select(answer, output)?;
        let Some(difference) = self.token_difference(&selected)? else { return Ok(None) };
        let (answer, output) = (selected.answer.clone(), selected.output.clone());
        let found = white_space::Found { answer, output, difference };
        Ok(Some(white_space::describe_with_lines(&selected, &found)?))
    }

    /// A diff around the first difference. Selected parts get none, as their lines are not those
    /// of the files.
    pub fn diff(&self, answer: &Blob, output: &Blob) -> Result<Diff> {
        let selected = self.select(answer, output)?;
        let mut diff = Diff::default();
        if selected.is_partial {
            return Ok(diff);
        }

        if let Some(difference) = self.token_difference(&selected)? {
            diff.text = diff::bounded(answer, output, &difference)?;
        } else if let Some(found) = self.space_difference(&selected)? {
            diff.text = white_space::draw(&found)?;
            diff.draws_white_space = true;
        }
        Ok(diff)
    }
}

#[derive(Default)]
pub struct Diff {
    pub text: String,
    pub draws_white_space: bool,
}

/// Most right outputs are the answer itself, and comparing that is many times quicker.
fn is_identical(answer: &Blob, output: &Blob) -> Result<bool> {
    if answer.len() != output.len() {
        return Ok(false);
    }
    let mut other = output.reader()?;
    let mut buffer = Vec::new();
    answer.for_each_chunk(|chunk| {
        buffer.resize(chunk.len(), 0);
        other.read_exact(&mut buffer)?;
        Ok(buffer == chunk)
    })
}

/// A new file of what `write` writes. Only a small one stays in memory.
fn spooled(write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<Blob> {
    let mut writer = BufWriter::new(tempfile::spooled_tempfile(64 << 10));
    write(&mut writer)?;
    Blob::of_spool(writer.into_inner().map_err(IntoInnerError::into_error)?)
}
