//! The pattern of `--extract`.

use std::str::FromStr;

use anyhow::{Result, ensure};
use regex::{Regex, RegexBuilder};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::spooled;
use crate::blame::Blame;
use crate::blob::Blob;
use crate::{interrupt, tokens};

/// A match may span lines, so the whole text has to be in memory.
const MAX_MIB: u64 = 16;

#[derive(Clone, Debug)]
pub struct Extract {
    regex: Regex,
    in_any_case: Regex,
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
        let regex = if is_any_case { &self.in_any_case } else { &self.regex };
        let has_groups = regex.captures_len() > 1;
        spooled(|parts| {
            for captures in regex.captures_iter(&text) {
                interrupt::check()?;
                for part in captures.iter().skip(usize::from(has_groups)).flatten() {
                    if !part.as_str().as_bytes().iter().all(tokens::is_space) {
                        writeln!(parts, "{}", part.as_str())?;
                    }
                }
            }
            Ok(())
        })
    }
}

/// Each byte that is not UTF-8 becomes a character of its own, so that two of them still differ.
fn as_text(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().copied().map(char::from));
    }
    text
}

impl FromStr for Extract {
    type Err = anyhow::Error;

    fn from_str(pattern: &str) -> Result<Self> {
        ensure!(!pattern.is_empty(), "expected a regular expression");
        let mut builder = RegexBuilder::new(pattern);
        builder.multi_line(true).crlf(true);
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
