//! A file that is read as code in some language.

use std::rc::Rc;
use std::sync::Arc;

use super::item::{Code, Item};
use crate::files::base_name;
use crate::program::{Language, Pattern};
use crate::text;

/// How much of a file is searched for imports and definitions.
const MAX_CODE_BYTES: u64 = 1 << 20;

#[derive(Clone)]
pub struct Candidate<'a> {
    pub item: &'a Item,
    /// The name that its compiler needs: `a.c` for `a.c.txt`.
    pub name: String,
    pub language: Arc<Language>,
    code: Rc<Code>,
}

impl<'a> Candidate<'a> {
    pub fn new(item: &'a Item, name: String, language: Arc<Language>) -> Self {
        let code = item.code_in(&language.id);
        Self { item, name, language, code }
    }

    /// For a notebook, whose entry is `text`.
    pub fn extracted(item: &'a Item, name: String, language: Arc<Language>, text: &str) -> Self {
        let code = Code { text: language.without_comments(text).into(), ..Code::default() };
        Self { item, name, language, code: Rc::new(code) }
    }

    /// Its text without comments. An executable has none.
    pub fn code(&self) -> &str {
        self.code.text.get_or_init(|| {
            let limit = if self.language.is_executable() { 0 } else { MAX_CODE_BYTES };
            self.language.without_comments(&text::decode(&self.item.head(limit)))
        })
    }

    /// The matches in its code of a pattern that the language may have.
    pub fn find(&self, pattern: &Option<Pattern>) -> Vec<&str> {
        match pattern {
            Some(pattern) => pattern.find_all(self.code()),
            None => Vec::new(),
        }
    }

    /// The functions and types at the top level of a source. A header counts as having none.
    pub fn definitions(&self) -> impl Iterator<Item = &str> {
        let definitions = self.code.definitions.get_or_init(|| {
            if !self.is_source() {
                return Vec::new();
            }
            self.find(&self.language.recipe.defines).into_iter().map(String::from).collect()
        });
        definitions.iter().map(String::as_str)
    }

    /// Whether it has a `main`, or has code in a language that needs no `main`.
    pub fn has_entry_point(&self) -> bool {
        match self.language.recipe.entry {
            Some(_) => self.looks_like_entry(),
            None => !self.is_blank(),
        }
    }

    pub fn looks_like_entry(&self) -> bool {
        *self.code.looks_like_entry.get_or_init(|| self.language.looks_like_entry(self.code()))
    }

    /// Whether it has nothing but comments, like a template that was not filled in.
    pub fn is_blank(&self) -> bool {
        !self.language.is_executable() && self.code().trim().is_empty()
    }

    /// Whether its name is that of a source, and not of a header or of data.
    pub fn is_source(&self) -> bool {
        self.language.is_source(&self.name)
    }

    /// `src/` for `src/a.c`, and the empty string for `a.c`.
    pub fn folder(&self) -> &str {
        self.name.strip_suffix(base_name(&self.name)).unwrap_or_default()
    }
}
