//! The reference solver.
//!
//! Numbers are vertices and the stones that are not doubles are edges. An edge points at the
//! number that its stone brings to the table. A set can be laid exactly when the edges can be
//! pointed so that every vertex is brought often enough, and can be reached from the first one.
//!
//! 1. [`kernel`] merges the vertices between which there is nothing to decide.
//! 2. [`balance`] meets the first condition, as a flow.
//! 3. [`connect`] meets the second while keeping the first, as a matroid union.
//! 4. [`lay`] turns the result into an order, by an Euler tour.
//!
//! Where step 2 or 3 gets stuck, the vertices that it could not help are the proof.

mod balance;
mod connect;
mod forest;
mod graph;
mod kernel;
mod lay;
mod model;
mod round;

use super::obstruction::Obstruction;
use super::stone::Stone;
use kernel::Kernel;
use model::Model;

/// A legal order of `stones`, or the proof that there is none.
pub fn solve(stones: &[Stone]) -> Result<Vec<Stone>, Obstruction> {
    if stones.is_empty() {
        return Ok(Vec::new());
    }
    let model = Model::new(stones);
    let kernel = Kernel::new(&model);
    let solution = balance::balance(&kernel.graph, &kernel.needs)
        .and_then(|balanced| connect::connect(&kernel.graph, &kernel.needs, balanced))
        .map_err(|stuck| Obstruction(kernel.unmerged_numbers(stuck)))?;
    let (orientation, tree) = kernel.expand(&solution);
    Ok(lay::lay(&model, &orientation, &tree))
}
