//! What the builder must know of each field. It is worked out once for a spec.

use crate::spec::Spec;
use crate::spec::bounds::{Bound, LOOKAHEAD, Side};
use crate::spec::layout::{FieldId, RepeatId};
use crate::spec::rule::{Clause, Comparison, Condition, Expr, ListRule, Operator, Total};

pub struct Column<'a> {
    pub field: FieldId,
    /// Among the fields of its row.
    pub position: usize,
    pub is_size: bool,
    /// It counts cases or rows that have sizes of their own.
    pub counts_cases: bool,
    pub counts_edges: bool,
    /// Of a count.
    pub is_exponent: bool,
    /// It is in a list, and a value outside the list bounds it, as in `1 <= p <= n`.
    pub is_position: bool,
    /// An earlier column whose values it may repeat, as queries repeat the data.
    pub source: Option<FieldId>,
    /// Those that depend on the values that its row has by then.
    pub row_bounds: Vec<Bound>,
    /// Those of a row that can be checked once this field has its value, apart from its bounds.
    pub conditions: Vec<&'a Condition>,
    /// Its values leave this remainder when they are divided by the first number.
    pub step: Option<(i64, i64)>,
    /// The rules about its list, if it is the last field that they name.
    pub list_rules: Vec<(ListRule, &'a [FieldId])>,
    /// The totals that are complete with it, and what they are compared with.
    pub totals: Vec<(&'a Total, Comparison, &'a Expr)>,
    /// The other end, if it is the first end of an edge.
    pub edge_to: Option<FieldId>,
    pub counted: Vec<RepeatId>,
}

/// In the order in which they get their values: the outer fields first. A field that follows from a
/// total, as in `k == sum(a)`, comes after all that.
pub fn columns(spec: &Spec) -> Vec<Column<'_>> {
    let mut order: Vec<FieldId> = (0..spec.fields.len()).collect();
    order.sort_by_cached_key(|field| (follows_from_total(spec, *field), spec.fields[*field].depth));
    let last_of =
        |fields: &[FieldId]| order.iter().rev().copied().find(|field| fields.contains(field));

    let mut columns = Vec::new();
    for (turn, &field) in order.iter().enumerate() {
        let repeat = spec.fields[field].repeat;
        let mut filled = order[..turn].to_vec();
        filled.retain(|other| spec.fields[*other].repeat == repeat);
        let has_own_row = |bound: &&Bound| depends_on(spec, bound, &filled, LOOKAHEAD);
        let counted = spec.counted_by(field);
        let mut column = Column {
            field,
            position: spec.fields_of(repeat).take_while(|other| *other != field).count(),
            is_size: spec.is_size(field),
            counts_cases: counted
                .iter()
                .any(|inner| spec.fields_of(*inner).any(|own| !spec.counted_by(own).is_empty())),
            counts_edges: counted
                .iter()
                .any(|inner| spec.fields_of(*inner).any(|own| other_end(spec, own).is_some())),
            is_exponent: counted
                .iter()
                .any(|inner| is_exponent(field, &spec.repeats[*inner].count)),
            is_position: spec.is_bounded_by_other(field, Side::High),
            source: source_of(spec, field, &order[..turn]),
            row_bounds: spec.bounds[field].iter().filter(has_own_row).cloned().collect(),
            conditions: Vec::new(),
            step: None,
            list_rules: spec
                .list_rules_of(field)
                .filter(|(_, fields)| last_of(fields) == Some(field))
                .collect(),
            totals: Vec::new(),
            edge_to: other_end(spec, field).filter(|other| order[turn..].contains(other)),
            counted,
        };
        for (index, clause) in spec.clauses.iter().enumerate() {
            let is_bound =
                spec.bounds[field].iter().any(|bound| bound.clause == index && bound.is_exact());
            column.add_totals(clause, |total| last_of(&total.fields()) == Some(field));
            if last_of(&clause.condition.mentions().all_fields()) == Some(field)
                && clause.repeat == repeat
                && !is_bound
            {
                column.add_condition(spec, clause);
            }
        }
        columns.push(column);
    }
    columns
}

