//! The grammar of rules and counts. Names have no meaning yet.

use super::Mistake;
use super::lexer::{self, Lexeme, Token};
use crate::spec::number::Ratio;
use crate::spec::rule::{Comparison, Operator};

const MAX_NESTING: usize = 24;
pub const KEYWORDS: [&str; 8] = ["and", "or", "not", "is", "lines", "times", "until", "where"];

#[derive(Clone, Debug)]
pub struct Syntax {
    pub node: Node,
    /// In bytes of the line.
    pub start: usize,
    pub end: usize,
}

#[derive(Clone, Debug)]
pub enum Node {
    Number(Ratio),
    Name(String),
    Text(String),
    Call(String, Vec<Syntax>),
    Binary(Box<Syntax>, Operator, Box<Syntax>),
    /// Each of the first with each of the last.
    Compare(Vec<Syntax>, Comparison, Vec<Syntax>),
    Is(Vec<Syntax>, String),
    Not(Box<Syntax>),
    All(Vec<Syntax>),
    Any(Vec<Syntax>),
}

/// The tokens of a line, and how far they have been read.
#[derive(Clone)]
pub struct Tokens {
    tokens: Vec<Token>,
    next: usize,
    nesting: usize,
    /// Between the brackets of a call, a comma starts the next argument.
    is_in_call: bool,
}

impl Syntax {
    pub fn mistake(&self, message: impl Into<String>) -> Mistake {
        Mistake::at(self.start, message)
    }
}

impl Tokens {
    pub fn new(line: &str, is_rule: bool) -> Result<Self, Mistake> {
        Ok(Self { tokens: lexer::tokens(line, is_rule)?, next: 0, nesting: 0, is_in_call: false })
    }

    pub fn rest(&self) -> &[Token] {
        &self.tokens[self.next..]
    }

    pub fn peek(&self) -> Option<&Lexeme> {
        self.rest().first().map(|token| &token.lexeme)
    }

    pub fn advance(&mut self) {
        self.next += 1;
    }

    /// A copy that has passed the next token, or the whole group in brackets that starts with it.
    pub fn after_item(&self) -> Self {
        let mut ahead = self.clone();
        let mut depth = 0;
        while let Some(lexeme) = ahead.peek() {
            depth += i32::from(*lexeme == Lexeme::Symbol("("))
                - i32::from(*lexeme == Lexeme::Symbol(")"));
            ahead.advance();
            if depth <= 0 {
                break;
            }
        }
        ahead
    }

    /// Where the next token starts, or the last one ends.
    pub fn position(&self) -> usize {
        self.rest().first().map_or(self.end_of_last(), |token| token.start)
    }

    fn end_of_last(&self) -> usize {
        self.tokens[..self.next].last().map_or(0, |token| token.end)
    }

    pub fn mistake(&self, message: impl Into<String>) -> Mistake {
        Mistake::at(self.position(), message)
    }

    /// Takes a symbol or a keyword, if that comes next.
    pub fn take(&mut self, wanted: &str) -> bool {
        let is_next = match self.peek() {
            Some(Lexeme::Symbol(symbol)) => *symbol == wanted,
            Some(Lexeme::Name(name)) => name == wanted,
            _ => false,
        };
        self.next += usize::from(is_next);
        is_next
    }

    pub fn expect(&mut self, wanted: &str) -> Result<(), Mistake> {
        if self.take(wanted) {
            Ok(())
        } else {
            Err(self.mistake(format!("a `{wanted}` is missing here")))
        }
    }

