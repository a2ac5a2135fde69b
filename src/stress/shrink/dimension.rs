//! A count, and all that it counts: rows, the same positions in parallel arrays, a grid's columns.

use std::ops::Range;

use super::part::{Items, Part};
use crate::stress::shape::input::{Input, Place, Token};
use crate::stress::shape::layout::{self, Block, Kind, Layout, Scale};

/// Labels are sparse if there are more than this many, and more than this many for each token.
const FEW_LABELS: usize = 200;
const LABELS_PER_TOKEN: usize = 4;
/// The lines of a longer block are not shortened one by one.
const MAX_SINGLE_LINES: usize = 24;
/// The words later in a line are not shortened.
const MAX_SINGLE_WORDS: usize = 24;
/// The parts after these are not tried alone.
const MAX_SINGLE_PARTS: usize = 4;
/// A string that has the same length in every row is among this many first tokens.
const MAX_STRING_POSITION: usize = 4;
/// A count of the rest of its line is among this many first tokens.
const MAX_COUNT_POSITION: usize = 3;
/// A row of up to this many numbers is more likely a record, such as an edge, than an array.
const MAX_RECORD: usize = 3;

#[derive(Clone, PartialEq)]
pub struct Dimension {
    pub count: Option<Place>,
    pub length: usize,
    /// Empty if it only counts labels, such as a graph's vertices.
    pub parts: Vec<Part>,
    /// Which case it is in.
    pub case: usize,
}

impl Dimension {
    pub fn has_only_labels(&self) -> bool {
        self.parts.is_empty()
    }

    /// Whether it has far more labels than the input can use. Any number in a header can give such
    /// a dimension, so nothing may take time or memory for each of its labels.
    pub fn is_sparse(&self, input: &Input) -> bool {
        self.has_only_labels()
            && self.length > FEW_LABELS
            && self.length > LABELS_PER_TOKEN * input.size().tokens
    }
}

/// The likeliest first.
pub fn of_layout(input: &Input, layout: &Layout) -> Vec<Dimension> {
    let mut likeliest = Vec::from_iter(of_cases(layout));
    let mut local = Vec::new();
    let mut alternatives = Vec::new();

    for (case, blocks) in layout.blocks.iter().enumerate() {
        for (count, length) in layout::counts(input, blocks) {
            if length == 0 {
                continue;
            }
            let parts = counted_parts(input, blocks, count, length);
            for (index, parts) in combinations(&parts).into_iter().enumerate() {
                let dimension = Dimension { count: Some(count), length, parts, case };
                if index == 0 {
                    likeliest.push(dimension);
                } else {
                    alternatives.push(dimension);
                }
            }
        }

        for block in blocks {
            for dimension in LocalDimensions::of_block(input, block, case) {
                let part = &dimension.parts[0];
                if !likeliest.iter().any(|other| other.parts.contains(part)) {
                    local.push(dimension);
                }
            }
        }
    }

    likeliest.extend(local);
    likeliest.extend(alternatives);
    likeliest
}

/// The dimension whose items are whole cases.
fn of_cases(layout: &Layout) -> Option<Dimension> {
    let lines = layout.cases.first()?.start..layout.cases.last()?.end;
    let parts = vec![Part::unscaled(lines, Items::Cases(layout.cases.clone()))];
    Some(Dimension { count: layout.case_count, length: layout.cases.len(), parts, case: 0 })
}

/// Everything after the count whose length follows from it. `length` is the count's value.
fn counted_parts(input: &Input, blocks: &[Block], count: Place, length: usize) -> Vec<Part> {
    // A length may be the product of the count and its neighbour.
    let neighbour = |token| input.count(Place { token, ..count }).filter(|value| *value > 0);
    let previous = count.token.checked_sub(1).and_then(neighbour);
    let next = neighbour(count.token + 1);
    let mut scales = Scale::ALL.to_vec();
    scales.extend(next.map(Scale::Runs));
    scales.extend(previous.map(|times| Scale::Repeated(times, false)));

    let mut parts = Vec::new();
    for Block { lines, kind } in blocks {
        if lines.start <= count.line || lines.is_empty() {
            continue;
        }

        if let Kind::Rows(own_count, scale) = *kind {
            let follows_own_count = count == Place { token: own_count.token + 1, ..own_count };
            if count == own_count {
                parts.push(Part { lines: lines.clone(), items: Items::Rows, scale });
            } else if follows_own_count
                && let Scale::Runs(run) = scale
                && let Some(layers) = previous
            {
                // The previous number counts layers, and this one counts the rows of each.
                let scale = Scale::Repeated(layers, run > length);
                parts.push(Part { lines: lines.clone(), items: Items::Rows, scale });
            }
        }

        for (items, width) in shared_widths(input, lines) {
            let Some(&scale) = scales.iter().find(|scale| scale.length(length) == Some(width))
            else {
                continue;
            };
            // With some scale, rows of two or three fields would fit any small count.
            if scale == Scale::Same || *kind == Kind::Line || width > MAX_RECORD {
                parts.push(Part { lines: lines.clone(), items, scale });
            }
        }
    }
    parts
}

