//! Finds the format that explains all the tests best.
//!
//! Each outline is completed with what its lines hold. Whatever a format leaves to chance has a
//! cost, and the cheapest format wins.

use std::collections::{BTreeMap, BTreeSet};

use super::format::{self, Count, Field, FieldId, FieldKind, Format, Item, Role};
use super::input::{Input, Token};
use super::layout::{MAX_HEADER, Scale};
use super::outline::{self, CaseLines, Outline, Section};

/// The cost of a format that reads none of the tests.
const MISFIT: usize = 60;
const MAX_CHOICES: usize = 6;
const MAX_PLACES: usize = 9;
/// At most so many fields stand before a list on its line.
const MAX_BEFORE_LIST: usize = 3;

/// What is left of a line, and the case that it belongs to.
#[derive(Clone, Copy)]
struct Line<'a> {
    tokens: &'a [Token],
    case: &'a CaseLines<'a>,
}

/// An integer in a line that each case has once. It may count something.
#[derive(Clone, Copy)]
struct Header {
    section: usize,
    token: usize,
    field: FieldId,
}

#[derive(Default)]
struct Builder {
    fields: Vec<Field>,
    headers: Vec<Header>,
    row: usize,
    cost: usize,
}

/// `inputs` are sorted by size.
pub fn format(inputs: &[Input], ends_with_newline: bool) -> Option<Format> {
    let mut best: Option<(usize, Format)> = None;
    for outline in outline::candidates(inputs) {
        let cases: Vec<CaseLines<'_>> =
            inputs.iter().filter_map(|input| outline.split(input)).flatten().collect();
        let mut builder = Builder::default();
        let Some(items) = builder.case(&outline, &cases) else { continue };
        let Builder { fields, mut cost, .. } = builder;
        let format = Format { frame: outline.frame, items, fields, ends_with_newline };

        let misfits = inputs.iter().filter(|input| format.read(input).is_none()).count();
        if misfits == inputs.len() {
            continue;
        }
        cost += (MISFIT * misfits).div_ceil(inputs.len());
        if best.as_ref().is_none_or(|(least, _)| cost < *least) {
            best = Some((cost, format));
        }
    }
    best.map(|(_, format)| format)
}

impl Builder {
    fn case<'a>(&mut self, outline: &Outline, cases: &'a [CaseLines<'a>]) -> Option<Vec<Item>> {
        cases.first()?;
        if outline.frame.has_several_cases {
            self.cost += if outline.frame.case_count.is_some() { 2 } else { 7 };
        }

        let mut items = Vec::new();
        for (place, section) in outline.sections.iter().enumerate() {
            let mut lines = Vec::new();
            for case in cases {
                lines.extend(case[place].iter().map(|tokens| Line { tokens, case }));
            }
            let lengths: BTreeSet<usize> = cases.iter().map(|case| case[place].len()).collect();

            let count = match *section {
                Section::Line => {
                    self.cost += 2;
                    items.extend(self.row(&lines, Some(place)));
                    items.push(Item::LineEnd);
                    continue;
                }
                Section::Rest => {
                    self.cost += if lengths.len() > 1 { 7 } else { 10 };
                    self.hidden_count(true)
                }
                Section::Rows { section, token, scale } => {
                    // One row fits a count of 1 by chance.
                    self.cost += 2 + cost_of(scale) + usize::from(lengths.last() <= Some(&1));
                    let is_count = |one: &&Header| one.section == section && one.token == token;
                    let field = self.headers.iter().find(is_count)?.field;
                    // In `5 5`, the second number most likely counts something else than the first.
                    self.cost += usize::from(self.fields[field].is_count());
                    self.count(field, scale)
                }
            };
            let mut row = self.rows(&lines);
            row.push(Item::LineEnd);
            items.push(Item::Repeat(count, row));
        }
        Some(items)
    }

