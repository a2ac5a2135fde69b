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
use crate::puzzle::{Budget, GeneratedTest, TestGroup};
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
    let groups: [fn(&mut Group) -> Result<()>; 5] = [tiny, small, medium, thin, large];
    let mut used = HashSet::new();
    let mut tests = Vec::new();
    for (TestGroup { name, .. }, fill) in GROUPS.iter().zip(groups) {
        let rng = Rng::new(seed, &format!("chomp/{name}"));
        let mut group = Group { rng, used: &mut used, tests: Vec::new() };
        fill(&mut group).with_context(|| format!("cannot fill the group `{name}`"))?;
        group.rng.shuffle(&mut group.tests);
        tests.append(&mut group.tests);
    }
    Ok(tests)
}

fn tiny(group: &mut Group) -> Result<()> {
    group.add(Position::default(), 2, N);
    group.add(Position::new([1]), 0, P);
    let pool = Pool::new(8, 8, |position| position.cells() <= TINY_CELLS)?;
    for zeros in [0, 0, 0, 0, 0, 0, 0, 1, 3] {
        for outcome in [P, N] {
            let position = group.draw(&pool, outcome)?;
            group.add(position, zeros, outcome);
        }
    }
    Ok(())
}

fn small(group: &mut Group) -> Result<()> {
    group.add_drawn(&Pool::new(8, 8, |position| position.cells() >= 28)?, 15, 15)
}

fn medium(group: &mut Group) -> Result<()> {
    group.add_drawn(&Pool::new(11, 11, |position| position.cells() >= 72)?, 10, 10)
}

fn thin(group: &mut Group) -> Result<()> {
    let is_long = |position: &Position| position.width() >= 400 && position.row(2) >= 100;
    let three_rows = Pool::new(3, THIN_LENGTH, is_long)?;
    group.add_drawn(&three_rows, 3, 3)?;
    for outcome in [P, P, N, N] {
        let position = group.draw(&three_rows, outcome)?;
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

fn large(group: &mut Group) -> Result<()> {
    let pool = Pool::new(LARGEST_SIDE, LARGEST_SIDE, |position| position.cells() >= 138)?;
    group.add_drawn(&pool, 8, 7)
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

    fn add_drawn(&mut self, pool: &Pool, p_count: usize, n_count: usize) -> Result<()> {
        for outcome in std::iter::repeat_n(P, p_count).chain(std::iter::repeat_n(N, n_count)) {
            let position = self.draw(pool, outcome)?;
            self.add(position, 0, outcome);
        }
        Ok(())
    }

    /// A position that is new even as a mirror image.
    fn draw(&mut self, pool: &Pool, outcome: Outcome) -> Result<Position> {
        let is_new = |position: &Position| {
            !self.used.contains(position) && !self.used.contains(&position.transposed())
        };
        let mut draws = (0..100_000).filter_map(|_| pool.try_draw(&mut self.rng, outcome));
        draws.find(is_new).context("too few positions are fit for it")
    }
}
