//! Guesses the layout: the shortest description that fits all the tests.
//!
//! Each shape has a cost, and the cheapest layout so far is continued first. A shape that explains
//! a length is cheaper than one that leaves it open.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, HashMap, HashSet};

use super::lines::{Cursor, Lines};
use super::shape::{Count, Length, Shape};
use crate::spec::number::Decimal;

const VALUE_COST: usize = 2;
const COUNT_COST: usize = 1;
/// Of a count such as `n - 1` or `n * m`, or one that does not stand just before what it counts.
const FORMULA_COST: usize = 1;
/// Of a count that is the same small number everywhere, and so may be chance.
const CONSTANT_COST: usize = 2;
const LAST_LINE_COST: usize = 5;
const FIXED_LIST_COST: usize = 11;
const OPEN_REPEAT_COST: usize = 10;
const OPEN_LIST_COST: usize = 13;
const TEXT_COST: usize = 16;
/// Of a column that has both numbers and words.
const MIXED_COST: usize = 8;
/// Of a list that is like the one before it. That is likelier than one list of blocks.
const SAME_LIST_COST: usize = 2;

const MOST_SINGLES: usize = 12;
const MOST_KINDS_OF_LINE: usize = 6;
/// Only so many of the latest single values are tried as counts.
const COUNTS_IN_SIGHT: usize = 8;
/// So many rows of each test suggest the shapes. All rows must then fit.
const STUDIED_ROWS: usize = 40;
const STUDIED_TOKENS: usize = 64;
/// How many layouts are continued: at the top, within a repeat, and within two.
const MOST_STEPS: [usize; 3] = [400, 25, 4];
const MOST_SHAPES_IN_BLOCK: usize = 6;
const CANDIDATES: usize = 12;
/// In lines that are looked at. As much again may go to trying the shapes that are found by then.
const MOST_WORK: usize = 20_000_000;
/// What it costs to try all the shapes of a line, in the same unit.
const WORK_PER_LINE: usize = 4000;
const WORK_PER_CURSOR: usize = 200;

#[derive(Clone)]
struct Layout<'a> {
    cost: usize,
    shapes: Vec<Shape>,
    cursors: Vec<Cursor<'a>>,
}

struct Limits {
    has_blocks: bool,
    /// How many complete layouts are wanted, and so how many may reach one place.
    wanted: usize,
    /// So far.
    work: usize,
}

pub fn guess(texts: &[&str]) -> Vec<Shape> {
    let tests: Vec<Lines<'_>> = texts.iter().map(|text| Lines::new(text)).collect();
    // Blocks are slow to search, and may use up the work before a plain layout is reached.
    let mut best: Option<Layout<'_>> = None;
    for has_blocks in [false, true] {
        let most_cost = best.as_ref().map_or(usize::MAX, |best| best.cost);
        let mut limits = Limits { has_blocks, wanted: 1, work: 0 };
        let last =
            layouts(tests.iter().map(Lines::start).collect(), 0, most_cost, &mut limits).pop();
        best = last.filter(|layout| is_complete(layout) && !layout.shapes.is_empty()).or(best);
    }
    best.map_or_else(any_text, |layout| layout.shapes)
}

/// The likeliest few, for a validator to choose from. A few samples fit many layouts.
pub fn candidates(texts: &[&str], plain_values: Vec<(usize, usize)>) -> Vec<Vec<Shape>> {
    let mut tests: Vec<Lines<'_>> = texts.iter().map(|text| Lines::new(text)).collect();
    if let Some(first) = tests.first_mut() {
        first.plain_values = plain_values;
    }
    let mut all = Vec::new();
    for has_blocks in [false, true] {
        let mut limits = Limits { has_blocks, wanted: CANDIDATES, work: 0 };
        let found = layouts(tests.iter().map(Lines::start).collect(), 0, usize::MAX, &mut limits);
        all.extend(found.into_iter().filter(is_complete));
    }
    all.sort_by_key(|layout| layout.cost);
    let mut different = Vec::new();
    for layout in all {
        if !different.contains(&layout.shapes) {
            different.push(layout.shapes);
        }
    }
    different
}

pub fn any_text() -> Vec<Shape> {
    vec![Shape::Repeat(Length::ToEnd, vec![Shape::Text])]
}

fn is_complete(layout: &Layout<'_>) -> bool {
    layout.cursors.iter().all(|cursor| cursor.lines_left() == 0)
}

