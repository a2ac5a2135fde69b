//! Lists of edges. A shape proposes each edge, and another takes its place if a rule forbids it.

use std::collections::HashSet;

use super::Stuck;
use super::builder::{Builder, MAX_VALUES};
use super::column::Column;
use super::topology::{self, Shape};
use crate::spec::bounds::{Estimator, Range};
use crate::spec::evaluate::Evaluator;
use crate::spec::lists::Components;
use crate::spec::rule::{Condition, ListRule};
use crate::spec::sample::Place;

/// After so many random pairs, the pairs are tried in order.
const RANDOM_TRIES: usize = 16;
/// So many are tried in order, for each edge of the list.
const PAIRS_PER_EDGE: usize = 50;

/// One list, while it is filled. Vertices count from 0.
struct Graph {
    vertices: Range,
    /// The number in the input of each vertex, less the lowest. Empty if they are not shuffled.
    labels: Vec<usize>,
    components: Option<Components>,
    /// The pairs that are taken, if none may repeat.
    taken: Option<HashSet<(usize, usize)>>,
    /// The edges of a shape that is not connected.
    planned: Vec<(usize, usize)>,
    is_simple: bool,
    is_acyclic: bool,
    /// How many pairs have been tried in order.
    swept: usize,
}

impl<'a> Builder<'a> {
    pub fn fill_edges(&mut self, from: &Column<'a>, to: &Column<'a>) -> Result<(), Stuck> {
        let (spec, ends) = (self.spec, [from.field, to.field]);
        let repeat = spec.fields[from.field].repeat;
        let mut conditions = Vec::new();
        for clause in spec.clauses.iter().filter(|clause| clause.repeat == repeat) {
            let fields = clause.condition.mentions().all_fields();
            let is_known =
                |field: &usize| ends.contains(field) || !self.sample.numbers[*field].is_empty();
            if fields.iter().all(is_known) && clause.condition.mentions().totals.is_empty() {
                conditions.push(&clause.condition);
            }
        }

        let lists: Vec<_> = self.sample.lists(repeat).filter(|rows| !rows.is_empty()).collect();
        for rows in lists {
            let mut place = self.sample.place(spec, repeat, rows.start);
            let mut graph = self.graph(from, ends, &place, rows.len())?;
            for (index, row) in rows.clone().enumerate() {
                place[spec.fields[from.field].depth] = row;
                for end in ends {
                    self.sample.numbers[end].push(0);
                }
                let must_join =
                    graph.components.as_ref().is_some_and(|own| own.count > rows.len() - index);
                let mut attempt = 0;
                loop {
                    let edge = self.propose(&mut graph, [from, to], row, index, attempt);
                    if graph.may_have(edge, must_join)
                        && self.place_edge(&mut graph, ends, edge, &conditions, &place)
                    {
                        break;
                    }
                    attempt += 1;
                    if graph.swept > PAIRS_PER_EDGE * (rows.len() + RANDOM_TRIES) {
                        return Err(Stuck::NoValue(to.field));
                    }
                }
            }
        }
        Ok(())
    }

    fn graph(
        &mut self,
        from: &Column<'_>,
        ends: [usize; 2],
        place: &Place,
        edges: usize,
    ) -> Result<Graph, Stuck> {
        let has = |wanted: ListRule| {
            let mut rules = self.spec.list_rules_of(from.field);
            rules.any(|(rule, fields)| {
                rule == wanted && fields.iter().all(|field| ends.contains(field))
            })
        };
        let repeat = self.spec.fields[from.field].repeat;
        let hull = Estimator::before_list(self.spec, &self.sample, repeat, place).hull(&ends);
        let is_connected = has(ListRule::Tree) || has(ListRule::Connected);
        if hull.is_empty() || (is_connected && hull.size() > edges as u64 + 1) {
            return Err(Stuck::NoValue(from.field));
        }

        let low = hull.stated(crate::spec::Side::Low).unwrap_or(1);
        let vertices = Range {
            low,
            high: hull.stated(crate::spec::Side::High).unwrap_or(low.saturating_add(edges as i64)),
        };
        let mut labels = Vec::new();
        if self.rough.is_none()
            && vertices.size() <= MAX_VALUES.min(4 * edges) as u64
            && self.rng.one_in(2)
        {
            labels.extend(0..vertices.size() as usize);
            self.rng.shuffle(&mut labels);
        }
        let mut planned = Vec::new();
        if self.recipe.shape == Shape::Cliques && !is_connected {
            planned = topology::cliques(vertices.size() as usize, edges, self.rng);
        }
        Ok(Graph {
            planned,
            vertices,
            labels,
            components: is_connected.then(|| Components::new(vertices.size() as usize)),
            taken: (has(ListRule::Simple) || has(ListRule::Distinct)).then(HashSet::new),
            is_simple: has(ListRule::Simple),
            is_acyclic: has(ListRule::Acyclic),
            swept: 0,
        })
    }

