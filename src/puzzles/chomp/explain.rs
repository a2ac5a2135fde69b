//! Proofs of an outcome: the winning bites of an N-position, the replies in a P-position.

use super::closed_form::{self, ClosedForm};
use super::cost::Cost;
use super::parse::Query;
use super::position::{Bite, Outcome, Position};
use super::ranking::Ranking;
use super::solve;
use crate::explanation::{Block, Explanation, MAX_BAR_COLUMNS, MAX_BAR_ROWS};
use crate::puzzles::{Budget, SolveError};
use crate::text;

const MOST_POSITIONS: usize = 10;
/// A P-position with no more moves than this has all of them answered.
const ALL_REPLIES: usize = 24;
const SOME_REPLIES: usize = 12;
/// The bar has a letter for each.
const MOST_MARKS: usize = 26;

pub fn explain(queries: &[Query], budget: &Budget) -> Result<Explanation, SolveError> {
    let (shown, others) = queries.split_at(queries.len().min(MOST_POSITIONS));
    let mut blocks = Vec::new();
    for query in shown {
        blocks.extend(explain_one(query, budget)?);
    }
    if !others.is_empty() {
        let others = text::count(others.len(), "more position");
        blocks.push(Block::text(format!("Not explained: {others}.")));
    }
    Ok(blocks)
}

fn explain_one(query: &Query, budget: &Budget) -> Result<Explanation, SolveError> {
    let position = &query.position;
    let name = brief(position);
    let settled = closed_form::settle(&position.laid_flat());
    if let Some((form @ ClosedForm::Empty, _)) = settled {
        return Ok(vec![Block::text(format!("The empty bar is N. {}", form.reason()))]);
    }
    if position.cells() == 1 {
        let claim = "1 is P: the player to move must take the last cell.";
        return Ok(vec![Block::text(claim), Block::Bar { rows: vec![1], marks: Vec::new() }]);
    }
    let subject = format!("the position on line {}", query.line);
    match (prove(position, &subject, budget), settled) {
        (Ok(Proof::Wins(bites)), _) => Ok(winning(position, &bites)),
        (Ok(Proof::Replies(replies)), _) => Ok(losing(position, &replies)),
        (Err(_), Some((form, outcome))) => {
            let reason = form.reason();
            let claim =
                format!("{name} is {outcome:?}. {reason} Listing the bites exceeds the budget.");
            Ok([Block::text(claim)].into_iter().chain(bar(position, &[])).collect())
        }
        (Err(refusal), None) => Err(refusal),
    }
}

fn winning(position: &Position, bites: &[Bite]) -> Explanation {
    let (name, count) = (brief(position), text::count(bites.len(), "winning bite"));
    let claim = format!("{name} is N: the player to move has {count}.");
    let bites = &bites[..bites.len().min(MOST_MARKS)];
    let bar = bar(position, bites);
    let items = bites.iter().zip('a'..).map(|(&bite, letter)| {
        let label = if bar.is_some() { format!("{letter}: ") } else { String::new() };
        let (row, column, left) = (bite.row + 1, bite.column + 1, brief(&position.after(bite)));
        format!("{label}row {row}, column {column} leaves {left}, which is P")
    });
    let list = Block::List { items: items.collect() };
    [Block::text(claim)].into_iter().chain(bar).chain([list]).collect()
}

fn losing(position: &Position, replies: &[(Bite, Bite)]) -> Explanation {
    let claim = format!(
        "{} is P: taking (1,1) loses at once, and every other bite, given as (row,column), has a \
         reply that leaves a P-position.",
        brief(position)
    );
    let cell = |bite: Bite| format!("({},{})", bite.row + 1, bite.column + 1);
    let line = |&(bite, reply): &(Bite, Bite)| {
        let left = brief(&position.after(bite).after(reply));
        format!("{} is answered by {}, leaving {left}", cell(bite), cell(reply))
    };
    let mut items: Vec<String> = replies.iter().map(line).collect();
    match position.cells() - 1 - replies.len() {
        0 => {}
        others => items.push(format!("… and {}", text::count(others, "more bite"))),
    }
    let list = Block::List { items };
    [Block::text(claim)].into_iter().chain(bar(position, &[])).chain([list]).collect()
}