/// Layouts that fit from the cursors on, the cheapest first. At the top, it ends with the last
/// complete one that is wanted.
fn layouts<'a>(
    cursors: Vec<Cursor<'a>>,
    depth: usize,
    most_cost: usize,
    limits: &mut Limits,
) -> Vec<Layout<'a>> {
    let mut found: Vec<Layout<'a>> = Vec::new();
    let mut arrivals = HashMap::new();
    // Each is a cost, and a place in `steps`. A step is tried only when it is the cheapest.
    let mut queue = BinaryHeap::new();
    let mut steps: Vec<(usize, Shape)> = Vec::new();

    let mut next = Some(Layout { cost: 0, shapes: Vec::new(), cursors });
    while found.len() < MOST_STEPS[depth] * limits.wanted.isqrt() && limits.work < 2 * MOST_WORK {
        if let Some(layout) = next.take() {
            let is_over = is_complete(&layout);
            let has_room = depth == 0 || layout.shapes.len() < MOST_SHAPES_IN_BLOCK;
            if !is_over && has_room && limits.work < MOST_WORK {
                for (cost, shape) in
                    next_shapes(&layout.cursors, depth, most_cost - layout.cost, limits)
                {
                    let is_same_list =
                        is_regular_list(&shape) && layout.shapes.last() == Some(&shape);
                    let cost = if is_same_list { SAME_LIST_COST } else { cost };
                    queue.push(Reverse((layout.cost + cost, steps.len())));
                    steps.push((found.len(), shape));
                }
            }
            found.push(layout);
            if depth == 0 && found.iter().filter(|own| is_complete(own)).count() == limits.wanted {
                break;
            }
        }
        let Some(Reverse((cost, step))) = queue.pop() else { break };
        if cost > most_cost {
            break;
        }
        let (start, shape) = &steps[step];
        next = continued(&found[*start], shape, cost, &mut limits.work).filter(|layout| {
            // Within a repeat, only the first round has been seen, so shapes that end alike differ.
            let lines: Vec<usize> = layout.cursors.iter().map(|cursor| cursor.line).collect();
            let earlier = arrivals.entry((lines, layout.cursors[0].singles.len())).or_insert(0);
            *earlier += 1;
            depth > 0 || is_complete(layout) || *earlier <= limits.wanted.div_ceil(2)
        });
    }
    found
}

/// Lines of any length are no sign that two lists are alike.
fn is_regular_list(shape: &Shape) -> bool {
    let Shape::Repeat(_, body) = shape else { return false };
    !matches!(body[..], [Shape::Line { list: Some((Length::ToEnd, _)), .. }])
}

fn continued<'a>(
    layout: &Layout<'a>,
    shape: &Shape,
    cost: usize,
    work: &mut usize,
) -> Option<Layout<'a>> {
    let mut next = Layout { cost, ..layout.clone() };
    for cursor in &mut next.cursors {
        cursor.skip(shape, work)?;
    }
    next.shapes.push(shape.clone());
    let may_be_empty_list =
        matches!(shape, Shape::Repeat(_, body) if body.last() == Some(&Shape::Empty));
    if !is_complete(&next)
        && !may_be_empty_list
        && next.cursors.iter().all(Cursor::follows_empty_line)
    {
        next.shapes.push(Shape::Empty);
    }
    Some(next)
}

/// With their costs. They need not fit.
fn next_shapes(
    cursors: &[Cursor<'_>],
    depth: usize,
    most_cost: usize,
    limits: &mut Limits,
) -> Vec<(usize, Shape)> {
    let mut shapes = line_shapes(cursors, &mut limits.work);
    let mut lengths: Vec<(usize, Length)> =
        counts(cursors).into_iter().map(|(cost, count)| (cost, Length::Counted(count))).collect();
    if depth == 0 {
        lengths.push((OPEN_REPEAT_COST, Length::ToEnd));
        lengths.extend(last_line(cursors).map(|line| (LAST_LINE_COST, Length::Until(line))));
    }

    lengths.retain(|(cost, _)| cost + VALUE_COST <= most_cost);
    let left = lengths.iter().map(|(cost, _)| most_cost - cost).max().unwrap_or(0);

    let mut blocks = None;
    for (cost, length) in lengths {
        let Some(rows) = rows(cursors, &length).filter(|rows| !rows.is_empty()) else { continue };
        let mut bodies: Vec<(usize, Vec<Shape>)> = line_shapes(&rows, &mut limits.work)
            .into_iter()
            .map(|(cost, shape)| (cost, vec![shape]))
            .collect();
        if limits.has_blocks && depth + 1 < MOST_STEPS.len() {
            let blocks = blocks.get_or_insert_with(|| {
                let starts =
                    cursors.iter().filter(|cursor| cursor.lines_left() > 1).cloned().collect();
                layouts(starts, depth + 1, left, limits)
            });
            let is_block = |layout: &&Layout<'_>| {
                matches!(layout.shapes[..], [Shape::Repeat(..)] | [_, _, ..])
            };
            bodies.extend(
                blocks.iter().filter(is_block).map(|layout| (layout.cost, layout.shapes.clone())),
            );
        }
        shapes.extend(
            bodies.into_iter().map(|(own, body)| (cost + own, Shape::Repeat(length.clone(), body))),
        );
    }
    shapes
}