    fn nested<T>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<T, Mistake>,
    ) -> Result<T, Mistake> {
        if self.nesting == MAX_NESTING {
            return Err(self.mistake(format!("this is nested more than {MAX_NESTING} deep")));
        }
        self.nesting += 1;
        let result = read(self);
        self.nesting -= 1;
        result
    }

    fn since(&self, start: usize, node: Node) -> Syntax {
        Syntax { node, start, end: self.end_of_last() }
    }

    pub fn rule(&mut self) -> Result<Syntax, Mistake> {
        let rule = self.any()?;
        match self.peek() {
            None => Ok(rule),
            Some(Lexeme::Symbol("[")) => {
                Err(self
                    .mistake("leave out the index: a rule on a list's name holds for each value"))
            }
            Some(Lexeme::Symbol("|")) => Err(self.mistake("write `or`")),
            Some(Lexeme::Name(_) | Lexeme::Symbol("(")) => {
                Err(self.mistake("an operator such as `*` or `and` is missing here"))
            }
            Some(_) => {
                Err(self.mistake("the rule should end here; write each rule on its own line"))
            }
        }
    }

    fn any(&mut self) -> Result<Syntax, Mistake> {
        self.joined("or", Node::Any, |tokens| tokens.joined("and", Node::All, Self::negation))
    }

    fn joined(
        &mut self,
        keyword: &str,
        join: fn(Vec<Syntax>) -> Node,
        part: impl Fn(&mut Self) -> Result<Syntax, Mistake>,
    ) -> Result<Syntax, Mistake> {
        let start = self.position();
        let mut parts = vec![part(self)?];
        while self.take(keyword) {
            parts.push(part(self)?);
        }
        Ok(if parts.len() == 1 { parts.remove(0) } else { self.since(start, join(parts)) })
    }

    fn negation(&mut self) -> Result<Syntax, Mistake> {
        let start = self.position();
        if !self.take("not") {
            return self.chain();
        }
        let inner = self.nested(Self::negation)?;
        Ok(self.since(start, Node::Not(Box::new(inner))))
    }

    /// `1 <= a, b < n` has the links `1 <= a, b` and `a, b < n`.
    fn chain(&mut self) -> Result<Syntax, Mistake> {
        let start = self.position();
        let mut left = self.operands()?;
        if self.take("is") {
            let Some(Lexeme::Pattern(pattern)) = self.peek().cloned() else {
                return Err(self.mistake("a regular expression such as [a-z]+ is missing here"));
            };
            self.advance();
            return Ok(self.since(start, Node::Is(left, pattern)));
        }

        let mut links = Vec::new();
        while let Some(comparison) = self.comparison() {
            let right = self.operands()?;
            // In `1 <= n, 1 <= m` the comma would make the 1 a bound of both.
            if let [_, _, ..] = right[..]
                && let Some(number) = right.iter().find(|one| matches!(one.node, Node::Number(_)))
            {
                return Err(number.mistake(
                    "a comma joins names, as in `1 <= n, m`; write each rule on its own line",
                ));
            }
            links.push(self.since(left[0].start, Node::Compare(left, comparison, right.clone())));
            left = right;
        }
        match links.len() {
            0 if left.len() == 1 => Ok(left.remove(0)),
            0 => Err(self.mistake("a comparison such as `<=` is missing here")),
            _ => Ok(self.since(start, Node::All(links))),
        }
    }

    fn comparison(&mut self) -> Option<Comparison> {
        use Comparison::{AtLeast, AtMost, Equal, Greater, Less, Unequal};
        let all = [
            ("<", Less),
            ("<=", AtMost),
            ("==", Equal),
            ("!=", Unequal),
            (">=", AtLeast),
            (">", Greater),
        ];
        all.into_iter().find(|(symbol, _)| self.take(symbol)).map(|(_, comparison)| comparison)
    }

    fn operands(&mut self) -> Result<Vec<Syntax>, Mistake> {
        let mut operands = vec![self.sum()?];
        while !self.is_in_call && self.take(",") {
            operands.push(self.sum()?);
        }
        Ok(operands)
    }

    pub fn sum(&mut self) -> Result<Syntax, Mistake> {
        use Operator::{Add, Divide, Modulo, Multiply, Subtract};
        self.operations(&[("+", Add), ("-", Subtract)], |tokens| {
            tokens.operations(&[("*", Multiply), ("/", Divide), ("%", Modulo)], Self::signed)
        })
    }

    fn operations(
        &mut self,
        operators: &[(&str, Operator)],
        operand: impl Fn(&mut Self) -> Result<Syntax, Mistake>,
    ) -> Result<Syntax, Mistake> {
        let start = self.position();
        let mut left = operand(self)?;
        while let Some((_, operator)) = operators.iter().find(|(symbol, _)| self.take(symbol)) {
            let right = operand(self)?;
            left = self.since(start, Node::Binary(Box::new(left), *operator, Box::new(right)));
        }
        Ok(left)
    }

    /// `-10^9` is the negative of a power.
    fn signed(&mut self) -> Result<Syntax, Mistake> {
        let start = self.position();
        let (left, operator) = if self.take("-") {
            (self.since(start, Node::Number(Ratio::whole(0))), Operator::Subtract)
        } else {
            let base = self.atom()?;
            if !self.take("^") {
                return Ok(base);
            }
            (base, Operator::Power)
        };
        let right = self.nested(Self::signed)?;
        Ok(self.since(start, Node::Binary(Box::new(left), operator, Box::new(right))))
    }

    fn atom(&mut self) -> Result<Syntax, Mistake> {
        let start = self.position();
        if self.take("(") {
            let inner = self.in_brackets(false)?.remove(0);
            return Ok(self.since(start, inner.node));
        }
        let node = match self.peek().cloned() {
            Some(Lexeme::Number(number)) => Node::Number(number),
            Some(Lexeme::Text(text)) => Node::Text(text),
            Some(Lexeme::Name(name)) if !KEYWORDS.contains(&name.as_str()) => Node::Name(name),
            Some(Lexeme::Symbol("|")) => {
                return Err(self.mistake("write abs(x) for |x|, or len(s) for a length"));
            }
            _ => return Err(self.mistake("a number or a name is missing here")),
        };
        self.advance();
        if let Node::Name(name) = &node
            && self.take("(")
        {
            let arguments = self.in_brackets(true)?;
            return Ok(self.since(start, Node::Call(name.clone(), arguments)));
        }
        Ok(self.since(start, node))
    }

    fn in_brackets(&mut self, is_call: bool) -> Result<Vec<Syntax>, Mistake> {
        let outside = std::mem::replace(&mut self.is_in_call, is_call);
        let mut inner = vec![self.nested(Self::any)?];
        while is_call && self.take(",") {
            inner.push(self.nested(Self::any)?);
        }
        self.is_in_call = outside;
        self.expect(")")?;
        Ok(inner)
    }
}
