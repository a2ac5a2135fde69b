//! A count, and all that it counts: rows, the same positions in parallel arrays, a grid's columns.

use std::ops::Range;

use crate::stress::shape::input::{Input, Place, Token};
use crate::stress::shape::layout::{self, Block, Kind, Layout, Scale};

/// Beyond this, a number that counts nothing in sight is only a value.
const MAX_LABELS: usize = 2_000_000;
/// The lines of a longer block are not shortened one by one.
const MAX_ROWS_APART: usize = 24;

#[derive(Clone, PartialEq)]
pub struct Dimension {
    pub count: Option<Place>,
    pub length: usize,
    /// None if it only counts labels, such as a graph's vertices.
    pub parts: Vec<Part>,
    /// Which case it is in.
    pub case: usize,
}

#[derive(Clone, PartialEq)]
pub struct Part {
    pub lines: Range<usize>,
    pub items: Items,
    pub scale: Scale,
}

#[derive(Clone, PartialEq, Hash)]
pub enum Items {
    Rows,
    Cases(Vec<Range<usize>>),
    /// Those from this index on.
    Tokens(usize),
    /// Those of the token at this index.
    Characters(usize),
    /// Those of a line's one token, such as `[1,2,3]`.
    Fields,
}

/// The likeliest first.
pub fn of_layout(input: &Input, layout: &Layout) -> Vec<Dimension> {
    let mut all = Vec::new();
    if let Some((first, last)) = layout.cases.first().zip(layout.cases.last()) {
        let part = Part {
            lines: first.start..last.end,
            items: Items::Cases(layout.cases.clone()),
            scale: Scale::Same,
        };
        all.push(Dimension {
            count: layout.case_count,
            length: layout.cases.len(),
            parts: vec![part],
            case: 0,
        });
    }
    let (mut alternatives, mut uncounted) = (Vec::new(), Vec::new());
    for (case, blocks) in layout.blocks.iter().enumerate() {
        let counts = layout::counts(input, blocks).into_iter();
        for (count, length) in
            counts.filter(|(_, length)| (1..=MAX_LABELS).contains(length))
        {
            let mut choices = choices(parts(input, blocks, count, length))
                .into_iter()
                .map(|parts| Dimension { count: Some(count), length, parts, case });
            all.extend(choices.next());
            alternatives.extend(choices);
        }
        for block in blocks {
            let is_counted = |part: &Part| all.iter().any(|it| it.parts.contains(part));
            let own = within(input, block).into_iter().filter(|(_, _, part)| !is_counted(part));
            uncounted.extend(
                own.map(|(count, length, part)| Dimension {
                    count,
                    length,
                    parts: vec![part],
                    case,
                })
                .collect::<Vec<_>>(),
            );
        }
    }
    all.extend(uncounted.into_iter().chain(alternatives));
    all
}

/// Whatever has a length that follows from the count.
fn parts(input: &Input, blocks: &[Block], count: Place, length: usize) -> Vec<Part> {
    let mut parts = Vec::new();
    for Block { lines, kind } in
        blocks.iter().filter(|block| block.lines.start > count.line && !block.lines.is_empty())
    {
        let mut add =
            |items: Items, scale: Scale| parts.push(Part { lines: lines.clone(), items, scale });
        if let Kind::Rows(own, scale) = *kind
            && own == count
        {
            add(Items::Rows, scale);
        }
        let beside = |token: Option<usize>| {
            input.count(Place { token: token?, ..count }).filter(|it| *it > 0)
        };
        let (before, after) = (beside(count.token.checked_sub(1)), beside(Some(count.token + 1)));
        if let (Kind::Rows(own, Scale::Runs(run)), Some(times)) = (*kind, before)
            && own.line == count.line
            && own.token + 1 == count.token
        {
            add(Items::Rows, Scale::Repeated(times, run > length));
        }
        let products = after
            .map(Scale::Runs)
            .into_iter()
            .chain(before.map(|times| Scale::Repeated(times, false)));
        let scales: Vec<Scale> = Scale::ALL.into_iter().chain(products).collect();
        for (items, width) in widths(input, lines) {
            let scale = scales.iter().copied().find(|scale| scale.length(length) == Some(width));
            // Rows of two or three fields would fit any small count.
            let is_telling =
                |scale: &Scale| *scale == Scale::Same || *kind == Kind::Line || width > 3;
            scale.filter(is_telling).into_iter().for_each(|scale| add(items.clone(), scale));
        }
    }
    parts
}

