//! The rules of the game, followed to the letter. Shares nothing with the solver or the checker.

use std::collections::{BTreeSet, HashSet};

use crate::puzzles::domino::stone::Stone;

/// The free sides, in rising order. There are none only before the first stone.
pub type Sides = Vec<u32>;

/// Every table that laying `stone` on `free` can leave.
fn after_laying(free: &Sides, Stone(a, b): Stone) -> Vec<Sides> {
    let own = if a == b { vec![a, a, a] } else { vec![a.min(b), a.max(b)] };
    if free.is_empty() {
        return vec![own];
    }
    let attach_by = |&number: &u32| {
        let mut sides = [&free[..], &own].concat();
        sides.sort_unstable();
        let first = sides.partition_point(|&side| side < number);
        sides.drain(first..first + 2);
        sides
    };
    BTreeSet::from([a, b]).iter().filter(|number| free.contains(number)).map(attach_by).collect()
}

/// Tries every order.
pub fn can_be_laid(set: &[Stone]) -> bool {
    fn search(set: &[Stone], laid: u32, free: Sides, seen: &mut HashSet<(u32, Sides)>) -> bool {
        if laid.count_ones() as usize == set.len() {
            return true;
        }
        seen.insert((laid, free.clone()))
            && (0..set.len()).filter(|index| laid >> index & 1 == 0).any(|index| {
                let mut tables = after_laying(&free, set[index]).into_iter();
                tables.any(|free| search(set, laid | 1 << index, free, seen))
            })
    }
    search(set, 0, Vec::new(), &mut HashSet::new())
}

/// Tracks every choice. Returns how many stones can be laid, and the tables that they can leave.
pub fn replay(order: &[Stone]) -> (usize, BTreeSet<Sides>) {
    let mut tables = BTreeSet::from([Vec::new()]);
    for (index, &stone) in order.iter().enumerate() {
        let next: BTreeSet<Sides> =
            tables.iter().flat_map(|free| after_laying(free, stone)).collect();
        if next.is_empty() {
            return (index, tables);
        }
        tables = next;
    }
    (order.len(), tables)
}

/// The free sides after laying each stone by its first number, if that is legal.
pub fn replay_as_written(order: &[Stone]) -> Option<Sides> {
    let mut free = vec![order[0].0; 2];
    for &Stone(near, far) in order {
        free.swap_remove(free.iter().rposition(|&side| side == near)?);
        free.extend(if near == far { vec![far, far] } else { vec![far] });
    }
    free.sort_unstable();
    Some(free)
}
