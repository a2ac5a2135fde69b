//! Explanations as text drawings.

use super::screen::{BAD, DIM, GOOD, PLAIN, Screen, WIDTH};
use crate::explanation::{self, Block, LaidStone, MAX_BAR_COLUMNS, MAX_BAR_ROWS};
use crate::text;

impl Screen {
    pub fn explanation(&mut self, indent: usize, blocks: &[Block]) {
        for (index, block) in blocks.iter().enumerate() {
            if index == 0 || matches!(block, Block::Text { .. }) {
                self.gap();
            }
            match block {
                Block::Text { text } => self.paragraph(indent, PLAIN, text),
                Block::List { items } => items
                    .iter()
                    .for_each(|item| self.hanging(indent + 2, indent + 2, indent + 4, PLAIN, item)),
                Block::Bar { rows, marks } => self.bar(indent + 2, rows, marks),
                Block::Layout { stones } if !stones.is_empty() => {
                    let prefix = " ".repeat(indent + 2);
                    self.branch(stones, &explanation::children(stones), 0, &prefix, &prefix);
                }
                Block::Layout { .. } => {}
            }
        }
    }

    fn bar(&mut self, indent: usize, rows: &[usize], marks: &[(usize, usize)]) {
        for (row, &length) in rows.iter().enumerate().take(MAX_BAR_ROWS) {
            self.plain(&" ".repeat(indent));
            for column in 0..length.min(MAX_BAR_COLUMNS) {
                match explanation::mark_at(marks, row, column) {
                    Some(letter) => self.styled(GOOD.bold(), &letter.to_string()),
                    None if (row, column) == (0, 0) => self.styled(BAD, "*"),
                    None => self.styled(DIM, "#"),
                };
                self.plain(" ");
            }
            self.end_line();
        }
    }

    /// A run of stones with one neighbour each stays on one line; a fork opens a line for each arm.
    fn branch(
        &mut self,
        stones: &[LaidStone],
        children: &[Vec<usize>],
        mut at: usize,
        lead: &str,
        prefix: &str,
    ) {
        let shown = |at: usize| format!("[{}|{}]", stones[at].near, stones[at].far);
        let mut line = format!("{lead}{}", shown(at));
        while let (&[next], 1..) = (&children[at][..], at) {
            if text::width(&line) + shown(next).len() + 2 > WIDTH {
                self.plain(&line).plain("─").end_line();
                line = prefix.to_owned();
            }
            line += &format!("─{}", shown(next));
            at = next;
        }
        self.plain(&text::one_line(line, WIDTH)).end_line();
        for (place, &child) in children[at].iter().enumerate() {
            let (fork, below) = if place + 1 == children[at].len() {
                ("└─", "   ")
            } else {
                ("├─", "│  ")
            };
            let lead = format!("{prefix}{fork} on {}: ", stones[child].near);
            self.branch(stones, children, child, &lead, &format!("{prefix}{below}"));
        }
    }
}
