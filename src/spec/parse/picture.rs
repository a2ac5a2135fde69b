//! Reads the lines above `where`.

use super::lexer::Lexeme;
use super::meaning::Meaning;
use super::syntax::{KEYWORDS, Tokens};
use super::{Line, Mistake, SpecError};
use crate::spec::Spec;
use crate::spec::layout::{
    Block, Content, Field, FieldId, MAX_DEPTH, Options, Part, Repeat, RepeatId, Until, WHOLE,
};
use crate::spec::rule::Expr;

const MAX_FIELDS: usize = 200;

pub struct Picture<'a> {
    spec: &'a mut Spec,
    /// Those that are still to be read.
    lines: &'a [Line<'a>],
}

/// Where a part of the picture stands.
#[derive(Clone)]
struct Within {
    repeat: RepeatId,
    only_in: Option<Options>,
}

impl<'a> Picture<'a> {
    pub fn read(spec: &'a mut Spec, lines: &'a [Line<'a>]) -> Result<Vec<Block>, SpecError> {
        let mut picture = Self { spec, lines };
        let blocks = picture.blocks(WHOLE)?;
        match picture.lines.first() {
            Some(line) => {
                Err(line
                    .error(Mistake::at(line.indent(), "this line is indented less than the first")))
            }
            None => Ok(blocks),
        }
    }

    /// Those that are indented like the next line.
    fn blocks(&mut self, repeat: RepeatId) -> Result<Vec<Block>, SpecError> {
        let indent = self.lines.first().map_or(0, Line::indent);
        let mut blocks = Vec::new();
        while let Some(line) = self.lines.first().filter(|line| line.indent() >= indent) {
            let mistake = |message| Err(line.error(Mistake::at(line.indent(), message)));
            if line.indent() > indent {
                return mistake("only the lines after one such as `t times:` are indented");
            }
            if let Some(Block::Repeat(_, Until::End(_), _)) = blocks.last() {
                return mistake(
                    "nothing can follow `until end:`; indent this line if it repeats too",
                );
            }
            blocks.push(self.next_block(repeat)?);
        }
        Ok(blocks)
    }

    fn next_block(&mut self, repeat: RepeatId) -> Result<Block, SpecError> {
        let line = &self.lines[0];
        self.lines = &self.lines[1..];
        let mut tokens = Tokens::new(line.text, false).map_err(|mistake| line.error(mistake))?;
        self.block(line, &mut tokens, repeat)
    }

    fn block(
        &mut self,
        line: &Line<'_>,
        tokens: &mut Tokens,
        parent: RepeatId,
    ) -> Result<Block, SpecError> {
        if !tokens.rest().iter().any(|token| token.lexeme == Lexeme::Symbol(":")) {
            return self.line(tokens, parent).map_err(|mistake| line.error(mistake));
        }

        let (repeat, until) =
            self.heading(tokens, parent).map_err(|mistake| line.error(mistake))?;
        let first_field = self.spec.fields.len();
        let next_indent = self.lines.first().map(Line::indent);
        let body = if tokens.peek().is_some() {
            vec![self.block(line, tokens, repeat)?]
        } else if next_indent > Some(line.indent()) {
            self.blocks(repeat)?
        } else if next_indent == Some(line.indent()) && !matches!(until, Until::Count) {
            vec![self.next_block(repeat)?]
        } else {
            return Err(line
                .error(tokens.mistake("write what repeats here, or indent it on the next lines")));
        };
        self.name_counter(&until, first_field);
        Ok(Block::Repeat(repeat, until, body))
    }

    /// Up to and including its colon.
    fn heading(
        &mut self,
        tokens: &mut Tokens,
        parent: RepeatId,
    ) -> Result<(RepeatId, Until), Mistake> {
        let within = Within { repeat: parent, only_in: None };
        let until = if !tokens.take("until") {
            let count = self.count(tokens, parent)?;
            if !["lines", "line", "times"].iter().any(|word| tokens.take(word)) {
                return Err(tokens.mistake("write `lines:` or `times:` after the count"));
            }
            tokens.expect(":")?;
            return Ok((self.add_repeat(tokens, &within, count)?, Until::Count));
        } else if tokens.take("end") {
            Until::End(self.add_field(tokens, "", Content::RowCount, &within)?)
        } else if let Some(Lexeme::Text(text)) = tokens.peek().cloned()
            && !text.trim().is_empty()
        {
            tokens.advance();
            Until::Line(self.add_field(tokens, "", Content::RowCount, &within)?, words_of(&text))
        } else {
            return Err(tokens.mistake(
                "write `until end:`, or the last line in quotes, as in `until \"0 0\":`",
            ));
        };
        tokens.expect(":")?;
        let counter = Expr::Field(self.spec.fields.len() - 1);
        Ok((self.add_repeat(tokens, &within, counter)?, until))
    }

    fn line(&mut self, tokens: &mut Tokens, repeat: RepeatId) -> Result<Block, Mistake> {
        let is_bar = |lexeme: &Lexeme| *lexeme == Lexeme::Symbol("|");
        let count = 1 + tokens.rest().iter().filter(|token| is_bar(&token.lexeme)).count();
        let mut within = Within { repeat, only_in: None };
        let mut choice = None;
        if count > 1 {
            choice = Some(self.add_field(tokens, "", Content::Choice(count), &within)?);
        }

        let mut lines = Vec::new();
        for index in 0..count {
            within.only_in = choice.map(|choice| Options { choice, lines: vec![index as i64] });
            lines.push(self.parts(tokens, &within)?);
            if !tokens.take("|") && tokens.peek().is_some() {
                return Err(
                    tokens.mistake("this is no part of a line; rules go below a line `where`")
                );
            }
        }
        Ok(match choice {
            Some(choice) => Block::Choice(choice, lines),
            None => Block::Line(lines.remove(0)),
        })
    }

    fn parts(&mut self, tokens: &mut Tokens, within: &Within) -> Result<Vec<Part>, Mistake> {
        let start = tokens.position();
        let mut parts = Vec::new();
        loop {
            let is_open = matches!(parts.last(), Some(Part::Repeat(_, Until::End(_), _)));
            match tokens.peek().cloned() {
                Some(Lexeme::Text(_) | Lexeme::Name(_) | Lexeme::Symbol("(")) if is_open => {
                    return Err(tokens
                        .mistake("nothing can follow `[]`, which runs to the end of the line"));
                }
                Some(Lexeme::Text(text)) => {
                    tokens.advance();
                    parts.extend(words_of(&text).into_iter().map(Part::Text));
                }
                Some(Lexeme::Name(_) | Lexeme::Symbol("(")) => {
                    parts.push(self.part(tokens, within)?)
                }
                Some(Lexeme::Number(_)) if tokens.rest().len() == 1 || !parts.is_empty() => {
                    return Err(tokens.mistake("a number that stands for itself needs quotes"));
                }
                Some(Lexeme::Symbol(",")) => {
                    return Err(tokens.mistake(
                        "put only spaces between names; text that stands for itself needs quotes",
                    ));
                }
                _ if tokens.position() == start
                    && tokens.peek().is_none_or(|next| *next == Lexeme::Symbol("|")) =>
                {
                    return Err(tokens.mistake("a name is missing here"));
                }
                _ => return Ok(parts),
            }
        }
    }

    /// A name or a group, with the count after it.
    fn part(&mut self, tokens: &mut Tokens, within: &Within) -> Result<Part, Mistake> {
        let first_field = self.spec.fields.len();
        // The count comes last, but the names before it belong to its repeat.
        let mut ahead = tokens.after_item();
        if !ahead.take("[") {
            return match tokens.peek().cloned() {
                Some(Lexeme::Name(name)) => self.value(tokens, &name, within),
                _ => Err(ahead.mistake("a group needs a `)` and a count, as in `(x y)[n]`")),
            };
        }
        let (count, until) = if ahead.take("]") {
            let counter = self.add_field(tokens, "", Content::RowCount, within)?;
            (Expr::Field(counter), Until::End(counter))
        } else {
            let count = self.count(&mut ahead, within.repeat)?;
            ahead.expect("]")?;
            (count, Until::Count)
        };
        if ahead.peek() == Some(&Lexeme::Symbol("[")) {
            return Err(ahead.mistake("write a table as `n lines: a[m]`"));
        }

        let inner = Within { repeat: self.add_repeat(tokens, within, count)?, only_in: None };
        let body = if let Some(Lexeme::Name(name)) = tokens.peek().cloned() {
            vec![self.value(tokens, &name, &inner)?]
        } else {
            tokens.expect("(")?;
            let body = self.parts(tokens, &inner)?;
            if body.is_empty() || !tokens.take(")") {
                return Err(tokens.mistake("a group holds only names and quoted text"));
            }
            body
        };
        self.name_counter(&until, first_field + 1);
        *tokens = ahead;
        Ok(Part::Repeat(inner.repeat, until, body))
    }

    fn value(&mut self, tokens: &mut Tokens, name: &str, within: &Within) -> Result<Part, Mistake> {
        if KEYWORDS.contains(&name) {
            return Err(tokens.mistake(format!(
                "`{name}` cannot be a name; a repeat needs a colon, as in `n lines: x`"
            )));
        }
        let id = match self.spec.field_named(name) {
            None => self.add_field(tokens, name, Content::Integer, within)?,
            // The lines of one choice may share a name.
            Some(id) => match (&mut self.spec.fields[id].only_in, &within.only_in) {
                (Some(known), Some(own))
                    if known.choice == own.choice && !known.lines.contains(&own.lines[0]) =>
                {
                    known.lines.push(own.lines[0]);
                    id
                }
                _ => {
                    return Err(tokens
                        .mistake(format!("`{name}` is used twice; give this one another name")));
                }
            },
        };
        tokens.advance();
        Ok(Part::Value(id))
    }

    fn count(&self, tokens: &mut Tokens, parent: RepeatId) -> Result<Expr, Mistake> {
        let syntax = tokens.sum()?;
        let count = Meaning::of_count(self.spec).number(&syntax)?;
        let mentions = count.mentions();
        for field in mentions.fields.iter().map(|field| &self.spec.fields[*field]) {
            if !self.spec.is_within(parent, field.repeat) {
                return Err(syntax.mistake(format!(
                    "`{}` has many values here, so it cannot be a count",
                    field.name
                )));
            }
        }
        Ok(count)
    }

    fn add_field(
        &mut self,
        tokens: &Tokens,
        name: &str,
        content: Content,
        within: &Within,
    ) -> Result<FieldId, Mistake> {
        if self.spec.fields.len() == MAX_FIELDS {
            return Err(tokens.mistake(format!(
                "a spec may have {MAX_FIELDS} names; use a list such as `a[9]`"
            )));
        }
        let Within { repeat, only_in } = within.clone();
        let depth = self.spec.repeats[repeat].depth;
        self.spec.fields.push(Field { name: name.to_owned(), repeat, depth, content, only_in });
        Ok(self.spec.fields.len() - 1)
    }

    fn add_repeat(
        &mut self,
        tokens: &Tokens,
        within: &Within,
        count: Expr,
    ) -> Result<RepeatId, Mistake> {
        let Within { repeat: parent, only_in } = within.clone();
        let repeats = &mut self.spec.repeats;
        let is_same = |known: &Repeat| {
            known.parent == parent && known.count == count && known.only_in == only_in
        };
        if let Some(known) = (1..repeats.len()).find(|known| is_same(&repeats[*known])) {
            return Ok(known);
        }

        let depth = repeats[parent].depth + 1;
        if depth == MAX_DEPTH || repeats.len() == MAX_FIELDS {
            return Err(tokens
                .mistake(format!("a spec may have {MAX_FIELDS} repeats, {} deep", MAX_DEPTH - 1)));
        }
        repeats.push(Repeat { parent, depth, count, only_in });
        Ok(repeats.len() - 1)
    }

    /// Messages call it `count(x)`, after the first name that repeats.
    fn name_counter(&mut self, until: &Until, first_field: FieldId) {
        if let Until::End(counter) | Until::Line(counter, _) = until
            && let Some(first) =
                self.spec.fields[first_field..].iter().find(|field| !field.name.is_empty())
        {
            self.spec.fields[*counter].name = first.name.clone();
        }
    }
}

fn words_of(text: &str) -> Vec<String> {
    text.split_ascii_whitespace().map(String::from).collect()
}