    /// Rows that may be of several types.
    fn rows(&mut self, lines: &[Line<'_>]) -> Vec<Item> {
        let is_list = self.find_list(lines, false).is_some();
        let Some(types) = by_type(lines).filter(|_| !is_list) else { return self.row(lines, None) };

        self.row += 1;
        let choice = self.field(&column(lines, 0), false);
        self.fields[choice].role = Role::Choice;
        let mut branches = Vec::new();
        for (token, own_lines) in types {
            let value = self.fields[choice].read(token).unwrap_or_else(|| token.clone());
            branches.push((value, self.row(&own_lines, None)));
        }
        vec![Item::Choice(choice, branches)]
    }

    /// `section` is given for a line that each case has once.
    fn row(&mut self, lines: &[Line<'_>], section: Option<usize>) -> Vec<Item> {
        self.row += 1;
        let is_single = section.is_some();
        if let Some((before, source, scale)) = self.find_list(lines, is_single) {
            let first = self.fields.len();
            let mut items = self.values(lines, before, section);
            let field = match source {
                CountSource::Header(header) => header.field,
                CountSource::Own(token) => first + token,
            };
            let count = self.count(field, scale);
            self.cost = (self.cost + cost_of(scale)).saturating_sub(1);
            items.push(self.list(lines, count, before, 0));
            return items;
        }

        let width = common_width(lines);
        if let Some(width @ ..=MAX_HEADER) = width
            && !is_prose(lines)
        {
            return self.values(lines, width, section);
        }
        if lines.iter().flat_map(|line| line.tokens).all(is_numeric) {
            self.cost += if width.is_some() { 1 } else { 5 };
            return self.uncounted_list(lines, is_single);
        }
        self.cost += 6;
        vec![Item::Value(self.add(FieldKind::Text, is_single))]
    }

    /// The first `width` tokens of the lines.
    fn values(&mut self, lines: &[Line<'_>], width: usize, section: Option<usize>) -> Vec<Item> {
        let mut items = Vec::new();
        for token in 0..width {
            let tokens = column(lines, token);
            let field = self.field(&tokens, section.is_some());
            self.count_letters(field, lines, token);
            if let Some(section) = section
                && self.fields[field].kind == FieldKind::Integer
            {
                self.headers.push(Header { section, token, field });
            }
            items.push(Item::Value(field));
        }
        items
    }

    /// Ties the length of a word to a header, if one fits. A row of digits is then a word too.
    fn count_letters(&mut self, field: FieldId, lines: &[Line<'_>], token: usize) {
        let is_number = self.fields[field].is_number();
        let shortest = if is_number { 4 } else { 2 };
        if lines.iter().all(|line| line.tokens[token].len() < shortest) {
            return;
        }
        let fits = |header: &&Header| {
            lines.iter().all(|line| header.value(line) == Some(line.tokens[token].len()))
        };
        // In `rows columns`, the later number is the width, even if the two are always equal.
        if let Some(header) = self.headers.iter().rfind(fits).copied() {
            self.fields[field].kind = FieldKind::Word;
            self.fields[field].length = Some(self.count(header.field, Scale::Same));
            self.cost = self.cost.saturating_sub(1);
        }
    }

    fn uncounted_list(&mut self, lines: &[Line<'_>], is_single: bool) -> Vec<Item> {
        let ends: BTreeSet<_> = lines.iter().map(|line| line.tokens.last()).collect();
        let has_end_mark = lines.len() > 1 && ends.len() == 1 && !ends.contains(&None);

        let count = self.hidden_count(is_single);
        let mut items = vec![self.list(lines, count, 0, has_end_mark.into())];
        if has_end_mark {
            self.row += 1;
            let marks: Vec<&Token> = ends.into_iter().flatten().collect();
            items.push(Item::Value(self.field(&marks, is_single)));
        }
        items
    }

    fn list(&mut self, lines: &[Line<'_>], count: Count, before: usize, after: usize) -> Item {
        let mut tokens = Vec::new();
        for line in lines {
            tokens.extend(&line.tokens[before..line.tokens.len() - after]);
        }
        self.row += 1;
        Item::Repeat(count, vec![Item::Value(self.field(&tokens, false))])
    }

    /// How many tokens come before a counted list, and what counts it.
    fn find_list(
        &self,
        lines: &[Line<'_>],
        is_single: bool,
    ) -> Option<(usize, CountSource, Scale)> {
        lines.first()?;
        for scale in Scale::ALL {
            for before in 0..=MAX_BEFORE_LIST {
                // Short lines of one width fit some count by chance.
                let least_width = match (scale, before) {
                    (Scale::Same, 0) if is_single => 2,
                    (Scale::Same, 0) => 3,
                    (Scale::OneLess, 0) if is_single => 3,
                    (Scale::Same, 1) => 4,
                    _ => 6,
                };
                if common_width(lines).is_some_and(|width| width < least_width) {
                    continue;
                }

                let own = (0..before).map(CountSource::Own);
                let headers = self.headers.iter().map(|header| CountSource::Header(*header));
                let mut sources: Vec<CountSource> = own.chain(headers).collect();
                // If two fit, take the one that counts nothing yet.
                sources.sort_by_key(|source| match source {
                    CountSource::Header(header) => self.fields[header.field].is_count(),
                    CountSource::Own(_) => false,
                });
                for source in sources {
                    if lines.iter().all(|line| source.fits(line, before, scale)) {
                        return Some((before, source, scale));
                    }
                }
            }
        }
        None
    }

    fn count(&mut self, field: FieldId, scale: Scale) -> Count {
        self.fields[field].role = Role::Count;
        self.fields[field].kind = FieldKind::Integer;
        Count { field, scale }
    }

    fn hidden_count(&mut self, is_single: bool) -> Count {
        self.row += 1;
        let field = self.add(FieldKind::Integer, is_single);
        self.fields[field].role = Role::HiddenCount;
        Count { field, scale: Scale::Same }
    }

    fn field(&mut self, tokens: &[&Token], is_single: bool) -> FieldId {
        let kind = kind_of(tokens);
        let is_mixed = tokens.iter().any(|token| token.number().is_some())
            && !tokens.iter().all(|token| is_numeric(token));
        self.cost += 2 * usize::from(is_mixed);
        self.add(kind, is_single)
    }

    fn add(&mut self, kind: FieldKind, is_single: bool) -> FieldId {
        self.fields.push(Field { kind, role: Role::Value, is_single, row: self.row, length: None });
        self.fields.len() - 1
    }
}

#[derive(Clone, Copy)]
enum CountSource {
    Header(Header),
    /// A token of the list's own line.
    Own(usize),
}

impl CountSource {
    fn fits(self, line: &Line<'_>, before: usize, scale: Scale) -> bool {
        let count = match self {
            Self::Header(header) => header.value(line),
            Self::Own(token) => line.tokens.get(token).and_then(as_count),
        };
        let length = count.and_then(|count| scale.length(count));
        length.is_some() && length == line.tokens.len().checked_sub(before)
    }
}

impl Header {
    fn value(self, line: &Line<'_>) -> Option<usize> {
        as_count(line.case[self.section].first()?.get(self.token)?)
    }
}

fn as_count(token: &Token) -> Option<usize> {
    token.number()?.try_into().ok()
}

fn cost_of(scale: Scale) -> usize {
    match scale {
        Scale::Same => 0,
        Scale::OneLess => 1,
        _ => 3,
    }
}

fn column<'a>(lines: &[Line<'a>], token: usize) -> Vec<&'a Token> {
    lines.iter().filter_map(|line| line.tokens.get(token)).collect()
}

fn common_width(lines: &[Line<'_>]) -> Option<usize> {
    let width = lines.first().map_or(0, |line| line.tokens.len());
    lines.iter().all(|line| line.tokens.len() == width).then_some(width)
}

/// Several words and no number: one sentence tells nothing about the length of the next.
fn is_prose(lines: &[Line<'_>]) -> bool {
    matches!(lines, [line] if line.tokens.len() > 3 && !line.tokens.iter().any(is_numeric))
}

fn is_numeric(token: &Token) -> bool {
    token.number().is_some()
        || format::read_decimal(&token.to_string(), MAX_PLACES as u32).is_some()
}

/// The rest of each line by its first token, if that is a type such as `ADD` or `1`.
fn by_type<'a>(lines: &[Line<'a>]) -> Option<BTreeMap<&'a Token, Vec<Line<'a>>>> {
    let mut types: BTreeMap<&Token, Vec<Line<'_>>> = BTreeMap::new();
    for line in lines {
        let (first, tokens) = line.tokens.split_first()?;
        types.entry(first).or_default().push(Line { tokens, ..*line });
        if types.len() > MAX_CHOICES {
            return None;
        }
    }
    if types.len() < 2 || types.len() == lines.len() {
        return None;
    }

    let has_types = match common_width(lines) {
        None => {
            let is_type = |token: &&Token| token.number().is_none_or(|own| (0..=9).contains(&own));
            types.keys().all(is_type) && types.values().all(|own| common_width(own).is_some())
        }
        Some(0 | 1) => false,
        Some(width) => {
            let are_words = types.keys().all(|token| !is_numeric(token));
            let are_few = types.len() <= 3 && lines.len() >= 3 * types.len();
            let are_low = types.keys().all(|token| matches!(token.number(), Some(0..=3)));
            are_few && (are_words || (are_low && width > 2))
        }
    };
    has_types.then_some(types)
}

fn kind_of(tokens: &[&Token]) -> FieldKind {
    if tokens.iter().all(|token| token.number().is_some()) {
        return if are_bit_strings(tokens) { FieldKind::Word } else { FieldKind::Integer };
    }

    let texts: Vec<String> = tokens.iter().map(|token| token.to_string()).collect();
    let places_of = |text: &String| text.split_once('.').map_or(0, |(_, fraction)| fraction.len());
    let places = texts.iter().map(places_of).max().unwrap_or(0);
    let is_decimal = (1..=MAX_PLACES).contains(&places)
        && texts.iter().all(|text| format::read_decimal(text, places as u32).is_some());
    if !is_decimal {
        return FieldKind::Word;
    }
    let is_padded = texts.iter().all(|text| places_of(text) == places);
    FieldKind::Decimal { places: places as u32, is_padded }
}

/// Numbers such as 1101. But 1, 10 and 100 are just round.
fn are_bit_strings(tokens: &[&Token]) -> bool {
    let mut later_ones = 0;
    for token in tokens {
        let text = token.to_string();
        if !text.chars().all(|digit| matches!(digit, '0' | '1')) {
            return false;
        }
        later_ones += text[1..].matches('1').count();
    }
    later_ones >= 4
}
