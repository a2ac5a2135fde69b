//! Chooses a few small tests, and makes damaged copies of their inputs or outputs.
//!
//! The statement is not read, so a damaged file may still be right. This module also says when
//! the tests give enough reason to believe that it is not.

use std::collections::HashSet;
use std::ops::Range;
use std::time::Duration;

use anyhow::Result;

use crate::notice::{Damage, DamagedFile};
use crate::problem::Test;
use crate::tokens;

pub const ALL: [Damage; 9] = [
    Damage::Empty,
    Damage::BlankLine,
    Damage::CutShort,
    Damage::ExtraToken,
    Damage::LongerLine,
    Damage::Word,
    Damage::NotANumber,
    Damage::HugeNumber,
    Damage::Binary,
];
/// These change no value. A checker should accept them, and a validator should not.
pub const UNTIDY_OUTPUT: [Damage; 3] =
    [Damage::NoLastNewline, Damage::StraySpace, Damage::StrayLine];
pub const UNTIDY_INPUT: [Damage; 3] = [Damage::StraySpace, Damage::StrayLine, Damage::LeadingZero];
/// The CPU time for one run. A program may loop for ever on a file that ends too early.
pub const PATIENCE: Duration = Duration::from_secs(5);
pub const NO_SMALL_TEST: &str = "no test is smaller than 1 MiB";

/// Of a test's input and answer together. The second is used if no test is within the first.
const SIZE_LIMITS: [u64; 2] = [4 << 10, 1 << 20];
/// How many tests are read to learn the format.
const MOST_READ: usize = 100;

const WORD: &str = "xyzzy";
/// More than 128 bits can hold.
const HUGE: &str = "9876543210987654321098765432109876543210987";
const BINARY: &[u8] = b"\x00\xff\xfe\x80\x01\x7f\xc3\x28\n";

/// A test's input, or a right output for it.
#[derive(Clone)]
pub struct Original<'a> {
    pub test: &'a Test,
    pub content: Vec<u8>,
}

/// The smallest comes first.
pub fn small_tests(tests: &[Test]) -> Vec<&Test> {
    let size = |test: &Test| test.input.len() + test.answer.len();
    for limit in SIZE_LIMITS {
        let mut small: Vec<&Test> = tests.iter().filter(|test| size(test) <= limit).collect();
        if !small.is_empty() {
            small.sort_by_key(|test| size(test));
            let mut seen = HashSet::new();
            small.retain(|test| seen.insert(&test.fingerprint));
            small.truncate(MOST_READ);
            return small;
        }
    }
    Vec::new()
}

/// Up to three, of different sizes, since the smallest tests are often special cases. So is a
/// single token, such as `IMPOSSIBLE`, among longer files.
pub fn choose<'a>(originals: &[Original<'a>]) -> Vec<Original<'a>> {
    let longest = originals.iter().map(Original::token_count).max().unwrap_or(0);
    let mut usual: Vec<&Original<'a>> = originals.iter().collect();
    usual.retain(|original| original.token_count() >= longest.min(2));
    if usual.is_empty() {
        return Vec::new();
    }

    let mut places = vec![0, usual.len() / 2, usual.len() - 1];
    places.dedup();
    places.into_iter().map(|place| usual[place].clone()).collect()
}

