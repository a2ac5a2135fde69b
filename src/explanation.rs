//! Why an answer is right, as plain data that the terminal and the pages both draw.

use serde::{Deserialize, Serialize};

/// Always small: whoever builds one summarises a large input first.
pub type Explanation = Vec<Block>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Block {
    /// A paragraph, wrapped by the renderer.
    Text { text: String },
    /// Short lines that belong together.
    List { items: Vec<String> },
    /// A Chomp bar. `marks` are (row, column) cells, counted from 0, labelled a, b, c... in order.
    Bar { rows: Vec<usize>, marks: Vec<(usize, usize)> },
    /// Domino stones in the order of laying.
    Layout { stones: Vec<LaidStone> },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct LaidStone {
    /// The number by which the stone attaches; for the first stone, either.
    pub near: u64,
    pub far: u64,
    /// The index of the earlier stone that it attaches to; `None` for the first.
    pub parent: Option<usize>,
}

/// The largest figures that renderers draw in full.
pub const MAX_BAR_ROWS: usize = 24;
pub const MAX_BAR_COLUMNS: usize = 32;
pub const MAX_LAID_STONES: usize = 60;

impl Block {
    pub fn text(text: impl Into<String>) -> Self {
        Self::Text { text: text.into() }
    }
}

/// The letter of the mark on a bar's cell, if it has one.
pub fn mark_at(marks: &[(usize, usize)], row: usize, column: usize) -> Option<char> {
    ('a'..='z').zip(marks).find(|(_, mark)| **mark == (row, column)).map(|(letter, _)| letter)
}

/// For each stone that is drawn, those that attach to it. Only an earlier stone can be a parent.
pub fn children(stones: &[LaidStone]) -> Vec<Vec<usize>> {
    let mut children = vec![Vec::new(); stones.len().min(MAX_LAID_STONES)];
    for (index, stone) in stones.iter().enumerate().take(MAX_LAID_STONES) {
        if let Some(parent) = stone.parent.filter(|&parent| parent < index) {
            children[parent].push(index);
        }
    }
    children
}