/// The counts that every cursor has in sight, with their costs.
fn counts(cursors: &[Cursor<'_>]) -> Vec<(usize, Count)> {
    let in_sight = cursors.first().map_or(0, |cursor| cursor.singles.len());
    let places = in_sight.saturating_sub(COUNTS_IN_SIGHT)..in_sight;
    let mut counts = Vec::new();
    for place in places.clone() {
        counts.extend(
            [0, -1, 1].map(|offset| {
                (FORMULA_COST * usize::from(offset != 0), Count::Plus(place, offset))
            }),
        );
        counts.extend(
            [Count::Twice(place, 0), Count::Twice(place, -1), Count::PowerOfTwo(place)]
                .map(|count| (3 * FORMULA_COST, count)),
        );
        counts.extend(
            (place..places.end).map(|other| (2 * FORMULA_COST, Count::Product(place, other))),
        );
    }

    let mut fitting = Vec::new();
    for (cost, count) in counts {
        let Some(values) =
            cursors.iter().map(|cursor| cursor.value(count)).collect::<Option<Vec<usize>>>()
        else {
            continue;
        };
        let is_constant = values.iter().all(|value| *value == values[0]);
        let constant_cost = match values[0] {
            _ if !is_constant => 0,
            0 => continue,
            1 => 2 * CONSTANT_COST,
            2 | 3 if values.len() > 1 => CONSTANT_COST,
            _ => 0,
        };
        fitting.push((COUNT_COST + cost + constant_cost, count));
    }
    fitting
}

/// The line that ends every test, if it looks like a mark and not like data.
fn last_line(cursors: &[Cursor<'_>]) -> Option<String> {
    let last_of = |cursor: &Cursor<'_>| {
        let line = cursor.line + cursor.lines_left().checked_sub(1)?;
        Some(cursor.at(line).tokens().take(MOST_SINGLES).collect::<Vec<&str>>().join(" "))
    };
    let last = last_of(cursors.first()?)?;
    let is_shared = cursors.iter().all(|cursor| last_of(cursor).as_ref() == Some(&last));
    let is_mark = |token: &str| {
        is_end_mark(token) || (cursors.len() > 1 && !is_number(token) && is_quotable(token))
    };
    (is_shared && last.split(' ').all(is_mark)).then_some(last)
}

fn is_end_mark(token: &str) -> bool {
    matches!(token, "0" | "-1" | "-999" | "END" | "end" | "#" | "*")
}

fn is_quotable(token: &str) -> bool {
    !token.contains('"')
}

fn is_number(token: &str) -> bool {
    Decimal::parse(token.as_bytes()).is_ok()
}

/// Some rows of a repeat, if each row is one line. None if a test has too few lines for that.
fn rows<'a>(cursors: &[Cursor<'a>], length: &Length) -> Option<Vec<Cursor<'a>>> {
    let mut rows = Vec::new();
    for cursor in cursors {
        let count = match length {
            Length::Counted(count) => {
                cursor.value(*count).filter(|count| *count <= cursor.lines_left())?
            }
            Length::Until(_) => cursor.lines_left().checked_sub(1)?,
            _ => cursor.lines_left(),
        };
        let studied = (0..count).step_by(count.div_ceil(STUDIED_ROWS).max(1));
        rows.extend(studied.map(|row| cursor.at(cursor.line + row)));
    }
    Some(rows)
}