/// Whether the files seem to have no choice of length: all have the same number of tokens, or
/// each has a length that the input's first line or its own first token states.
pub fn has_fixed_length(originals: &[Original<'_>]) -> Result<bool> {
    let counts: HashSet<usize> = originals.iter().map(Original::token_count).collect();
    if originals.len() > 1 && counts.len() == 1 {
        return Ok(true);
    }

    let mut has_evidence = false;
    for original in originals.iter().filter(|original| original.token_count() > 1) {
        if !original.has_stated_length()? {
            return Ok(false);
        }
        has_evidence = true;
    }
    Ok(has_evidence)
}

/// Whether a file with this damage must be wrong, as far as the tests show.
pub fn must_be_wrong(damage: Damage, originals: &[Original<'_>], has_fixed_length: bool) -> bool {
    let is_usual = |holds: &dyn Fn(&Original<'_>) -> bool| {
        2 * originals.iter().filter(|original| holds(original)).count() > originals.len()
    };
    match damage {
        Damage::NoLastNewline | Damage::StraySpace | Damage::StrayLine | Damage::LeadingZero => {
            false
        }
        Damage::Empty | Damage::BlankLine => {
            originals.iter().all(|original| original.token_count() > 0)
        }
        Damage::CutShort => has_fixed_length && is_usual(&|original| original.token_count() > 1),
        Damage::ExtraToken => has_fixed_length || is_usual(&|original| original.is_all_numbers()),
        Damage::LongerLine => has_fixed_length && is_usual(&|original| original.is_all_numbers()),
        Damage::Word | Damage::NotANumber | Damage::HugeNumber => {
            is_usual(&|original| original.number_to_replace().is_some())
        }
        Damage::Binary => originals.iter().all(|original| original.is_text()),
    }
}

impl Original<'_> {
    /// None if the file has nothing that can be damaged in this way.
    pub fn damaged(&self, damage: Damage, has_fixed_length: bool) -> Option<DamagedFile> {
        let content = match damage {
            Damage::Empty => Vec::new(),
            Damage::BlankLine => b"\n".to_vec(),
            Damage::CutShort => self.first_half()?,
            Damage::ExtraToken => self.with_extra_token(b"\n", has_fixed_length),
            Damage::LongerLine => self.with_extra_token(b" ", has_fixed_length),
            Damage::Word => self.with_number_replaced(WORD)?,
            Damage::NotANumber => self.with_number_replaced("nan")?,
            Damage::HugeNumber => self.with_number_replaced(HUGE)?,
            Damage::Binary => BINARY.to_vec(),
            Damage::NoLastNewline => self.content.strip_suffix(b"\n")?.to_vec(),
            // In a line with words, white space may be a part of the text.
            Damage::StraySpace => self.with_inserted(self.number_to_replace()?.end, b' '),
            Damage::StrayLine => {
                self.number_to_replace()?;
                [self.content.trim_ascii_end(), b"\n\n"].concat()
            }
            Damage::LeadingZero => {
                let first = tokens::split(&self.content).next()?;
                let is_count =
                    matches!(first, [b'1'..=b'9', ..]) && is_all_numbers(first_line(&self.content));
                is_count.then(|| [b"0", self.content.trim_ascii_start()].concat())?
            }
        };
        Some(self.file(damage, content))
    }

    pub fn with_huge_negative_number(&self) -> Option<DamagedFile> {
        Some(self.file(Damage::HugeNumber, self.with_number_replaced(&format!("-{HUGE}"))?))
    }

    fn file(&self, damage: Damage, content: Vec<u8>) -> DamagedFile {
        DamagedFile { damage, test: self.test.info.name.clone(), content }
    }

    fn with_inserted(&self, place: usize, byte: u8) -> Vec<u8> {
        [&self.content[..place], &[byte], &self.content[place..]].concat()
    }

    fn first_half(&self) -> Option<Vec<u8>> {
        let places = token_places(&self.content, 0);
        let last_kept = places[..places.len() / 2].last()?;
        Some([&self.content[..last_kept.end], b"\n"].concat())
    }

    /// If the length is free, one more token like the others may be right. Then it is a word.
    fn with_extra_token(&self, separator: &[u8], has_fixed_length: bool) -> Vec<u8> {
        let extra = match tokens::split(&self.content).last() {
            Some(last) if has_fixed_length => last,
            _ => WORD.as_bytes(),
        };
        [self.content.trim_ascii_end(), separator, extra, b"\n"].concat()
    }

    fn with_number_replaced(&self, replacement: &str) -> Option<Vec<u8>> {
        let Range { start, end } = self.number_to_replace()?;
        Some([&self.content[..start], replacement.as_bytes(), &self.content[end..]].concat())
    }

    /// The last number. But digits among words may be free text, so in a file with words it is
    /// the last number of the first line that has no word.
    fn number_to_replace(&self) -> Option<Range<usize>> {
        if self.is_all_numbers() {
            return token_places(&self.content, 0).pop();
        }

        let mut offset = 0;
        for line in self.content.split_inclusive(|&byte| byte == b'\n') {
            if is_all_numbers(line) {
                return token_places(line, offset).pop();
            }
            offset += line.len();
        }
        None
    }

    fn has_stated_length(&self) -> Result<bool> {
        let input_start = self.test.input.head(256)?;
        let own_first = tokens::split(&self.content).take(1);
        let mut stated = tokens::split(first_line(&input_start)).chain(own_first);

        let count = self.token_count();
        let after_first_line = count - tokens::split(first_line(&self.content)).count();
        let lines = self.content.trim_ascii().split(|&byte| byte == b'\n').count();
        let lengths = [count, count - 1, after_first_line, lines, lines - 1];
        let is_length = |token: &[u8]| {
            lengths.iter().any(|&length| length > 0 && token == length.to_string().as_bytes())
        };
        Ok(stated.any(is_length))
    }

    fn token_count(&self) -> usize {
        tokens::split(&self.content).count()
    }

    fn is_all_numbers(&self) -> bool {
        is_all_numbers(&self.content)
    }

    fn is_text(&self) -> bool {
        !self.content.contains(&0) && str::from_utf8(&self.content).is_ok()
    }
}

fn is_all_numbers(text: &[u8]) -> bool {
    let mut all = tokens::split(text).peekable();
    all.peek().is_some() && all.all(|token| tokens::number(token).is_some())
}

fn first_line(text: &[u8]) -> &[u8] {
    text.split(|&byte| byte == b'\n').next().unwrap_or_default()
}

/// Where the tokens are, if `text` starts at `offset`.
fn token_places(text: &[u8], mut offset: usize) -> Vec<Range<usize>> {
    let mut places = Vec::new();
    for piece in text.split(tokens::is_space) {
        if !piece.is_empty() {
            places.push(offset..offset + piece.len());
        }
        offset += piece.len() + 1;
    }
    places
}
