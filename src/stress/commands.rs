//! Generators' commands, with their numbers drawn afresh, small ones first.

use std::sync::LazyLock;

use anyhow::{Result, ensure};

use crate::problem::{GeneratorCall, Problem, Purpose, SEED_MARK, Seeding, TestInfo};
use crate::program::Pattern;
use crate::rng::Rng;

static RANGE: LazyLock<Pattern> = LazyLock::new(|| Pattern::new(r"\{(-?\d+)\.\.(-?\d+)\}"));
/// In an author's command: `100`, `n=100` or `-n100`.
static NUMBER: LazyLock<Pattern> =
    LazyLock::new(|| Pattern::new(r"^(?:-*[\w-]+=|-[a-zA-Z])?(\d+)$"));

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

impl Command {
    /// As the user typed it, with ranges such as `{1..100}`.
    pub fn typed(call: GeneratorCall, test: TestInfo) -> Result<Self> {
        let mut arguments = Vec::new();
        for argument in &call.arguments {
            let (mut pieces, mut copied) = (Vec::new(), 0);
            for found in RANGE.regex()?.captures_iter(argument) {
                let (whole, bounds) = (
                    found.get(0).map_or(0..0, |it| it.range()),
                    found[1].parse().ok().zip(found[2].parse().ok()),
                );
                let (least, most) = bounds.unwrap_or((1, 0));
                ensure!(
                    least <= most,
                    "{} is no range: expected {{LOW..HIGH}}, with 64-bit numbers",
                    &found[0]
                );
                pieces.extend([
                    Piece::Text(argument[copied..whole.start].to_owned()),
                    Piece::Range(least, most),
                ]);
                copied = whole.end;
            }
            pieces.push(Piece::Text(argument[copied..].to_owned()));
            arguments.push(pieces);
        }
        Ok(Self { call, test, arguments })
    }

    /// Those of a package's tests. They are mostly for the largest sizes, so each number may fall to 1.
    pub fn of_problem(problem: &Problem) -> Vec<Self> {
        let pieces = |argument: &String| {
            let digits = NUMBER.find_all(argument).first().copied().unwrap_or_default();
            match digits.parse::<i64>() {
                Ok(most @ 2..) => vec![
                    Piece::Text(argument[..argument.len() - digits.len()].to_owned()),
                    Piece::Range(1, most),
                ],
                _ => vec![Piece::Text(argument.clone())],
            }
        };
        let mut all: Vec<Self> = Vec::new();
        for test in problem.tests.iter().filter(|test| test.info.purpose == Purpose::Judging) {
            let Some(call) = test.generation.as_ref().and_then(|plan| plan.call.clone()) else {
                continue;
            };
            let own = Self {
                arguments: call.arguments.iter().map(pieces).collect(),
                test: test.info.clone(),
                call,
            };
            if !all
                .iter()
                .any(|it| it.call.generator == own.call.generator && it.arguments == own.arguments)
            {
                all.push(own);
            }
        }
        all.retain(Self::varies);
        all
    }

    pub fn varies(&self) -> bool {
        self.call.seeding != Seeding::None || self.widest() > 0
    }

    /// The most that a number can lie above its least.
    pub fn widest(&self) -> u64 {
        let width = |piece: &Piece| {
            if let Piece::Range(least, most) = piece { most.abs_diff(*least) } else { 0 }
        };
        self.arguments.iter().flatten().map(width).max().unwrap_or(0)
    }

    /// `reach` gives, for each number, how far above its least it may lie.
    pub fn draw(&self, rng: &mut Rng, reach: &dyn Fn(&mut Rng) -> u64) -> Vec<String> {
        let seed = rng.below(1 << 31).to_string();
        let mut text = |piece: &Piece| match piece {
            Piece::Text(text) => text.replace(SEED_MARK, &seed),
            Piece::Range(least, most) => {
                let reach = reach(rng).min(most.abs_diff(*least)).min(1 << 62) as usize;
                least
                    .saturating_add(rng.between(0, reach).max(rng.between(0, reach)) as i64)
                    .to_string()
            }
        };
        let mut arguments: Vec<String> =
            self.arguments.iter().map(|pieces| pieces.iter().map(&mut text).collect()).collect();
        self.call.add_seed(&mut arguments, &seed);
        arguments
    }
}
