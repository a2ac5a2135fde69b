//! Which other files a program needs, by the patterns of the language table.
//!
//! Taking every file beside it would be wrong: an old draft would break the build, and a trial
//! `input.txt` would be read in place of the test.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::sync::Arc;

use super::item::Item;
use super::naming::is_test_or_draft;
use crate::files::base_name;
use crate::program::lexer::is_word_character;
use crate::program::{Language, Pattern, module_of};
use crate::text;

/// These mark a file as the input or output of the author's own trials.
const TRIAL_WORDS: [&str; 14] = [
    "in", "input", "out", "output", "ans", "test", "tests", "sample", "example", "stdin", "stdout",
    "cin", "cout", "freopen",
];
const MAX_TEXT: u64 = 1 << 20;
const MAX_FILES: usize = 500;

pub struct Candidate<'a> {
    pub item: &'a Item,
    /// As its compiler needs it: `a.c` for `a.c.txt`.
    pub name: String,
    pub language: Arc<Language>,
    code: OnceCell<String>,
    definitions: OnceCell<Vec<String>>,
}

impl<'a> Candidate<'a> {
    pub fn new(item: &'a Item, (name, language): (String, Arc<Language>)) -> Self {
        Self { item, name, language, code: OnceCell::new(), definitions: OnceCell::new() }
    }

    /// Without comments.
    fn code(&self) -> &str {
        self.code.get_or_init(|| {
            let head = self.item.head(if self.language.is_executable() { 0 } else { MAX_TEXT });
            self.language.without_comments(&text::decode(&head))
        })
    }

    fn find(&self, pattern: &Option<Pattern>) -> Vec<&str> {
        pattern.iter().flat_map(|pattern| pattern.find_all(self.code())).collect()
    }

    /// The functions and types at its top level.
    fn definitions(&self) -> impl Iterator<Item = &str> {
        let find =
            || self.find(&self.language.recipe.defines).into_iter().map(String::from).collect();
        let definitions = self.definitions.get_or_init(find).iter().map(String::as_str);
        definitions.filter(|_| self.language.is_source(&self.name))
    }

    /// It has a `main`, or its language needs none.
    pub fn has_entry_point(&self) -> bool {
        match self.language.recipe.entry {
            Some(_) => self.language.looks_like_entry(self.code()),
            None => !self.is_blank(),
        }
    }

    /// Nothing but comments, as a template that was left untouched.
    pub fn is_blank(&self) -> bool {
        !self.language.is_executable() && self.code().trim().is_empty()
    }

    fn folder(&self) -> &str {
        self.name.strip_suffix(base_name(&self.name)).unwrap_or_default()
    }

    /// Whether it names `file` as data of its own, and not in place of the standard streams.
    fn opens(&self, file: &str) -> bool {
        let is_trial = |text: &str| {
            let mut words = text.split(|c: char| !c.is_alphabetic());
            words.any(|word| TRIAL_WORDS.iter().any(|it| it.eq_ignore_ascii_case(word)))
        };
        let quoted = ["\"", "'"].map(|quote| format!("{file}{quote}"));
        let mut lines =
            self.code().lines().filter(|line| quoted.iter().any(|it| line.contains(it)));
        // Python's `in` says nothing of input.
        file.contains('.')
            && !is_trial(file)
            && lines.any(|line| !is_trial(&line.replace(" in ", " ")))
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !is_word_character(c)).filter(|word| !word.is_empty())
}

/// Those that can start, and that either say so or are imported by none but tests and drafts.
pub fn standalone_programs<'a, 'b>(candidates: &'a [Candidate<'b>]) -> Vec<&'a Candidate<'b>> {
    let mut imported: HashSet<(&str, &str)> = HashSet::new();
    for it in candidates
        .iter()
        .filter(|it| it.language.recipe.entry.is_none() && !is_test_or_draft(&it.name))
    {
        let modules = it.language.imports(it.code()).into_iter().flat_map(words);
        imported.extend(
            modules
                .filter(|word| *word != module_of(&it.name))
                .map(|word| (&*it.language.id, word)),
        );
    }
    let is_module = |it: &Candidate<'_>| {
        imported.contains(&(&it.language.id, module_of(&it.name)))
            && !["__main__", "require.main"].iter().any(|guard| it.code().contains(guard))
    };
    candidates.iter().filter(|it| it.has_entry_point() && !is_module(it)).collect()
}

/// What the files that are taken so far ask for, and have.
#[derive(Default)]
struct Needs<'a> {
    files: Vec<&'a Candidate<'a>>,
    imports: Vec<&'a str>,
    used: HashSet<&'a str>,
    defined: HashSet<&'a str>,
    declared_variables: HashSet<&'a str>,
    defined_variables: HashSet<&'a str>,
}

