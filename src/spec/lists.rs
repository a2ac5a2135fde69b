//! Checks the rules about a whole list: its order, its repeats, and the graph that it forms.

use super::bounds::{Estimator, Range};
use super::evaluate::Evaluator;
use super::layout::FieldId;
use super::rule::ListRule;
use super::sample::{ABSENT, Place};

/// Where a list breaks its rule.
#[derive(Clone, Copy)]
pub enum ListFault {
    AtRow(usize),
    /// No one row is to blame.
    Whole,
}

/// Which vertices are connected so far.
pub struct Components {
    parents: Vec<usize>,
    pub count: usize,
}

impl Components {
    pub fn new(vertices: usize) -> Self {
        Self { parents: (0..vertices).collect(), count: vertices }
    }

    pub fn find(&mut self, mut vertex: usize) -> usize {
        while self.parents[vertex] != vertex {
            self.parents[vertex] = self.parents[self.parents[vertex]];
            vertex = self.parents[vertex];
        }
        vertex
    }

    /// Says whether they were apart.
    pub fn join(&mut self, one: usize, other: usize) -> bool {
        let (one, other) = (self.find(one), self.find(other));
        self.parents[one] = other;
        self.count -= usize::from(one != other);
        one != other
    }
}

impl Evaluator<'_> {
    /// `place` is the row that holds the list.
    pub fn list_fault(
        &self,
        rule: ListRule,
        fields: &[FieldId],
        place: &Place,
    ) -> Option<ListFault> {
        if rule == ListRule::Symmetric {
            return self.asymmetry(fields[0], place).map(ListFault::AtRow);
        }

        let (sample, first) = (self.sample, &self.spec.fields[fields[0]]);
        let is_present =
            |row: &usize| fields.iter().all(|field| sample.numbers[*field][*row] != ABSENT);
        let rows: Vec<usize> =
            sample.list(first.repeat, place[first.depth - 1]).filter(is_present).collect();
        let column = |index: usize| &sample.numbers[fields[index]];
        let words = &sample.words[fields[0]];
        let allowed =
            || Estimator::before_list(self.spec, sample, first.repeat, place).hull(fields);

        let row = match rule {
            ListRule::Distinct => self.first_repeat(&rows, fields),
            ListRule::Sorted if first.is_word() => first_descent(&rows, words),
            ListRule::Sorted => first_descent(&rows, column(0)),
            ListRule::Permutation => {
                let start = allowed().first_of_permutation();
                let is_outside = |row: &usize| {
                    !(0..rows.len() as i64).contains(&column(0)[*row].saturating_sub(start))
                };
                rows.iter().copied().find(is_outside).or_else(|| self.first_repeat(&rows, fields))
            }
            ListRule::Simple => {
                let ends = |row: usize| {
                    (column(0)[row].min(column(1)[row]), column(0)[row].max(column(1)[row]))
                };
                let is_loop = |row: &usize| column(0)[*row] == column(1)[*row];
                rows.iter().copied().find(is_loop).or_else(|| first_repeat_of(&rows, ends))
            }
            ListRule::Tree | ListRule::Connected => {
                return unconnected(
                    &rows,
                    [column(0), column(1)],
                    allowed(),
                    rule == ListRule::Tree,
                );
            }
            ListRule::Acyclic => {
                return has_cycle(&rows, [column(0), column(1)]).then_some(ListFault::Whole);
            }
            ListRule::Symmetric => None,
        };
        row.map(ListFault::AtRow)
    }

    fn first_repeat(&self, rows: &[usize], fields: &[FieldId]) -> Option<usize> {
        let (numbers, words) = (&self.sample.numbers, &self.sample.words);
        let has_words = fields.iter().any(|field| self.spec.fields[*field].is_word());
        // The usual cases need no vector for each row.
        match *fields {
            [only] if has_words => first_repeat_of(rows, |row| &words[only][row]),
            [only] => first_repeat_of(rows, |row| numbers[only][row]),
            [x, y] if !has_words => first_repeat_of(rows, |row| (numbers[x][row], numbers[y][row])),
            _ => first_repeat_of(rows, |row| {
                let values =
                    fields.iter().map(|field| (numbers[*field][row], words[*field].get(row)));
                values.collect::<Vec<_>>()
            }),
        }
    }

    /// A row whose mirror image is another value, or is not there.
    fn asymmetry(&self, field: FieldId, place: &Place) -> Option<usize> {
        let (sample, own) = (self.sample, &self.spec.fields[field]);
        let lines = sample.list(self.spec.repeats[own.repeat].parent, place[own.depth - 2]);
        for (y, line) in lines.clone().enumerate() {
            for (x, row) in sample.list(own.repeat, line).enumerate() {
                let mirror =
                    lines.clone().nth(x).and_then(|line| sample.list(own.repeat, line).nth(y));
                if mirror.is_none_or(|mirror| {
                    sample.numbers[field][mirror] != sample.numbers[field][row]
                }) {
                    return Some(row);
                }
            }
        }
        None
    }
}

fn first_descent<T: Ord>(rows: &[usize], values: &[T]) -> Option<usize> {
    rows.windows(2).find(|pair| values[pair[0]] > values[pair[1]]).map(|pair| pair[1])
}

fn first_repeat_of<K: Ord>(rows: &[usize], key: impl Fn(usize) -> K) -> Option<usize> {
    let mut keyed: Vec<(K, usize)> = rows.iter().map(|row| (key(*row), *row)).collect();
    keyed.sort_unstable();
    keyed.windows(2).filter(|pair| pair[0].0 == pair[1].0).map(|pair| pair[1].1).min()
}

fn unconnected(
    rows: &[usize],
    ends: [&Vec<i64>; 2],
    vertices: Range,
    is_tree: bool,
) -> Option<ListFault> {
    if vertices.size() > rows.len() as u64 + 1 {
        return Some(ListFault::Whole);
    }
    let mut components = Components::new(vertices.size() as usize);
    for &row in rows {
        let [one, other] = ends.map(|column| column[row]);
        if !vertices.contains(one) || !vertices.contains(other) {
            return Some(ListFault::AtRow(row));
        }
        let were_apart =
            components.join((one - vertices.low) as usize, (other - vertices.low) as usize);
        if is_tree && !were_apart {
            return Some(ListFault::AtRow(row));
        }
    }
    (components.count > 1).then_some(ListFault::Whole)
}

/// Takes away the vertices that no edge leads to, for as long as there are any.
fn has_cycle(rows: &[usize], ends: [&Vec<i64>; 2]) -> bool {
    let mut labels: Vec<i64> =
        rows.iter().flat_map(|row| ends.map(|column| column[*row])).collect();
    labels.sort_unstable();
    labels.dedup();

    let mut successors = vec![Vec::new(); labels.len()];
    let mut incoming = vec![0_usize; labels.len()];
    for row in rows {
        let [from, to] = ends.map(|column| labels.partition_point(|label| *label < column[*row]));
        successors[from].push(to);
        incoming[to] += 1;
    }
    let mut free: Vec<usize> = (0..labels.len()).filter(|vertex| incoming[*vertex] == 0).collect();
    while let Some(vertex) = free.pop() {
        for &next in &successors[vertex] {
            incoming[next] -= 1;
            if incoming[next] == 0 {
                free.push(next);
            }
        }
    }
    incoming.iter().any(|count| *count > 0)
}
