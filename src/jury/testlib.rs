//! The verdict of a checker or an interactor that follows testlib.
//!
//! The exit code alone does not tell it: `_pc(0)` exits with 0, and `_pc(1)` with 1. So it is read
//! from standard error. There it comes after whatever the program logged, and its message may have
//! several lines, which may quote the submission. Words count only if they fit the exit code.

use anyhow::{Result, bail, ensure};

use super::finished::{Finished, ICPC_ACCEPT, ICPC_REJECT, partial};
use crate::problem::{Award, PARTIAL_SCALE};
use crate::ruling::Ruling;
use crate::{text, tokens};

const POINTS_CODE: i32 = 7;
const POINTS: &str = "points ";
const PARTIAL: &str = "partially correct (";
/// The verdicts that carry no number, with their exit codes.
const PLAIN: [(&str, i32); 6] = [
    ("ok ", 0),
    ("wrong answer ", 1),
    ("wrong output format ", 2),
    ("FAIL ", 3),
    ("wrong output format ", 4),
    ("unexpected eof ", 8),
];
/// testlib cuts its message at 32,000 bytes, so the verdict starts within this many of the end.
const LAST_BYTES: u64 = 64 << 10;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Stated {
    /// The exit code says it all.
    Plain,
    /// `quitp`.
    Points(f64),
    /// `_pc`.
    Partial(u16),
}

/// Whether the code is that of a rejection, or of the program's own failure.
pub(super) fn is_failure(code: i32) -> bool {
    code != 0 && PLAIN.iter().any(|(_, own)| *own == code)
}

/// None if the program failed.
pub(super) fn ruling(code: i32, run: &Finished<'_>, award: Award) -> Result<Option<Ruling>> {
    let stderr = run.stderr.tail(LAST_BYTES)?;
    let stderr = String::from_utf8_lossy(&stderr);
    let (stated, words) = find_verdict(code, &stderr).unwrap_or((Stated::Plain, &stderr));
    let said = text::one_line(words.trim(), 300);

    match stated {
        Stated::Plain => plain_ruling(code, said, run),
        Stated::Points(points) => points_ruling(points, said, award).map(Some),
        Stated::Partial(part) => {
            let has_no_worth = matches!(award, Award::Optional | Award::Required);
            ensure!(
                part == 0 || !has_no_worth,
                "the checker gives a part of the test's points, but the test has none"
            );
            let message = format!("{said} ({part} on a scale of 0 to {PARTIAL_SCALE})");
            partial(f64::from(part) / f64::from(PARTIAL_SCALE), message, award).map(Some)
        }
    }
}

/// The verdict, and the text from its first word on.
fn find_verdict(code: i32, stderr: &str) -> Option<(Stated, &str)> {
    let at = |start: usize| Some((verdict_at(code, &stderr[start..])?, &stderr[start..]));

    // A log that lacks its last newline puts the verdict in the middle of a line. But "points" is
    // a common word in messages too, so there it counts only if nothing else is found.
    let mut start = stderr.len();
    let mut points_within_line = None;
    for line in stderr.split_inclusive('\n').rev() {
        start -= line.len();
        let within = |word: &str| line.match_indices(word).find_map(|(place, _)| at(start + place));
        if let Some(found) = at(start).or_else(|| within(PARTIAL)) {
            return Some(found);
        }
        points_within_line = points_within_line.or_else(|| within(POINTS));
    }

    let plain_within_line = || {
        let (words, _) = PLAIN.iter().find(|(_, own)| *own == code)?;
        at(stderr.rfind(words)?)
    };
    points_within_line.or_else(plain_within_line)
}

/// The verdict that `text` starts with, if a program that prints it can exit with `code`.
fn verdict_at(code: i32, text: &str) -> Option<Stated> {
    if let Some(rest) = text.strip_prefix(PARTIAL) {
        let part: u16 = rest.split_once(')')?.0.parse().ok()?;
        // A checker may add a base to the code, to keep it apart from the other verdicts.
        let is_apart = code != 0 && code != POINTS_CODE && !is_failure(code);
        return (code == i32::from(part) || is_apart).then_some(Stated::Partial(part));
    }
    if let Some(rest) = text.strip_prefix(POINTS)
        && code == POINTS_CODE
    {
        return tokens::number(rest.split_whitespace().next()?.as_bytes()).map(Stated::Points);
    }

    // A checker that only imitates testlib may print no space before an empty message.
    let line = text.lines().next().unwrap_or_default();
    let is_plain = PLAIN
        .iter()
        .any(|(words, own)| *own == code && (line.starts_with(words) || line == words.trim_end()));
    is_plain.then_some(Stated::Plain)
}

fn points_ruling(points: f64, message: String, award: Award) -> Result<Ruling> {
    let share = match award {
        Award::PercentOf(_) => points / 100.0,
        Award::UpTo(most) if most > 0.0 => points / most,
        // A sample is worth nothing, so any points at all will do.
        Award::UpTo(_) => f64::from(points > 0.0),
        Award::Optional | Award::Required => {
            ensure!((0.0..1e15).contains(&points), "the checker gives {points} points");
            let accepted = points > 0.0;
            let points = accepted.then_some(points);
            return Ok(Ruling { accepted, message, points, ..Ruling::default() });
        }
        _ => bail!("the checker gives {points} points, but the test has none"),
    };
    partial(share, message, award)
}

fn plain_ruling(code: i32, said: String, run: &Finished<'_>) -> Result<Option<Ruling>> {
    let printed = text::one_line(run.stdout.head(4096)?.trim_ascii(), 300);
    match code {
        0 => {
            let first = printed.split(' ').next().unwrap_or_default();
            let is_score =
                tokens::number(first.as_bytes()).is_some_and(|number| (0.0..1.0).contains(&number));
            ensure!(
                !is_score,
                "the checker exits with 0 but prints the score {first}, as in CMS: \
                 give --checker-protocol cms"
            );
            Ok(Some(Ruling::accepted()))
        }
        1 | 2 | 4 | 8 => {
            let message = [said, printed].into_iter().find(|message| !message.is_empty());
            let message = message.unwrap_or_else(|| "the checker rejects it".to_owned());
            Ok(Some(Ruling::rejected(message)))
        }
        ICPC_ACCEPT | ICPC_REJECT => bail!(
            "the checker exits with {code}, as in ICPC packages: give --checker-protocol icpc"
        ),
        _ => Ok(None),
    }
}
