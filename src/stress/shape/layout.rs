//! Guesses which lines belong together, and which numbers count them.
//!
//! An input is one case or several, and a case is a few blocks: a single line, or a run of rows.
//! Each block has a cost, which is higher the less likely the block is. A beam search finds the
//! cheapest layouts. A guess may be wrong: the input validator rejects the inputs that it leads to.

use std::ops::Range;

use super::input::{Input, Place};

const BEAM_WIDTH: usize = 32;
const MAX_BLOCKS: usize = 12;
/// In tokens. A longer line is an array, and counts nothing.
pub const MAX_HEADER: usize = 8;
/// The blocks of later cases are not kept.
const DETAILED_CASES: usize = 16;

/// What each part of a guess costs. Only the proportions matter.
mod cost {
    pub const LINE: usize = 8;
    /// No earlier number gives the length of the line.
    pub const UNCOUNTED_LENGTH: usize = 4;

    pub const ROWS: usize = 10;
    /// There is one row less than the count says.
    pub const ONE_LESS: usize = 3;
    /// The number of rows follows from the count in some other way.
    pub const UNUSUAL_SCALE: usize = 11;
    /// The count also counts earlier rows.
    pub const REUSED_COUNT: usize = 3;
    /// The rows differ in width.
    pub const RAGGED: usize = 9;
    /// The rows seem to run into the next block.
    pub const ENDS_LATE: usize = 20;
    /// The next line is as wide as the last row.
    pub const ENDS_EARLY: usize = 4;

    pub const UNCOUNTED_ROWS: usize = 32;
    pub const UNCOUNTED_RAGGED: usize = 12;

    /// The first line gives the number of cases.
    pub const COUNTED_CASES: usize = 14;
    pub const UNCOUNTED_CASES: usize = 20;
    /// A line comes before the cases, and does not count them.
    pub const LINE_BEFORE_CASES: usize = 12;
    /// A case starts with a line of another width than the first case does.
    pub const DIFFERENT_START: usize = 12;

    /// Only within the search: lines are left to read.
    pub const UNFINISHED: usize = 10;
}

/// How the length of something follows from a count.
#[derive(Clone, Copy, PartialEq, Hash)]
pub enum Scale {
    Same,
    /// Like a tree's edges.
    OneLess,
    /// Like a polynomial's coefficients.
    OneMore,
    Twice,
    /// Like `Twice`, but the pairs start at the second item, as they do within brackets.
    TwiceShifted,
    PowerOfTwo,
    /// A run of this many for each item, like the layers of a cube.
    Runs(usize),
    /// This many runs, each with one for each item, and whether a blank line follows each run.
    Repeated(usize, bool),
}

#[derive(Clone, PartialEq)]
pub struct Block {
    pub lines: Range<usize>,
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Line,
    /// The number at this place counts them.
    Rows(Place, Scale),
    UncountedRows,
}

pub struct Layout {
    pub case_count: Option<Place>,
    /// The lines of each case. Empty if the input is a single case.
    pub cases: Vec<Range<usize>>,
    /// The blocks of each of the first cases.
    pub blocks: Vec<Vec<Block>>,
    cost: usize,
}

/// The first blocks of a case.
#[derive(Clone)]
struct Prefix {
    blocks: Vec<Block>,
    /// The line after them.
    end: usize,
    cost: usize,
}

struct Reader<'a> {
    input: &'a Input,
    /// For each line, how often the number of tokens has changed up to it.
    width_changes: Vec<usize>,
}

impl Scale {
    pub const ALL: [Self; 5] =
        [Self::Same, Self::OneLess, Self::OneMore, Self::Twice, Self::PowerOfTwo];

    pub fn length(self, count: usize) -> Option<usize> {
        match self {
            Self::Same => Some(count),
            Self::OneLess => count.checked_sub(1),
            Self::OneMore => count.checked_add(1),
            Self::Twice | Self::TwiceShifted => count.checked_mul(2),
            Self::Runs(length) => count.checked_mul(length),
            Self::Repeated(times, has_gap) => count.checked_add(has_gap.into())?.checked_mul(times),
            Self::PowerOfTwo if count < 32 => Some(1 << count),
            Self::PowerOfTwo => None,
        }
    }
}