/// Those that fit the next line of every cursor.
fn line_shapes(cursors: &[Cursor<'_>], work: &mut usize) -> Vec<(usize, Shape)> {
    let Some(first) = cursors.first() else { return Vec::new() };
    *work += WORK_PER_LINE + WORK_PER_CURSOR * cursors.len();
    let line = |before, list, after| Shape::Line { before, list, after };
    let mut shapes = Vec::new();
    if first.width() <= MOST_SINGLES {
        shapes.push((0, line(first.width().max(1), None, 0)));
    }
    shapes.push((FIXED_LIST_COST, line(0, Some((Length::Fixed(first.width().max(1)), 1)), 0)));
    for before in 0..=3 {
        let seeing: Vec<Cursor<'_>> = cursors.iter().map(|cursor| cursor.seeing(before)).collect();
        for (cost, count) in counts(&seeing) {
            let length = seeing[0].value(count).unwrap_or(0);
            for (group, after) in [(1, 0), (2, 0), (1, 1), (3, 0), (1, 2)] {
                // Most of these are ruled out by the first line alone.
                if length > 0
                    && length.checked_mul(group) != first.width().checked_sub(before + after)
                {
                    continue;
                }
                let cost = cost + FORMULA_COST * (group - 1 + after);
                shapes.push((cost, line(before, Some((Length::Counted(count), group)), after)));
            }
        }
    }
    // A list that ends with a mark can only be described as text.
    let has_end_mark = cursors.len() > 1
        && cursors.iter().all(|cursor| cursor.tokens().last().is_some_and(is_end_mark));
    if !has_end_mark
        && cursors.iter().all(|cursor| cursor.tokens().take(STUDIED_TOKENS).any(is_number))
    {
        for (before, group) in [(0, 1), (1, 2), (0, 2), (1, 1)] {
            shapes.push((
                OPEN_LIST_COST - VALUE_COST * (before + group - 1),
                line(before, Some((Length::ToEnd, group)), 0),
            ));
        }
    }
    shapes.extend(choice(cursors).map(|shape| (0, shape)));
    shapes.push((TEXT_COST, Shape::Text));

    shapes.retain(|(_, shape)| {
        cursors.iter().all(|cursor| cursor.clone().skip(shape, work).is_some())
    });
    for (cost, shape) in &mut shapes {
        *cost += cost_of_values(shape, cursors);
    }
    shapes
}

fn cost_of_values(shape: &Shape, cursors: &[Cursor<'_>]) -> usize {
    let (before, group, after) = match shape {
        Shape::Line { before, list, after } => {
            (*before, list.as_ref().map_or(0, |(_, group)| *group), *after)
        }
        Shape::Choice(kinds) => {
            return VALUE_COST + kinds.iter().map(|(_, count)| 1 + count).sum::<usize>();
        }
        Shape::Text => {
            // A line of only a number, among lines of words, is likely to count them.
            let is_count =
                |cursor: &&Cursor<'_>| cursor.width() == 1 && cursor.tokens().all(is_number);
            let counts = cursors.iter().filter(is_count).count();
            return if 0 < counts && counts < cursors.len() { TEXT_COST } else { 0 };
        }
        _ => return 0,
    };
    // For each column, whether it has a word, and whether it has a number.
    let mut seen = vec![[false; 2]; before + group + after];
    for cursor in cursors {
        let list_end = cursor.width().saturating_sub(after);
        for (index, token) in cursor.tokens().take(STUDIED_TOKENS).enumerate() {
            let column = match index {
                _ if index < before => index,
                _ if index >= list_end => before + group + index - list_end,
                _ => before + (index - before) % group.max(1),
            };
            seen[column][usize::from(is_number(token))] = true;
        }
    }
    VALUE_COST * seen.len() + MIXED_COST * seen.iter().filter(|kinds| **kinds == [true; 2]).count()
}

/// Lines whose first token decides how many follow.
fn choice(cursors: &[Cursor<'_>]) -> Option<Shape> {
    let mut kinds = BTreeMap::new();
    for cursor in cursors {
        let first = cursor.tokens().next().filter(|first| is_quotable(first))?;
        kinds.insert(first.to_owned(), cursor.width() - 1);
    }
    let widths: HashSet<usize> = kinds.values().copied().collect();
    let are_few = kinds.len() <= MOST_KINDS_OF_LINE && 3 * kinds.len() <= 2 * cursors.len();
    let is_plausible =
        are_few && widths.len() > 1 && widths.iter().all(|width| *width <= MOST_KINDS_OF_LINE);
    is_plausible.then(|| Shape::Choice(kinds.into_iter().collect()))
}
