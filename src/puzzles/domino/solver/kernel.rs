//! The part of the graph in which there is anything to decide.
//!
//! Neighbours that each need bringing only once can be merged into one such vertex: whichever of
//! them is reached first brings the rest. That removes chains, trees and most small rings.

use super::forest::Forest;
use super::graph::{Edge, Graph, Link, Orientation, ROOT, Vertex};
use super::model::Model;
use crate::puzzles::domino::table::{DisjointSets, Table};

pub struct Kernel<'a> {
    model: &'a Model,
    pub graph: Graph,
    pub needs: Table<u32>,
    /// For each vertex and each edge of the kernel, the first that it stands for in the model.
    first_members: Table<Vertex>,
    originals: Table<Edge>,
}

impl<'a> Kernel<'a> {
    pub fn new(model: &'a Model) -> Self {
        let whole = &model.graph;
        let mut merged = DisjointSets::new(whole.vertices().end);
        for ends in whole.edges().map(|edge| whole.ends(edge)) {
            if ends.iter().all(|&end| model.need(end) == 1) {
                let [a, b] = ends.map(|end| merged.leader(end));
                merged.merge_into(a.max(b), a.min(b));
            }
        }
        let mut first_members = Table::with_capacity(whole.vertices().len());
        let mut images = whole.per_vertex(ROOT);
        for vertex in whole.vertices() {
            let leader = merged.leader(vertex);
            images[vertex] =
                if leader == vertex { first_members.push(vertex) } else { images[leader] };
        }
        let image = |edge| whole.ends(edge).map(|end| images[end]);
        let originals: Table<Edge> =
            whole.edges().filter(|&edge| matches!(image(edge), [a, b] if a != b)).collect();
        let ends = originals.items().iter().map(|&edge| image(edge)).collect();
        let needs = first_members.items().iter().map(|&vertex| model.need(vertex)).collect();
        Self {
            model,
            graph: Graph::new(first_members.len(), ends),
            needs,
            first_members,
            originals,
        }
    }

    /// Points the edges of the whole graph as `solution` does, and finds their spanning tree.
    pub fn expand(&self, solution: &Orientation) -> (Orientation, Forest) {
        let whole = &self.model.graph;
        let mut orientation = Orientation::arbitrary(whole);
        let mut is_merged = whole.per_edge(true);
        for edge in self.graph.edges() {
            let original = self.originals[edge];
            let ([a, b], [from, other]) = (whole.ends(original), self.graph.ends(edge));
            let (a, b) = if solution.leaves(from, Link { other, edge }) { (a, b) } else { (b, a) };
            orientation.point(original, a, b);
            is_merged[original] = false;
        }
        let passable =
            |vertex, link: Link| is_merged[link.edge] || orientation.leaves(vertex, link);
        let tree = Forest::grow(whole, whole.vertices(), passable);
        for vertex in whole.vertices() {
            if let Some(up) = tree.parent(vertex) {
                orientation.point(up.edge, up.other, vertex);
            }
        }
        (orientation, tree)
    }

    /// Leaves out the vertices that need bringing only once: an obstruction holds without them.
    pub fn unmerged_numbers(&self, vertices: Vec<Vertex>) -> Vec<u32> {
        let unmerged = vertices.into_iter().filter(|&vertex| self.needs[vertex] > 1);
        unmerged.map(|vertex| self.model.numbers[self.first_members[vertex]]).collect()
    }
}
