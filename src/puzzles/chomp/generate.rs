//! The 100 tests of a seed.
//!
//! Few large positions are P, so half of each group is drawn from the P-positions, and the other
//! half are near misses of them. Draws index the lexicographic list of P-positions, which is a fact
//! of the game: no change to a solver can change a test.

use std::collections::HashSet;

use anyhow::{Context, Result};

use super::parse::LONGEST_ROW;
use super::position::Outcome::{self, N, P};
use super::position::Position;
use super::survey::{Survey, survey};
use crate::puzzles::{Budget, GeneratedTest, TestGroup};
use crate::rng::Rng;

pub const GROUPS: [TestGroup; 5] = [
    TestGroup { name: "tiny", tests: 20 },
    TestGroup { name: "small", tests: 30 },
    TestGroup { name: "medium", tests: 20 },
    TestGroup { name: "thin", tests: 15 },
    TestGroup { name: "large", tests: 15 },
];

pub const TINY_CELLS: usize = 12;
pub const LARGEST_SIDE: usize = 14;
/// The longest side of three rows, three columns or a hook.
pub const THIN_LENGTH: usize = 500;

pub fn tests(seed: u64) -> Result<Vec<GeneratedTest>> {
    draw_tests(&pools()?, seed)
}

/// What each group draws from, whatever the seed.
fn pools() -> Result<[Pool; 5]> {
    Ok([
        Pool::new(8, 8, |position| position.cells() <= TINY_CELLS)?,
        Pool::new(8, 8, |position| position.cells() >= 28)?,
        Pool::new(11, 11, |position| position.cells() >= 72)?,
        Pool::new(3, THIN_LENGTH, |position| position.width() >= 400 && position.row(2) >= 100)?,
        Pool::new(LARGEST_SIDE, LARGEST_SIDE, |position| position.cells() >= 138)?,
    ])
}

fn draw_tests(pools: &[Pool; 5], seed: u64) -> Result<Vec<GeneratedTest>> {
    let fillers: [fn(&mut Group) -> Result<()>; 5] = [
        fill_tiny,
        |small| small.add_drawn(15, 15),
        |medium| medium.add_drawn(10, 10),
        fill_thin,
        |large| large.add_drawn(8, 7),
    ];
    let mut used = HashSet::new();
    let mut tests = Vec::new();
    for ((TestGroup { name, .. }, pool), fill) in GROUPS.iter().zip(pools).zip(fillers) {
        let rng = Rng::new(seed, &format!("chomp/{name}"));
        let mut group = Group { rng, pool, used: &mut used, tests: Vec::new() };
        fill(&mut group).with_context(|| format!("cannot fill the group `{name}`"))?;
        group.rng.shuffle(&mut group.tests);
        tests.append(&mut group.tests);
    }
    Ok(tests)
}

fn fill_tiny(group: &mut Group) -> Result<()> {
    group.add(Position::default(), 2, N);
    group.add(Position::new([1]), 0, P);
    for zeros in [0, 0, 0, 0, 0, 0, 0, 1, 3] {
        for outcome in [P, N] {
            let position = group.draw(outcome)?;
            group.add(position, zeros, outcome);
        }
    }
    Ok(())
}

fn fill_thin(group: &mut Group) -> Result<()> {
    group.add_drawn(3, 3)?;
    for outcome in [P, P, N, N] {
        let position = group.draw(outcome)?;
        group.add(position.transposed(), 0, outcome);
    }
    for (overhang, outcome) in [(1, P), (0, N), (3, N)] {
        let width = group.rng.between(LONGEST_ROW / 2, LONGEST_ROW);
        group.add(Position::new([width, width - overhang]), 0, outcome);
    }
    for (overhang, outcome) in [(0, P), (2, N)] {
        let width = group.rng.between(THIN_LENGTH / 2, THIN_LENGTH);
        group.add(Position::hook(width - overhang, width), 0, outcome);
    }
    Ok(())
}

/// The positions in a box that are fit for a group.
struct Pool {
    survey: Survey,
    is_fit: fn(&Position) -> bool,
    p_positions: Vec<Position>,
}

impl Pool {
    fn new(rows: usize, columns: usize, is_fit: fn(&Position) -> bool) -> Result<Self> {
        let survey = survey(rows, columns, &Budget::default(), &|_| ())?;
        let p_positions = survey.positions().filter(is_fit).collect();
        Ok(Self { survey, is_fit, p_positions })
    }

    fn try_draw(&self, rng: &mut Rng, outcome: Outcome) -> Option<Position> {
        let source = self.p_positions.get(rng.below(self.p_positions.len()))?;
        if outcome == P {
            return Some(source.clone());
        }
        // Two steps keep the parity of the cell count. Equal sides would give an N away.
        let miss = nudged(&nudged(source, rng), rng);
        let is_subtle = miss.width() != miss.height() && (self.is_fit)(&miss);
        (is_subtle && self.survey.proves_n(&miss)).then_some(miss)
    }
}

/// `position` with one cell more or fewer.
pub fn nudged(position: &Position, rng: &mut Rng) -> Position {
    let mut rows = position.rows().to_vec();
    rows.push(0);
    loop {
        let row = rng.below(rows.len());
        if rng.one_in(2) {
            if row == 0 || rows[row] < rows[row - 1] {
                rows[row] += 1;
                return Position::new(rows);
            }
        } else if rows[row] > position.row(row + 1) {
            rows[row] -= 1;
            return Position::new(rows);
        }
    }
}

