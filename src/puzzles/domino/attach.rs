//! Decides which number each stone of an order attaches by. The choice matters later, so this is
//! a matching, grown one stone at a time.
//!
//! Suppose that every stone brought both of its numbers, and count the sides that each number
//! would then have. Attaching by a number takes two off that count, so every second side opens a
//! *slot*, which one stone, then or later, may take. An order is legal exactly when every stone
//! finds a slot. A double needs a side to be left over, which an odd count guarantees; on an even
//! count it takes a slot and opens a new one.

use std::collections::BinaryHeap;

use super::stone::{Ranked, Stone};
use super::table::{DisjointSets, NONE, Table};

/// Slots are numbered in the order in which they open.
type Slot = u32;

/// Comes before the first slot of every number, and can never be taken.
const NO_SLOT: Slot = 0;

/// A search counts each stone that it moves like going back this fraction of the order.
const MOVES_IN_AN_ORDER: i64 = 32;

/// The longest start of `order` that can be laid, each stone turned to attach by its first number.
pub fn longest_legal_start(order: &[Stone]) -> Vec<Stone> {
    let Ranked { stones, numbers } = Ranked::new(order);
    let mut matching = Matching::new(numbers.len(), stones.len());
    let best_guess_first = turned_by_outlook(&stones, numbers.len());
    let laid = best_guess_first.into_iter().take_while(|&stone| matching.lay(stone)).count();

    let mut turned = order[..laid].to_vec();
    for slot in matching.slots.items().iter().filter(|slot| slot.holder != NONE) {
        let holder = slot.holder as usize;
        if stones[holder].0 != slot.number {
            turned[holder] = turned[holder].turned();
        }
    }
    turned
}

/// Puts first the number that is wanted again later, or never: a slot there is missed least.
fn turned_by_outlook(order: &[Stone], numbers: u32) -> Vec<Stone> {
    let mut next_use = Table::filled(numbers, NONE);
    let mut turned = order.to_vec();
    for (position, stone) in turned.iter_mut().enumerate().rev() {
        if next_use[stone.0] < next_use[stone.1] {
            *stone = stone.turned();
        }
        stone.numbers().into_iter().for_each(|number| next_use[number] = position as u32);
    }
    turned
}

#[derive(Clone, Copy)]
struct SlotState {
    number: u32,
    /// The slot of the same number that opened before this one.
    earlier: Slot,
    /// The position of the stone that took it.
    holder: u32,
    /// The last stone whose search came here, and the slot whose holder would move in.
    seen_by: u32,
    wanted_from: Slot,
}

#[derive(Clone, Copy)]
struct NumberState {
    latest: Slot,
    has_odd_count: bool,
}

struct Matching {
    numbers: Table<NumberState>,
    slots: Table<SlotState>,
    /// The leader of a slot is the latest open one that is no later, of the same number.
    open: DisjointSets,
    /// For each stone so far, the latest slot that it may take at each of its numbers.
    choices: Table<[Slot; 2]>,
    /// The slots that a search has yet to try, by their lateness less the cost of reaching them.
    frontier: BinaryHeap<(i64, Slot)>,
}

impl Matching {
    fn new(numbers: u32, stones: usize) -> Self {
        let mut matching = Self {
            numbers: Table::filled(numbers, NumberState { latest: NO_SLOT, has_odd_count: false }),
            slots: Table::with_capacity(stones + 2),
            open: DisjointSets::new(0),
            choices: Table::with_capacity(stones),
            frontier: BinaryHeap::new(),
        };
        matching.open_slot(NONE, NO_SLOT);
        matching
    }

    fn lay(&mut self, stone: Stone) -> bool {
        let position = self.choices.push([NO_SLOT; 2]);
        if position == 0 {
            let third_side = stone.is_double().then_some(stone.0);
            stone.numbers().into_iter().chain(third_side).for_each(|number| self.add_side(number));
            return true;
        }
        if !stone.is_double() {
            stone.numbers().into_iter().for_each(|number| self.add_side(number));
            self.choices[position] = stone.numbers().map(|number| self.numbers[number].latest);
            return self.find_slot(position);
        }
        let NumberState { latest, has_odd_count } = self.numbers[stone.0];
        self.add_side(stone.0);
        if has_odd_count {
            return true;
        }
        self.numbers[stone.0].latest = self.open_slot(stone.0, latest);
        self.choices[position] = [latest, NO_SLOT];
        self.find_slot(position)
    }

    fn add_side(&mut self, number: u32) {
        let NumberState { mut latest, has_odd_count } = self.numbers[number];
        if has_odd_count {
            latest = self.open_slot(number, latest);
        }
        self.numbers[number] = NumberState { latest, has_odd_count: !has_odd_count };
    }

    fn open_slot(&mut self, number: u32, earlier: Slot) -> Slot {
        let (holder, seen_by, wanted_from) = (NONE, NONE, NO_SLOT);
        self.slots.push(SlotState { number, earlier, holder, seen_by, wanted_from });
        self.open.add()
    }

    /// Seats the stone at `position`, moving earlier stones if it must. Late and near slots are
    /// tried first, since the choice to undo is seldom far back or many moves away.
    fn find_slot(&mut self, position: u32) -> bool {
        self.frontier.clear();
        let cost_of_a_move = i64::from(position) / MOVES_IN_AN_ORDER;
        let (mut mover, mut vacated, mut cost) = (position, NO_SLOT, 0);
        loop {
            for choice in self.choices[mover] {
                let slot = self.open.leader(choice);
                if slot != NO_SLOT {
                    self.slots[slot].wanted_from = vacated;
                    self.move_up(slot, position);
                    return true;
                }
            }
            for choice in self.choices[mover] {
                self.want(choice, vacated, position, cost + cost_of_a_move);
            }
            let Some((promise, slot)) = self.frontier.pop() else { return false };
            let SlotState { earlier, holder, wanted_from, .. } = self.slots[slot];
            (mover, vacated, cost) = (holder, slot, i64::from(slot) - promise);
            self.want(earlier, wanted_from, position, cost);
        }
    }

    fn want(&mut self, slot: Slot, from: Slot, searcher: u32, cost: i64) {
        if slot != NO_SLOT && self.slots[slot].seen_by != searcher {
            self.slots[slot].seen_by = searcher;
            self.slots[slot].wanted_from = from;
            self.frontier.push((i64::from(slot) - cost, slot));
        }
    }

    /// Fills the open `slot`, and in turn each slot so vacated, the last with the new stone.
    fn move_up(&mut self, mut slot: Slot, newcomer: u32) {
        self.open.merge_into(slot, self.slots[slot].earlier);
        while slot != NO_SLOT {
            let from = self.slots[slot].wanted_from;
            let mover = if from == NO_SLOT { newcomer } else { self.slots[from].holder };
            self.slots[slot].holder = mover;
            slot = from;
        }
    }
}
