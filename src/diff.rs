//! A short diff of an expected output and a contestant's.

use std::time::Duration;

use similar::{ChangeTag, TextDiff};

use crate::text;

const CONTEXT: usize = 2;
const LINES_COMPARED: usize = 200;
const LINES_SHOWN: usize = 12;

/// Shows where the outputs first part, `-` for expected and `+` for got. Spacing is ignored.
pub fn bounded(expected: &[u8], got: &[u8]) -> String {
    let same = |(left, right): &(&[u8], &[u8])| tokens(left).eq(tokens(right));
    let shared = lines(expected).zip(lines(got)).take_while(same).count();
    let skipped = shared.saturating_sub(CONTEXT);
    let window = |output: &[u8]| -> String {
        let shown = lines(output).skip(skipped).take(LINES_COMPARED);
        shown.map(|line| text::one_line(line.trim_ascii(), 72) + "\n").collect()
    };
    let (expected, got) = (window(expected), window(got));
    let diff = TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(&expected, &got);

    let mut shown = vec![format!("@@ line {} (- expected, + got)", skipped + 1)];
    let mut changes = diff.iter_all_changes();
    for change in changes.by_ref().take(LINES_SHOWN) {
        let sign = match change.tag() {
            ChangeTag::Equal => ' ',
            ChangeTag::Delete => '-',
            ChangeTag::Insert => '+',
        };
        shown.push(format!("{sign} {}", change.value().trim_end()));
    }
    shown.extend(changes.next().map(|_| "  …".to_owned()));
    shown.join("\n")
}

/// The white space that parts tokens: ASCII's, with the vertical tab.
pub fn is_space(byte: &u8) -> bool {
    byte.is_ascii_whitespace() || *byte == 0x0b
}

pub fn tokens(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    output.split(is_space).filter(|token| !token.is_empty())
}

fn lines(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    output.split(|&byte| byte == b'\n').filter(|line| !line.trim_ascii().is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shows_the_first_difference_in_a_long_output() {
        let expected = "N\n".repeat(1000) + "P\n";
        let got = "N \r\n".repeat(1000) + "\x1b\n";
        assert_eq!(
            bounded(expected.as_bytes(), got.as_bytes()),
            "@@ line 999 (- expected, + got)\n  N\n  N\n- P\n+ \\x1b"
        );
    }

    #[test]
    fn stays_short() {
        let diff = bounded(b"P\n", "x\n".repeat(100_000).as_bytes());
        assert_eq!(diff.lines().count(), LINES_SHOWN + 2);
    }
}