struct Group<'a> {
    rng: Rng,
    pool: &'a Pool,
    /// Shared by all groups, so that no position comes twice.
    used: &'a mut HashSet<Position>,
    tests: Vec<GeneratedTest>,
}

impl Group<'_> {
    fn add(&mut self, position: Position, zeros: usize, outcome: Outcome) {
        let answer = outcome.line().to_owned();
        self.tests.push(GeneratedTest { input: position.line(zeros), answer });
        self.used.insert(position);
    }

    fn add_drawn(&mut self, p_count: usize, n_count: usize) -> Result<()> {
        for outcome in std::iter::repeat_n(P, p_count).chain(std::iter::repeat_n(N, n_count)) {
            let position = self.draw(outcome)?;
            self.add(position, 0, outcome);
        }
        Ok(())
    }

    /// A position that is new even as a mirror image.
    fn draw(&mut self, outcome: Outcome) -> Result<Position> {
        let is_new = |position: &Position| {
            !self.used.contains(position) && !self.used.contains(&position.transposed())
        };
        let mut draws = (0..100_000).filter_map(|_| self.pool.try_draw(&mut self.rng, outcome));
        draws.find(is_new).context("too few positions are fit for it")
    }
}

#[cfg(test)]
mod tests {
    use sha2::{Digest, Sha256};

    use super::*;
    use crate::puzzles::Puzzle;
    use crate::puzzles::chomp::search_space::is_within_limits;
    use crate::puzzles::chomp::{Chomp, parse};

    fn position(test: &GeneratedTest) -> Position {
        let [query] = <[_; 1]>::try_from(parse::queries(&test.input).unwrap()).unwrap();
        assert_eq!(query.tidy(), test.input);
        query.position
    }

    fn fits(group: &str, position: &Position) -> bool {
        let side = position.height().max(position.width());
        match group {
            "tiny" => position.cells() <= 12,
            "small" => side <= 8,
            "medium" => (9..=11).contains(&side),
            "large" => (12..=14).contains(&side),
            _ => side > 14 && is_within_limits(position),
        }
    }

    /// A change here breaks the promise that a seed's inputs are the same in every release.
    #[test]
    fn inputs_are_pinned() {
        let pools = pools().unwrap();
        let hashes = [1, 2, u64::MAX].map(|seed| {
            let inputs: String =
                draw_tests(&pools, seed).unwrap().into_iter().map(|test| test.input).collect();
            Sha256::digest(inputs)[..16]
                .iter()
                .map(|byte| format!("{byte:02x}"))
                .collect::<String>()
        });
        assert_eq!(
            hashes,
            [
                "3fb6f97cf53f96fb653c029b2a903726",
                "caa9d891faf60be48a0002ff4390d094",
                "9d1513036a4e98f5e9300375352c3d2a"
            ]
        );
    }

    #[test]
    #[ignore = "slow without optimisation; .ci/run runs it"]
    fn every_seed_gives_valid_distinct_and_balanced_tests() {
        let pools = pools().unwrap();
        for seed in 0..500 {
            let tests = draw_tests(&pools, seed).unwrap();
            assert_eq!(tests.iter().map(position).collect::<HashSet<_>>().len(), 100);
            let mut rest = &tests[..];
            for (group, expected_p) in GROUPS.iter().zip([10, 15, 10, 7, 8]) {
                let members = rest.split_off(..group.tests).unwrap();
                assert!(
                    members.iter().all(|test| fits(group.name, &position(test))),
                    "seed {seed}"
                );
                assert_eq!(members.iter().filter(|test| test.answer == "P\n").count(), expected_p);
            }
            assert!(rest.is_empty());
            assert!(
                ["0 0 0\n", "1\n"]
                    .iter()
                    .all(|edge| tests[..20].iter().any(|test| test.input == *edge))
            );
        }
    }

    #[test]
    #[ignore = "slow without optimisation; .ci/run runs it"]
    fn answers_agree_with_the_solver() {
        let pools = pools().unwrap();
        let tests = (0..10).flat_map(|seed| draw_tests(&pools, seed).unwrap());
        let (input, answer): (String, String) = tests.map(|test| (test.input, test.answer)).unzip();
        assert_eq!(Chomp.solve(&input, &Budget::default()), Ok(answer));
    }

    #[test]
    #[ignore = "slow without optimisation; .ci/run runs it"]
    fn no_simple_feature_gives_the_answer_away() {
        let pools = pools().unwrap();
        let tests: Vec<_> = (0..40).flat_map(|seed| draw_tests(&pools, seed).unwrap()).collect();
        let features: [fn(usize, &Position) -> bool; 7] = [
            |index, _| index % 2 == 0,
            |index, _| index % 10 < 5,
            |_, position| position.cells() % 2 == 0,
            |_, position| position.width() % 2 == 0,
            |_, position| position.is_tall(),
            |_, position| position.row(0) == position.row(1),
            |_, position| position.rows().last() == Some(&1),
        ];
        for (number, feature) in features.iter().enumerate() {
            let is_right = |&(index, test): &(usize, &GeneratedTest)| {
                feature(index, &position(test)) == (test.answer == "P\n")
            };
            let percent = 100 * tests.iter().enumerate().filter(is_right).count() / tests.len();
            assert!((40..60).contains(&percent), "feature {number} scores {percent}");
        }
    }
}