/// The lengths that all the lines share.
fn widths(input: &Input, lines: &Range<usize>) -> Vec<(Items, usize)> {
    let rows: Vec<&Vec<Token>> =
        input.lines[lines.clone()].iter().filter(|row| !row.is_empty()).collect();
    let Some(first) = rows.first().filter(|first| rows.iter().all(|row| row.len() == first.len()))
    else {
        return Vec::new();
    };
    let is_string = |(index, token): &(usize, &Token)| {
        (first.len() == 1 || token.number().is_none())
            && rows.iter().all(|row| row[*index].len() == token.len())
    };
    let strings = first
        .iter()
        .enumerate()
        .take(4)
        .filter(is_string)
        .map(|(index, token)| (Items::Characters(index), token.len()));
    let fields = if rows.len() == 1 && first.len() == 1 {
        first[0].to_string().split(',').count()
    } else {
        0
    };
    [(Items::Tokens(0), first.len()), (Items::Fields, fields)]
        .into_iter()
        .chain(strings)
        .filter(|(_, width)| *width > 1)
        .collect()
}

/// Lengths also match by chance, so the parts are tried together and apart.
fn choices(parts: Vec<Part>) -> Vec<Vec<Part>> {
    let only = |keeps: &dyn Fn(&Part) -> bool| -> Vec<Part> {
        parts.iter().filter(|part| keeps(part)).cloned().collect()
    };
    let is_wide = |part: &Part| part.lines.len() > 1 && part.items != Items::Rows;
    let mut choices =
        vec![parts.clone(), only(&|part| !is_wide(part)), only(&|part| part.scale == Scale::Same)];
    for one in parts.iter().take(4) {
        choices.extend([vec![one.clone()], only(&|part| part != one)]);
    }
    let shifted = |part: &Part| Part {
        scale: if part.scale == Scale::Twice { Scale::TwiceShifted } else { part.scale },
        ..part.clone()
    };
    choices.extend([parts.iter().map(shifted).collect(), Vec::new()]);
    let is_new = |(place, choice): &(usize, &Vec<Part>)| !choices[..*place].contains(choice);
    choices.iter().enumerate().filter(is_new).map(|(_, choice)| choice.clone()).collect()
}

/// What a block can lose by itself, with any count that stands on the same line.
fn within(input: &Input, Block { lines, kind }: &Block) -> Vec<(Option<Place>, usize, Part)> {
    let mut found = Vec::new();
    let mut add =
        |count: Option<Place>, length: usize, lines: Range<usize>, items: Items, scale: Scale| {
            found.extend((length > 1 || count.is_some()).then_some((
                count,
                length,
                Part { lines, items, scale },
            )));
        };
    if *kind == Kind::UncountedRows {
        add(None, lines.len(), lines.clone(), Items::Rows, Scale::Same);
        // The line before may well be a row like the others.
        add(None, lines.end, 0..lines.end, Items::Rows, Scale::Same);
    }
    for (items, width) in widths(input, lines)
        .into_iter()
        .filter(|(items, _)| lines.len() > 1 || *items == Items::Fields)
    {
        add(None, width, lines.clone(), items, Scale::Same);
    }
    for line in lines.clone().filter(|_| lines.len() <= MAX_ROWS_APART) {
        let (tokens, own) = (&input.lines[line], line..line + 1);
        for place in input.places(line).take(3) {
            let (rest, count) =
                (&tokens[place.token + 1..], input.count(place).filter(|count| *count > 0));
            for scale in [Scale::Same, Scale::Twice]
                .into_iter()
                .filter(|it| count.and_then(|count| it.length(count)) == Some(rest.len()))
            {
                add(
                    Some(place),
                    count.unwrap_or(0),
                    own.clone(),
                    Items::Tokens(place.token + 1),
                    scale,
                );
            }
            if let Some(word) =
                rest.first().filter(|word| word.number().is_none() && Some(word.len()) == count)
            {
                add(
                    Some(place),
                    word.len(),
                    own.clone(),
                    Items::Characters(place.token + 1),
                    Scale::Same,
                );
            }
        }
        if tokens.len() > 3
            || tokens.iter().any(|token| token.number().is_none())
            || input.lines.len() == 1
        {
            add(None, tokens.len(), own.clone(), Items::Tokens(0), Scale::Same);
        }
        for (index, word) in tokens
            .iter()
            .enumerate()
            .take(MAX_ROWS_APART)
            .filter(|(_, token)| token.number().is_none())
        {
            add(None, word.len(), own.clone(), Items::Characters(index), Scale::Same);
        }
    }
    found
}

