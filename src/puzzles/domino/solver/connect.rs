//! Makes every vertex reachable from the root, without leaving any short.
//!
//! Each edge has a [`Role`]: it is in a forest, or owed to one of its ends, or spare. The aim is a
//! forest of one tree. A spare edge can take over the role of another edge, which is then free to
//! take over that of a third, and so on until the freed edge joins two trees. These are the
//! augmenting paths of a matroid union, and each round finds many that share no edge.

use std::iter;

use super::forest::Forest;
use super::graph::{Graph, Orientation, ROOT, Vertex};
use super::round::{Role, Round};
use crate::puzzles::domino::table::Table;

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
        // Unlike the roles, these flags fit in the cache.
        let in_tree: Table<bool> = roles.items().iter().map(|&role| role == Role::Tree).collect();
        forest = Forest::grow(graph, graph.vertices(), |_, link| in_tree[link.edge]);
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