/// The items of which every line that is not blank has the same number, and that number.
fn shared_widths(input: &Input, lines: &Range<usize>) -> Vec<(Items, usize)> {
    let rows: Vec<&Vec<Token>> =
        input.lines[lines.clone()].iter().filter(|row| !row.is_empty()).collect();
    let Some(first) = rows.first() else {
        return Vec::new();
    };
    if rows.iter().any(|row| row.len() != first.len()) {
        return Vec::new();
    }

    let mut widths = vec![(Items::Tokens(0), first.len())];
    if rows.len() == 1 && first.len() == 1 {
        widths.push((Items::Fields, first[0].to_string().split(',').count()));
    }
    for (index, token) in first.iter().enumerate().take(MAX_STRING_POSITION) {
        // A number that is alone on its line may be a string of digits.
        let is_string = token.is_word() || first.len() == 1;
        if is_string && rows.iter().all(|row| row[index].len() == token.len()) {
            widths.push((Items::Characters(index), token.len()));
        }
    }

    widths.retain(|(_, width)| *width > 1);
    widths
}

/// Lengths also match by chance, so the parts are tried together and apart. All together is first.
fn combinations(parts: &[Part]) -> Vec<Vec<Part>> {
    let only = |keeps: &dyn Fn(&Part) -> bool| -> Vec<Part> {
        parts.iter().filter(|part| keeps(part)).cloned().collect()
    };
    let is_across_rows = |part: &Part| part.lines.len() > 1 && part.items != Items::Rows;

    let mut all = vec![parts.to_vec()];
    all.push(only(&|part| !is_across_rows(part)));
    all.push(only(&|part| part.scale == Scale::Same));
    for single in parts.iter().take(MAX_SINGLE_PARTS) {
        all.push(vec![single.clone()]);
        all.push(only(&|part| part != single));
    }
    all.push(with_shifted_pairs(parts));
    all.push(Vec::new());

    let mut distinct = Vec::new();
    for combination in all {
        if !distinct.contains(&combination) {
            distinct.push(combination);
        }
    }
    distinct
}

fn with_shifted_pairs(parts: &[Part]) -> Vec<Part> {
    let mut shifted = parts.to_vec();
    for part in &mut shifted {
        if part.scale == Scale::Twice {
            part.scale = Scale::TwiceShifted;
        }
    }
    shifted
}

/// Collects the dimensions that lie within one block. Each has exactly one part.
struct LocalDimensions<'a> {
    input: &'a Input,
    case: usize,
    found: Vec<Dimension>,
}

impl<'a> LocalDimensions<'a> {
    fn of_block(input: &'a Input, block: &Block, case: usize) -> Vec<Dimension> {
        let mut local = Self { input, case, found: Vec::new() };
        let lines = &block.lines;

        if block.kind == Kind::UncountedRows {
            local.add_uncounted(lines.clone(), Items::Rows, lines.len());
            // The lines before the block may be rows like the others.
            local.add_uncounted(0..lines.end, Items::Rows, lines.end);
        }
        for (items, width) in shared_widths(input, lines) {
            if lines.len() > 1 || items == Items::Fields {
                local.add_uncounted(lines.clone(), items, width);
            }
        }
        if lines.len() <= MAX_SINGLE_LINES {
            for line in lines.clone() {
                local.add_counted_in_line(line);
                local.add_uncounted_in_line(line);
            }
        }
        local.found
    }

    /// For lines such as `3 7 1 4` and `3 abc`.
    fn add_counted_in_line(&mut self, line: usize) {
        let input = self.input;
        for count in input.places(line).take(MAX_COUNT_POSITION) {
            let Some(length @ 1..) = input.count(count) else {
                continue;
            };
            let next = count.token + 1;
            let rest = &input.lines[line][next..];

            for scale in [Scale::Same, Scale::Twice] {
                if scale.length(length) == Some(rest.len()) {
                    let part = Part { lines: line..line + 1, items: Items::Tokens(next), scale };
                    self.add(Some(count), length, part);
                }
            }
            if rest.first().is_some_and(|token| token.is_word() && token.len() == length) {
                let part = Part::unscaled(line..line + 1, Items::Characters(next));
                self.add(Some(count), length, part);
            }
        }
    }

    fn add_uncounted_in_line(&mut self, line: usize) {
        let input = self.input;
        let tokens = &input.lines[line];

        let is_only_line = input.lines.len() == 1;
        if tokens.len() > MAX_RECORD || tokens.iter().any(Token::is_word) || is_only_line {
            self.add_uncounted(line..line + 1, Items::Tokens(0), tokens.len());
        }
        for (index, token) in tokens.iter().enumerate().take(MAX_SINGLE_WORDS) {
            if token.is_word() {
                self.add_uncounted(line..line + 1, Items::Characters(index), token.len());
            }
        }
    }

    fn add_uncounted(&mut self, lines: Range<usize>, items: Items, length: usize) {
        if length > 1 {
            self.add(None, length, Part::unscaled(lines, items));
        }
    }

    fn add(&mut self, count: Option<Place>, length: usize, part: Part) {
        self.found.push(Dimension { count, length, parts: vec![part], case: self.case });
    }
}
