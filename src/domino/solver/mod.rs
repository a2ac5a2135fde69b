//! The reference solver.
//!
//! Numbers are vertices and the stones that are not doubles are edges. An edge points at the
//! number that its stone brings to the table. A set can be laid exactly when the edges can be
//! pointed so that every vertex is brought often enough, and can be reached from the first one.
//!
//! 1. [`balance`] meets the first condition, as a flow.
//! 2. [`connect`] meets the second while keeping the first, as a matroid union.
//! 3. [`lay`] turns the result into an order, by an Euler tour.
//!
//! Where one of the first two gets stuck, the vertices that it could not help are the proof.

mod balance;
mod connect;
mod forest;
mod graph;
mod lay;

use super::obstruction::Obstruction;
use super::stone::Stone;
use graph::{Graph, Vertex};

/// A legal order of `stones`, or the proof that there is none.
pub fn solve(stones: &[Stone]) -> Result<Vec<Stone>, Obstruction> {
    if stones.is_empty() {
        return Ok(Vec::new());
    }
    let graph = Graph::new(stones);
    let obstruction = |stuck: Vec<Vertex>| {
        Obstruction(stuck.into_iter().map(|vertex| graph.number(vertex)).collect())
    };
    let mut orientation = balance::balance(&graph).map_err(obstruction)?;
    let tree = connect::connect(&graph, &mut orientation).map_err(obstruction)?;
    Ok(lay::lay(&graph, &orientation, &tree))
}
