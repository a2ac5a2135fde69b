//! The inputs that `stress` tries, and how it shrinks them.

use std::collections::HashSet;
use std::iter;
use std::rc::Rc;

use super::draw::{self, Kind, Size};
use super::generate::LARGEST;
use super::shapes::Shape;
use super::stone::{Ranked, Stone, as_set};
use super::{Domino, census, input};
use crate::puzzles::SearchSpace;
use crate::rng::Rng;

/// There are quadratically many pairs of stones to drop.
const MAX_STONES_FOR_PAIRS: usize = 24;

impl SearchSpace for Domino {
    fn unit(&self) -> &'static str {
        "stone"
    }

    fn size(&self, input: &str) -> usize {
        input::parse(input).map_or(0, |stones| stones.len())
    }

    fn trivial_size(&self) -> usize {
        7
    }

    fn all_of_size(&self, size: usize) -> Box<dyn Iterator<Item = String>> {
        if size == 0 || size > LARGEST.stones {
            return Box::new(iter::empty());
        }
        Box::new(census::all_of_size(size).map(|set| input::write(&set)))
    }

    fn random(&self, rng: &mut Rng, scale: usize) -> String {
        use {Kind::*, Shape::*};
        let kinds = [Chain, Branching, BeatsEuler, BeatsEuler, InPieces, Blocked, FoolsEuler];
        let shapes = [Tangle, Tangle, Ribbon, Pockets, Rings];
        let (kind, shape) = (kinds[rng.below(kinds.len())], shapes[rng.below(shapes.len())]);
        let size = size_at(rng, scale);
        let stones = draw::attempt(rng, kind, shape, size);
        input::write(if stones.is_empty() { &[Stone(0, 0)] } else { &stones })
    }

    /// Each has fewer stones, or as many with smaller numbers, or the same ones put in order.
    fn simpler(&self, input: &str) -> Box<dyn Iterator<Item = String>> {
        let stones: Rc<[Stone]> = input::parse(input).unwrap_or_default().into();
        let renamed = Ranked::new(&stones).stones;
        let tidied = [as_set(&renamed), renamed, as_set(&stones)];
        let simpler = without_runs(stones.clone())
            .chain(contracted(stones.clone()))
            .chain(without_pairs(stones.clone()))
            .chain(tidied)
            .filter(move |set| !set.is_empty() && set[..] != stones[..]);
        Box::new(simpler.map(|set| input::write(&set)))
    }
}

/// Follows the limits of the test groups, and lingers on the sizes that shrink quickly.
fn size_at(rng: &mut Rng, scale: usize) -> Size {
    let (most, numbers) = match scale {
        0..=19 => (8 + scale / 2, 7),
        20..=49 => (18 + (scale - 20) * 37 / 29, 10),
        50..=79 => (56 + (scale - 50) * 244 / 29, 1000),
        _ => (LARGEST.stones * (scale.min(100) - 79) / 21, LARGEST.numbers),
    };
    let stones = rng.between(most * 3 / 4, most);
    // Some small sets get many numbers too: a bug may need both.
    Size { stones, numbers: if rng.one_in(3) { numbers.max(stones) } else { numbers } }
}

/// Drops a half, then a quarter, and so on down to one stone.
fn without_runs(stones: Rc<[Stone]>) -> impl Iterator<Item = Vec<Stone>> {
    let size = stones.len();
    let halved = |&length: &usize| (length > 1).then_some(length / 2);
    let runs = iter::successors(Some((size / 2).max(1)), halved)
        .flat_map(move |length| (0..size).step_by(length).map(move |at| (at, at + length)));
    runs.map(move |(start, end)| [&stones[..start], &stones[end.min(size)..]].concat())
}

/// Drops a stone and merges its numbers, which shortens a chain without breaking it.
fn contracted(stones: Rc<[Stone]>) -> impl Iterator<Item = Vec<Stone>> {
    (0..stones.len()).filter_map(move |index| {
        let Stone(low, high) = stones[index].low_first();
        let others = stones[..index].iter().chain(&stones[index + 1..]);
        let merged = others.map(|stone| stone.map(|n| if n == high { low } else { n }));
        let mut seen = HashSet::new();
        (low != high).then(|| merged.filter(|stone| seen.insert(stone.low_first())).collect())
    })
}

/// A branch and the double that carries it can often only go together.
fn without_pairs(stones: Rc<[Stone]>) -> impl Iterator<Item = Vec<Stone>> {
    let size = if stones.len() <= MAX_STONES_FOR_PAIRS { stones.len() } else { 0 };
    let pairs = (0..size).flat_map(|second| (0..second).map(move |first| (first, second)));
    pairs.map(move |(a, b)| [&stones[..a], &stones[a + 1..b], &stones[b + 1..]].concat())
}
