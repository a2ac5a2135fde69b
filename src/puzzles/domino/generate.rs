//! The hundred tests of a seed.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use anyhow::{Context, bail, ensure};

use super::answer::Answer;
use super::draw::{self, Kind, Size};
use super::shapes::Shape::{self, Pockets, Ribbon, Rings, Tangle};
use super::stone::{Stone, as_set};
use super::{check, input, solver};
use crate::puzzles::{GeneratedTest, TestGroup};
use crate::rng::Rng;

pub const GROUPS: [TestGroup; 4] = [
    TestGroup { name: "tiny", tests: 40 },
    TestGroup { name: "small", tests: 30 },
    TestGroup { name: "medium", tests: 20 },
    TestGroup { name: "large", tests: 10 },
];

/// The limits of the statement.
pub const LARGEST: Size = Size { stones: 5000, numbers: 10_000 };

const MAX_ATTEMPTS: usize = 10_000;

/// What one group holds.
struct Plan {
    stones: RangeInclusive<usize>,
    numbers: usize,
    /// Sets that every seed has, disguised.
    fixed: fn() -> Vec<Vec<Stone>>,
    /// How many tests of each kind; they take the shapes in turn.
    kinds: [(Kind, usize); 6],
    shapes: &'static [Shape],
}

const fn kinds(solvable: [usize; 3], impossible: [usize; 3]) -> [(Kind, usize); 6] {
    [
        (Kind::FoolsEuler, impossible[2]),
        (Kind::Blocked, impossible[1]),
        (Kind::InPieces, impossible[0]),
        (Kind::BeatsEuler, solvable[2]),
        (Kind::Branching, solvable[1]),
        (Kind::Chain, solvable[0]),
    ]
}

const PLANS: [Plan; 4] = [
    Plan {
        stones: 5..=10,
        numbers: 7,
        fixed: || vec![vec![Stone(0, 1)], vec![Stone(0, 0)], vec![Stone(0, 0), Stone(1, 1)]],
        kinds: kinds([8, 10, 8], [2, 4, 5]),
        shapes: &[Tangle],
    },
    Plan {
        stones: 18..=50,
        numbers: 10,
        fixed: || vec![full_set(6), full_set(9)],
        kinds: kinds([3, 8, 8], [2, 3, 4]),
        shapes: &[Tangle, Tangle, Pockets],
    },
    Plan {
        stones: 200..=300,
        numbers: 1000,
        fixed: Vec::new,
        kinds: kinds([1, 6, 7], [1, 2, 3]),
        shapes: &[Pockets, Rings, Ribbon, Tangle],
    },
    Plan {
        stones: LARGEST.stones..=LARGEST.stones,
        numbers: LARGEST.numbers,
        fixed: Vec::new,
        kinds: kinds([1, 3, 3], [0, 1, 2]),
        shapes: &[Pockets, Rings, Ribbon, Tangle],
    },
];

pub fn tests(seed: u64) -> anyhow::Result<Vec<GeneratedTest>> {
    let with_answer = |stones: &Vec<Stone>| {
        let answer = proven_answer(stones)?.to_string();
        Ok(GeneratedTest { input: input::write(stones), answer })
    };
    sets(seed)?.iter().map(with_answer).collect()
}

/// No answer file rests on the solver's word alone.
fn proven_answer(stones: &[Stone]) -> anyhow::Result<Answer> {
    match solver::solve(stones) {
        Ok(order) => {
            check::verify(stones, &order).context("the solver's order is not legal")?;
            Ok(Answer::Order(order))
        }
        Err(obstruction) => {
            ensure!(obstruction.proves_impossible(stones), "the solver's proof of `false` fails");
            Ok(Answer::Impossible)
        }
    }
}

fn sets(seed: u64) -> anyhow::Result<Vec<Vec<Stone>>> {
    let mut all = Vec::new();
    let mut seen = HashSet::new();
    for (TestGroup { name, .. }, plan) in GROUPS.iter().zip(&PLANS) {
        let mut rng = Rng::new(seed, &format!("domino/{name}"));
        let mut group = Vec::new();
        for stones in (plan.fixed)() {
            let numbers = stones.iter().map(|stone| stone.1 as usize + 1).fold(7, usize::max);
            group.push(draw::disguise(&mut rng, &stones, numbers));
        }
        seen.extend(group.iter().map(|stones| as_set(stones)));

        let kinds = plan.kinds.iter().flat_map(|&(kind, tests)| (0..tests).map(move |_| kind));
        for (index, (kind, &shape)) in kinds.zip(plan.shapes.iter().cycle()).enumerate() {
            let mut rng = Rng::new(seed, &format!("domino/{name}/{index}"));
            group.push(new_set(&mut rng, plan, kind, shape, &mut seen)?);
        }
        rng.shuffle(&mut group);
        all.append(&mut group);
    }
    Ok(all)
}

fn new_set(
    rng: &mut Rng,
    plan: &Plan,
    kind: Kind,
    shape: Shape,
    seen: &mut HashSet<Vec<Stone>>,
) -> anyhow::Result<Vec<Stone>> {
    for _ in 0..MAX_ATTEMPTS {
        let stones = rng.between(*plan.stones.start(), *plan.stones.end());
        let set = draw::attempt(rng, kind, shape, Size { stones, numbers: plan.numbers });
        if plan.stones.contains(&set.len()) && Kind::of(&set) == kind && seen.insert(as_set(&set)) {
            return Ok(set);
        }
    }
    bail!("found no new set of kind {kind:?} and shape {shape:?}")
}

/// Every stone up to the double of `highest`.
fn full_set(highest: u32) -> Vec<Stone> {
    (0..=highest).flat_map(|high| (0..=high).map(move |low| Stone(low, high))).collect()
}
