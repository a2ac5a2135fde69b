//! The inputs that `stress` tries, one position each.

use std::collections::HashSet;

use super::Chomp;
use super::generate::{LARGEST_SIDE, THIN_LENGTH, TINY_CELLS, nudged};
use super::parse::{self, LONGEST_ROW};
use super::position::{self, Bite, Position};
use super::survey::Survey;
use crate::puzzles::{Budget, SearchSpace};
use crate::rng::Rng;

impl SearchSpace for Chomp {
    fn unit(&self) -> &'static str {
        "cell"
    }

    fn size(&self, input: &str) -> usize {
        let queries = parse::queries(input).unwrap_or_default();
        queries.iter().fold(0, |cells, query| cells.saturating_add(query.position.cells()))
    }

    fn trivial_size(&self) -> usize {
        TINY_CELLS
    }

    fn all_of_size(&self, size: usize) -> Box<dyn Iterator<Item = String>> {
        let written = move |zeros: usize| {
            let allowed = position::with_cells(size).filter(is_within_limits);
            let fitting = allowed.filter(move |it| it.height() + zeros <= THIN_LENGTH);
            fitting.map(move |position| position.line(zeros))
        };
        // Programs often trip over an empty row.
        Box::new(written(0).chain(written(1)))
    }

    fn random(&self, rng: &mut Rng, scale: usize) -> String {
        let scale = scale.min(100);
        let base = match rng.below(10) {
            0 => two_rows(rng, scale),
            1 => {
                let arm = rng.between(1, thin_length(scale));
                Position::hook(arm, arm)
            }
            2 => losing_inside(&Position::rectangle(3, thin_length(scale)), rng),
            3 => losing_inside(&Position::rectangle(3, thin_length(scale)), rng).transposed(),
            4 => Position::rectangle(side(rng, scale), side(rng, scale)),
            _ => losing_inside(&Position::rectangle(side(rng, scale), side(rng, scale)), rng),
        };
        let mut position = base.clone();
        if rng.one_in(2) {
            for _ in 0..rng.between(1, 2) {
                position = nudged(&position, rng);
            }
        }
        let position = if is_within_limits(&position) { position } else { base };
        let zeros = if rng.one_in(4) { rng.between(1, 3) } else { 0 };
        position.line(zeros.min(THIN_LENGTH - position.height()))
    }

    fn simpler(&self, input: &str) -> Box<dyn Iterator<Item = String>> {
        let queries = parse::queries(input).unwrap_or_default();
        let [query] = &queries[..] else {
            return Box::new(queries.into_iter().map(|query| query.tidy()));
        };
        let position = &query.position;
        let zeros = query.zeros();
        let mut smaller = losing_parts(position);
        smaller.extend(thinned(position));
        smaller.sort_by_key(Position::cells);
        let mut seen = HashSet::from([position.clone()]);
        smaller.retain(|part| seen.insert(part.clone()));

        let fewer_zeros: Vec<String> =
            (0..zeros.min(2)).map(|zeros| position.line(zeros)).collect();
        Box::new(
            fewer_zeros.into_iter().chain(smaller.into_iter().map(move |part| part.line(zeros))),
        )
    }
}

/// The limits of the statement. A position inside an allowed one is allowed too.
pub fn is_within_limits(position: &Position) -> bool {
    let (height, width) = (position.height(), position.width());
    let (short, long) = (height.min(width), height.max(width));
    long <= LARGEST_SIDE
        || (long <= THIN_LENGTH && (short <= 3 || position.is_hook()))
        || (height <= 2 && width <= LONGEST_ROW)
}

fn side(rng: &mut Rng, scale: usize) -> usize {
    let longest = 4 + (LARGEST_SIDE - 4) * scale / 100;
    rng.between(longest * 2 / 3, longest)
}

fn thin_length(scale: usize) -> usize {
    6 + (THIN_LENGTH - 6) * scale.pow(3) / 100_usize.pow(3)
}

fn two_rows(rng: &mut Rng, scale: usize) -> Position {
    let digits = 1 + 8 * scale.pow(2) / 100_usize.pow(2);
    let width = rng.between(1, 10_usize.pow(digits as u32));
    Position::new([width, width - 1])
}

/// The P-positions inside `shape`, unless finding them would be slow.
fn quick_survey(shape: &Position) -> Option<Survey> {
    Survey::inside(shape, "", &Budget { memory_mib: 64, work: 0.5 }, &|_| ()).ok()
}

fn losing_inside(shape: &Position, rng: &mut Rng) -> Position {
    let survey = quick_survey(shape);
    survey.and_then(|survey| survey.get(rng.below(survey.count() as usize))).unwrap_or_default()
}