    fn propose(
        &mut self,
        graph: &mut Graph,
        ends: [&Column<'_>; 2],
        row: usize,
        index: usize,
        attempt: usize,
    ) -> (usize, usize) {
        let count = graph.vertices.size() as usize;
        if attempt == 0
            && let Some((rough, old_row)) = self.origin(ends[0], row)
        {
            let vertex = |end: &Column<'_>| {
                graph.vertices.clamp(rough.numbers[end.field][old_row]).abs_diff(graph.vertices.low)
                    as usize
            };
            return (vertex(ends[0]), vertex(ends[1]));
        }
        let shape = self.recipe.shape;
        let follows_shape = graph.components.is_some() || shape != Shape::Random;
        let (one, other) = if attempt == 0 && index < graph.planned.len() {
            graph.planned[index]
        } else if attempt == 0 && follows_shape && index + 1 < count {
            (shape.parent_of(index + 1, self.rng), index + 1)
        } else if attempt < RANDOM_TRIES / 2
            && let Some(edge) = shape.extra_edge((index + 1).saturating_sub(count), count, self.rng)
        {
            edge
        } else if attempt < RANDOM_TRIES {
            (self.rng.below(count), self.rng.below(count))
        } else {
            graph.swept += 1;
            (graph.swept / count % count, graph.swept % count)
        };
        // Edges that all lead to later vertices form no cycle.
        if graph.is_acyclic { (one.min(other), one.max(other)) } else { (one, other) }
    }

    /// Tries the edge, and then its reverse, since a rule may be `u < v`.
    fn place_edge(
        &mut self,
        graph: &mut Graph,
        ends: [usize; 2],
        (one, other): (usize, usize),
        conditions: &[&'a Condition],
        place: &Place,
    ) -> bool {
        let row = place[self.spec.fields[ends[0]].depth];
        for edge in [(one, other), (other, one)] {
            self.sample.numbers[ends[0]][row] = graph.label(edge.0);
            self.sample.numbers[ends[1]][row] = graph.label(edge.1);
            let evaluator = Evaluator::new(self.spec, &self.sample);
            if conditions.iter().all(|condition| evaluator.keeps(condition, place)) {
                return graph.add(edge);
            }
        }
        false
    }
}

impl Graph {
    fn label(&self, vertex: usize) -> i64 {
        self.vertices.low.saturating_add(*self.labels.get(vertex).unwrap_or(&vertex) as i64)
    }

    fn may_have(&mut self, (one, other): (usize, usize), must_join: bool) -> bool {
        let is_inside =
            self.components.as_mut().is_some_and(|own| own.find(one) == own.find(other));
        let is_forbidden_loop = one == other && (self.is_simple || self.is_acyclic);
        !(is_forbidden_loop || (must_join && is_inside))
    }

    /// False if it is taken.
    fn add(&mut self, (one, other): (usize, usize)) -> bool {
        let pair = if self.is_simple { (one.min(other), one.max(other)) } else { (one, other) };
        if self.taken.as_mut().is_some_and(|taken| !taken.insert(pair)) {
            return false;
        }
        if let Some(components) = &mut self.components {
            components.join(one, other);
        }
        true
    }
}