fn bar(position: &Position, marked: &[Bite]) -> Option<Block> {
    let fits = position.height() <= MAX_BAR_ROWS && position.width() <= MAX_BAR_COLUMNS;
    let marks = marked.iter().map(|bite| (bite.row, bite.column)).collect();
    fits.then(|| Block::Bar { rows: position.rows().to_vec(), marks })
}

/// The row lengths; in a tall position, runs of equal rows are counted.
fn brief(position: &Position) -> String {
    if position.height() <= MAX_BAR_ROWS {
        return position.to_string();
    }
    let runs = position.rows().chunk_by(|a, b| a == b).map(|run| match run {
        [length] => length.to_string(),
        _ => format!("{} ({} times)", run[0], run.len()),
    });
    text::one_line(runs.collect::<Vec<_>>().join(" "), 120)
}

enum Proof {
    /// Every winning bite, in reading order.
    Wins(Vec<Bite>),
    /// Bites, each with a winning reply.
    Replies(Vec<(Bite, Bite)>),
}

fn prove(position: &Position, subject: &str, budget: &Budget) -> Result<Proof, SolveError> {
    let tried = sample_of_bites(position);
    let upright = |bite: Bite| if position.is_tall() { bite.transposed() } else { bite };
    let flat = position.laid_flat();
    let mut asked = vec![flat.clone()];
    asked.extend(tried.iter().map(|&bite| flat.after(upright(bite))));

    let mut wins = winning_bites(&asked, subject, budget)?;
    for bites in &mut wins {
        bites.iter_mut().for_each(|bite| *bite = upright(*bite));
        bites.sort_unstable();
    }
    let own = wins.remove(0);
    if !own.is_empty() {
        return Ok(Proof::Wins(own));
    }
    let replies = tried.into_iter().zip(wins);
    Ok(Proof::Replies(replies.filter_map(|(bite, wins)| Some((bite, *wins.first()?))).collect()))
}

/// The bites that do not lose at once: all, or some spread evenly over the bar.
fn sample_of_bites(position: &Position) -> Vec<Bite> {
    let bites = position.cells().saturating_sub(1);
    let count = if bites <= ALL_REPLIES { bites } else { SOME_REPLIES };
    let nth = |index: usize| {
        let mut bite = Bite { row: 0, column: index };
        while bite.column >= position.row(bite.row) {
            bite = Bite { row: bite.row + 1, column: bite.column - position.row(bite.row) };
        }
        bite
    };
    (0..count).map(|step| nth(1 + bites / count * step)).collect()
}

/// The winning bites of each position. The first is flat and holds the others.
fn winning_bites(
    positions: &[Position],
    subject: &str,
    budget: &Budget,
) -> Result<Vec<Vec<Bite>>, SolveError> {
    if positions[0].is_hook() || positions[0].height() <= 2 {
        return Ok(positions.iter().map(winning_bites_by_theorem).collect());
    }
    // A first row that is too long to be P has the same winning bites however long it is.
    let longest = closed_form::longest_losing_first_row(&positions[0]).saturating_add(1);
    let trimmed: Vec<Position> =
        positions.iter().map(|position| position.after(Bite { row: 0, column: longest })).collect();
    let cost = Cost::of_sweep(&trimmed[0]);
    cost.admit(subject, budget)?;

    let ranking = Ranking::new(&trimmed[0]);
    let (mut moves, mut ranks) = (Vec::new(), Vec::new());
    for (index, position) in trimmed.iter().enumerate() {
        ranking.moves(0, position, |bite, rank| {
            moves.push((index, bite));
            ranks.push(rank);
        });
    }
    let mut wins = vec![Vec::new(); positions.len()];
    for ((index, bite), left) in moves.into_iter().zip(solve::look_up(&ranking, &cost, &ranks)?) {
        if left == Outcome::P {
            wins[index].push(bite);
        }
    }
    Ok(wins)
}

/// For a hook or two rows, where a winning bite evens the arms or leaves a step of one.
fn winning_bites_by_theorem(position: &Position) -> Vec<Bite> {
    let (height, width, second) = (position.height(), position.width(), position.row(1));
    let candidates = if position.is_hook() {
        [(0, height), (width, 0)]
    } else {
        [(0, second + 1), (1, width - 1)]
    };
    let bites = candidates.into_iter().map(|(row, column)| Bite { row, column });
    bites.filter(|bite| bite.column < position.row(bite.row)).collect()
}

#[cfg(test)]
mod tests;
