//! From the syntax of a rule to its meaning: which names are words, and which rows it is about.

use super::Mistake;
use super::syntax::{Node, Syntax};
use crate::spec::Spec;
use crate::spec::layout::{Content, FieldId, RepeatId, WHOLE};
use crate::spec::pattern::Pattern;
use crate::spec::rule::{Comparison, Condition, Expr, ListRule, Mentions, Term, Total, Word};
use crate::text;

/// Each with how many names it takes. `distinct` takes any number.
const LIST_RULES: [(&str, ListRule, usize); 8] = [
    ("distinct", ListRule::Distinct, 0),
    ("sorted", ListRule::Sorted, 1),
    ("permutation", ListRule::Permutation, 1),
    ("symmetric", ListRule::Symmetric, 1),
    ("tree", ListRule::Tree, 2),
    ("connected", ListRule::Connected, 2),
    ("simple", ListRule::Simple, 2),
    ("acyclic", ListRule::Acyclic, 2),
];
const FUNCTIONS: [&str; 5] = ["len", "abs", "sum", "count", "decimals"];

#[derive(Clone, Copy)]
pub struct Meaning<'a> {
    pub spec: &'a Spec,
    /// The line, if it is a rule. A count has no functions.
    pub line: Option<&'a str>,
    /// The innermost repeat that the rule has a value from. Its totals stay within that row.
    pub repeat: RepeatId,
}

impl<'a> Meaning<'a> {
    pub fn of_count(spec: &'a Spec) -> Self {
        Self { spec, line: None, repeat: WHOLE }
    }

    pub fn field(&self, syntax: &Syntax) -> Result<FieldId, Mistake> {
        let Node::Name(name) = &syntax.node else {
            return Err(syntax.mistake("a name must stand here"));
        };
        self.spec.field_named(name).ok_or_else(|| {
            let without_index =
                name.split('_').next().filter(|start| self.spec.field_named(start).is_some());
            let suggestion = match without_index {
                Some(start) => format!("; write `{start}`, which stands for each of its values"),
                None => {
                    text::suggestion(name, self.spec.fields.iter().map(|field| field.name.as_str()))
                }
            };
            let place = if self.line.is_some() { "above `where`" } else { "before this" };
            syntax.mistake(format!("no value {place} is called `{name}`{suggestion}"))
        })
    }

    pub fn condition(&self, syntax: &Syntax) -> Result<Condition, Mistake> {
        let each = |parts: &[Syntax]| {
            parts.iter().map(|part| self.condition(part)).collect::<Result<_, _>>()
        };
        Ok(match &syntax.node {
            Node::All(parts) => Condition::All(each(parts)?),
            Node::Any(parts) => Condition::Any(each(parts)?),
            Node::Not(inner) => Condition::Not(Box::new(self.condition(inner)?)),
            Node::Compare(lefts, comparison, rights) => {
                let mut pairs = Vec::new();
                for left in lefts {
                    for right in rights {
                        pairs.push(self.comparison(left, *comparison, right)?);
                    }
                }
                Condition::All(pairs)
            }
            Node::Is(names, text) => {
                let pattern = Pattern::new(text).map_err(|cause| {
                    Mistake::at(
                        syntax.end.saturating_sub(text.len()),
                        format!("cannot use this regular expression: {cause}"),
                    )
                })?;
                let fields = names
                    .iter()
                    .map(|name| Ok(Condition::Matches(self.field(name)?, pattern.clone())));
                Condition::All(fields.collect::<Result<_, _>>()?)
            }
            Node::Call(name, arguments) if !FUNCTIONS.contains(&name.as_str()) => {
                self.list_rule(syntax, name, arguments)?
            }
            _ => {
                return Err(syntax
                    .mistake("this is no condition; compare it with something, as in `x <= 9`"));
            }
        })
    }

    fn comparison(
        &self,
        left: &Syntax,
        comparison: Comparison,
        right: &Syntax,
    ) -> Result<Condition, Mistake> {
        Ok(match (self.word(left), self.word(right)) {
            (Some(left), Some(right)) => Condition::CompareWords(left, comparison, right),
            _ => Condition::Compare(self.number(left)?, comparison, self.number(right)?),
        })
    }

    fn word(&self, syntax: &Syntax) -> Option<Word> {
        match &syntax.node {
            Node::Text(text) => Some(Word::Text(text.clone())),
            _ => self
                .field(syntax)
                .ok()
                .filter(|field| self.spec.fields[*field].is_word())
                .map(Word::Field),
        }
    }

    fn list_rule(
        &self,
        syntax: &Syntax,
        name: &str,
        arguments: &[Syntax],
    ) -> Result<Condition, Mistake> {
        let Some(&(_, rule, count)) = LIST_RULES.iter().find(|(known, ..)| *known == name) else {
            return Err(no_function(syntax, name));
        };
        if count > 0 && arguments.len() != count {
            return Err(syntax.mistake(format!("`{name}` takes {}", text::count(count, "name"))));
        }
        let ids: Vec<FieldId> =
            arguments.iter().map(|argument| self.field(argument)).collect::<Result<_, _>>()?;
        let first = &self.spec.fields[ids[0]];

        for (argument, field) in arguments.iter().zip(ids.iter().map(|id| &self.spec.fields[*id])) {
            let takes_any = matches!(rule, ListRule::Distinct | ListRule::Sorted);
            let is_real_in_table = rule == ListRule::Symmetric && field.is_number();
            let message = if field.repeat == WHOLE {
                format!(
                    "`{}` does not repeat; compare single values, as in `a != b` or `a <= b`",
                    field.name
                )
            } else if field.repeat != first.repeat {
                format!("`{}` and `{}` are not in one list", first.name, field.name)
            } else if rule == ListRule::Symmetric && field.depth < 2 {
                format!("`symmetric` needs a table, as in `n lines: {}[n]`", field.name)
            } else if !takes_any && !is_real_in_table && !matches!(field.content, Content::Integer)
            {
                format!("`{name}` needs integers, and `{}` is none", field.name)
            } else {
                continue;
            };
            return Err(argument.mistake(message));
        }
        Ok(Condition::List(rule, ids))
    }

