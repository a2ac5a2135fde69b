//! The pattern of `--extract`.

use std::ops::Range;
use std::str::FromStr;

use anyhow::{Result, ensure};
use regex::{Regex, RegexBuilder};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::spooled;
use crate::blame::Blame;
use crate::blob::Blob;
use crate::{interrupt, text, tokens};

/// A match may span lines, so the whole text has to be in memory.
const MAX_MIB: u64 = 16;
/// A group of this name is matched, but not compared.
const SKIPPED: &str = "skip";
/// `\w` has all alphabets, so `\w{1,500}` is larger than the regex crate allows by default.
const MAX_COMPILED_BYTES: usize = 128 << 20;

#[derive(Clone, Debug)]
pub struct Extract {
    regex: Regex,
    in_any_case: Regex,
}

/// What one group of one match holds.
pub(super) struct Part {
    pub range: Range<usize>,
    /// 0 for the whole match.
    pub group: usize,
    pub is_compared: bool,
}

impl Extract {
    pub fn pattern(&self) -> &str {
        self.regex.as_str()
    }

    /// Each match on a line, or each of its groups if the pattern has any. Blank ones are left out.
    pub(super) fn matches_in(&self, file: &Blob, is_any_case: bool) -> Result<Blob> {
        if file.len() > MAX_MIB << 20 {
            return Err(Blame::Judge.error(format!(
                "--extract cannot search an output or an answer of more than {MAX_MIB} MiB; \
                 use --compare numbers or a checker"
            )));
        }

        let text = as_text(&file.read()?);
        spooled(|matches| {
            for part in self.parts(&text, is_any_case) {
                interrupt::check()?;
                let found = &text[part.range];
                if part.is_compared && !found.as_bytes().iter().all(tokens::is_space) {
                    writeln!(matches, "{found}")?;
                }
            }
            Ok(())
        })
    }

    pub(super) fn parts(&self, text: &str, is_any_case: bool) -> impl Iterator<Item = Part> {
        let regex = if is_any_case { &self.in_any_case } else { &self.regex };
        let skipped = regex.capture_names().position(|name| name == Some(SKIPPED));
        let first_group = usize::from(regex.captures_len() > 1);
        regex.captures_iter(text).flat_map(move |captures| {
            (first_group..captures.len()).filter_map(move |group| {
                let range = captures.get(group)?.range();
                Some(Part { range, group, is_compared: Some(group) != skipped })
            })
        })
    }
}

/// Each byte that is not UTF-8 becomes a character of its own, so that two of them still differ.
/// Accents are joined to their letters, as they are in the pattern.
pub fn as_text(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().copied().map(char::from));
    }
    text::composed(&text)
}

impl FromStr for Extract {
    type Err = anyhow::Error;

    fn from_str(pattern: &str) -> Result<Self> {
        ensure!(!pattern.is_empty(), "expected a regular expression");
        let mut builder = RegexBuilder::new(&text::composed(pattern));
        builder.multi_line(true).crlf(true).size_limit(MAX_COMPILED_BYTES);
        let regex = builder.build()?;
        Ok(Self { regex, in_any_case: builder.case_insensitive(true).build()? })
    }
}

impl Serialize for Extract {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.pattern())
    }
}

impl<'de> Deserialize<'de> for Extract {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        String::deserialize(from)?.parse().map_err(serde::de::Error::custom)
    }
}
