//! Which other files a program needs, judged by what its text refers to.
//!
//! Taking every file beside it would be wrong: an old draft would break the build, and a trial
//! `input.txt` would be read in place of the test.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::sync::{Arc, LazyLock};

use regex_lite::Regex;

use super::item::Item;
use super::naming::{file_name, is_aside, stem};
use crate::program::Language;
use crate::text;

/// Lines that start with one of these bring in another file.
const IMPORTS: &[&str] = &["#", "import", "from", "mod ", "pub mod ", "uses", ":-", "{$"];
/// These come before a bracket, and define nothing.
const KEYWORDS: &str = "import func var const if for while switch return catch";
/// These mark a file as the input or output of the author's own trials.
const TRIAL: &str =
    "in input out output ans test tests sample example stdin stdout cin cout freopen";
const MAX_TEXT: u64 = 1 << 20;
const MAX_FILES: usize = 500;

static COMMENT: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r#"(?s)("(?:\\.|[^"\\\n])*")|/\*.*?\*/|//[^\n]*"#).ok());

pub struct Candidate<'a> {
    pub item: &'a Item,
    /// Without a `.txt` that was added to it.
    pub name: String,
    pub language: Arc<Language>,
    text: OnceCell<String>,
}

impl<'a> Candidate<'a> {
    pub fn new(item: &'a Item, (name, language): (String, Arc<Language>)) -> Self {
        Self { item, name, language, text: OnceCell::new() }
    }

    /// Without comments in the style of C.
    fn text(&self) -> &str {
        self.text.get_or_init(|| {
            let head = self.item.head(if self.language.is_executable() { 0 } else { MAX_TEXT });
            let text = text::decode(&head);
            COMMENT.as_ref().map_or(text.to_string(), |it| it.replace_all(&text, "$1").into_owned())
        })
    }

    /// It has a `main`, or its language needs none.
    pub fn may_start(&self) -> bool {
        self.language.recipe.entry.is_none() || self.language.looks_like_entry(self.text())
    }

    fn import_lines(&self) -> impl Iterator<Item = &str> {
        let is_comment = |line: &str| line.starts_with('#') && !line.contains("include");
        let is_import = move |line: &&str| {
            let starts = IMPORTS.iter().any(|start| {
                line.get(..start.len()).is_some_and(|it| it.eq_ignore_ascii_case(start))
            });
            (starts && !is_comment(line)) || line.contains("require(") || line.contains("include")
        };
        // Angle brackets name the system's headers.
        self.text()
            .lines()
            .map(str::trim_start)
            .filter(is_import)
            .filter(|line| !(line.starts_with('#') && line.contains('<')))
            // Pascal's list of units ends at a semicolon, wherever the lines do.
            .chain(self.text().split(';').filter(|statement| {
                words(statement).next().is_some_and(|word| word.eq_ignore_ascii_case("uses"))
            }))
    }

    /// Whether it names `file` as data of its own, and not in place of the standard streams.
    fn opens(&self, file: &str) -> bool {
        let is_trial = |text: &str| {
            let mut words = text.split(|c: char| !c.is_alphabetic());
            words.any(|word| TRIAL.split(' ').any(|it| it.eq_ignore_ascii_case(word)))
        };
        let quoted = ["\"", "'"].map(|quote| format!("{file}{quote}"));
        let mut lines =
            self.text().lines().filter(|line| quoted.iter().any(|it| line.contains(it)));
        // Python's `in` says nothing of input.
        file.contains('.')
            && !is_trial(file)
            && lines.any(|line| !is_trial(line.replace(" in ", " ").as_str()))
    }

    /// The variables that it declares `extern`.
    fn wanted_variables(&self) -> impl Iterator<Item = &str> {
        self.text().split("extern ").skip(1).filter_map(variable)
    }

    /// The variables that it defines for other files to use.
    fn offered_variables(&self) -> impl Iterator<Item = &str> {
        let heads = self.text().lines().filter(|line| line.starts_with(char::is_alphabetic));
        heads
            .filter(|line| !line.starts_with("extern") && !line.starts_with("static"))
            .filter_map(variable)
    }

    /// The name by which other files import it.
    fn module(&self) -> &str {
        let folder = self
            .name
            .rsplit('/')
            .nth(1)
            .filter(|_| ["mod", "__init__", "index"].contains(&stem(&self.name)));
        folder.unwrap_or_else(|| stem(&self.name))
    }

    /// The functions and types that it defines at the top level, as far as a glance tells.
    fn definitions(&self) -> impl Iterator<Item = &str> {
        let is_indented =
            self.text().contains("\nnamespace ") || self.text().starts_with("namespace ");
        let lines =
            self.text().lines().map(move |it| if is_indented { it.trim_start() } else { it });
        let heads = lines.filter(|line| {
            line.starts_with(char::is_alphabetic) && !line.trim_end().ends_with(';')
        });
        let defined = heads.filter(|line| !line.starts_with("static")).filter_map(|line| {
            let is_type =
                |word: &&str| ["class", "interface", "enum", "record", "type"].contains(word);
            let declared = words(line).skip_while(|word| !is_type(word)).nth(1);
            declared.or_else(|| words(line.split_once('(')?.0).last())
        });
        defined.filter(|name| !KEYWORDS.split(' ').any(|keyword| keyword == *name))
    }
}

