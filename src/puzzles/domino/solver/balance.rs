//! Points the edges so that every vertex is brought as often as it needs.
//!
//! A greedy pass leaves few vertices short. Turning a path round moves a shortage from its start
//! to its end, and push-relabel steers each shortage to a vertex with some to spare.

use std::collections::VecDeque;

use super::graph::{Edge, Graph, Link, Orientation, ROOT, Vertex};
use crate::puzzles::domino::table::Table;

const UNREACHABLE: u32 = u32::MAX;

/// Fails with a set of vertices that need more edges than touch them.
pub fn balance(graph: &Graph, needs: &Table<u32>) -> Result<Orientation, Vec<Vertex>> {
    let mut flow = Greedy::run(graph, needs);
    loop {
        let short: VecDeque<Vertex> = graph.vertices().filter(|&v| flow.shortage[v] > 0).collect();
        if short.is_empty() {
            return Ok(flow.orientation);
        }
        let distance = flow.distances_to_surplus();
        if short.iter().any(|&vertex| distance[vertex] == UNREACHABLE) {
            return Err(graph.vertices().filter(|&v| distance[v] == UNREACHABLE).collect());
        }
        flow.push_and_relabel(short, distance);
    }
}

struct Flow<'a> {
    graph: &'a Graph,
    orientation: Orientation,
    /// How many more edges must point at the vertex; negative for a surplus.
    shortage: Table<i32>,
}

impl Flow<'_> {
    fn distances_to_surplus(&self) -> Table<u32> {
        let mut distance = self.graph.per_vertex(UNREACHABLE);
        let mut queue: VecDeque<Vertex> =
            self.graph.vertices().filter(|&vertex| self.shortage[vertex] < 0).collect();
        queue.iter().for_each(|&vertex| distance[vertex] = 0);
        while let Some(vertex) = queue.pop_front() {
            for &link in self.graph.links(vertex) {
                if self.orientation.enters(vertex, link) && distance[link.other] == UNREACHABLE {
                    distance[link.other] = distance[vertex] + 1;
                    queue.push_back(link.other);
                }
            }
        }
        distance
    }

    /// Moves shortages downhill, until so much relabelling has been done that measuring the
    /// distances afresh is the cheaper way on.
    fn push_and_relabel(&mut self, mut short: VecDeque<Vertex>, mut distance: Table<u32>) {
        let graph = self.graph;
        let mut cursor = graph.per_vertex(0);
        let mut patience = graph.edges().len() / 2;
        while let Some(vertex) = short.pop_front() {
            while self.shortage[vertex] > 0 && distance[vertex] != UNREACHABLE {
                let leaves = |link: Link| self.orientation.leaves(vertex, link);
                let downhill = |link| leaves(link) && distance[link.other] < distance[vertex];
                if let Some(link) = graph.next_link(vertex, &mut cursor[vertex], downhill) {
                    self.orientation.point(link.edge, link.other, vertex);
                    self.shortage[vertex] -= 1;
                    self.shortage[link.other] += 1;
                    if self.shortage[link.other] == 1 {
                        short.push_back(link.other);
                    }
                    continue;
                }
                let links = graph.links(vertex);
                let Some(left) = patience.checked_sub(links.len()) else { return };
                patience = left;
                let ways_out = links.iter().filter(|&&link| leaves(link));
                let lowest = ways_out.map(|link| distance[link.other]).min();
                distance[vertex] = lowest.unwrap_or(UNREACHABLE).saturating_add(1);
                cursor[vertex] = 0;
            }
        }
    }
}

/// Makes every forced choice before any free one, which alone settles chains and trees.
struct Greedy<'a> {
    flow: Flow<'a>,
    decided: Table<bool>,
    undecided_edges: Table<i32>,
    forced: VecDeque<Vertex>,
}

impl<'a> Greedy<'a> {
    fn run(graph: &'a Graph, needs: &Table<u32>) -> Flow<'a> {
        let mut shortage: Table<i32> = graph.vertices().map(|v| needs[v] as i32).collect();
        shortage[ROOT] -= 1;
        let mut greedy = Self {
            flow: Flow { graph, orientation: Orientation::arbitrary(graph), shortage },
            decided: graph.per_edge(false),
            undecided_edges: graph.vertices().map(|v| graph.degree(v) as i32).collect(),
            forced: VecDeque::new(),
        };
        graph.vertices().for_each(|vertex| greedy.note_if_forced(vertex));
        for edge in graph.edges() {
            while let Some(vertex) = greedy.forced.pop_front() {
                greedy.settle(vertex);
            }
            if !greedy.decided[edge] {
                greedy.give_to_needier_end(edge);
            }
        }
        greedy.flow
    }

    /// A vertex has no choice left when it needs all of its undecided edges, or none.
    fn note_if_forced(&mut self, vertex: Vertex) {
        let (shortage, undecided) = (self.flow.shortage[vertex], self.undecided_edges[vertex]);
        if undecided > 0 && (shortage <= 0 || shortage >= undecided) {
            self.forced.push_back(vertex);
        }
    }

    fn settle(&mut self, vertex: Vertex) {
        if self.undecided_edges[vertex] == 0 {
            return;
        }
        let takes = self.flow.shortage[vertex] > 0;
        for &Link { other, edge } in self.flow.graph.links(vertex) {
            if !self.decided[edge] {
                let (from, to) = if takes { (other, vertex) } else { (vertex, other) };
                self.decide(edge, from, to);
                self.note_if_forced(other);
            }
        }
    }

    fn give_to_needier_end(&mut self, edge: Edge) {
        let [a, b] = self.flow.graph.ends(edge);
        let share = |v| self.flow.shortage[v] as f32 / self.undecided_edges[v] as f32;
        let (from, to) = if share(a) < share(b) { (a, b) } else { (b, a) };
        self.decide(edge, from, to);
        self.note_if_forced(a);
        self.note_if_forced(b);
    }

    fn decide(&mut self, edge: Edge, from: Vertex, to: Vertex) {
        self.decided[edge] = true;
        self.flow.orientation.point(edge, from, to);
        self.flow.shortage[to] -= 1;
        self.undecided_edges[from] -= 1;
        self.undecided_edges[to] -= 1;
    }
}
