//! Tests against plain oracles: exhaustive on small inputs, seeded beyond.

mod checking;
mod explaining;
mod generating;
mod oracle;
mod package;
mod parsing;
mod searching;
mod solving;

use super::answer::Answer;
use super::stone::Stone;
use super::{Domino, input};
use crate::puzzles::{Budget, Puzzle};
use crate::rng::Rng;
use crate::ruling::Ruling;

/// Reads the shorthand `0-1 1-1`.
fn stones(shorthand: &str) -> Vec<Stone> {
    input::parse(&shorthand.replace('-', " ")).unwrap()
}

fn list(order: &[Stone]) -> String {
    Answer::Order(order.to_vec()).to_string()
}

fn solve(input: &str) -> String {
    Domino.solve(input, &Budget::default()).unwrap()
}

/// What the checker says of `output`: "accepted", or the cause.
fn verdict(set: &[Stone], output: impl AsRef<[u8]>) -> String {
    let input = input::write(set);
    match Domino.check(&input, &solve(&input), output.as_ref()).unwrap() {
        Ruling { accepted: true, .. } => "accepted".to_owned(),
        Ruling { message, .. } => message,
    }
}

/// Stones may repeat.
fn random_stones(rng: &mut Rng, count: usize, numbers: usize) -> Vec<Stone> {
    let mut stone = || {
        let left = rng.below(numbers) as u32;
        Stone(left, if rng.one_in(6) { left } else { rng.below(numbers) as u32 })
    };
    (0..count).map(|_| stone()).collect()
}

/// Plays a game at random, and writes each stone either way round. Stones may repeat.
fn random_legal_order(rng: &mut Rng, count: usize, numbers: usize) -> Vec<Stone> {
    let mut free = vec![0, 0];
    let mut lay_one = || {
        let near = free.swap_remove(rng.below(free.len()));
        let far = if rng.one_in(8) { near } else { rng.below(numbers) as u32 };
        free.extend(if far == near { vec![far, far] } else { vec![far] });
        if rng.one_in(2) { Stone(near, far) } else { Stone(far, near) }
    };
    (0..count).map(|_| lay_one()).collect()
}

/// Makes a few edits that are likely to leave the text nearly right.
fn garble(rng: &mut Rng, text: &str) -> Vec<u8> {
    let scraps = "pedra|(|)|,|.|[|]|L|=|false|no|0|7|-|%|/*|*/| |\n|\r|\t|\x0b|\x0c|\0|\x1b|\u{a0}|\
                  \u{feff}|é|1000000000|99999999999999999999|pedra(0,1)";
    let scraps: Vec<&[u8]> = scraps.split('|').map(str::as_bytes).chain([&b"\xc2"[..]]).collect();
    let mut bytes = text.as_bytes().to_vec();
    for _ in 0..rng.between(1, 3) {
        let start = rng.between(0, bytes.len());
        let end = if rng.one_in(2) { start } else { bytes.len().min(start + rng.below(12)) };
        let scrap = if rng.one_in(4) { &[][..] } else { scraps[rng.below(scraps.len())] };
        bytes.splice(start..end, scrap.iter().copied());
    }
    bytes
}
