//! Answers a batch: by theorem where one applies, and the rest from as few tables as pays.

use super::closed_form;
use super::cost::Cost;
use super::parse::Query;
use super::position::{Outcome, Position};
use super::ranking::Ranking;
use super::sweep;
use crate::puzzle::{Budget, SolveError};

pub fn outcomes(queries: &[Query], budget: &Budget) -> Result<Vec<Outcome>, SolveError> {
    let mut outcomes = vec![Outcome::N; queries.len()];
    let mut open = Vec::new();
    for (index, query) in queries.iter().enumerate() {
        let flat = query.position.laid_flat();
        match closed_form::settle(&flat) {
            Some((_, outcome)) => outcomes[index] = outcome,
            None => open.push(Open { index, line: query.line, flat }),
        }
    }
    if open.is_empty() {
        return Ok(outcomes);
    }
    open.sort_unstable_by(|a, b| (a.flat.height(), &a.flat).cmp(&(b.flat.height(), &b.flat)));

    let tables = plan(&open, f64::INFINITY, budget)?.unwrap_or_default();
    let total = tables.iter().map(|table| table.cost).reduce(Cost::then);
    total.map_or(Ok(()), |total| total.admit("this input", budget))?;
    for Table { shape, cost, members } in tables {
        let ranking = Ranking::new(&shape);
        let ranks: Vec<usize> = members.iter().map(|member| ranking.rank(&member.flat)).collect();
        for (member, outcome) in members.iter().zip(look_up(&ranking, &cost, &ranks)?) {
            outcomes[member.index] = outcome;
        }
    }
    Ok(outcomes)
}

/// The outcomes of these ranks, from one sweep.
pub fn look_up(
    ranking: &Ranking,
    cost: &Cost,
    ranks: &[usize],
) -> Result<Vec<Outcome>, SolveError> {
    let mut rising: Vec<(usize, usize)> = ranks.iter().copied().zip(0..).collect();
    rising.sort_unstable();
    let mut waiting = rising.into_iter().peekable();
    let mut outcomes = vec![Outcome::N; ranks.len()];
    let swept = sweep::p_ranks(ranking, &|_| (), &mut |found| {
        while let Some((rank, index)) = waiting.next_if(|(rank, _)| Some(rank) <= found.last()) {
            outcomes[index] = Outcome::p_if(found.binary_search(&rank).is_ok());
        }
        Ok(())
    });
    swept.map_err(|_| cost.out_of_memory())?;
    Ok(outcomes)
}

/// A query that no theorem settles.
struct Open {
    index: usize,
    line: usize,
    flat: Position,
}

struct Table<'a> {
    shape: Position,
    cost: Cost,
    members: &'a [Open],
}

/// Tables for `members`, which are sorted by height, or `None` if they would take `to_beat` steps.
///
/// One table for all is best when they are alike, but a square and a long strip make a vast union.
fn plan<'a>(
    members: &'a [Open],
    to_beat: f64,
    budget: &Budget,
) -> Result<Option<Vec<Table<'a>>>, SolveError> {
    let shape = Position::union(members.iter().map(|member| &member.flat));
    let cost = Cost::of_sweep(&shape);
    let (first, last) = (&members[0], &members[members.len() - 1]);
    let is_indivisible = first.flat == last.flat;
    if is_indivisible {
        cost.admit(&format!("the position on line {}", first.line), budget)?;
    }
    let shared =
        (cost.fits(budget) && cost.steps < to_beat).then_some(Table { shape, cost, members });
    if !is_indivisible {
        let to_beat = shared.as_ref().map_or(to_beat, |table| table.cost.steps);
        let (low, high) = halves(members);
        if let Some(mut tables) = plan(high, to_beat, budget)? {
            let spent: f64 = tables.iter().map(|table| table.cost.steps).sum();
            if let Some(more) = plan(low, to_beat - spent, budget)? {
                tables.extend(more);
                return Ok(Some(tables));
            }
        }
    }
    Ok(shared.map(|table| vec![table]))
}

/// Splits by height while heights differ, since that is what makes a union costly.
fn halves(members: &[Open]) -> (&[Open], &[Open]) {
    let (lowest, highest) = (members[0].flat.height(), members[members.len() - 1].flat.height());
    members.split_at(if lowest == highest {
        members.len() / 2
    } else {
        members.partition_point(|member| member.flat.height() <= lowest.midpoint(highest))
    })
}
