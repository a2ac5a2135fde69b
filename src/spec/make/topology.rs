//! The shapes of graphs. Vertices count from 0.

use crate::rng::Rng;

/// In a deep graph, an edge joins vertices that are no further apart.
const NEAR: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    /// Edges anywhere, which may leave many components.
    Random,
    /// One more edge closes it to a ring.
    Path,
    Star,
    /// Each vertex hangs on any earlier one.
    Bushy,
    Caterpillar,
    Binary,
    /// Each vertex hangs on one of the last few.
    Deep,
    /// Many components, each with all its edges.
    Cliques,
    Bipartite,
}

impl Shape {
    pub const ALL: [Self; 9] = {
        use Shape::*;
        [Random, Path, Star, Bushy, Cliques, Caterpillar, Binary, Deep, Bipartite]
    };

    pub fn name(self) -> Option<&'static str> {
        match self {
            Self::Random | Self::Bushy | Self::Cliques => None,
            Self::Path => Some("path"),
            Self::Star => Some("star"),
            Self::Caterpillar => Some("caterpillar"),
            Self::Binary => Some("binary"),
            Self::Deep => Some("deep"),
            Self::Bipartite => Some("bipartite"),
        }
    }

    /// In the shape's spanning tree. `vertex` is not the root.
    pub fn parent_of(self, vertex: usize, rng: &mut Rng) -> usize {
        match self {
            Self::Path => vertex - 1,
            Self::Star => 0,
            Self::Random | Self::Bushy | Self::Cliques => rng.below(vertex),
            Self::Caterpillar => (vertex - 1) / 2 * 2,
            Self::Binary => (vertex - 1) / 2,
            Self::Deep => rng.between(vertex.saturating_sub(NEAR), vertex - 1),
            Self::Bipartite => vertex - 1 - 2 * rng.below(vertex.div_ceil(2)),
        }
    }

    /// One beyond the spanning tree, after so many `earlier` ones. None if any edge will do.
    pub fn extra_edge(
        self,
        earlier: usize,
        vertices: usize,
        rng: &mut Rng,
    ) -> Option<(usize, usize)> {
        match self {
            Self::Path if earlier == 0 => Some((vertices - 1, 0)),
            Self::Deep | Self::Bipartite if vertices > 1 => {
                let vertex = rng.between(1, vertices - 1);
                Some((self.parent_of(vertex, rng), vertex))
            }
            _ => None,
        }
    }
}

/// Fewer than `edges` if the vertices run out.
pub fn cliques(vertices: usize, edges: usize, rng: &mut Rng) -> Vec<(usize, usize)> {
    let mut all = Vec::new();
    let mut first = 0;
    while all.len() < edges && vertices - first > 1 {
        let (free, missing) = (vertices - first, edges - all.len());
        // A clique of k vertices has k (k - 1) / 2 edges.
        let largest = (1 + 8 * missing).isqrt().div_ceil(2).min(free);
        let smallest = ((2 * missing).div_ceil(free) + 1).min(largest);
        let size = if rng.one_in(3) { largest } else { rng.between(smallest, largest) };
        for one in first..first + size {
            all.extend((first..one).map(|other| (other, one)));
        }
        first += size;
    }
    all
}
