//! Explanations with inline SVG.

use maud::{Markup, html};

use crate::explanation::{self, Block, LaidStone, MAX_BAR_COLUMNS, MAX_BAR_ROWS};

const SQUARE: usize = 24;
/// Between stones.
const GAP: usize = 14;

pub fn explanation(blocks: &[Block]) -> Markup {
    html! {
        @for block in blocks {
            @match block {
                Block::Text { text } => p { (text) },
                Block::List { items } => ul { @for item in items { li { (item) } } },
                Block::Bar { rows, marks } => (bar(rows, marks)),
                Block::Layout { stones } => (layout(stones)),
            }
        }
    }
}

fn figure(label: &str, width: usize, height: usize, shapes: Markup) -> Markup {
    let (width, height) = (width + 2, height + 2);
    let view = format!("-1 -1 {width} {height}");
    html! {
        .scroll {
            svg role="img" aria-label=(label) width=(width) height=(height) viewBox=(view) { (shapes) }
        }
    }
}

fn tile(x: usize, y: usize, width: usize, class: &str, label: &str) -> Markup {
    html! {
        rect class=(class) x=(x) y=(y) width=(width) height=(SQUARE) rx="3" {}
        @if !label.is_empty() { text x=(x + width / 2) y=(y + SQUARE / 2) { (label) } }
    }
}

fn bar(rows: &[usize], marks: &[(usize, usize)]) -> Markup {
    let rows: Vec<usize> =
        rows.iter().take(MAX_BAR_ROWS).map(|&length| length.min(MAX_BAR_COLUMNS)).collect();
    let square = |row: usize, column: usize| {
        let (class, label) = match explanation::mark_at(marks, row, column) {
            Some(letter) => ("marked", letter.to_string()),
            None if (row, column) == (0, 0) => ("poison", "*".to_owned()),
            None => ("", String::new()),
        };
        tile(column * SQUARE, row * SQUARE, SQUARE, class, &label)
    };
    let squares = html! {
        @for (row, &length) in rows.iter().enumerate() {
            @for column in 0..length { (square(row, column)) }
        }
    };
    figure("The bar", rows.iter().max().unwrap_or(&0) * SQUARE, rows.len() * SQUARE, squares)
}

/// Each stone stands to the right of the one that it attaches to, and a line joins the equal numbers.
fn layout(stones: &[LaidStone]) -> Markup {
    let children = explanation::children(stones);
    let digits =
        stones.iter().map(|stone| stone.near.max(stone.far).to_string().len()).max().unwrap_or(1);
    let half = SQUARE.max(digits * 8 + 8);
    let step_x = 2 * half + GAP;
    let step_y = SQUARE + GAP;
    let mut places = vec![(0, 0); children.len()];
    let mut rows = 0;
    let mut pending: Vec<(usize, usize, bool)> =
        children.first().map(|_| (0, 0, false)).into_iter().collect();
    while let Some((at, column, starts_row)) = pending.pop() {
        rows += usize::from(starts_row);
        places[at] = (column * step_x, rows * step_y);
        // What attaches to the first stone's left half is drawn last, so that no lines cross.
        let is_on_left = |child: &usize| stones[*child].near != stones[at].far;
        let mut arms = children[at].clone();
        arms.sort_by_key(is_on_left);
        pending.extend(
            arms.iter()
                .enumerate()
                .rev()
                .map(|(arm, child)| (*child, column + 1, arm > 0 || is_on_left(child))),
        );
    }
    let line = |parent: usize, child: usize| {
        let ((x, y), (child_x, child_y)) = (places[parent], places[child]);
        let from = if stones[child].near == stones[parent].far {
            x + half + half / 2
        } else {
            x + half / 2
        };
        html! { path d={ "M" (from) " " (y + SQUARE / 2) "V" (child_y + SQUARE / 2) "H" (child_x) } {} }
    };
    let shapes = html! {
        @for (parent, arms) in children.iter().enumerate() {
            @for &child in arms { (line(parent, child)) }
        }
        @for (stone, &(x, y)) in stones.iter().zip(&places) {
            @let class = if stone.near == stone.far { "marked" } else { "" };
            (tile(x, y, half, class, &stone.near.to_string()))
            (tile(x + half, y, half, class, &stone.far.to_string()))
        }
    };
    figure(
        "The layout",
        places.iter().map(|(x, _)| x + 2 * half).max().unwrap_or(0),
        rows * step_y + SQUARE,
        shapes,
    )
}
