//! A guess at one input's layout, in a form that can be tried on the other inputs.

use super::format::Frame;
use super::input::{Input, Token};
use super::layout::{self, Kind, Layout, Scale};

/// So many inputs are asked for their guesses, and so many guesses come from each.
const ASKED_INPUTS: usize = 6;
const GUESSES: usize = 8;
const MAX_SINGLE_LINES: usize = 12;

#[derive(Clone, PartialEq)]
pub struct Outline {
    pub frame: Frame,
    /// Of one case.
    pub sections: Vec<Section>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Section {
    Line,
    /// The count is a token of an earlier section.
    Rows {
        section: usize,
        token: usize,
        scale: Scale,
    },
    /// All the lines that are left.
    Rest,
}

/// The lines of each section.
pub type CaseLines<'a> = Vec<&'a [Vec<Token>]>;

/// `inputs` are sorted by size.
pub fn candidates(inputs: &[Input]) -> Vec<Outline> {
    let mut all = Vec::new();
    for input in inputs.iter().step_by(inputs.len().div_ceil(ASKED_INPUTS).max(1)) {
        for layout in layout::guess(input, GUESSES) {
            all.extend(Outline::of(&layout, input));
        }
        if input.lines.len() <= MAX_SINGLE_LINES {
            all.push(Outline::of_one_case(vec![Section::Line; input.lines.len().max(1)]));
        }
    }
    all.push(Outline::of_one_case(vec![Section::Line, Section::Rest]));
    all.push(Outline::of_one_case(vec![Section::Rest]));

    let end_alike = inputs.len() > 1
        && inputs.windows(2).all(|pair| pair[0].lines.last() == pair[1].lines.last());
    let mut distinct = Vec::new();
    for mut outline in all {
        outline.frame.has_last_line |= end_alike && outline.sections.contains(&Section::Rest);
        if !distinct.contains(&outline) {
            distinct.push(outline);
        }
    }
    distinct
}

impl Outline {
    fn of_one_case(sections: Vec<Section>) -> Self {
        Self { frame: Frame::default(), sections }
    }

    fn of(layout: &Layout, input: &Input) -> Option<Self> {
        let blocks = layout.blocks.first()?;
        let mut sections = Vec::new();
        for block in blocks {
            sections.push(match block.kind {
                Kind::Line => Section::Line,
                Kind::UncountedRows => Section::Rest,
                Kind::Rows(count, scale) if Scale::ALL.contains(&scale) => {
                    let section = blocks.iter().position(|one| one.lines.start == count.line)?;
                    Section::Rows { section, token: count.token, scale }
                }
                Kind::Rows(..) => return None,
            });
        }

        let mut frame = Frame::default();
        if let (Some(first), Some(last)) = (layout.cases.first(), layout.cases.last()) {
            frame = Frame {
                has_several_cases: true,
                has_first_line: first.start > 0,
                case_count: layout.case_count.map(|place| place.token),
                has_last_line: last.end < input.lines.len(),
            };
        }
        Some(Self { frame, sections })
    }

    /// The input's cases. None if its lines do not fit.
    pub fn split<'a>(&self, input: &'a Input) -> Option<Vec<CaseLines<'a>>> {
        let mut lines = input.lines.get(usize::from(self.frame.has_first_line)..)?;
        if self.frame.has_last_line {
            lines.split_off_last()?;
        }

        let mut cases = vec![self.take_case(&mut lines)?];
        while self.frame.has_several_cases && !lines.is_empty() {
            cases.push(self.take_case(&mut lines)?);
        }
        lines.is_empty().then_some(cases)
    }

    fn take_case<'a>(&self, lines: &mut &'a [Vec<Token>]) -> Option<CaseLines<'a>> {
        let mut case = CaseLines::new();
        for section in &self.sections {
            let length = match *section {
                Section::Line => lines.len().min(1),
                Section::Rest => lines.len(),
                Section::Rows { section, token, scale } => {
                    let count = case[section].first()?.get(token)?.number()?;
                    scale.length(count.try_into().ok()?)?
                }
            };
            case.push(lines.split_off(..length)?);
        }
        Some(case)
    }
}
