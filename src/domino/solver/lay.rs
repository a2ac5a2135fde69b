//! Turns pointed edges into an order of laying.
//!
//! Every side that is free at the end is traced back, stone by stone, to where it began: at a
//! double's third side, or at the first stone. Leaving each vertex by its tree edge last makes
//! these trails use every edge, as in an Euler tour, and reach each number before its doubles are
//! needed. Read backwards, they are the order.

use std::iter;

use super::forest::Forest;
use super::graph::{Link, Orientation, ROOT};
use super::model::Model;
use crate::domino::stone::Stone;

pub fn lay(model: &Model, orientation: &Orientation, tree: &Forest) -> Vec<Stone> {
    let Model { graph, numbers, doubles } = model;
    let mut in_tree = graph.per_edge(false);
    graph.vertices().filter_map(|v| tree.parent(v)).for_each(|link| in_tree[link.edge] = true);
    // The root starts with two sides. One is counted here, and the other stands for its tree edge.
    let mut extra_sides = doubles.clone();
    extra_sides[ROOT] += 1;

    let mut cursor = graph.per_vertex(0);
    let mut backwards = Vec::new();
    for end in graph.vertices() {
        let brought = graph.links(end).iter().filter(|&&link| orientation.enters(end, link));
        let sides = 2 * brought.count() as u32 + doubles[end] + 2 * u32::from(end == ROOT);
        for _ in graph.degree(end)..sides {
            let mut vertex = end;
            loop {
                let brings = |link: Link| orientation.enters(vertex, link) && !in_tree[link.edge];
                let mut link = graph.next_link(vertex, &mut cursor[vertex], brings);
                if link.is_none() && extra_sides[vertex] > 0 {
                    extra_sides[vertex] -= 1;
                } else if link.is_none() {
                    backwards
                        .extend(iter::repeat_n(Stone(vertex, vertex), doubles[vertex] as usize));
                    link = tree.parent(vertex);
                }
                let Some(link) = link else { break };
                backwards.push(Stone(link.other, vertex));
                vertex = link.other;
            }
        }
    }
    backwards.iter().rev().map(|stone| stone.map(|vertex| numbers[vertex])).collect()
}
