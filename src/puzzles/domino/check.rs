//! The checker: accepts every legal order and nothing else.

use std::collections::HashMap;

use anyhow::{anyhow, bail};

use super::answer::Answer;
use super::attach;
use super::stone::Stone;
use crate::ruling::Ruling;

/// Why a list is not a legal order of a set. Positions count from 1.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Fault {
    #[error("stone {position} of the list, {stone}, is not in the set")]
    Unknown { position: usize, stone: Stone },
    #[error("stone {position} of the list, {stone}, is repeated")]
    Repeated { position: usize, stone: Stone },
    #[error("{stone} is missing from the list")]
    Missing { stone: Stone },
    /// `table` is one way of laying the stones before it.
    #[error("stone {} of the list, {stone}, has no free side to attach to", table.len() + 1)]
    Stuck { table: Vec<Stone>, stone: Stone },
}

pub fn judge(set: &[Stone], jury: &str, output: &[u8]) -> anyhow::Result<Ruling> {
    let jury = Answer::parse(jury.as_bytes(), set.len())
        .map_err(|cause| anyhow!("the jury's answer is malformed: {cause}"))?;
    let cause = match (Answer::parse(output, set.len()), jury) {
        (Err(cause), _) => cause,
        (Ok(Answer::Impossible), Answer::Impossible) => return Ok(Ruling::accepted()),
        // The one verdict that rests on the jury's order, so the one time that it is verified.
        (Ok(Answer::Impossible), Answer::Order(order)) => {
            verify(set, &order).map_err(|fault| anyhow!("the jury's order is wrong: {fault}"))?;
            "the answer is `false`, but the stones can be laid".to_owned()
        }
        (Ok(Answer::Order(order)), jury) => match (verify(set, &order), jury) {
            (Err(fault), _) => fault.to_string(),
            (Ok(()), Answer::Order(_)) => return Ok(Ruling::accepted()),
            (Ok(()), Answer::Impossible) => {
                bail!("the jury's answer is `false`, but the output is a legal order")
            }
        },
    };
    Ok(Ruling::rejected(cause))
}

pub fn verify(set: &[Stone], order: &[Stone]) -> Result<(), Fault> {
    // Sorting is the quicker test; counting then finds the stone to blame.
    if sorted_keys(set) != sorted_keys(order) {
        count_off(set, order)?;
    }
    let table = attach::longest_legal_start(order);
    match order.get(table.len()) {
        Some(&stone) => Err(Fault::Stuck { table, stone }),
        None => Ok(()),
    }
}

fn sorted_keys(stones: &[Stone]) -> Vec<u64> {
    let key = |Stone(low, high)| u64::from(low) << 32 | u64::from(high);
    let mut keys: Vec<u64> = stones.iter().map(|stone| key(stone.low_first())).collect();
    keys.sort_unstable();
    keys
}

fn count_off(set: &[Stone], order: &[Stone]) -> Result<(), Fault> {
    let mut in_hand: HashMap<Stone, u32> = HashMap::with_capacity(set.len());
    for stone in set {
        *in_hand.entry(stone.low_first()).or_default() += 1;
    }
    for (&stone, position) in order.iter().zip(1..) {
        match in_hand.get_mut(&stone.low_first()) {
            None => return Err(Fault::Unknown { position, stone }),
            Some(0) => return Err(Fault::Repeated { position, stone }),
            Some(copies) => *copies -= 1,
        }
    }
    match set.iter().find(|stone| in_hand[&stone.low_first()] > 0) {
        Some(&stone) => Err(Fault::Missing { stone }),
        None => Ok(()),
    }
}