/// At most `most` layouts, the likeliest first.
pub fn guess(input: &Input, most: usize) -> Vec<Layout> {
    let reader = Reader::new(input);
    let from_first_line = reader.prefixes(0);
    // The first line may be the number of cases.
    let from_second_line = reader.prefixes(1);

    let mut layouts = Vec::new();
    for prefix in from_first_line.iter().chain(&from_second_line) {
        layouts.extend(reader.as_cases(prefix));
    }
    for prefix in from_first_line {
        layouts.push(reader.as_one_case(prefix));
    }

    layouts.sort_by_key(|layout| layout.cost);
    layouts.truncate(most);
    layouts
}

/// The numbers that could be counts: those in the short single lines.
pub fn counts(input: &Input, blocks: &[Block]) -> Vec<(Place, usize)> {
    let mut counts = Vec::new();
    for block in blocks {
        let line = block.lines.start;
        if block.kind != Kind::Line || input.lines[line].len() > MAX_HEADER {
            continue;
        }
        for place in input.places(line) {
            if let Some(count) = input.count(place) {
                counts.push((place, count));
            }
        }
    }
    counts
}

impl Prefix {
    fn empty(start: usize) -> Self {
        Self { blocks: Vec::new(), end: start, cost: 0 }
    }
}

impl<'a> Reader<'a> {
    fn new(input: &'a Input) -> Self {
        let mut changes = 0;
        let mut width_changes = vec![0];
        for pair in input.lines.windows(2) {
            if pair[0].len() != pair[1].len() {
                changes += 1;
            }
            width_changes.push(changes);
        }
        Self { input, width_changes }
    }

    /// The cheapest prefixes of each length, for a case that starts at this line.
    fn prefixes(&self, start: usize) -> Vec<Prefix> {
        let mut all = Vec::new();
        let mut beam = vec![Prefix::empty(start)];
        for _ in 0..MAX_BLOCKS {
            beam = beam.iter().flat_map(|prefix| self.extensions(prefix)).collect();
            beam.sort_by_key(|prefix| {
                let is_finished = prefix.end >= self.input.lines.len();
                if is_finished { prefix.cost } else { prefix.cost + cost::UNFINISHED }
            });
            beam.truncate(BEAM_WIDTH);
            all.extend_from_slice(&beam);
        }
        all
    }

    /// Every way to add a block that is not empty.
    fn extensions(&self, prefix: &Prefix) -> Vec<Prefix> {
        let mut kinds = vec![Kind::Line];
        for (place, _) in counts(self.input, &prefix.blocks) {
            kinds.extend(Scale::ALL.map(|scale| Kind::Rows(place, scale)));

            // The next number may be the rows of a layer, and a blank line may follow each layer.
            let next = Place { token: place.token + 1, ..place };
            if let Some(rows @ 2..) = self.input.count(next) {
                kinds.push(Kind::Rows(place, Scale::Runs(rows)));
                kinds.push(Kind::Rows(place, Scale::Runs(rows + 1)));
            }
        }

        let mut extensions = Vec::new();
        for kind in kinds {
            if let Some(longer) = self.extend(prefix.clone(), kind)
                && longer.end > prefix.end
            {
                extensions.push(longer);
            }
        }
        extensions
    }

    /// Adds a block, if the input has enough lines for it.
    fn extend(&self, mut prefix: Prefix, kind: Kind) -> Option<Prefix> {
        let length = match kind {
            Kind::Rows(place, scale) => scale.length(self.input.count(place)?)?,
            _ => 1,
        };
        let end = prefix.end.checked_add(length)?;
        if end > self.input.lines.len() {
            return None;
        }

        self.push(&mut prefix, kind, end);
        Some(prefix)
    }

    fn push(&self, prefix: &mut Prefix, kind: Kind, end: usize) {
        let lines = prefix.end..end;
        prefix.cost += match kind {
            Kind::Line => self.line_cost(lines.start, &prefix.blocks),
            Kind::Rows(count, scale) => self.rows_cost(&lines, count, scale, &prefix.blocks),
            Kind::UncountedRows if self.width_changes_in(&lines) == 0 => cost::UNCOUNTED_ROWS,
            Kind::UncountedRows => cost::UNCOUNTED_ROWS + cost::UNCOUNTED_RAGGED,
        };
        prefix.blocks.push(Block { lines, kind });
        prefix.end = end;
    }

