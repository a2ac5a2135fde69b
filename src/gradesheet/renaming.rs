//! A form of a program that two programs share only if a one-to-one renaming turns one into the
//! other.
//!
//! Only a name that the program itself declares can be renamed. Declarations are found by their
//! look, in any language. One that is overlooked can hide a copy, but accuses nobody.

use std::collections::{HashMap, HashSet};

use crate::program::lexer::{self, Kind};
use crate::report::SourceText;

/// The word after one of these is a new name.
const DECLARING: &[&str] = &[
    "as",
    "auto",
    "bool",
    "boolean",
    "byte",
    "char",
    "class",
    "const",
    "def",
    "define",
    "double",
    "enum",
    "float",
    "fn",
    "for",
    "fun",
    "func",
    "function",
    "int",
    "lambda",
    "let",
    "long",
    "mut",
    "procedure",
    "short",
    "signed",
    "string",
    "struct",
    "unsigned",
    "val",
    "var",
    "void",
];
/// The parameters after one of these may have no types before them.
const FUNCTIONS: &[&str] = &["def", "fn", "fun", "func", "function", "procedure"];
/// A list of declarations is followed no further than this many tokens.
const LONGEST_LIST: usize = 200;

#[derive(PartialEq, Eq, Hash)]
pub struct Form<'a>(Vec<Part<'a>>);

#[derive(PartialEq, Eq, Hash)]
enum Part<'a> {
    Fixed(&'a str),
    /// Without its quotes, of which a language may have two kinds.
    Literal(&'a str),
    /// The author's own names, numbered by their first use.
    Name(usize),
    /// How many blocks a line is in, where indentation makes the blocks.
    Depth(usize),
}

struct Token<'a> {
    text: &'a str,
    is_name: bool,
    is_literal: bool,
    /// Of the first token on a line.
    indent: Option<usize>,
    open_brackets: usize,
}

/// Each name that the program declares, and whether it may be called.
type Declared<'a> = HashMap<&'a str, bool>;

impl<'a> Form<'a> {
    pub fn of(sources: &'a [SourceText], comments: &[String]) -> Self {
        let mut files: Vec<Vec<Token<'a>>> =
            sources.iter().map(|source| tokens(&source.text, comments)).collect();
        // The files may have been renamed too.
        files.sort_by_key(Vec::len);

        let mut declared = Declared::new();
        for tokens in &files {
            for place in declarations(tokens) {
                *declared.entry(tokens[place].text).or_default() |= text(tokens, place + 1) == "(";
            }
        }

        let mut parts = Vec::new();
        let mut numbers = HashMap::new();
        // Among the languages, those with this comment are those that ignore indentation.
        let has_braces = comments.iter().any(|mark| mark == "//");
        for tokens in &files {
            let mut indents = Vec::new();
            let mut is_include = false;
            for (place, token) in tokens.iter().enumerate() {
                if let Some(indent) = token.indent {
                    is_include = token.text == "#" && text(tokens, place + 1) == "include";
                    if !has_braces && token.open_brackets == 0 {
                        indents.retain(|outer| *outer < indent);
                        indents.push(indent);
                        parts.push(Part::Depth(indents.len()));
                    }
                }

                // A variable `max` does not make the function `max` the author's.
                let is_called = text(tokens, place + 1) == "(";
                let is_own = declared.get(token.text).is_some_and(|may| *may || !is_called);
                if is_own && !is_include {
                    let next = numbers.len();
                    parts.push(Part::Name(*numbers.entry(token.text).or_insert(next)));
                } else if token.is_literal {
                    parts.push(Part::Literal(token.text.trim_matches(['"', '\''])));
                } else {
                    parts.push(Part::Fixed(token.text));
                }
            }
        }
        Self(parts)
    }

    pub fn token_count(&self) -> usize {
        self.0.iter().filter(|part| !matches!(part, Part::Depth(_))).count()
    }
}

