//! Makes every vertex reachable from the root, without leaving any short.
//!
//! Each edge has a [`Role`]: it is in a forest, or owed to one of its ends, or spare. The aim is a
//! forest of one tree. A spare edge can take over the role of another edge, which is then free to
//! take over that of a third, and so on until the freed edge joins two trees. These are the
//! augmenting paths of a matroid union, and each round finds many that share no edge.

use std::collections::VecDeque;
use std::{iter, mem};

use super::forest::Forest;
use super::graph::{Edge, Graph, Link, Orientation, ROOT, Vertex};
use crate::domino::table::{DisjointSets, NONE, Table};

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Tree,
    /// A vertex is owed one edge fewer than it needs: the tree brings it once.
    OwedTo(Vertex),
    Spare,
}

/// Fails with the vertices that no spare edge can help.
pub fn connect(
    graph: &Graph,
    needs: &Table<u32>,
    mut orientation: Orientation,
) -> Result<Orientation, Vec<Vertex>> {
    let mut forest = fewest_trees(graph, &orientation);
    if forest.is_one_tree() {
        return Ok(orientation);
    }
    let mut roles = cast_roles(graph, needs, &orientation, &forest);
    while !forest.is_one_tree() {
        Round::new(graph, &forest, &mut roles).run()?;
        forest = Forest::grow(graph, graph.vertices(), |_, link| roles[link.edge] == Role::Tree);
    }
    for vertex in graph.vertices() {
        let owed = graph.links(vertex).iter().filter(|l| roles[l.edge] == Role::OwedTo(vertex));
        for link in owed.copied().chain(forest.parent(vertex)) {
            orientation.point(link.edge, link.other, vertex);
        }
    }
    Ok(orientation)
}

/// Follows the edges as they point. A later tree may reach an earlier one's root but never the
/// reverse, so growing them again from last to first leaves only the trees that nothing reaches.
fn fewest_trees(graph: &Graph, orientation: &Orientation) -> Forest {
    let leaves = |vertex, link| orientation.leaves(vertex, link);
    let forest = Forest::grow(graph, graph.vertices(), leaves);
    if forest.is_one_tree() {
        return forest;
    }
    Forest::grow(graph, iter::once(ROOT).chain(forest.roots.into_iter().rev()), leaves)
}

fn cast_roles(
    graph: &Graph,
    needs: &Table<u32>,
    orientation: &Orientation,
    forest: &Forest,
) -> Table<Role> {
    let mut roles = graph.per_edge(Role::Spare);
    for vertex in graph.vertices() {
        let tree_edge = forest.parent(vertex).map(|link| link.edge);
        let entering = graph.links(vertex).iter().filter(|&&link| orientation.enters(vertex, link));
        let others = entering.map(|link| link.edge).filter(|&edge| Some(edge) != tree_edge);
        for edge in others.take(needs[vertex] as usize - 1) {
            roles[edge] = Role::OwedTo(vertex);
        }
        if let Some(edge) = tree_edge {
            roles[edge] = Role::Tree;
        }
    }
    roles
}

/// An edge that could give up its role, and the search that found so.
#[derive(Clone, Copy)]
struct Freed {
    edge: Edge,
    search: u32,
}

/// One search from every spare edge, all against the forest as it stood when the round began.
///
/// That is sound because a tree edge is only ever freed by the first edge whose cycle holds it:
/// made from last to first, no exchange disturbs the cycle of one that is still to come.
struct Round<'a> {
    graph: &'a Graph,
    forest: &'a Forest,
    roles: &'a mut Table<Role>,
    /// The edge that would take over this one's role.
    freed_by: Table<Edge>,
    /// Vertices joined by freed tree edges, led by the one nearest the root.
    climbed: DisjointSets,
    joined_trees: DisjointSets,
    cursor: Table<u32>,
    touched: Table<bool>,
    queue: VecDeque<Freed>,
}

impl<'a> Round<'a> {
    fn new(graph: &'a Graph, forest: &'a Forest, roles: &'a mut Table<Role>) -> Self {
        Self {
            graph,
            forest,
            roles,
            freed_by: graph.per_edge(NONE),
            climbed: DisjointSets::new(graph.vertices().end),
            joined_trees: DisjointSets::new(forest.roots.len() as u32),
            cursor: graph.per_vertex(0),
            touched: graph.per_vertex(false),
            queue: VecDeque::new(),
        }
    }

    /// The searches advance together, or the first would wall the others in.
    fn run(mut self) -> Result<(), Vec<Vertex>> {
        let spares = self.graph.edges().filter(|&edge| self.roles[edge] == Role::Spare);
        self.queue = spares.zip(0..).map(|(edge, search)| Freed { edge, search }).collect();
        let mut succeeded = Table::filled(self.queue.len() as u32, false);
        let mut trees = self.forest.roots.len();
        while trees > 1
            && let Some(freed) = self.queue.pop_front()
        {
            if !succeeded[freed.search] && self.joins_two_trees(freed) {
                self.pass_roles_back(freed.edge);
                succeeded[freed.search] = true;
                trees -= 1;
            }
        }
        if trees < self.forest.roots.len() {
            return Ok(());
        }
        Err(self.graph.vertices().filter(|&vertex| !self.touched[vertex]).collect())
    }

    /// If it does not, frees the edges whose roles it could take.
    fn joins_two_trees(&mut self, freed: Freed) -> bool {
        let ends = self.graph.ends(freed.edge);
        let [tree, other_tree] = ends.map(|end| self.forest.places[end].tree);
        if tree == other_tree {
            self.free_cycle_of(freed);
        } else if self.joined_trees.merge_into(tree, other_tree) {
            return true;
        }
        // One at a time, so that a busy vertex keeps some edges for the other searches.
        if ends.map(|end| self.free_one_owed_to(end, freed)).contains(&true) {
            self.queue.push_back(freed);
        }
        false
    }

    fn free_cycle_of(&mut self, successor: Freed) {
        let mut ends = self.graph.ends(successor.edge);
        loop {
            let [a, b] = ends.map(|end| self.climbed.leader(end));
            if a == b {
                return;
            }
            let depth = |vertex| self.forest.places[vertex].depth;
            let (deeper, higher) = if depth(a) < depth(b) { (b, a) } else { (a, b) };
            let Some(up) = self.forest.parent(deeper) else { return };
            self.free(up.edge, successor);
            self.climbed.merge_into(deeper, up.other);
            ends = [up.other, higher];
        }
    }

    fn free_one_owed_to(&mut self, vertex: Vertex, successor: Freed) -> bool {
        self.touched[vertex] = true;
        let owed = |Link { edge, .. }| {
            self.roles[edge] == Role::OwedTo(vertex) && self.freed_by[edge] == NONE
        };
        let link = self.graph.next_link(vertex, &mut self.cursor[vertex], owed);
        link.map(|link| self.free(link.edge, successor)).is_some()
    }

    fn free(&mut self, edge: Edge, successor: Freed) {
        self.freed_by[edge] = successor.edge;
        self.queue.push_back(Freed { edge, ..successor });
    }

    /// `edge` enters the forest, and each edge before it on the path takes the role left vacant.
    fn pass_roles_back(&mut self, mut edge: Edge) {
        let mut vacant = Role::Tree;
        while vacant != Role::Spare {
            vacant = mem::replace(&mut self.roles[edge], vacant);
            // Marks the spare edge too as spoken for in this round.
            edge = mem::replace(&mut self.freed_by[edge], edge);
        }
    }
}