impl Part {
    /// Which of its items stay when those of the dimension that are `removed` go.
    pub fn kept(&self, removed: &[bool]) -> Vec<bool> {
        let mut kept: Vec<bool> = removed.iter().map(|is_removed| !is_removed).collect();
        match self.scale {
            Scale::Same => {}
            Scale::OneLess => drop(kept.remove(kept.iter().position(|it| *it).unwrap_or(0))),
            Scale::OneMore => kept.push(true),
            Scale::Twice | Scale::TwiceShifted => {
                kept = kept.into_iter().flat_map(|it| [it, it]).collect();
                kept.rotate_right(usize::from(self.scale == Scale::TwiceShifted));
            }
            Scale::Runs(length) => {
                kept = kept.into_iter().flat_map(|it| std::iter::repeat_n(it, length)).collect()
            }
            Scale::Repeated(times, has_gap) => {
                kept = [kept, Vec::from_iter(has_gap.then_some(true))].concat().repeat(times)
            }
            Scale::PowerOfTwo => {
                let bits: usize = removed
                    .iter()
                    .enumerate()
                    .map(|(bit, is_removed)| usize::from(*is_removed) << bit)
                    .sum();
                kept = (0..1 << removed.len()).map(|index: usize| index & bits == 0).collect();
            }
        }
        kept
    }

    /// Lines are only marked in `dropped`, so that places stay as they are.
    pub fn cut(&self, input: &mut Input, removed: &[bool], dropped: &mut [bool]) {
        let kept = self.kept(removed);
        let lost =
            || kept.iter().enumerate().filter(|(_, is_kept)| !**is_kept).map(|(index, _)| index);
        match &self.items {
            Items::Rows => lost().for_each(|row| dropped[self.lines.start + row] = true),
            Items::Cases(cases) => lost().for_each(|case| dropped[cases[case].clone()].fill(true)),
            Items::Tokens(first) => {
                for line in &mut input.lines[self.lines.clone()] {
                    let mut kept = std::iter::repeat_n(&true, *first).chain(&kept);
                    line.retain(|_| kept.next() != Some(&false));
                }
            }
            Items::Fields => {
                for token in input.lines[self.lines.clone()].iter_mut().flatten() {
                    let text = token.to_string();
                    let opened = text.trim_start_matches(['[', '(', '{']);
                    let list = opened.trim_end_matches([']', ')', '}']);
                    let fields: Vec<&str> = list
                        .split(',')
                        .zip(&kept)
                        .filter(|(_, is_kept)| **is_kept)
                        .map(|(field, _)| field)
                        .collect();
                    *token = Token::new(
                        &[
                            &text[..text.len() - opened.len()],
                            &fields.join(","),
                            &opened[list.len()..],
                        ]
                        .concat(),
                    );
                }
            }
            Items::Characters(index) => {
                for token in input.lines[self.lines.clone()]
                    .iter_mut()
                    .filter_map(|line| line.get_mut(*index))
                {
                    let rest: String = token
                        .to_string()
                        .chars()
                        .zip(&kept)
                        .filter(|(_, is_kept)| **is_kept)
                        .map(|(c, _)| c)
                        .collect();
                    *token = Token::new(&rest);
                }
            }
        }
    }
}
