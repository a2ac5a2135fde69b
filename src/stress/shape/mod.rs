//! What a problem's inputs look like. The shrinker and the search share this.
//!
//! ```text
//! one input ──layout──> blocks ──outline──┐
//! all tests ─────────────────────infer────┴─> Format ──read──> columns ──> Seen, Facts
//! ```

pub mod fact;
pub mod format;
mod infer;
pub mod input;
pub mod layout;
pub mod novelty;
mod outline;
mod read;
pub mod seen;
#[cfg(test)]
mod tests;
mod write;

use anyhow::Result;

use self::fact::{Fact, Known};
use self::format::{Case, FieldId, Format, Sample};
use self::input::Input;
use self::novelty::Orders;
use self::seen::Seen;
use crate::blob::Blob;

/// The format is inferred from the smallest inputs, up to so many bytes in all.
const INFERRED_BYTES: usize = 64 << 10;
/// Ranges and facts come from the smallest inputs, up to so many bytes in all.
pub const STUDIED_BYTES: u64 = 4 << 20;

pub struct Shape {
    pub format: Format,
    /// The inputs that have the format, the smallest first.
    pub samples: Vec<Sample>,
    /// For each field.
    pub seen: Vec<Seen>,
    pub facts: Vec<Known>,
    orders: Orders,
}

impl Shape {
    /// None if no input is text, with something in it, of at most [`STUDIED_BYTES`].
    pub fn learn<'a>(inputs: impl IntoIterator<Item = &'a Blob>) -> Result<Option<Self>> {
        let mut inputs: Vec<&Blob> = inputs.into_iter().collect();
        inputs.sort_by_key(|input| input.len());

        let mut texts = Vec::new();
        let mut bytes = 0;
        for input in inputs {
            bytes += input.len();
            if bytes > STUDIED_BYTES {
                break;
            }
            if let Ok(text) = String::from_utf8(input.read()?)
                && !text.contains('\0')
            {
                texts.push(text);
            }
        }
        texts.dedup();
        Ok(Self::of_texts(&texts))
    }

    /// `texts` are sorted by size.
    pub(super) fn of_texts(texts: &[String]) -> Option<Self> {
        let inputs: Vec<Input> = texts.iter().map(|text| Input::new(text.trim_end())).collect();
        let mut bytes = 0;
        let mut inferred = 0;
        for text in texts {
            if bytes > 0 && bytes + text.len() > INFERRED_BYTES {
                break;
            }
            bytes += text.trim_end().len();
            inferred += 1;
        }
        if bytes == 0 {
            return None;
        }

        let ends_with_newline = texts.iter().any(|text| text.ends_with('\n'));
        let format = infer::format(&inputs[..inferred], ends_with_newline)?;
        let samples: Vec<Sample> = inputs.iter().filter_map(|input| format.read(input)).collect();
        let cases: Vec<&Case> = samples.iter().flat_map(|sample| &sample.cases).collect();
        let mut seen = seen::learn(&format.fields, &cases);
        let facts = fact::learn(&format.fields, &seen, &cases);
        seen::share_ranges(&format.fields, &mut seen);
        let orders = Orders::of(&format.fields, &cases);
        Some(Self { format, samples, seen, facts, orders })
    }

    /// Whether none of these inputs would be left out for its size.
    pub fn studies_all<'a>(inputs: impl IntoIterator<Item = &'a Blob>) -> bool {
        inputs.into_iter().map(Blob::len).sum::<u64>() <= STUDIED_BYTES
    }

    /// Whether the field limits a column, as the number of vertices does.
    pub fn is_bound(&self, id: FieldId) -> bool {
        let fields = &self.format.fields;
        let limits_a_column = |fact: &Fact| match *fact {
            Fact::AtMost { low, high, .. } => high == id && !fields[low].is_single,
            _ => false,
        };
        let mut rules = self.facts.iter().filter(|known| known.is_rule());
        fields[id].is_single && rules.any(|known| limits_a_column(&known.fact))
    }

    /// None if the text does not have the tests' format.
    pub fn read(&self, text: &str) -> Option<Sample> {
        self.format.read(&Input::new(text.trim_end()))
    }
}
