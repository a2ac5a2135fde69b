//! Guesses which lines belong together, and which numbers count them.
//!
//! An input is one case or several, and a case is a few blocks: a single line, or a run of rows.
//! A beam search finds the readings that leave the least unexplained. None has to be right, since
//! the input validator rejects what a wrong one leads to.

use std::ops::Range;

use super::input::{Input, Place};

const BEAM: usize = 32;
const MAX_BLOCKS: usize = 12;
/// A longer line is an array, and counts nothing.
pub const MAX_HEADER: usize = 8;
/// The blocks of later cases are not kept.
const DETAILED_CASES: usize = 16;

/// How the length of something follows from a count.
#[derive(Clone, Copy, PartialEq, Hash)]
pub enum Scale {
    Same,
    /// As a tree's edges.
    OneLess,
    /// As a polynomial's coefficients.
    OneMore,
    Twice,
    /// The same, with the pairs starting at the second item, as within brackets.
    TwiceShifted,
    PowerOfTwo,
    /// A run of this many for each item, as the layers of a cube.
    Runs(usize),
    /// This many runs, each with one for each item, and perhaps a blank line after them.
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
    Rows(Place, Scale),
    UncountedRows,
}

pub struct Layout {
    pub case_count: Option<Place>,
    pub cases: Vec<Range<usize>>,
    /// Of the first cases.
    pub blocks: Vec<Vec<Block>>,
    cost: usize,
}

/// The start of a case.
#[derive(Clone)]
struct Reading {
    blocks: Vec<Block>,
    end: usize,
    cost: usize,
}

struct Reader<'a> {
    input: &'a Input,
    /// For each line, how often the number of tokens has changed up to it.
    changes: Vec<usize>,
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
            Self::PowerOfTwo => (count < 32).then(|| 1 << count),
        }
    }
}

/// The likeliest first.
pub fn guess(input: &Input, most: usize) -> Vec<Layout> {
    let mut changes = vec![0];
    for pair in input.lines.windows(2) {
        changes.push(changes[changes.len() - 1] + usize::from(pair[0].len() != pair[1].len()));
    }
    let reader = Reader { input, changes };
    let whole = reader.readings(0);
    let mut layouts: Vec<Layout> = whole.iter().filter_map(|it| reader.as_cases(it)).collect();
    layouts.extend(reader.readings(1).iter().filter_map(|it| reader.as_cases(it)));
    layouts.extend(whole.into_iter().map(|it| reader.as_one_case(it)));
    layouts.sort_by_key(|layout| layout.cost);
    layouts.truncate(most);
    layouts
}

/// The numbers in the short single lines.
pub fn counts<'a>(
    input: &'a Input,
    blocks: &'a [Block],
) -> impl Iterator<Item = (Place, usize)> + 'a {
    let lines =
        blocks.iter().filter(|block| block.kind == Kind::Line).map(|block| block.lines.start);
    let places = lines
        .filter(|line| input.lines[*line].len() <= MAX_HEADER)
        .flat_map(|line| input.places(line));
    places.filter_map(|place| Some((place, input.count(place)?)))
}

