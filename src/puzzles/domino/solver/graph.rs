//! An undirected graph, and the directions given to its edges.

use std::ops::Range;

use crate::puzzles::domino::table::Table;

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
    ends: Table<[Vertex; 2]>,
    /// The links of each vertex lie together, from its `first_link` to the next vertex's.
    links: Table<Link>,
    first_link: Table<u32>,
}

impl Graph {
    pub fn new(vertices: u32, ends: Table<[Vertex; 2]>) -> Self {
        let mut first_link = Table::filled(vertices + 1, 0);
        ends.items().iter().flatten().for_each(|&vertex| first_link[vertex] += 1);
        for vertex in 0..vertices {
            first_link[vertex + 1] += first_link[vertex];
        }
        let mut links = Table::filled(2 * ends.len(), Link::default());
        for (&[a, b], edge) in ends.items().iter().zip(0..) {
            for (vertex, other) in [(a, b), (b, a)] {
                first_link[vertex] -= 1;
                links[first_link[vertex]] = Link { other, edge };
            }
        }
        Self { ends, links, first_link }
    }

    pub fn vertices(&self) -> Range<Vertex> {
        0..self.first_link.len() - 1
    }

    pub fn edges(&self) -> Range<Edge> {
        0..self.ends.len()
    }

    pub fn per_vertex<T: Clone>(&self, value: T) -> Table<T> {
        Table::filled(self.vertices().end, value)
    }

    pub fn per_edge<T: Clone>(&self, value: T) -> Table<T> {
        Table::filled(self.ends.len(), value)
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

    /// Resumes a scan of a vertex's links at `cursor`, and stops just past the first that fits.
    #[inline]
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
