//! Answers a batch: by theorem where one applies, and the rest from as few tables as pays.

use super::closed_form;
use super::cost::Cost;
use super::parse::Query;
use super::position::{Outcome, Position};
use super::ranking::Ranking;
use super::sweep;
use crate::puzzles::{Budget, SolveError};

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

    let tables = plan(&open, f64::INFINITY, budget)?.expect("any plan beats an endless one");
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzles::chomp::brute_force::{BruteForce, random_position};
    use crate::puzzles::chomp::{parse, position, survey};
    use crate::rng::Rng;

    fn solve(positions: &[Position], budget: &Budget) -> Result<Vec<Outcome>, SolveError> {
        let input: String = positions.iter().map(|position| position.line(0)).collect();
        outcomes(&parse::queries(&input)?, budget)
    }

    fn refusal(positions: &[Position], budget: &Budget) -> String {
        solve(positions, budget).unwrap_err().to_string()
    }

    #[test]
    fn every_small_position_agrees_with_brute_force() {
        let positions: Vec<Position> = (0..=28).flat_map(position::with_cells).collect();
        let mut brute_force = BruteForce::default();
        for (position, outcome) in
            positions.iter().zip(solve(&positions, &Budget::default()).unwrap())
        {
            assert_eq!(outcome, brute_force.outcome(position), "{position}");
        }
    }

    #[test]
    #[ignore = "slow without optimisation; .ci/run runs it"]
    fn random_batches_agree_with_brute_force() {
        let mut rng = Rng::new(0, "batches");
        let mut brute_force = BruteForce::default();
        for _ in 0..100 {
            let mut batch = Vec::new();
            for _ in 0..rng.between(1, 3) {
                let (height, width) = [(9, 9), (3, 40), (40, 3), (5, 16)][rng.below(4)];
                let position = random_position(&mut rng, height, width);
                // Chance alone would seldom give a P-position.
                let wins = brute_force.winning_bites(position.rows());
                batch.extend(
                    wins.iter()
                        .map(|&(row, column)| position.after(position::Bite { row, column })),
                );
                batch.push(position);
            }
            let expected: Vec<Outcome> =
                batch.iter().map(|position| brute_force.outcome(position)).collect();
            assert_eq!(solve(&batch, &Budget::default()).unwrap(), expected, "{batch:?}");
        }
    }

    #[test]
    fn theorems_need_no_budget() {
        const LONG: usize = 1_000_000_000;
        let positions = [
            Position::new([LONG, LONG - 1]),
            Position::hook(5000, 5000),
            Position::new([LONG, LONG - 1]).after(position::Bite { row: 1, column: 7 }),
            Position::rectangle(100, LONG),
            Position::new([LONG, 9, 9, 4]),
        ];
        let outcomes = solve(&positions, &Budget { memory_mib: 0, work: 0.0 }).unwrap();
        assert_eq!(outcomes, [Outcome::P, Outcome::P, Outcome::N, Outcome::N, Outcome::N]);
    }

    #[test]
    #[ignore = "slow without optimisation; .ci/run runs it"]
    fn a_large_batch_takes_the_budget_of_one_table() {
        let mut rng = Rng::new(0, "large batch");
        let survey = survey(12, 12, &Budget::default(), &|_| ()).unwrap();
        let mut positions: Vec<Position> = survey.positions().collect();
        positions.resize_with(200_000, || random_position(&mut rng, 12, 12));
        let work = Cost::of_sweep(&Position::rectangle(12, 12)).steps / 1e9;
        let outcomes = solve(&positions, &Budget { work, ..Budget::default() }).unwrap();
        for (position, outcome) in positions.iter().zip(outcomes) {
            assert_eq!(outcome == Outcome::N, survey.proves_n(position), "{position}");
        }
    }

    #[test]
    fn a_square_and_a_strip_do_not_share_a_table() {
        let square = Position::new([14, 14, 14, 14, 14, 14, 14, 14, 14, 14, 4, 4]);
        let strip = Position::new([481, 322, 254]);
        let budget = Budget { memory_mib: 16, work: 1.0 };
        assert!(!Cost::of_sweep(&Position::union([&square, &strip])).fits(&budget));
        let apart = [&square, &strip].map(|one| solve(std::slice::from_ref(one), &budget).unwrap());
        assert_eq!(solve(&[square, strip], &budget).unwrap(), apart.concat());
    }

    #[test]
    fn a_refusal_names_the_line_and_flags_that_suffice() {
        let positions = [Position::new([1]), Position::new([12, 12, 12, 12, 12, 12, 12, 12, 9, 3])];
        assert_eq!(
            refusal(&positions, &Budget { memory_mib: 0, work: 0.0 }),
            "the position on line 2 needs about 1 MiB and 1 billion steps; allow that with --max-memory 1 --max-work 1"
        );
        assert!(
            refusal(&positions, &Budget { memory_mib: 1, work: 0.0 })
                .ends_with("with --max-work 1")
        );
        assert!(solve(&positions, &Budget { memory_mib: 1, work: 1.0 }).is_ok());
    }

    #[test]
    fn vast_positions_are_refused_under_any_budget() {
        let budget = Budget { memory_mib: u64::MAX, work: f64::INFINITY };
        for (height, width) in [(3, 1_000_000_000), (60, 61), (2000, 2001), (100_000, 1_000_000)] {
            let position = Position::rectangle(height, width)
                .after(position::Bite { row: 2, column: width - 1 });
            assert!(refusal(&[position], &budget).contains("needs at least"), "{height}x{width}");
        }
    }
}
