//! A set of stones as a graph.

use super::graph::{Graph, Link, ROOT, Vertex};
use crate::puzzles::domino::stone::{Ranked, Stone};
use crate::puzzles::domino::table::{NONE, Table};

pub struct Model {
    pub graph: Graph,
    /// The number that each vertex stands for.
    pub numbers: Table<u32>,
    pub doubles: Table<u32>,
}

impl Model {
    pub fn new(stones: &[Stone]) -> Self {
        let Ranked { stones, numbers } = Ranked::new(stones);
        let mut doubles = Table::filled(numbers.len(), 0);
        stones.iter().filter(|stone| stone.is_double()).for_each(|stone| doubles[stone.0] += 1);
        let ends = stones.into_iter().filter(|stone| !stone.is_double()).map(Stone::numbers);
        let (graph, old_names) = in_breadth_first_order(Graph::new(numbers.len(), ends.collect()));
        let renamed = |table: Table<u32>| old_names.items().iter().map(|&old| table[old]).collect();
        Self { graph, numbers: renamed(numbers), doubles: renamed(doubles) }
    }

    /// How often the number must be brought: at least once, and enough to give a free side to
    /// every stone that attaches by it.
    pub fn need(&self, vertex: Vertex) -> u32 {
        self.graph.degree(vertex).saturating_sub(self.doubles[vertex]).div_ceil(2).max(1)
    }
}

/// Renames the vertices so that neighbours lie close in memory, which speeds up every later pass.
fn in_breadth_first_order(graph: Graph) -> (Graph, Table<Vertex>) {
    let mut new_names = graph.per_vertex(NONE);
    let mut old_names = Table::with_capacity(graph.vertices().len());
    let mut ends = Table::with_capacity(graph.edges().len());
    let mut start = ROOT;
    for vertex in graph.vertices() {
        if vertex == old_names.len() {
            while new_names[start] != NONE {
                start += 1;
            }
            new_names[start] = old_names.push(start);
        }
        for &Link { other, .. } in graph.links(old_names[vertex]) {
            if new_names[other] == NONE {
                new_names[other] = old_names.push(other);
            }
            if new_names[other] > vertex {
                ends.push([vertex, new_names[other]]);
            }
        }
    }
    drop(graph);
    (Graph::new(old_names.len(), ends), old_names)
}
