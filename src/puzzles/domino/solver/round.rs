//! One round of [`connect`](super::connect): a search from every spare edge, all against the
//! forest as it stood when the round began.
//!
//! That is sound because a tree edge is only ever freed by the first edge whose cycle holds it:
//! made from last to first, no exchange disturbs the cycle of one that is still to come.

use std::collections::VecDeque;
use std::mem;

use super::forest::Forest;
use super::graph::{Edge, Graph, Vertex};
use crate::puzzles::domino::table::{DisjointSets, NONE, Table};

/// The searches take turns, or the first would wall the others in.
const STEPS_IN_A_TURN: usize = 32;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Tree,
    /// A vertex is owed one edge fewer than it needs: the tree brings it once.
    OwedTo(Vertex),
    Spare,
}

/// The edges that one search has freed and not yet tried in other roles, with their ends.
type Search = VecDeque<(Edge, [Vertex; 2])>;

#[derive(Clone, Copy)]
struct EdgeState {
    ends: [Vertex; 2],
    /// The edge that would take over this one's role.
    freed_by: Edge,
    next_owed: Edge,
}

#[derive(Clone, Copy)]
struct VertexState {
    tree: u32,
    /// Heads the list of the edges that are owed to the vertex and not yet freed.
    first_owed: Edge,
    touched: bool,
}

pub struct Round<'a> {
    forest: &'a Forest,
    roles: &'a mut Table<Role>,
    edges: Table<EdgeState>,
    vertices: Table<VertexState>,
    /// Vertices joined by freed tree edges, led by the one nearest the root.
    climbed: DisjointSets,
    joined_trees: DisjointSets,
}

impl<'a> Round<'a> {
    pub fn new(graph: &Graph, forest: &'a Forest, roles: &'a mut Table<Role>) -> Self {
        let untouched = |tree| VertexState { tree, first_owed: NONE, touched: false };
        let mut vertices: Table<VertexState> =
            forest.places.items().iter().map(|place| untouched(place.tree)).collect();
        let edges = graph.edges().map(|edge| {
            let next_owed = match roles[edge] {
                Role::OwedTo(vertex) => mem::replace(&mut vertices[vertex].first_owed, edge),
                Role::Tree | Role::Spare => NONE,
            };
            EdgeState { ends: graph.ends(edge), freed_by: NONE, next_owed }
        });
        Self {
            forest,
            edges: edges.collect(),
            roles,
            vertices,
            climbed: DisjointSets::new(graph.vertices().end),
            joined_trees: DisjointSets::new(forest.roots.len() as u32),
        }
    }

    /// Joins some trees, or fails with the vertices that no search reached.
    pub fn run(mut self) -> Result<(), Vec<Vertex>> {
        let spares = (0..self.edges.len()).filter(|&edge| self.roles[edge] == Role::Spare);
        let mut searches: VecDeque<Search> =
            spares.map(|edge| Search::from([(edge, self.edges[edge].ends)])).collect();
        let mut trees = self.forest.roots.len();
        while trees > 1
            && let Some(mut search) = searches.pop_front()
        {
            if let Some(joining) = self.take_turn(&mut search) {
                self.pass_roles_back(joining);
                trees -= 1;
            } else if !search.is_empty() {
                searches.push_back(search);
            }
        }
        if trees < self.forest.roots.len() {
            return Ok(());
        }
        Err((0..self.vertices.len()).filter(|&vertex| !self.vertices[vertex].touched).collect())
    }

    /// Looks for a freed edge that joins two trees.
    fn take_turn(&mut self, search: &mut Search) -> Option<Edge> {
        for _ in 0..STEPS_IN_A_TURN {
            let (edge, ends) = search.pop_front()?;
            let [tree, other_tree] = ends.map(|end| self.vertices[end].tree);
            if tree == other_tree {
                self.free_cycle(ends, edge, search);
            } else if self.joined_trees.merge_into(tree, other_tree) {
                return Some(edge);
            }
            // One at a time, so that a busy vertex keeps some edges for the other searches.
            if ends.map(|end| self.free_one_owed_to(end, edge, search)).contains(&true) {
                search.push_back((edge, ends));
            }
        }
        None
    }

    fn free_cycle(&mut self, mut ends: [Vertex; 2], successor: Edge, search: &mut Search) {
        loop {
            let [a, b] = ends.map(|end| self.climbed.leader(end));
            if a == b {
                return;
            }
            let depth = |vertex| self.forest.places[vertex].depth;
            let (deeper, higher) = if depth(a) < depth(b) { (b, a) } else { (a, b) };
            let Some(up) = self.forest.parent(deeper) else { return };
            self.edges[up.edge].freed_by = successor;
            search.push_back((up.edge, [deeper, up.other]));
            self.climbed.merge_into(deeper, up.other);
            ends = [up.other, higher];
        }
    }

    /// Returns whether the vertex is owed any more.
    fn free_one_owed_to(&mut self, vertex: Vertex, successor: Edge, search: &mut Search) -> bool {
        let VertexState { first_owed, touched, .. } = &mut self.vertices[vertex];
        *touched = true;
        if *first_owed != NONE {
            let owed = &mut self.edges[*first_owed];
            owed.freed_by = successor;
            search.push_back((mem::replace(first_owed, owed.next_owed), owed.ends));
        }
        *first_owed != NONE
    }

    /// `edge` enters the forest, and each edge before it on the path takes the role left vacant.
    fn pass_roles_back(&mut self, mut edge: Edge) {
        let mut vacant = Role::Tree;
        while vacant != Role::Spare {
            vacant = mem::replace(&mut self.roles[edge], vacant);
            edge = self.edges[edge].freed_by;
        }
    }
}
