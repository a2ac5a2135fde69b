//! Proofs in plain words: a layout, an obstruction, or the point where an order gets stuck.

use std::collections::BTreeMap;
use std::fmt::Display;

use super::attach;
use super::obstruction::{Demand, Obstruction, Tally};
use super::stone::Stone;
use crate::explanation::{Block, Explanation, LaidStone, MAX_LAID_STONES};
use crate::text::count;

const MAX_LINES: usize = 8;
const MAX_NAMED: usize = 12;
/// Trimming an obstruction takes quadratic time.
const MAX_STONES_TO_TRIM: usize = 300;

pub fn legal_order(order: &[Stone]) -> Explanation {
    let shown = &order[..order.len().min(MAX_LAID_STONES)];
    let caption = match order.len() {
        0 => return vec![Block::text("There are no stones, so the empty list lays them all.")],
        1 => "A single stone can always be laid:".to_owned(),
        all if all == shown.len() => format!("All {all} stones can be laid, like this:"),
        all => format!("All {all} stones can be laid. These are the first {}:", shown.len()),
    };
    let layout = Layout::of(&attach::longest_legal_start(shown));
    vec![Block::text(caption), Block::Layout { stones: layout.stones }]
}

/// `table` holds the stones laid so far, each turned to attach by its first number.
pub fn stuck_order(table: &[Stone], stone: Stone) -> Explanation {
    let layout = Layout::of(table);
    let sides = layout.free_sides.iter().flat_map(|(number, of)| of.iter().map(move |_| number));
    let wanted =
        if stone.is_double() { stone.0.to_string() } else { format!("{} or {}", stone.0, stone.1) };
    let mut blocks = vec![Block::text(format!(
        "Stone {} of the list, {stone}, needs a free {wanted}, and there is none, whichever sides \
         the stones before it attach by. One way of laying those leaves these sides free: {}.",
        table.len() + 1,
        name_some(sides),
    ))];
    if table.len() <= MAX_LAID_STONES {
        blocks.push(Block::Layout { stones: layout.stones });
    }
    blocks
}

pub fn impossible(stones: &[Stone], obstruction: Obstruction) -> Explanation {
    let whole = Obstruction(Vec::new()).tally(stones);
    if whole.groups.len() > 1 {
        return in_pieces(&whole.groups);
    }
    let tally = trimmed(stones, obstruction).tally(stones);
    match tally.demands[..] {
        [hub] if tally.groups.len() == hub.stones => too_many_branches(hub, &tally),
        _ => too_few_bringers(&tally),
    }
}

fn in_pieces(groups: &[Vec<u32>]) -> Explanation {
    let how_many = if groups.len() == 2 { "two".to_owned() } else { groups.len().to_string() };
    vec![
        Block::text(format!(
            "The stones cannot all be laid: no stone joins these {how_many} groups of numbers."
        )),
        list(groups.iter().map(|group| name_some(group.iter())), "group"),
    ]
}

/// The simple case of one number on which every branch hangs by a single stone.
fn too_many_branches(hub: Demand, tally: &Tally) -> Explanation {
    let Demand { number, stones, doubles } = hub;
    let with_doubles = match doubles {
        0 => "with no double".to_owned(),
        _ => format!("with {}", count(doubles, "double")),
    };
    vec![
        Block::text(format!(
            "The stones cannot all be laid: {stones} branches meet only at the number {number}, \
             each by one stone, and {with_doubles} of {number} there is room for only {}. The \
             branches hold these numbers:",
            2 + doubles,
        )),
        list(tally.groups.iter().map(|group| name_some(group.iter())), "group"),
    ]
}

fn too_few_bringers(tally: &Tally) -> Explanation {
    let picked = name_some(tally.demands.iter().map(|demand| demand.number));
    let mut blocks = vec![
        Block::text(
            "The stones cannot all be laid. A stone that is not a double attaches by one of its \
             numbers and brings the other to the table. A number must be brought at least once, \
             and often enough to give a free side to each stone that attaches by it:",
        ),
        list(tally.demands.iter().map(describe), "number"),
    ];
    if !tally.groups.is_empty() {
        blocks.push(Block::text(format!(
            "Without the stones that bear {picked}, the other numbers form {}. A group must be \
             reached, so it too must be brought once:",
            count(tally.groups.len(), "group"),
        )));
        blocks.push(list(tally.groups.iter().map(|group| name_some(group.iter())), "group"));
    }
    blocks.push(Block::text(format!(
        "That makes {} in all, and only {} can do it: {}. The first stone brings both of its \
         numbers, which still makes only {}.",
        tally.needed(),
        count(tally.bringers.len(), "stone"),
        name_some(tally.bringers.iter()),
        tally.available(),
    )));
    blocks
}

fn describe(demand: &Demand) -> String {
    let doubles = match demand.doubles {
        0 => String::new(),
        doubles => format!(" and {}", count(doubles, "double")),
    };
    let (stones, times) = (count(demand.stones, "stone"), count(demand.times_brought(), "time"));
    format!("{} is on {stones}{doubles}, so it must be brought {times}", demand.number)
}

/// Drops the numbers that the proof can do without.
fn trimmed(stones: &[Stone], mut obstruction: Obstruction) -> Obstruction {
    if stones.len() > MAX_STONES_TO_TRIM {
        return obstruction;
    }
    let proves = |candidate: &Obstruction| candidate.proves_impossible(stones);
    let numbers = stones.iter().flat_map(|stone| stone.numbers());
    if let Some(single) = numbers.map(|number| Obstruction(vec![number])).find(proves) {
        return single;
    }
    for index in (0..obstruction.0.len()).rev() {
        let mut smaller = obstruction.clone();
        smaller.0.remove(index);
        if proves(&smaller) {
            obstruction = smaller;
        }
    }
    obstruction
}

fn list(lines: impl ExactSizeIterator<Item = String>, noun: &str) -> Block {
    let left_out = lines.len().saturating_sub(MAX_LINES);
    let mut items: Vec<String> = lines.take(MAX_LINES).collect();
    if left_out > 0 {
        items.push(format!("and {}", count(left_out, &format!("more {noun}"))));
    }
    Block::List { items }
}

fn name_some(mut items: impl Iterator<Item = impl Display>) -> String {
    let named: Vec<String> = items.by_ref().take(MAX_NAMED).map(|item| item.to_string()).collect();
    match items.count() {
        0 => named.join(", "),
        left_out => format!("{} and {left_out} more", named.join(", ")),
    }
}

struct Layout {
    stones: Vec<LaidStone>,
    /// For each number, the stones on which it is free.
    free_sides: BTreeMap<u32, Vec<usize>>,
}

impl Layout {
    fn of(table: &[Stone]) -> Self {
        let mut free_sides: BTreeMap<u32, Vec<usize>> = BTreeMap::new();
        let mut stones = Vec::new();
        for (index, &Stone(near, far)) in table.iter().enumerate() {
            let parent = free_sides.get_mut(&near).and_then(Vec::pop);
            let opened = [Some(far), (near == far).then_some(far), (index == 0).then_some(near)];
            for number in opened.into_iter().flatten() {
                free_sides.entry(number).or_default().push(index);
            }
            stones.push(LaidStone { near: near.into(), far: far.into(), parent });
        }
        Self { stones, free_sides }
    }
}