impl Reader<'_> {
    fn readings(&self, start: usize) -> Vec<Reading> {
        let (mut all, mut beam) =
            (Vec::new(), vec![Reading { blocks: Vec::new(), end: start, cost: 0 }]);
        for _ in 0..MAX_BLOCKS {
            let longer = |reading: &Reading| -> Vec<Reading> {
                let rows = counts(self.input, &reading.blocks).flat_map(|(place, _)| {
                    let next = self
                        .input
                        .count(Place { token: place.token + 1, ..place })
                        .filter(|it| *it > 1);
                    let runs = next
                        .into_iter()
                        .flat_map(|length| [Scale::Runs(length), Scale::Runs(length + 1)]);
                    Scale::ALL.into_iter().chain(runs).map(move |it| Kind::Rows(place, it))
                });
                let longer = [Kind::Line]
                    .into_iter()
                    .chain(rows)
                    .filter_map(|kind| self.extend(reading.clone(), kind));
                longer.filter(|it| it.end > reading.end).collect()
            };
            beam = beam.iter().flat_map(longer).collect();
            beam.sort_by_key(|it| it.cost + if it.end < self.input.lines.len() { 10 } else { 0 });
            beam.truncate(BEAM);
            all.extend(beam.iter().cloned());
        }
        all
    }

    fn extend(&self, mut reading: Reading, kind: Kind) -> Option<Reading> {
        let length = match kind {
            Kind::Rows(place, scale) => scale.length(self.input.count(place)?)?,
            _ => 1,
        };
        let end = reading.end.checked_add(length).filter(|end| *end <= self.input.lines.len())?;
        let block = Block { lines: reading.end..end, kind };
        reading.cost += self.cost(&block, &reading.blocks);
        reading.blocks.push(block);
        Some(Reading { end, ..reading })
    }

    /// How much it leaves to chance.
    fn cost(&self, block: &Block, before: &[Block]) -> usize {
        let Range { start, end } = block.lines;
        let penalty = |applies: bool, cost: usize| usize::from(applies) * cost;
        let changes = if end > start { self.changes[end - 1] - self.changes[start] } else { 0 };
        let is_ragged = changes > 0;
        match block.kind {
            Kind::Line => {
                let length = match &self.input.lines[start][..] {
                    [word] if word.number().is_none() => word.len(),
                    tokens => tokens.len(),
                };
                let is_counted = counts(self.input, before)
                    .any(|(_, count)| count == length || count == length + 1);
                8 + penalty(!is_counted || length < 2, 4)
            }
            Kind::Rows(place, scale) => {
                let goes_on = end > 0 && self.changes.get(end) == Some(&self.changes[end - 1]);
                let is_reused = before
                    .iter()
                    .any(|it| matches!(it.kind, Kind::Rows(other, _) if other == place));
                let is_unusual = !matches!(scale, Scale::Same | Scale::OneLess);
                // Rows of several kinds change their width often. A rare change is rather a block's
                // end, or the blank line after a run.
                let is_overrun = (1..=3.min((end - start) / 3)).contains(&changes)
                    && !matches!(scale, Scale::Runs(_));
                10 + penalty(scale != Scale::Same, 3)
                    + penalty(is_unusual, 8)
                    + penalty(is_reused, 3)
                    + penalty(is_ragged, 9)
                    + penalty(is_overrun, 20)
                    + penalty(goes_on, 4)
            }
            Kind::UncountedRows => 32 + penalty(is_ragged, 12),
        }
    }

    fn as_one_case(&self, mut reading: Reading) -> Layout {
        let rest = Block { lines: reading.end..self.input.lines.len(), kind: Kind::UncountedRows };
        if !rest.lines.is_empty() {
            reading.cost += self.cost(&rest, &reading.blocks);
            reading.blocks.push(rest);
        }
        Layout {
            case_count: None,
            cases: Vec::new(),
            blocks: vec![reading.blocks],
            cost: reading.cost,
        }
    }

    /// If the whole input is that first case over and over, but for a last line such as `0 0`.
    fn as_cases(&self, first: &Reading) -> Option<Layout> {
        let (start, total) =
            (first.blocks.get(1).and(first.blocks.first())?.lines.start, self.input.lines.len());
        let (mut cases, mut blocks, mut cost, mut end) = (Vec::new(), Vec::new(), 0, start);
        while end + 1 < total {
            let mut case = Reading { blocks: Vec::new(), end, cost: 0 };
            for block in &first.blocks {
                let kind = match block.kind {
                    Kind::Rows(place, scale) => {
                        let header =
                            first.blocks.iter().position(|it| it.lines.start == place.line)?;
                        Kind::Rows(Place { line: case.blocks[header].lines.start, ..place }, scale)
                    }
                    other => other,
                };
                case = self.extend(case, kind)?;
            }
            let is_like_first = self.input.lines[end].len() == self.input.lines[start].len();
            cost += case.cost + if is_like_first { 0 } else { 12 };
            cases.push(std::mem::replace(&mut end, case.end)..case.end);
            blocks.extend((blocks.len() < DETAILED_CASES).then_some(case.blocks));
        }
        let is_count = |place: &Place| self.input.count(*place) == Some(cases.len());
        let case_count = self.input.places(0).find(is_count).filter(|_| start == 1 && end == total);
        let cost =
            cost / cases.len().max(1) + if case_count.is_some() { 14 } else { 20 + 12 * start };
        (cases.len() > 1).then_some(Layout { case_count, cases, blocks, cost })
    }
}
