//! Turns pointed edges into an order of laying.
//!
//! Every side that is free at the end is traced back, stone by stone, to where it began: at a
//! double's third side, or at the first stone. Leaving each vertex by its tree edge last makes
//! these trails use every edge, as in an Euler tour, and reach each number before its doubles are
//! needed. Read backwards, they are the order.

use std::iter;

use super::forest::Forest;
use super::graph::{Link, Orientation, ROOT, Vertex};
use super::model::Model;
use crate::puzzles::domino::stone::Stone;
use crate::puzzles::domino::table::Table;

/// Where a side of some number came from.
#[derive(Clone, Copy)]
enum Origin {
    /// A stone that attached by this other number.
    Stone(Vertex),
    /// A double, or the first stone.
    ExtraSide,
    /// The stone that first brought the number; the root has none. Its doubles come next.
    FirstVisit(Option<Vertex>),
}

pub fn lay(model: &Model, orientation: &Orientation, tree: &Forest) -> Vec<Stone> {
    let Model { graph, numbers, doubles } = model;
    // One stack for each vertex, end to end.
    let mut origins = Table::with_capacity(graph.edges().len() + graph.vertices().len());
    let mut top = graph.per_vertex(0);
    let mut free_at_the_end = Vec::new();
    for vertex in graph.vertices() {
        let parent = tree.parent(vertex);
        let bottom = origins.push(Origin::FirstVisit(parent.map(|link| link.other)));
        // The root starts with two sides, of which its first visit is one.
        for _ in 0..doubles[vertex] + u32::from(vertex == ROOT) {
            origins.push(Origin::ExtraSide);
        }
        let mut attached = 0;
        for &link @ Link { other, edge } in graph.links(vertex) {
            if orientation.leaves(vertex, link) {
                attached += 1;
            } else if parent.is_none_or(|parent| parent.edge != edge) {
                origins.push(Origin::Stone(other));
            }
        }
        top[vertex] = origins.len();
        free_at_the_end.extend((attached..top[vertex] - bottom).map(|_| vertex));
    }

    let mut backwards = Vec::new();
    for mut vertex in free_at_the_end {
        loop {
            top[vertex] -= 1;
            let previous = match origins[top[vertex]] {
                Origin::Stone(previous) => Some(previous),
                Origin::ExtraSide => None,
                Origin::FirstVisit(parent) => {
                    let double = Stone(vertex, vertex);
                    backwards.extend(iter::repeat_n(double, doubles[vertex] as usize));
                    parent
                }
            };
            let Some(previous) = previous else { break };
            backwards.push(Stone(previous, vertex));
            vertex = previous;
        }
    }
    backwards.iter().rev().map(|stone| stone.map(|vertex| numbers[vertex])).collect()
}
