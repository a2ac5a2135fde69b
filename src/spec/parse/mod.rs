//! From the text of a spec to a [`Spec`]. Every error has its line and column.

mod lexer;
mod meaning;
mod picture;
mod rules;
mod syntax;

use self::picture::Picture;
use super::Spec;
use super::bounds::Side;
use super::layout::{Block, Part, Repeat, Until, WHOLE};
use super::number::{Decimal, Ratio};
use super::rule::{Clause, Comparison, Condition, Expr, ListRule, Word};

const FORMAT: &str = "1";
pub const MAX_BYTES: usize = 64 << 10;

#[derive(Clone, Debug, thiserror::Error)]
#[error("line {line}, column {column}: {message}")]
pub struct SpecError {
    pub line: usize,
    pub column: usize,
    pub message: String,
}

/// An error within one line.
struct Mistake {
    /// In bytes.
    position: usize,
    message: String,
}

struct Line<'a> {
    /// Counted from 1.
    number: usize,
    text: &'a str,
}

impl Mistake {
    fn at(position: usize, message: impl Into<String>) -> Self {
        Self { position, message: message.into() }
    }
}

impl Line<'_> {
    fn indent(&self) -> usize {
        self.text.len() - self.text.trim_start().len()
    }

    /// For a line that has no quotes.
    fn without_comment(&self) -> &str {
        self.text.split('#').next().unwrap_or_default().trim()
    }

    fn error(&self, mistake: Mistake) -> SpecError {
        let column =
            1 + self.text.char_indices().take_while(|(index, _)| *index < mistake.position).count();
        SpecError { line: self.number, column, message: mistake.message }
    }
}

impl Spec {
    pub fn parse(text: &str) -> Result<Self, SpecError> {
        let at_start =
            |message: &str| SpecError { line: 1, column: 1, message: message.to_owned() };
        if text.len() > MAX_BYTES {
            return Err(at_start("a spec may have 64 KiB"));
        }
        let mut lines: Vec<Line<'_>> =
            (1..).zip(text.lines()).map(|(number, text)| Line { number, text }).collect();
        lines.retain(|line| !line.without_comment().is_empty());
        let lines = without_format(&lines)?;
        let is_where = |line: &Line<'_>| {
            line.without_comment().trim_end_matches(':').eq_ignore_ascii_case("where")
        };
        let (picture, rules) = match lines.iter().position(is_where) {
            Some(index) => (&lines[..index], &lines[index + 1..]),
            None => (lines, &[][..]),
        };
        if picture.is_empty() {
            return Err(at_start(
                "a spec starts with the lines of the input, such as `n` and `a[n]`",
            ));
        }

        let whole = Repeat { parent: WHOLE, depth: 0, count: Expr::whole(1), only_in: None };
        let mut spec = Self { repeats: vec![whole], ..Self::default() };
        spec.blocks = Picture::read(&mut spec, picture)?;
        let line_of_clause = rules::read(&mut spec, rules)?;
        spec.clauses.extend(spec.unlike_last_lines(&spec.blocks));
        spec.find_bounds();

        for (index, line) in line_of_clause.into_iter().enumerate().rev() {
            if let Some(message) = spec.flaw_of(index) {
                return Err(line.error(Mistake::at(line.indent(), message)));
            }
        }
        Ok(spec)
    }

    /// Why a clause cannot work with the others.
    fn flaw_of(&self, clause: usize) -> Option<String> {
        for (id, field) in self.fields.iter().enumerate() {
            if self.ranges[id].is_empty()
                && self.bounds[id].iter().any(|bound| bound.clause == clause)
            {
                return Some(format!(
                    "no value of {} can keep this rule and the others",
                    field.measure()
                ));
            }
        }
        for (rule, ends) in self.clauses[clause].condition.mentions().lists {
            let has_bound = |side: Side| {
                ends.iter().all(|end| self.bounds[*end].iter().any(|bound| bound.limits(side)))
            };
            if matches!(rule, ListRule::Tree | ListRule::Connected)
                && !(has_bound(Side::Low) && has_bound(Side::High))
            {
                let [u, v] = [0, 1].map(|index| &self.fields[ends[index]].name);
                return Some(format!(
                    "the vertices are not known; add a rule such as `1 <= {u}, {v} <= n`"
                ));
            }
        }
        None
    }

    /// Below `until "0 0":`, no line `a b` can be `0 0`.
    fn unlike_last_lines(&self, blocks: &[Block]) -> Vec<Clause> {
        let mut clauses = Vec::new();
        for block in blocks {
            let Block::Repeat(repeat, until, body) = block else { continue };
            clauses.extend(self.unlike_last_lines(body));
            if let (Until::Line(_, last), Some(Block::Line(parts))) = (until, body.first())
                && let Some(differences) = self.differences(parts, last)
            {
                let text: std::sync::Arc<str> = format!("until \"{}\"", last.join(" ")).into();
                let condition = Condition::Any(differences);
                clauses.push(Clause { rule: text.clone(), text, repeat: *repeat, condition });
            }
        }
        clauses
    }

    /// The ways in which a line can differ from `tokens`. None if it always does.
    fn differences(&self, parts: &[Part], tokens: &[String]) -> Option<Vec<Condition>> {
        let mut differences = Vec::new();
        for (part, token) in parts.iter().zip(tokens) {
            let Part::Value(field) = *part else { return None };
            differences.push(if self.fields[field].is_word() {
                Condition::CompareWords(
                    Word::Field(field),
                    Comparison::Unequal,
                    Word::Text(token.clone()),
                )
            } else {
                let Decimal { units, decimals } = Decimal::parse(token.as_bytes()).ok()?;
                Condition::Compare(
                    Expr::Field(field),
                    Comparison::Unequal,
                    Expr::Number(Ratio::decimal(units, decimals)),
                )
            });
        }
        (parts.len() == tokens.len()).then_some(differences)
    }
}

fn without_format<'a>(lines: &'a [Line<'a>]) -> Result<&'a [Line<'a>], SpecError> {
    let Some((first, rest)) = lines.split_first() else { return Ok(lines) };
    match first.without_comment().split_once('=').map(|(key, value)| (key.trim(), value.trim())) {
        Some(("format", FORMAT)) => Ok(rest),
        Some(("format", other)) => Err(first.error(Mistake::at(
            0,
            format!("it has format {other}, and this verdikt reads {FORMAT}"),
        ))),
        _ => Ok(lines),
    }
}