impl<'a> Column<'a> {
    fn add_condition(&mut self, spec: &Spec, clause: &'a Clause) {
        let mentions = clause.condition.mentions();
        let is_incomplete =
            mentions.totals.iter().any(|total| total.fields().contains(&self.field));
        let is_own_pattern = matches!(&clause.condition, Condition::Matches(field, pattern)
            if spec.fields[*field].pattern() == Some(pattern));
        if !is_incomplete && !is_own_pattern && mentions.lists.is_empty() {
            self.conditions.push(&clause.condition);
        }
        if let Condition::Compare(
            Expr::Binary(own, Operator::Modulo, step),
            Comparison::Equal,
            rest,
        ) = &clause.condition
            && let (Expr::Field(_), Expr::Number(step), Expr::Number(rest)) =
                (&**own, &**step, rest)
            && let (Ok(step @ 1..), Ok(rest)) = (step.floor().try_into(), rest.floor().try_into())
            && spec.fields[self.field].decimals() == 0
        {
            self.step = Some((step, rest));
        }
    }

    fn add_totals(&mut self, clause: &'a Clause, is_own: impl Fn(&Total) -> bool) {
        let Condition::Compare(left, comparison, right) = &clause.condition else { return };
        for (side, comparison, other) in
            [(left, *comparison, right), (right, comparison.mirrored(), left)]
        {
            if let Expr::Total(total) = side
                && is_own(total)
                && clause.repeat == total.within
            {
                self.totals.push((total, comparison, other));
            }
        }
    }
}

fn follows_from_total(spec: &Spec, field: FieldId) -> bool {
    let is_needed_inside = spec.clauses.iter().any(|clause| {
        let is_inside = clause.repeat != spec.fields[field].repeat;
        is_inside && clause.condition.mentions().all_fields().contains(&field)
    });
    let has_total =
        spec.bounds[field].iter().any(|bound| !bound.limit.mentions().totals.is_empty());
    has_total && !is_needed_inside && spec.counted_by(field).is_empty()
}

/// Directly, or through the bounds of its own fields.
fn depends_on(spec: &Spec, bound: &Bound, fields: &[FieldId], lookahead: usize) -> bool {
    let mentions = bound.limit.mentions();
    let leads_there = |other: &FieldId| {
        let is_link = |next: &Bound| depends_on(spec, next, fields, lookahead - 1);
        fields.contains(other) || (lookahead > 0 && spec.bounds[*other].iter().any(is_link))
    };
    bound.is_exact() && (!mentions.totals.is_empty() || mentions.fields.iter().any(leads_there))
}

fn source_of(spec: &Spec, id: FieldId, earlier: &[FieldId]) -> Option<FieldId> {
    let field = &spec.fields[id];
    let mut lists = earlier.iter().copied().filter(|other| spec.fields[*other].depth > 0);
    if field.is_word() {
        let words = Vec::from_iter(lists.filter(|other| spec.fields[*other].is_word()));
        let alike = words.iter().find(|other| {
            let other = &spec.fields[**other];
            other.pattern() == field.pattern() && other.repeat != field.repeat
        });
        return alike.or(words.first()).copied();
    }
    let is_value = |id: FieldId| spec.fields[id].is_number() && !spec.is_size(id);
    lists.find(|other| is_value(id) && is_value(*other) && spec.ranges[id] == spec.ranges[*other])
}

/// As `n` is in `2^n`.
fn is_exponent(field: FieldId, count: &Expr) -> bool {
    match count {
        Expr::Binary(_, Operator::Power, exponent) => exponent.mentions().fields.contains(&field),
        Expr::Binary(left, _, right) => is_exponent(field, left) || is_exponent(field, right),
        _ => false,
    }
}

fn other_end(spec: &Spec, field: FieldId) -> Option<FieldId> {
    let (_, ends) = spec.list_rules_of(field).find(|(rule, _)| rule.is_about_graph())?;
    let is_plain = ends.iter().all(|end| spec.fields[*end].only_in.is_none());
    ends.iter().copied().find(|end| *end != field && is_plain)
}
