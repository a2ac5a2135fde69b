//! The proof that a set cannot be laid, checked by counting. Shares no logic with the solver.
//!
//! A stone *brings* the number that it does not attach by, and the first stone brings both of
//! its own. Pick some numbers. Each must be brought a certain number of times, and each group
//! that the other numbers fall into must be brought once from outside it. Only stones that bear a
//! picked number can do either. If they are too few, there is no order.

use super::stone::{Ranked, Stone};
use super::table::{DisjointSets, Table};

/// The picked numbers. None at all proves that the set is in pieces.
#[derive(Clone, Debug, PartialEq)]
pub struct Obstruction(pub Vec<u32>);

/// A picked number and the stones that bear it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Demand {
    pub number: u32,
    /// Not counting doubles.
    pub stones: usize,
    pub doubles: usize,
}

impl Demand {
    /// Each stone either brings the number or uses up a free side of it; a double adds a side.
    pub fn times_brought(&self) -> usize {
        self.stones.saturating_sub(self.doubles).div_ceil(2).max(1)
    }
}

/// Both sides of an obstruction's inequality.
pub struct Tally {
    pub demands: Vec<Demand>,
    /// The other numbers, in the groups that stones without a picked number join.
    pub groups: Vec<Vec<u32>>,
    /// The stones that bear a picked number, without the doubles.
    pub bringers: Vec<Stone>,
}

impl Tally {
    pub fn needed(&self) -> usize {
        self.demands.iter().map(Demand::times_brought).sum::<usize>() + self.groups.len()
    }

    /// The first stone counts twice.
    pub fn available(&self) -> usize {
        self.bringers.len() + 1
    }
}

impl Obstruction {
    pub fn proves_impossible(&self, stones: &[Stone]) -> bool {
        let tally = self.tally(stones);
        tally.needed() > tally.available()
    }

    /// One pass over the stones, once their numbers are ranked.
    pub fn tally(&self, stones: &[Stone]) -> Tally {
        let Ranked { stones, numbers } = Ranked::new(stones);
        let mut demands: Table<Option<Demand>> = Table::filled(numbers.len(), None);
        for &number in &self.0 {
            if let Ok(rank) = numbers.items().binary_search(&number) {
                demands[rank as u32] = Some(Demand { number, ..Demand::default() });
            }
        }

        let mut joined = DisjointSets::new(numbers.len());
        let mut bringers = Vec::new();
        for stone in stones {
            if stone.is_double() {
                demands[stone.0].iter_mut().for_each(|demand| demand.doubles += 1);
            } else if demands[stone.0].is_none() && demands[stone.1].is_none() {
                joined.merge_into(stone.0, stone.1);
            } else {
                bringers.push(stone.map(|rank| numbers[rank]));
                for rank in stone.numbers() {
                    demands[rank].iter_mut().for_each(|demand| demand.stones += 1);
                }
            }
        }

        let mut groups: Vec<Vec<u32>> = Vec::new();
        let mut group_of_leader = Table::filled(numbers.len(), None);
        for rank in (0..numbers.len()).filter(|&rank| demands[rank].is_none()) {
            let group = *group_of_leader[joined.leader(rank)].get_or_insert_with(|| {
                groups.push(Vec::new());
                groups.len() - 1
            });
            groups[group].push(numbers[rank]);
        }
        Tally { demands: demands.items().iter().flatten().copied().collect(), groups, bringers }
    }
}
