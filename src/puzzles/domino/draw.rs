//! Random sets of a chosen kind, on the edge between possible and impossible.
//!
//! The solver is asked only whether a set can be laid. That is a fact about the set, so what is
//! drawn stays the same however the solver changes.

use super::obstruction::Obstruction;
use super::shapes::Shape;
use super::solver;
use super::stone::{Ranked, Stone};
use crate::rng::Rng;

/// What a set takes to get right. "Euler's rule" is the tempting, wrong test that a set can be
/// laid when it is connected and at most 2 + doubles of its numbers have odd degree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// One straight chain holds every stone.
    Chain,
    /// Needs a double's third side.
    Branching,
    /// Needs a double's third side, and Euler's rule calls it impossible.
    BeatsEuler,
    /// Impossible, as it is not connected.
    InPieces,
    /// Connected but impossible.
    Blocked,
    /// Connected but impossible, and Euler's rule calls it possible.
    FoolsEuler,
}

impl Kind {
    pub fn of(stones: &[Stone]) -> Self {
        let odd = degrees(stones).iter().filter(|&degree| degree % 2 == 1).count();
        let euler_allows = odd <= 2 + stones.iter().filter(|stone| stone.is_double()).count();
        match (is_solvable(stones), euler_allows) {
            (true, _) if odd <= 2 => Self::Chain,
            (true, true) => Self::Branching,
            (true, false) => Self::BeatsEuler,
            _ if Obstruction(Vec::new()).proves_impossible(stones) => Self::InPieces,
            (false, true) => Self::FoolsEuler,
            (false, false) => Self::Blocked,
        }
    }
}

/// The bounds of a set.
#[derive(Clone, Copy)]
pub struct Size {
    pub stones: usize,
    /// Numbers are below this.
    pub numbers: usize,
}

/// One try at a set of this kind, within `size`. It often is of another kind.
pub fn attempt(rng: &mut Rng, kind: Kind, shape: Shape, size: Size) -> Vec<Stone> {
    let mut stones = match kind {
        Kind::InPieces => two_chains(rng, size),
        Kind::Chain => chain(rng, size),
        _ => on_the_edge(rng, kind, shape, size),
    };
    stretch(rng, &mut stones, size);
    disguise(rng, &stones, size.numbers)
}

fn chain(rng: &mut Rng, size: Size) -> Vec<Stone> {
    let mut stones = skeleton(rng, Shape::Trail, size);
    let mut doubles = doubles_where(&stones, |_| rng.one_in(2));
    rng.shuffle(&mut doubles);
    stones.extend(doubles);
    stones.truncate(size.stones);
    stones
}

fn two_chains(rng: &mut Rng, size: Size) -> Vec<Stone> {
    let numbers = rng.between(1, size.numbers / 2);
    let mut stones = match numbers {
        1 => vec![Stone(0, 0)],
        _ => chain(rng, Size { stones: size.stones.div_ceil(2), numbers }),
    };
    let rest = Size { stones: size.stones - stones.len(), numbers: size.numbers - numbers };
    stones.extend(chain(rng, rest).iter().map(|stone| stone.map(|n| n + numbers as u32)));
    stones
}

/// Adds doubles to a skeleton until it can just be laid, or stops one double short.
fn on_the_edge(rng: &mut Rng, kind: Kind, shape: Shape, size: Size) -> Vec<Stone> {
    let mut stones = skeleton(rng, shape, size);
    // Only at a fork of odd degree does a double help, but Euler's rule counts them all.
    let helps = |degree: usize| degree >= 3 && degree % 2 == 1;
    let idle_odds = if matches!(kind, Kind::Branching | Kind::FoolsEuler) { 4 } else { 1 };
    let mut idle = doubles_where(&stones, |degree| !helps(degree) && rng.below(5) < idle_odds);
    let mut helpful = doubles_where(&stones, helps);
    rng.shuffle(&mut idle);
    rng.shuffle(&mut helpful);

    let (mut low, mut high) = (0, helpful.len());
    while low < high {
        let middle = (low + high) / 2;
        if is_solvable(&[&stones, &helpful[..middle]].concat()) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    let one_short = matches!(kind, Kind::Blocked | Kind::FoolsEuler);
    stones.extend(&helpful[..low.saturating_sub(one_short.into())]);
    stones.extend(idle);
    stones.truncate(size.stones);
    stones
}

/// Leaves room for doubles.
fn skeleton(rng: &mut Rng, shape: Shape, size: Size) -> Vec<Stone> {
    let numbers = if size.numbers <= 10 {
        rng.between(size.numbers.saturating_sub(2), size.numbers)
    } else {
        let fewest = (3 * size.stones).isqrt();
        let most = size.stones * 2 / 5;
        let sparse = shape != Shape::Tangle || rng.one_in(2);
        if sparse { rng.between(most / 2, most) } else { rng.between(fewest, 3 * fewest) }
    };
    let numbers = numbers.min(size.numbers).max(2);
    let room = rng.between(numbers / 3, numbers * 4 / 5).min(size.stones / 3);
    shape.draw(rng, numbers, size.stones - room)
}

/// Fills up to the size by splitting stones in two at a new number, which changes no answer.
fn stretch(rng: &mut Rng, stones: &mut Vec<Stone>, size: Size) {
    let mut unused = stones.iter().map(|stone| stone.0.max(stone.1) + 1).max().unwrap_or(0);
    for _ in 0..4 * size.stones {
        if stones.len() >= size.stones || unused as usize >= size.numbers {
            return;
        }
        let index = rng.below(stones.len());
        if let Some(&Stone(a, b)) = stones.get(index).filter(|stone| !stone.is_double()) {
            stones[index] = Stone(a, unused);
            stones.push(Stone(unused, b));
            unused += 1;
        }
    }
}

/// Renames, turns and shuffles, so that the way a set was built gives nothing away.
pub fn disguise(rng: &mut Rng, stones: &[Stone], numbers: usize) -> Vec<Stone> {
    let mut names: Vec<u32> = (0..numbers as u32).collect();
    rng.shuffle(&mut names);
    let renamed = stones.iter().map(|stone| stone.map(|number| names[number as usize]));
    let mut stones: Vec<Stone> =
        renamed.map(|stone| if rng.one_in(2) { stone.turned() } else { stone }).collect();
    rng.shuffle(&mut stones);
    stones
}

/// The doubles of those numbers of `stones` whose degree is `wanted`.
fn doubles_where(stones: &[Stone], mut wanted: impl FnMut(usize) -> bool) -> Vec<Stone> {
    let numbers = Ranked::new(stones).numbers;
    let chosen = numbers.items().iter().zip(degrees(stones)).filter(|&(_, degree)| wanted(degree));
    chosen.map(|(&number, _)| Stone(number, number)).collect()
}

/// For each number, in rising order, how many stones other than doubles bear it.
fn degrees(stones: &[Stone]) -> Vec<usize> {
    let Ranked { stones, numbers } = Ranked::new(stones);
    let mut degrees = vec![0; numbers.len() as usize];
    for rank in stones.iter().filter(|stone| !stone.is_double()).flat_map(|s| s.numbers()) {
        degrees[rank as usize] += 1;
    }
    degrees
}

fn is_solvable(stones: &[Stone]) -> bool {
    solver::solve(stones).is_ok()
}