impl<'a> Needs<'a> {
    fn take(&mut self, file: &'a Candidate<'a>) {
        self.files.push(file);
        if file.language.is_code(&file.name) {
            self.imports.extend(file.language.imports(file.code()));
            self.used.extend(words(file.code()));
            self.defined.extend(file.definitions());
            self.declared_variables.extend(file.find(&file.language.recipe.declares_variable));
            self.defined_variables.extend(file.find(&file.language.recipe.defines_variable));
        }
    }

    fn names(&self, file: &Candidate<'_>) -> bool {
        let (language, name) = (&file.language, base_name(&file.name));
        let is_taken = |other: &&Candidate<'_>| {
            base_name(&other.name) == name && module_of(&other.name) == module_of(&file.name)
        };
        !self.files.iter().any(is_taken)
            && (self.imports.iter().any(|import| language.is_named_in(import, &file.name))
                || (!language.is_code(name)
                    && self.files.iter().any(|it| language.is_code(&it.name) && it.opens(name))))
    }

    /// Whether it defines something that is used and not defined yet.
    fn lacks(&self, file: &Candidate<'_>) -> bool {
        let recipe = &file.language.recipe;
        let is_wanted = |name: &&str| {
            self.declared_variables.contains(name) && !self.defined_variables.contains(name)
        };
        // A second `main` would break the build; where each is in a class, a second copy of that would.
        let could_link = || match recipe.name_files_by_class {
            true => file.definitions().all(|name| !self.defined.contains(name)),
            false => !file.has_entry_point(),
        };
        recipe.defines.is_some()
            && file.language.is_source(&file.name)
            && could_link()
            && (file
                .definitions()
                .any(|name| self.used.contains(name) && !self.defined.contains(name))
                || file.find(&recipe.defines_variable).iter().any(is_wanted))
    }

    /// Whether it is the source of a header that is included, or of a class that is used.
    fn has_namesake(&self, file: &Candidate<'_>) -> bool {
        let module = module_of(&file.name);
        let is_header =
            |it: &&Candidate<'_>| it.language.is_header(&it.name) && module_of(&it.name) == module;
        let is_taken = |it: &&Candidate<'_>| base_name(&it.name) == base_name(&file.name);
        match file.language.recipe.name_files_by_class {
            // A class that is indented is not among the definitions.
            true if file.definitions().next().is_none() && file.language.is_source(&file.name) => {
                self.used.contains(module)
                    && !self.defined.contains(module)
                    && !self.files.iter().any(is_taken)
            }
            true => self.used.contains(module) && self.lacks(file),
            false => {
                file.language.is_source(&file.name)
                    && self.files.iter().any(is_header)
                    && !self.files.iter().any(is_taken)
                    && !file.has_entry_point()
            }
        }
    }
}

/// What `entry` needs of `others`, which are all read as being in its language. Unless they
/// `are_own`, they only happen to lie beside it, and must be named to come in.
pub fn needed_by<'a>(
    entry: &'a Candidate<'a>,
    others: &'a [Candidate<'a>],
    are_own: bool,
) -> Vec<&'a Candidate<'a>> {
    let (language, recipe) = (&entry.language, &entry.language.recipe);
    // Of two files with one name, the nearer is meant.
    let mut pool: Vec<&Candidate<'_>> = others.iter().filter(|it| it.name != entry.name).collect();
    pool.sort_by_key(|it| {
        let nearness = std::cmp::Reverse(shared_folders(&it.name, &entry.name));
        (nearness, is_test_or_draft(&it.name), it.name.split('/').count())
    });
    pool.truncate(MAX_FILES);
    let is_project = |it: &&Candidate<'_>| {
        recipe.project_file.as_deref() == Some(base_name(&it.name))
            && entry.name.starts_with(it.folder())
    };
    let project = pool.iter().copied().find(is_project).filter(|_| are_own);
    let is_part = |it: &Candidate<'_>| {
        let is_near = project.is_some_and(|project| it.name.starts_with(project.folder()))
            || (are_own && recipe.joins_folder && it.folder() == entry.folder());
        project.is_some_and(|project| project.name == it.name)
            || (is_near
                && language.is_source(&it.name)
                && !is_test_or_draft(base_name(&it.name))
                && !it.has_entry_point())
    };
    let mut needs = Needs::default();
    needs.take(entry);
    pool.extract_if(.., |it| is_part(it)).for_each(|part| needs.take(part));
    loop {
        let named = pool.iter().position(|it| needs.names(it) || needs.has_namesake(it));
        let Some(place) = named.or_else(|| pool.iter().position(|it| are_own && needs.lacks(it)))
        else {
            return needs.files.split_off(1);
        };
        needs.take(pool.remove(place));
    }
}

/// How many leading folders two paths share.
pub fn shared_folders(a: &str, b: &str) -> usize {
    let folders = |path: &'_ str| path.split('/').count() - 1;
    let pairs = a.split('/').zip(b.split('/')).take(folders(a).min(folders(b)));
    pairs.take_while(|(a, b)| a == b).count()
}
