//! Generators' commands, with their numbers drawn afresh, small ones first.

use std::sync::LazyLock;

use anyhow::{Context, Result};

use crate::jury::{Generated, Jury};
use crate::problem::{GeneratorCall, INPUT, Problem, Purpose, SEED_MARK, Seeding, TestInfo};
use crate::program::Pattern;
use crate::rng::Rng;

static RANGE: LazyLock<Pattern> = LazyLock::new(|| Pattern::new(r"\{(-?\d+)\.\.(-?\d+)\}"));
/// In an author's command: `100`, `n=100` or `-n100`.
static NUMBER: LazyLock<Pattern> =
    LazyLock::new(|| Pattern::new(r"^(?:-*[\w-]+=|-[a-zA-Z])?(\d+)$"));

/// How far above their least the numbers may lie, as powers of two, round by round.
pub const REACHES: [usize; 16] = [1, 2, 2, 3, 3, 4, 5, 6, 7, 10, 13, 17, 20, 30, 40, 62];
/// So many seeds are tried to see whether a generator uses them.
const PROBED_SEEDS: usize = 8;

#[derive(Clone)]
pub struct Command {
    pub call: GeneratorCall,
    /// Of the test that it makes, whose group may have its own limits.
    pub test: TestInfo,
    arguments: Vec<Vec<Piece>>,
}

#[derive(Clone, PartialEq)]
enum Piece {
    Text(String),
    Range(i64, i64),
}

/// How the numbers of a command are drawn.
#[derive(Clone, Copy)]
pub enum Sizes {
    /// Each lies less than 2 to this power above its least.
    Below(usize),
    /// Each has a reach of its own, up to this one: few items, but large values.
    Mixed(usize),
    /// Each is at its most, as the author wrote it.
    Largest,
}

impl Command {
    /// As the user typed it, with ranges such as `{1..100}`.
    pub fn typed(call: GeneratorCall, test: TestInfo) -> Result<Self> {
        let arguments =
            call.arguments.iter().map(|text| typed_pieces(text)).collect::<Result<_>>()?;
        Ok(Self { call, test, arguments })
    }

    /// Those of a package's tests that can make other inputs too.
    pub fn of_problem(problem: &Problem) -> Vec<Self> {
        let mut all: Vec<Self> = Vec::new();
        if problem.is_built_in() {
            return all;
        }
        for test in problem.tests.iter().filter(|test| test.info.purpose == Purpose::Judging) {
            let Some(call) = test.generation.as_ref().and_then(|plan| plan.call.clone()) else {
                continue;
            };
            let arguments = call.arguments.iter().map(|text| authors_pieces(text)).collect();
            let command = Self { call, test: test.info.clone(), arguments };

            let varies = command.call.seeding != Seeding::None || command.widest_reach() > 0;
            let is_same = |other: &Self| {
                other.call.generator == command.call.generator
                    && other.arguments == command.arguments
            };
            if varies && !all.iter().any(is_same) {
                all.push(command);
            }
        }
        all
    }

    /// The reach at which every number can be at its most.
    pub fn widest_reach(&self) -> usize {
        let mut widest = 0;
        for piece in self.arguments.iter().flatten() {
            if let Piece::Range(least, most) = piece {
                widest = widest.max(most.abs_diff(*least));
            }
        }
        widest.checked_ilog2().map_or(0, |bits| bits as usize + 1)
    }

    pub fn draw(&self, rng: &mut Rng, sizes: Sizes) -> Vec<String> {
        let seed = rng.below(1 << 31);
        self.arguments_with(seed, |least, most| {
            let reach = match sizes {
                Sizes::Below(reach) => reach,
                Sizes::Mixed(ceiling) => REACHES[rng.below(REACHES.len())].min(ceiling),
                Sizes::Largest => return most,
            };
            let most = most.min(least.saturating_add((1 << reach.min(62)) - 1));
            rng.between_signed(least, most).max(rng.between_signed(least, most))
        })
    }

    /// Whether different seeds, with the same other arguments, all give one input.
    pub fn ignores_its_seed(&self, jury: &mut Jury<'_>) -> Result<bool> {
        let mut first = None;
        for seed in 1..=PROBED_SEEDS {
            // A tiny input may have few forms, and a huge one is slow to make.
            let arguments =
                self.arguments_with(seed, |least, most| most.min(least.saturating_add(20)));
            let Generated::Files(files) = jury.generate(&self.call, &arguments)? else {
                return Ok(false);
            };
            let digest = files[INPUT].digest()?.to_owned();
            if *first.get_or_insert_with(|| digest.clone()) != digest {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn arguments_with(&self, seed: usize, mut number: impl FnMut(i64, i64) -> i64) -> Vec<String> {
        let seed = seed.to_string();
        let mut arguments = Vec::new();
        for pieces in &self.arguments {
            let mut argument = String::new();
            for piece in pieces {
                argument += &match piece {
                    Piece::Text(text) => text.replace(SEED_MARK, &seed),
                    Piece::Range(least, most) => number(*least, *most).to_string(),
                };
            }
            arguments.push(argument);
        }
        self.call.add_seed(&mut arguments, &seed);
        arguments
    }
}

fn typed_pieces(argument: &str) -> Result<Vec<Piece>> {
    let mut pieces = Vec::new();
    let mut rest = argument;
    while let Some(found) = RANGE.regex()?.captures(rest) {
        let whole = &found[0];
        let bounds = found[1].parse().ok().zip(found[2].parse().ok());
        let (least, most) = bounds.filter(|(least, most)| least <= most).with_context(|| {
            format!("{whole} is no range: expected {{LOW..HIGH}}, with 64-bit numbers")
        })?;

        let (before, after) = rest.split_once(whole).unwrap_or((rest, ""));
        pieces.extend([Piece::Text(before.to_owned()), Piece::Range(least, most)]);
        rest = after;
    }
    pieces.push(Piece::Text(rest.to_owned()));
    Ok(pieces)
}

/// An author's commands are mostly for the largest sizes, so each number may fall to 1.
fn authors_pieces(argument: &str) -> Vec<Piece> {
    let digits = NUMBER.find_all(argument).first().copied().unwrap_or_default();
    match digits.parse::<i64>() {
        Ok(most @ 2..) => {
            let name = &argument[..argument.len() - digits.len()];
            vec![Piece::Text(name.to_owned()), Piece::Range(1, most)]
        }
        _ => vec![Piece::Text(argument.to_owned())],
    }
}
