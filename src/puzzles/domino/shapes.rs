//! Random connected sets with no doubles: the skeletons of generated inputs.

use std::collections::HashSet;

use super::stone::Stone;
use crate::rng::Rng;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    /// Stones between any two numbers.
    Tangle,
    /// Stones only between nearby numbers, so that a spare side cannot travel far.
    Ribbon,
    /// A tangle with triangles that hang from it. A side that enters one never comes out.
    Pockets,
    /// Small rings, each tied to earlier ones by two stones.
    Rings,
    /// One straight chain that crosses itself.
    Trail,
}

impl Shape {
    /// About `stones` stones, and never more, on numbers below `numbers`, of which there are at
    /// least two.
    pub fn draw(self, rng: &mut Rng, numbers: usize, stones: usize) -> Vec<Stone> {
        let numbers = numbers.min(stones + 1);
        let mut sketch = Sketch { rng, stones: Vec::new(), seen: HashSet::new(), limit: stones };
        match self {
            Self::Tangle => sketch.web(numbers, numbers, stones),
            Self::Ribbon => sketch.web(numbers, 2 + 2 * stones / numbers, stones),
            Self::Pockets => sketch.pockets(numbers),
            Self::Rings => sketch.rings(numbers),
            Self::Trail => sketch.trail(numbers),
        }
        sketch.stones
    }
}

struct Sketch<'a> {
    rng: &'a mut Rng,
    stones: Vec<Stone>,
    seen: HashSet<Stone>,
    limit: usize,
}

impl Sketch<'_> {
    fn add(&mut self, a: usize, b: usize) -> bool {
        let stone = Stone(a as u32, b as u32);
        let fits = a != b && self.stones.len() < self.limit && self.seen.insert(stone.low_first());
        self.stones.extend(fits.then_some(stone));
        fits
    }

    /// A thin tree, then further stones, none between numbers more than `reach` apart.
    fn web(&mut self, numbers: usize, reach: usize, stones: usize) {
        // Large bushy trees nearly always hold a spot that no double can save.
        let branching = 2 + numbers / 4;
        for number in 1..numbers {
            let branches = self.rng.one_in(branching);
            let back = if branches { self.rng.between(1, number.min(reach)) } else { 1 };
            self.add(number - back, number);
        }
        for _ in 0..8 * stones {
            if self.stones.len() >= stones {
                break;
            }
            let a = self.rng.below(numbers);
            let b = self.rng.between(a.saturating_sub(reach), (a + reach).min(numbers - 1));
            self.add(a, b);
        }
    }

    fn pockets(&mut self, numbers: usize) {
        let pockets = self.rng.between(2, 3 + numbers / 40).min(numbers / 6);
        let core = numbers - 3 * pockets;
        self.web(core, core, self.limit.saturating_sub(4 * pockets));
        for neck in (core..numbers).step_by(3) {
            let anchor = self.rng.below(core);
            self.add(anchor, neck);
            self.ring(neck, 3);
        }
    }

    fn rings(&mut self, numbers: usize) {
        let mut first = 0;
        while first < numbers {
            let length = self.rng.between(3, 5).min(numbers - first);
            for tied in first..first + if first == 0 { 0 } else { length.min(2) } {
                let anchor = self.rng.below(first);
                self.add(anchor, tied);
            }
            self.ring(first, length);
            first += length;
        }
    }

    fn ring(&mut self, first: usize, length: usize) {
        for step in 0..length {
            self.add(first + step, first + (step + 1) % length);
        }
    }

    fn trail(&mut self, numbers: usize) {
        let mut end = 0;
        for _ in 0..8 * self.limit {
            let next = self.rng.below(numbers);
            if self.add(end, next) {
                end = next;
            }
        }
    }
}
