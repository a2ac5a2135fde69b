//! Rooted trees that cover the graph.

use std::collections::VecDeque;

use super::graph::{Graph, Link, Vertex};
use crate::puzzles::domino::table::{NONE, Table};

/// Where a vertex stands in its tree.
#[derive(Clone, Copy)]
pub struct Place {
    /// An index into [`Forest::roots`].
    pub tree: u32,
    pub depth: u32,
    /// Meaningless at depth 0.
    up: Link,
}

pub struct Forest {
    pub roots: Vec<Vertex>,
    pub places: Table<Place>,
}

impl Forest {
    /// Grows a tree breadth first from each of `starts` that no earlier tree has reached.
    pub fn grow(
        graph: &Graph,
        starts: impl Iterator<Item = Vertex>,
        may_follow: impl Fn(Vertex, Link) -> bool,
    ) -> Self {
        let unreached = Place { tree: NONE, depth: 0, up: Link::default() };
        let mut places = graph.per_vertex(unreached);
        let mut roots = Vec::new();
        let mut queue = VecDeque::new();
        for start in starts {
            if places[start].tree != NONE {
                continue;
            }
            let tree = roots.len() as u32;
            roots.push(start);
            places[start].tree = tree;
            queue.push_back((start, 0));
            while let Some((vertex, depth)) = queue.pop_front() {
                for &link in graph.links(vertex) {
                    if may_follow(vertex, link) && places[link.other].tree == NONE {
                        let up = Link { other: vertex, edge: link.edge };
                        places[link.other] = Place { tree, depth: depth + 1, up };
                        queue.push_back((link.other, depth + 1));
                    }
                }
            }
        }
        Self { roots, places }
    }

    pub fn is_one_tree(&self) -> bool {
        self.roots.len() == 1
    }

    pub fn parent(&self, vertex: Vertex) -> Option<Link> {
        let place = self.places[vertex];
        (place.depth > 0).then_some(place.up)
    }
}
