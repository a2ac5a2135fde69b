//! A set of stones as a graph, and the directions of its edges.

use std::ops::Range;

use crate::domino::stone::{Ranked, Stone};
use crate::domino::table::Table;

pub type Vertex = u32;
pub type Edge = u32;

/// Where the laying starts. If a set can be laid at all, it can be laid from any number.
pub const ROOT: Vertex = 0;

/// An edge as one of its ends sees it.
#[derive(Clone, Copy, Default)]
pub struct Link {
    pub other: Vertex,
    pub edge: Edge,
}

pub struct Graph {
    numbers: Table<u32>,
    doubles: Table<u32>,
    ends: Table<[Vertex; 2]>,
    /// The links of each vertex lie together, from its `first_link` to the next vertex's.
    links: Table<Link>,
    first_link: Table<u32>,
}

impl Graph {
    pub fn new(stones: &[Stone]) -> Self {
        let Ranked { stones, numbers } = Ranked::new(stones);
        let mut doubles = Table::filled(numbers.len(), 0);
        let mut ends = Table::with_capacity(stones.len());
        let mut first_link = Table::filled(numbers.len() + 1, 0);
        for stone in stones {
            if stone.is_double() {
                doubles[stone.0] += 1;
            } else {
                ends.push(stone.numbers());
                first_link[stone.0] += 1;
                first_link[stone.1] += 1;
            }
        }
        for vertex in 0..numbers.len() {
            first_link[vertex + 1] += first_link[vertex];
        }
        let mut links = Table::filled(2 * ends.len(), Link::default());
        for (&[a, b], edge) in ends.items().iter().zip(0..) {
            for (vertex, other) in [(a, b), (b, a)] {
                first_link[vertex] -= 1;
                links[first_link[vertex]] = Link { other, edge };
            }
        }
        Self { numbers, doubles, ends, links, first_link }
    }

    pub fn vertices(&self) -> Range<Vertex> {
        0..self.numbers.len()
    }

    pub fn edges(&self) -> Range<Edge> {
        0..self.ends.len()
    }

    pub fn per_vertex<T: Clone>(&self, value: T) -> Table<T> {
        Table::filled(self.numbers.len(), value)
    }

    pub fn per_edge<T: Clone>(&self, value: T) -> Table<T> {
        Table::filled(self.ends.len(), value)
    }

    pub fn number(&self, vertex: Vertex) -> u32 {
        self.numbers[vertex]
    }

    pub fn doubles(&self, vertex: Vertex) -> u32 {
        self.doubles[vertex]
    }

    pub fn ends(&self, edge: Edge) -> [Vertex; 2] {
        self.ends[edge]
    }

    pub fn links(&self, vertex: Vertex) -> &[Link] {
        &self.links.items()[self.first_link[vertex] as usize..self.first_link[vertex + 1] as usize]
    }

    pub fn degree(&self, vertex: Vertex) -> u32 {
        self.first_link[vertex + 1] - self.first_link[vertex]
    }

    /// How often the number must be brought: at least once, and enough to give a free side to
    /// every stone that attaches by it.
    pub fn need(&self, vertex: Vertex) -> u32 {
        self.degree(vertex).saturating_sub(self.doubles[vertex]).div_ceil(2).max(1)
    }

    /// Resumes a scan of a vertex's links at `cursor`, and stops just past the first that fits.
    pub fn next_link(
        &self,
        vertex: Vertex,
        cursor: &mut u32,
        mut fits: impl FnMut(Link) -> bool,
    ) -> Option<Link> {
        self.links(vertex)[*cursor as usize..].iter().copied().find(|&link| {
            *cursor += 1;
            fits(link)
        })
    }
}

/// For each edge, whether it points at the higher of its two vertices.
pub struct Orientation(Table<bool>);

impl Orientation {
    pub fn arbitrary(graph: &Graph) -> Self {
        Self(graph.per_edge(false))
    }

    pub fn leaves(&self, vertex: Vertex, link: Link) -> bool {
        self.0[link.edge] == (link.other > vertex)
    }

    pub fn enters(&self, vertex: Vertex, link: Link) -> bool {
        !self.leaves(vertex, link)
    }

    pub fn point(&mut self, edge: Edge, from: Vertex, to: Vertex) {
        self.0[edge] = to > from;
    }
}