/// A spread of the P-positions inside. Many bugs show only on P, which blind cuts seldom hit.
fn losing_parts(position: &Position) -> Vec<Position> {
    const SPREAD: usize = 48;
    let flat = position.laid_flat();
    // Thinning alone keeps a long hook or two long rows P.
    if flat.width() > LARGEST_SIDE && (flat.is_hook() || flat.height() <= 2) {
        return Vec::new();
    }
    let Some(survey) = quick_survey(&flat) else { return Vec::new() };
    let count = survey.count() as usize;
    let parts = (0..count).step_by(count / SPREAD + 1).filter_map(|index| survey.get(index));
    parts.map(|part| if position.is_tall() { part.transposed() } else { part }).collect()
}

/// `position` less some of its rows, some of its columns, both, or one corner cell.
fn thinned(position: &Position) -> Vec<Position> {
    let rows = position.rows();
    let halvings = |most: usize| std::iter::successors(Some(most), |&n| (n > 1).then_some(n / 2));
    let without_rows = |rows: &[usize], end: usize, count: usize| {
        Position::new(rows[..end - count].iter().chain(&rows[end..]).copied())
    };
    let without_columns = |end: usize, count: usize| {
        let cut = |&length: &usize| length - length.saturating_sub(end - count).min(count);
        Position::new(rows.iter().map(cut))
    };
    let mut parts = Vec::new();
    for row in (0..rows.len()).filter(|&row| rows[row] > position.row(row + 1)) {
        let (height, width) = (row + 1, rows[row]);
        parts.extend(halvings(height).map(|count| without_rows(rows, height, count)));
        parts.extend(halvings(width).map(|count| without_columns(width, count)));
        parts.push(position.after(Bite { row, column: width - 1 }));
    }
    for count in halvings(position.height().min(position.width())) {
        let narrowed = without_columns(position.width(), count);
        parts.push(narrowed.after(Bite { row: position.height() - count, column: 0 }));
    }
    parts
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzles::Puzzle;

    fn assert_allowed(input: &str) {
        let [query] = <[_; 1]>::try_from(parse::queries(input).unwrap()).unwrap();
        assert_eq!(query.tidy(), input);
        assert!(
            is_within_limits(&query.position) && input.split(' ').count() <= THIN_LENGTH,
            "{input}"
        );
    }

    #[test]
    fn each_size_has_every_partition_with_and_without_an_empty_row() {
        for (size, partitions) in [(0, 1), (1, 1), (5, 7), (12, 77), (16, 231)] {
            let inputs: Vec<String> = Chomp.all_of_size(size).collect();
            assert!(inputs.iter().all(|input| Chomp.size(input) == size));
            assert_eq!(
                (inputs.len(), inputs.iter().collect::<HashSet<_>>().len()),
                (2 * partitions, 2 * partitions)
            );
        }
        Chomp.all_of_size(24).for_each(|input| assert_allowed(&input));
    }

    #[test]
    fn random_inputs_are_allowed_and_often_p() {
        let mut rng = Rng::new(0, "random");
        let inputs: Vec<String> = (0..=100).map(|scale| Chomp.random(&mut rng, scale)).collect();
        inputs.iter().for_each(|input| assert_allowed(input));
        let answers = Chomp.solve(&inputs.concat(), &Budget::default()).unwrap();
        assert!((30..70).contains(&answers.matches('P').count()));
    }

    #[test]
    fn every_simpler_input_is_allowed_and_smaller() {
        let mut rng = Rng::new(0, "simpler");
        let measure = |input: &str| (Chomp.size(input), input.split(' ').count());
        let random = (0..80).map(|scale| Chomp.random(&mut rng, scale));
        for input in random.chain(["0\n", "0 0 0\n", "1000000000 999999999\n"].map(String::from)) {
            for simpler in Chomp.simpler(&input) {
                assert_allowed(&simpler);
                assert!(measure(&simpler) < measure(&input), "{input} gave {simpler}");
            }
        }
    }

    #[test]
    fn a_bug_that_shows_only_on_p_shrinks_to_a_small_input() {
        let fails = |input: &String| {
            Chomp.size(input) >= 12 && Chomp.solve(input, &Budget::default()).unwrap() == "P\n"
        };
        let hook = Position::hook(400, 400).line(0);
        for start in ["446 294 237\n", "956161211 956161210\n", "10 10 10 10 5 5 5 5 0\n", &hook] {
            let start = Some(start.to_owned()).filter(fails);
            let steps = std::iter::successors(start, |input| Chomp.simpler(input).find(fails));
            assert!(Chomp.size(&steps.last().unwrap()) <= 16);
        }
    }
}