    pub fn number(&self, syntax: &Syntax) -> Result<Expr, Mistake> {
        match &syntax.node {
            Node::Number(number) => Ok(Expr::Number(*number)),
            Node::Name(name) => {
                let field = self.field(syntax)?;
                if self.spec.fields[field].is_word() {
                    return Err(syntax.mistake(format!(
                        "`{name}` is a word: compare it with text in quotes, or use len({name})"
                    )));
                }
                Ok(Expr::Field(field))
            }
            Node::Binary(left, operator, right) => {
                Ok(self.number(left)?.binary(*operator, self.number(right)?))
            }
            Node::Call(name, arguments) => match (self.line, &arguments[..]) {
                (None, _) => Err(syntax.mistake("a count has only numbers, names and operators")),
                (Some(line), [argument]) => {
                    self.call(&line[syntax.start..syntax.end], syntax, name, argument)
                }
                _ if FUNCTIONS.contains(&name.as_str()) => {
                    Err(syntax.mistake(format!("`{name}` takes one argument")))
                }
                _ => Err(no_function(syntax, name)),
            },
            _ => Err(syntax.mistake("a number must stand here")),
        }
    }

    fn call(
        &self,
        text: &str,
        syntax: &Syntax,
        name: &str,
        argument: &Syntax,
    ) -> Result<Expr, Mistake> {
        let term = match (name, &argument.node) {
            ("len", _) => return Ok(Expr::Field(self.field(argument)?)),
            ("abs", _) => return Ok(Expr::Abs(Box::new(self.number(argument)?))),
            ("decimals", _) => {
                return Err(syntax.mistake("write a rule of its own, such as `decimals(x) <= 6`"));
            }
            ("sum", _) => Term::Sum(self.number(argument)?),
            ("count", Node::Name(_)) => return self.count_of_values(text, argument),
            ("count", _) => Term::Count(self.condition(argument)?),
            _ => return Err(no_function(syntax, name)),
        };
        let mentions = match &term {
            Term::Sum(term) => term.mentions(),
            Term::Count(condition) => condition.mentions(),
        };
        if !mentions.totals.is_empty() {
            return Err(argument.mistake("a sum or count cannot be inside another"));
        }
        let over = self.repeat_of(&mentions, argument)?;
        Ok(self.total(text, term, over))
    }

    fn count_of_values(&self, text: &str, argument: &Syntax) -> Result<Expr, Mistake> {
        let id = self.field(argument)?;
        let field = &self.spec.fields[id];
        let repeat = &self.spec.repeats[field.repeat];
        if field.only_in.is_some() || field.repeat == WHOLE {
            let is_there = Condition::Compare(Expr::Field(id), Comparison::Equal, Expr::Field(id));
            return Ok(self.total(text, Term::Count(is_there), field.repeat));
        }
        // As the repeat's own count, it can bound how many rows are made.
        if self.spec.is_within(self.repeat, repeat.parent) {
            return Ok(repeat.count.clone());
        }
        Ok(self.total(text, Term::Sum(repeat.count.clone()), repeat.parent))
    }

    fn total(&self, text: &str, term: Term, over: RepeatId) -> Expr {
        let mut within = self.spec.repeats[over].parent;
        while !self.spec.is_within(self.repeat, within) {
            within = self.spec.repeats[within].parent;
        }
        Expr::Total(Box::new(Total { text: text.to_owned(), term, over, within }))
    }

    /// The innermost repeat that is mentioned. All the others must lie around it.
    pub fn repeat_of(&self, mentions: &Mentions<'_>, syntax: &Syntax) -> Result<RepeatId, Mistake> {
        let (fields, repeats) = (&self.spec.fields, &self.spec.repeats);
        let mut all: Vec<(RepeatId, &str)> = Vec::new();
        all.extend(
            mentions.fields.iter().map(|id| (fields[*id].repeat, fields[*id].name.as_str())),
        );
        all.extend(mentions.totals.iter().map(|total| (total.within, total.text.as_str())));
        for (rule, ids) in &mentions.lists {
            let holder = repeats[fields[ids[0]].repeat].parent;
            let holder = if *rule == ListRule::Symmetric { repeats[holder].parent } else { holder };
            all.push((holder, &fields[ids[0]].name));
        }

        let innermost = all.iter().max_by_key(|(repeat, _)| repeats[*repeat].depth);
        let (innermost, name) = innermost.copied().unwrap_or((WHOLE, ""));
        match all.iter().find(|(repeat, _)| !self.spec.is_within(innermost, *repeat)) {
            Some((_, other)) => Err(syntax.mistake(format!(
                "`{other}` and `{name}` are in lists with different counts, so they form no pairs"
            ))),
            None => Ok(innermost),
        }
    }
}

fn no_function(syntax: &Syntax, name: &str) -> Mistake {
    let known: Vec<&str> = FUNCTIONS.into_iter().chain(LIST_RULES.map(|(name, ..)| name)).collect();
    let mut advice = text::suggestion(name, known.iter().copied());
    if advice.is_empty() {
        advice = format!("; there are {}", known.join(", "));
    }
    syntax.mistake(format!("`{name}` is no function that can stand here{advice}"))
}
