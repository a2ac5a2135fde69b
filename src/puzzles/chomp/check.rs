//! Compares a contestant's letters with the jury's.

use anyhow::{Result, ensure};

use super::parse::Query;
use crate::ruling::Ruling;
use crate::{text, tokens};

pub fn check(queries: &[Query], answer: &str, output: &[u8]) -> Result<Ruling> {
    let expected: Vec<&str> = answer.split_whitespace().collect();
    ensure!(
        expected.len() == queries.len() && expected.iter().all(|word| ["P", "N"].contains(word)),
        "the answer file does not hold one P or N for each position"
    );
    let shown = |token: &[u8]| text::one_line(token, 24);
    let mut tokens = tokens::split(output);
    for (query, letter) in queries.iter().zip(expected) {
        let got = match tokens.next() {
            Some(token) if token == letter.as_bytes() => continue,
            Some(token @ (b"P" | b"N")) => shown(token),
            Some(token) => format!("`{}`", shown(token)),
            None => "no answer".to_owned(),
        };
        let place =
            if queries.len() > 1 { format!("input line {}: ", query.line) } else { String::new() };
        return Ok(Ruling::rejected(format!("{place}expected {letter}, got {got}")));
    }
    Ok(match tokens.next() {
        Some(extra) => Ruling::rejected(format!("`{}` follows the last answer", shown(extra))),
        None => Ruling::accepted(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzles::chomp::parse::queries;

    fn judge(input: &str, answer: &str, output: &[u8]) -> Result<Ruling> {
        check(&queries(input)?, answer, output)
    }

    #[test]
    fn spacing_does_not_matter() {
        for output in ["P\nN\n", "P N", "\r\n P\t\r\n\r\nN \x0b"] {
            assert_eq!(judge("1\n2\n", "P\nN\n", output.as_bytes()).unwrap(), Ruling::accepted());
        }
    }

    #[test]
    fn a_rejection_names_the_cause() {
        for (input, answer, output, cause) in [
            ("1", "P", &b"N"[..], "expected P, got N"),
            ("1", "P", b"p", "expected P, got `p`"),
            ("1", "P", b"P\0\xff", "expected P, got `P\\x00\\xff`"),
            ("1", "P", b" \n", "expected P, got no answer"),
            ("1", "P", b"P P", "`P` follows the last answer"),
            ("1\n\n2", "P N", b"P P", "input line 3: expected N, got P"),
            ("1\n2", "P N", b"PN", "input line 1: expected P, got `PN`"),
        ] {
            let rejection = Ruling::rejected(cause.to_owned());
            assert_eq!(judge(input, answer, output).unwrap(), rejection);
        }
    }

    #[test]
    fn a_broken_answer_file_is_the_jurys_fault() {
        for answer in ["", "P P", "yes"] {
            assert!(judge("1", answer, answer.as_bytes()).is_err());
        }
    }
}