fn tokens<'a>(source: &'a str, comments: &[String]) -> Vec<Token<'a>> {
    let mut tokens = Vec::new();
    let mut indent = Some(0);
    let mut open_brackets: usize = 0;
    let mut is_continued = false;
    for (kind, text) in lexer::tokens(source, comments) {
        let is_long_string = text.starts_with("\"\"\"") || text.starts_with("'''");
        match kind {
            Kind::Space if !is_continued => {
                indent = text.rsplit_once('\n').map(|(_, start)| start.len()).or(indent);
            }
            Kind::Space | Kind::Comment => {}
            // Python uses these strings as comments.
            Kind::Literal if is_long_string && indent.is_some() => {}
            Kind::Mark if text == "\\" => is_continued = true,
            _ => {
                let is_name = kind == Kind::Word && !text.starts_with(char::is_numeric);
                let is_literal = kind == Kind::Literal;
                tokens.push(Token {
                    text,
                    is_name,
                    is_literal,
                    indent: indent.take(),
                    open_brackets,
                });
                is_continued = false;
                match text {
                    "(" | "[" => open_brackets += 1,
                    ")" | "]" => open_brackets = open_brackets.saturating_sub(1),
                    _ => {}
                }
            }
        }
    }
    tokens
}

/// The place of each token that declares a name.
fn declarations(tokens: &[Token<'_>]) -> HashSet<usize> {
    let mut places = HashSet::new();
    for place in 0..tokens.len() {
        if !is_free_name(&tokens[place]) {
            continue;
        }
        if follows_type(tokens, place) {
            places.insert(place);
            let is_function = FUNCTIONS.contains(&tokens[place - 1].text);
            places.extend(rest_of_list(tokens, place, is_function));
        } else if is_assigned(tokens, place) {
            places.insert(place);
        }
    }
    places
}

fn is_free_name(token: &Token<'_>) -> bool {
    token.is_name && token.text != "main" && !DECLARING.contains(&token.text)
}

/// As in `int n`, `char *p`, `Scanner input`, `vector<int> v`, `int[] a` and `for (x in`.
fn follows_type(tokens: &[Token<'_>], place: usize) -> bool {
    if tokens[place].indent.is_some() {
        return false;
    }
    let before = &tokens[place.saturating_sub(LONGEST_LIST)..place];
    let Some(last) = before.iter().rposition(|token| !["*", "&", "[", "]"].contains(&token.text))
    else {
        return false;
    };

    let word = before[last].text;
    let is_next = last + 1 == before.len();
    match word {
        "(" => last > 0 && before[last - 1].text == "for" && is_next,
        ">" => is_next && ends_type_arguments(before),
        _ if !before[last].is_name => false,
        _ if DECLARING.contains(&word) || word.ends_with("_t") => true,
        // The name of a class or of an alias, such as `ll`, starts a declaration.
        _ => {
            let ends_name = ["=", ",", ";"].contains(&text(tokens, place + 1));
            let is_class = word.starts_with(char::is_uppercase)
                && (ends_name || [")", "("].contains(&text(tokens, place + 1)));
            let is_alias = ends_name
                && last > 0
                && [";", "{", "}", "("].contains(&before[last - 1].text)
                && !["return", "throw", "else", "use", "import", "new"].contains(&word);
            is_next && (is_class || is_alias)
        }
    }
}

/// Whether the `>` at the end closes something like `<int, int>`, and compares nothing.
fn ends_type_arguments(tokens: &[Token<'_>]) -> bool {
    let mut depth = 0;
    for token in tokens.iter().rev() {
        match token.text {
            ">" => depth += 1,
            "<" if depth == 1 => return true,
            "<" => depth -= 1,
            "," | ":" => {}
            _ if token.is_name && !["and", "or"].contains(&token.text) => {}
            _ => return false,
        }
    }
    false
}

/// The other names in `int a, b = 0, *c;`, or the parameters in `def f(a, b)`.
fn rest_of_list(tokens: &[Token<'_>], first: usize, is_function: bool) -> Vec<usize> {
    let level = tokens[first].open_brackets + usize::from(is_function);
    let mut places = Vec::new();
    let mut is_expected = is_function;
    for (place, token) in tokens.iter().enumerate().skip(first + 1).take(LONGEST_LIST) {
        let is_outside = token.open_brackets < level && place > first + 1;
        let is_new_line = token.indent.is_some() && !is_expected;
        if is_outside || is_new_line || [";", "{", "in"].contains(&token.text) {
            break;
        }
        if token.open_brackets == level && !["*", "&"].contains(&token.text) {
            let ends_name = ["=", ",", ";", ")", "[", ":", "in"].contains(&text(tokens, place + 1));
            if is_expected && ends_name && is_free_name(token) {
                places.push(place);
            }
            is_expected = token.text == ",";
        }
    }
    places
}

/// As in `a = 1`, `a, b = b, a` and `a := 1`. In brackets, it may be a library's parameter.
fn is_assigned(tokens: &[Token<'_>], place: usize) -> bool {
    let mut next = place + 1;
    while next < place + LONGEST_LIST
        && text(tokens, next) == ","
        && tokens.get(next + 1).is_some_and(|token| token.is_name)
    {
        next += 2;
    }
    if text(tokens, next) == ":" {
        next += 1;
    }
    let is_assignment = text(tokens, next) == "=" && !["=", ">"].contains(&text(tokens, next + 1));
    // In `a: float = 1`, it is a type.
    let is_type = tokens[place].indent.is_none() && place > 0 && tokens[place - 1].text == ":";
    is_assignment && !is_type && tokens[place].open_brackets == 0
}

/// Empty past the end.
fn text<'a>(tokens: &[Token<'a>], place: usize) -> &'a str {
    tokens.get(place).map_or("", |token| token.text)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn are_alike(comment: &str, one: &str, other: &str) -> bool {
        let source = |text: &str| [SourceText { name: String::new(), text: text.to_owned() }];
        let comments = [comment.to_owned()];
        Form::of(&source(one), &comments) == Form::of(&source(other), &comments)
    }

    #[test]
    fn a_renaming_hides_nothing() {
        for (comment, one, other) in [
            ("//", "int a, *b, c[2]; a = *b; // mine", "int x,*a,z[2];\nx=*a;"),
            (
                "//",
                "#include <math.h>\nint f(int h) {f(h);}",
                "#include <math.h>\nint g(int n) {g(n);}",
            ),
            ("//", "vector<int> v(n); ll a, b; v[a];", "vector<int> w(n); ll c, d; w[c];"),
            ("//", "Scanner in = f(); int[] a = in.g();", "Scanner s = f(); int[] b = s.g();"),
            (
                "#",
                "def f(a, b):\n  c, d = a, b\n  f('x')",
                "def g(p, q):\n\tr, s = p, q\n\tg(\"x\")",
            ),
            ("#", "for i, j in f():\n  g(i, j)", "for k, m in f():\n    g(k, m)"),
        ] {
            assert!(are_alike(comment, one, other), "{one}");
        }
    }

    #[test]
    fn another_program_is_no_renaming() {
        for (comment, one, other) in [
            ("//", "int a, b; a = b;", "int x, y; y = x;"),
            ("//", "int a, b; f(a, b);", "int x, y; f(x, x);"),
            ("//", "int a;", "float a;"),
            ("//", "int a = INT_MAX;", "int a = INT_MIN;"),
            ("//", "int a; if (a > INT_MAX) f();", "int a; if (a > INT_MIN) f();"),
            ("//", "int max = Math.max(1, 2);", "int min = Math.min(1, 2);"),
            ("//", "int a; f(\"a\");", "int b; f(\"b\");"),
            ("#", "a = map(int, b)", "a = map(str, b)"),
            ("#", "print(max(a), end='')", "print(min(a), end='')"),
            ("#", "print(a, end='')", "print(a, sep='')"),
            ("#", "if a:\n  f()\n  g()", "if a:\n  f()\ng()"),
        ] {
            assert!(!are_alike(comment, one, other), "{one}");
        }
    }
}