    fn line_cost(&self, line: usize, earlier: &[Block]) -> usize {
        let length = match &self.input.lines[line][..] {
            [token] if token.is_word() => token.len(),
            tokens => tokens.len(),
        };
        let counts = counts(self.input, earlier);
        let is_counted = counts.iter().any(|&(_, count)| count == length || count == length + 1);
        if is_counted && length > 1 { cost::LINE } else { cost::LINE + cost::UNCOUNTED_LENGTH }
    }

    fn rows_cost(
        &self,
        lines: &Range<usize>,
        count: Place,
        scale: Scale,
        earlier: &[Block],
    ) -> usize {
        let mut total = cost::ROWS;
        match scale {
            Scale::Same => {}
            Scale::OneLess => total += cost::ONE_LESS,
            _ => total += cost::UNUSUAL_SCALE,
        }
        if earlier.iter().any(|block| matches!(block.kind, Kind::Rows(own, _) if own == count)) {
            total += cost::REUSED_COUNT;
        }

        let changes = self.width_changes_in(lines);
        if changes > 0 {
            total += cost::RAGGED;
        }
        // Rows of several types change their width often. A rare change is more likely the end of a
        // block, or the blank line after a run.
        let changes_rarely = (1..=3).contains(&changes) && 3 * changes <= lines.len();
        if changes_rarely && !matches!(scale, Scale::Runs(_)) {
            total += cost::ENDS_LATE;
        }
        if self.is_as_wide_as_previous(lines.end) {
            total += cost::ENDS_EARLY;
        }
        total
    }

    fn width_changes_in(&self, lines: &Range<usize>) -> usize {
        if lines.is_empty() {
            return 0;
        }
        self.width_changes[lines.end - 1] - self.width_changes[lines.start]
    }

    fn is_as_wide_as_previous(&self, line: usize) -> bool {
        let lines = &self.input.lines;
        (1..lines.len()).contains(&line) && lines[line].len() == lines[line - 1].len()
    }

    /// The lines after the prefix become rows without a count.
    fn as_one_case(&self, mut prefix: Prefix) -> Layout {
        let line_count = self.input.lines.len();
        if prefix.end < line_count {
            self.push(&mut prefix, Kind::UncountedRows, line_count);
        }
        let blocks = vec![prefix.blocks];
        Layout { case_count: None, cases: Vec::new(), blocks, cost: prefix.cost }
    }

    /// The layout in which every case is like the first. A last line such as `0 0` may follow.
    fn as_cases(&self, first: &Prefix) -> Option<Layout> {
        if first.blocks.len() < 2 {
            return None;
        }
        let lines = &self.input.lines;
        let start = first.blocks[0].lines.start;

        let mut cases = Vec::new();
        let mut blocks = Vec::new();
        let mut total_cost = 0;
        let mut next = start;
        while next + 1 < lines.len() {
            let case = self.case_like(first, next)?;
            total_cost += case.cost;
            if lines[next].len() != lines[start].len() {
                total_cost += cost::DIFFERENT_START;
            }
            cases.push(next..case.end);
            if blocks.len() < DETAILED_CASES {
                blocks.push(case.blocks);
            }
            next = case.end;
        }
        if cases.len() < 2 {
            return None;
        }

        let mut case_count = None;
        if start == 1 && next == lines.len() {
            let is_count = |place: &Place| self.input.count(*place) == Some(cases.len());
            case_count = self.input.places(0).find(is_count);
        }
        let count_cost = match case_count {
            Some(_) => cost::COUNTED_CASES,
            None => cost::UNCOUNTED_CASES + start * cost::LINE_BEFORE_CASES,
        };
        let cost = total_cost / cases.len() + count_cost;
        Some(Layout { case_count, cases, blocks, cost })
    }

    /// Reads the same kinds of block as the first case has, from the line `start` on.
    fn case_like(&self, first: &Prefix, start: usize) -> Option<Prefix> {
        let mut case = Prefix::empty(start);
        for block in &first.blocks {
            let mut kind = block.kind;
            // Each case has its own counts.
            if let Kind::Rows(count, _) = &mut kind {
                let header =
                    first.blocks.iter().position(|other| other.lines.start == count.line)?;
                count.line = case.blocks[header].lines.start;
            }
            case = self.extend(case, kind)?;
        }
        Some(case)
    }
}
