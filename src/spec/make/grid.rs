//! Words over a few letters are often the rows of a map, with one start, one goal and a wall around
//! it. A spec cannot say so, but a validator may require it.

use super::builder::Builder;
use super::column::Column;
use super::manner::Manner;
use crate::rng::Rng;
use crate::spec::pattern::Pattern;

/// A map has no more kinds of cell.
const MOST_LETTERS: usize = 8;

#[derive(Default)]
pub struct Decoration {
    /// Each stands exactly once in a grid.
    marks: Vec<char>,
    /// The other letters.
    ground: Vec<char>,
    frame: Option<char>,
}

impl Decoration {
    pub fn random(pattern: &Pattern, rng: &mut Rng) -> Self {
        let letters = pattern.repeated_letters().unwrap_or_default();
        if !(2..=MOST_LETTERS).contains(&letters.len()) {
            return Self::default();
        }
        let (marks, ground): (Vec<char>, Vec<char>) = match rng.below(4) {
            // As in `S..#E`.
            0 => letters.iter().partition(|letter| !matches!(letter, '.' | '#')),
            1 => letters.iter().partition(|_| rng.one_in(3)),
            _ => (Vec::new(), letters.to_vec()),
        };
        if ground.is_empty() {
            return Self::default();
        }
        let frame = (ground.contains(&'#') && rng.one_in(3)).then_some('#');
        Self { marks, ground, frame }
    }

    fn apply(&self, grid: &mut [Vec<char>], rng: &mut Rng) {
        let mut inner_cells = Vec::new();
        let height = grid.len();
        for (y, row) in grid.iter_mut().enumerate() {
            let width = row.len();
            for (x, cell) in row.iter_mut().enumerate() {
                let is_outer = y == 0 || x == 0 || y + 1 == height || x + 1 == width;
                if is_outer && let Some(wall) = self.frame {
                    *cell = wall;
                    continue;
                }
                if let Some(place) = self.marks.iter().position(|mark| mark == cell) {
                    *cell = self.ground[place % self.ground.len()];
                }
                inner_cells.push((y, x));
            }
        }
        for mark in &self.marks {
            let Some(last) = inner_cells.len().checked_sub(1) else { return };
            // Opposite corners make the longest way.
            let (y, x) =
                inner_cells.remove([0, last, rng.below(last), rng.below(last)][rng.below(4)]);
            grid[y][x] = *mark;
        }
    }
}

impl Builder<'_> {
    /// Each list of the column is a grid.
    pub fn decorate_grids(&mut self, column: &Column<'_>, manner: &Manner) {
        let decoration = &manner.decoration;
        if decoration.marks.is_empty() && decoration.frame.is_none() {
            return;
        }
        for rows in Vec::from_iter(self.sample.lists(self.spec.fields[column.field].repeat)) {
            let words = &mut self.sample.words[column.field][rows];
            let mut grid = Vec::from_iter(words.iter().map(|word| word.chars().collect()));
            decoration.apply(&mut grid, self.rng);
            for (word, row) in words.iter_mut().zip(grid) {
                *word = String::from_iter(row);
            }
        }
    }
}