/// The name in a declaration such as `int table[9];`, unless it is a function's.
fn variable(declaration: &str) -> Option<&str> {
    let (head, _) = declaration.split_once(['=', '[', ';'])?;
    words(head).last().filter(|_| !head.contains('('))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// Those that can start, and that either say so or are imported by none but tests and drafts.
pub fn stand_alone<'a, 'b>(candidates: &'a [Candidate<'b>]) -> Vec<&'a Candidate<'b>> {
    let imports = |it: &'a Candidate<'b>| {
        it.import_lines()
            .flat_map(words)
            .filter(move |word| *word != it.module())
            .map(move |word| (it.language.id.as_str(), word))
    };
    let imported: HashSet<(&str, &str)> = candidates
        .iter()
        .filter(|it| it.language.recipe.entry.is_none() && !is_aside(&it.name))
        .flat_map(imports)
        .collect();
    let is_module = |it: &Candidate<'_>| {
        imported.contains(&(&it.language.id, it.module()))
            && !["__main__", "require.main"].iter().any(|guard| it.text().contains(guard))
    };
    candidates.iter().filter(|it| it.may_start() && !is_module(it)).collect()
}

/// What `entry` needs of `others`, which are all read as being in its language. With
/// `by_definitions`, a file also comes in for defining something that is used.
pub fn of<'a, 'b>(
    entry: &Candidate<'_>,
    others: &'a [Candidate<'b>],
    by_definitions: bool,
) -> Vec<&'a Candidate<'b>> {
    let language = &entry.language;
    let is_linked = language.recipe.entry.is_some()
        && language.recipe.compile.iter().flatten().any(|word| word == "{sources}");
    let is_java = language.recipe.name_files_by_class;
    // Of two files with one name, the nearer is meant.
    let mut pool: Vec<&Candidate<'_>> = others.iter().filter(|it| it.name != entry.name).collect();
    pool.sort_by_key(|it| {
        let nearness = std::cmp::Reverse(shared_folders(&it.name, &entry.name));
        (nearness, is_aside(&it.name), it.name.split('/').count())
    });
    pool.truncate(MAX_FILES);
    let mut needed: Vec<&Candidate<'b>> = Vec::new();
    loop {
        let taken: Vec<&Candidate<'_>> =
            [entry].into_iter().chain(needed.iter().copied()).collect();
        let lines: Vec<&str> = taken.iter().flat_map(|it| it.import_lines()).collect();
        let imported: HashSet<&str> = lines.iter().flat_map(|line| words(line)).collect();
        let defined: HashSet<&str> = taken
            .iter()
            .filter(|it| language.is_source(&it.name))
            .flat_map(|it| it.definitions())
            .collect();
        let used: HashSet<&str> = taken
            .iter()
            .flat_map(|it| words(it.text()))
            .filter(|word| !defined.contains(word))
            .collect();
        let offered: HashSet<&str> = taken.iter().flat_map(|it| it.offered_variables()).collect();
        let wanted =
            &taken.iter().flat_map(|it| it.wanted_variables()).collect::<HashSet<_>>() - &offered;
        let is_needed = |it: &&Candidate<'_>| {
            let name = file_name(&it.name);
            if taken
                .iter()
                .any(|other| file_name(&other.name) == name && other.module() == it.module())
            {
                return false;
            }
            let is_quoted = |line: &&str| {
                ["\"", "'", "/", " "].iter().any(|start| line.contains(&format!("{start}{name}")))
            };
            let is_named =
                imported.contains(it.module()) || (is_java && used.contains(it.module()));
            let defines_something = || {
                by_definitions
                    && (it.definitions().any(|name| used.contains(name))
                        || it.offered_variables().any(|name| wanted.contains(name)))
            };
            match (language.is_source(name), is_linked) {
                _ if name.contains('.') && lines.iter().any(is_quoted) => true,
                (false, _) => {
                    !language.is_header(name) && taken.iter().any(|code| code.opens(name))
                }
                (true, false) => is_named,
                // A second `main`, or a second copy of a class, would break the build.
                (true, true) if is_java => {
                    (is_named || defines_something())
                        && it.definitions().all(|name| !defined.contains(name))
                }
                // Go builds a whole folder, and its methods are called by no name.
                (true, true) if language.is_source("a.go") && by_definitions => {
                    !it.may_start()
                        && !is_aside(name)
                        && it.name.strip_suffix(name)
                            == entry.name.strip_suffix(file_name(&entry.name))
                }
                (true, true) => (is_named || defines_something()) && !it.may_start(),
            }
        };
        let Some(place) = pool.iter().position(is_needed) else { return needed };
        needed.push(pool.remove(place));
    }
}

/// How many leading folders two paths share.
pub fn shared_folders(a: &str, b: &str) -> usize {
    let folders = |path: &'_ str| path.split('/').count() - 1;
    a.split('/')
        .zip(b.split('/'))
        .take(folders(a).min(folders(b)))
        .take_while(|(a, b)| a == b)
        .count()
}
