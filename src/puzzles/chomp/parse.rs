//! Positions as people type them: one a line, bare or as `[2, 2, 1]`.

use super::position::Position;
use crate::puzzles::InputError;
use crate::text;

pub const LONGEST_ROW: usize = 1_000_000_000;

/// One line of input that is not blank.
#[derive(Debug)]
pub struct Query {
    /// Counted from 1.
    pub line: usize,
    pub position: Position,
    /// The numbers on the line, trailing zeros included.
    numbers: usize,
}

impl Query {
    /// The line in the strict format, with its trailing zeros.
    pub fn tidy(&self) -> String {
        self.position.line(self.zeros())
    }

    /// The trailing zeros, but for the one that spells the empty position.
    pub fn zeros(&self) -> usize {
        self.numbers.saturating_sub(self.position.height().max(1))
    }
}

pub fn queries(input: &str) -> Result<Vec<Query>, InputError> {
    let lines = (1..).zip(input.lines().map(str::trim)).filter(|(_, text)| !text.is_empty());
    lines
        .map(|(line, text)| {
            let rows = rows(text).map_err(|cause| InputError { line, cause })?;
            Ok(Query { line, numbers: rows.len(), position: Position::new(rows) })
        })
        .collect()
}

fn rows(line: &str) -> Result<Vec<usize>, String> {
    let list = match line.strip_prefix('[') {
        Some(rest) => rest
            .trim_end_matches('.')
            .strip_suffix(']')
            .ok_or("the line opens with `[` but ends without `]`")?,
        None => line,
    };
    let mut rows = Vec::new();
    for field in list.split(',') {
        if field.trim().is_empty() && list.contains(',') {
            return Err("a comma needs a row length on each side".to_owned());
        }
        for word in field.split_whitespace() {
            let length = length(word)?;
            if let Some(above) = rows.last().filter(|&&above| above < length) {
                let row = rows.len() + 1;
                return Err(format!("row {row} is longer than the row above ({length} > {above})"));
            }
            rows.push(length);
        }
    }
    Ok(rows)
}

fn length(word: &str) -> Result<usize, String> {
    let is_number = |word: &str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit());
    let shown = || text::one_line(word, 24);
    if is_number(word) {
        let length = word.parse().ok().filter(|&length| length <= LONGEST_ROW);
        length.ok_or_else(|| format!("{} is too large: the longest row is {LONGEST_ROW}", shown()))
    } else if word.strip_prefix('-').is_some_and(is_number) {
        Err(format!("a row length cannot be negative, as {} is", shown()))
    } else {
        Err(format!("expected a row length, found `{}`", shown()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rng::Rng;

    fn tidy(input: &str) -> Result<String, InputError> {
        Ok(queries(input)?.iter().map(Query::tidy).collect())
    }

    #[test]
    fn every_way_of_typing_gives_the_same_position() {
        for input in ["2 2 1", "[2, 2, 1]\n", "\n \n\t2\t2\u{a0}01 \n\n", "[ 2 2,1 ]", "2,2,1"] {
            assert_eq!(tidy(input).unwrap(), "2 2 1\n", "{input:?}");
        }
    }

    #[test]
    fn zeros_are_kept_and_an_empty_list_is_a_position() {
        assert_eq!(tidy("3 0 0\n0 0 0\n0\n[]").unwrap(), "3 0 0\n0 0 0\n0\n0\n");
    }

    #[test]
    fn errors_name_the_line_and_the_cause() {
        for (line, cause) in [
            ("2 0 1", "row 3 is longer than the row above (1 > 0)"),
            ("3 -1", "a row length cannot be negative, as -1 is"),
            ("1000000001", "1000000001 is too large: the longest row is 1000000000"),
            ("2 1.5", "expected a row length, found `1.5`"),
            ("\x1b[m", "expected a row length, found `\\x1b[m`"),
            ("[2, 1", "the line opens with `[` but ends without `]`"),
            ("2,,1", "a comma needs a row length on each side"),
        ] {
            let error = tidy(&format!("1\n\n{line}")).unwrap_err();
            assert_eq!(error, InputError { line: 3, cause: cause.to_owned() });
        }
    }

    #[test]
    fn junk_is_refused_briefly_or_read_the_same_once_tidied() {
        let huge = "9".repeat(40);
        let pieces =
            ["0", "1", "7", " ", " ", "\n", ",", "[", "]", "-", "é", "\u{a0}", "\0", &huge];
        let mut rng = Rng::new(0, "junk");
        for _ in 0..50_000 {
            let junk: String = (0..rng.below(9)).map(|_| pieces[rng.below(pieces.len())]).collect();
            match tidy(&junk) {
                Ok(tidied) => assert_eq!(tidy(&tidied), Ok(tidied)),
                Err(error) => assert!(error.cause.len() < 90 && !error.cause.contains('\0')),
            }
        }
    }
}
