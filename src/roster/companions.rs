//! Which other files are compiled with a program or go with it when it runs, by the patterns of the
//! language table. The compiler can read more than these: see `surroundings`.
//!
//! Taking every file beside it would be wrong: an old draft would break the build, and the
//! author's own `input.txt` would be read in place of the test.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::candidate::Candidate;
use super::vocabulary::is_test_or_draft;
use crate::files::base_name;
use crate::program::lexer::is_word_character;
use crate::program::module_of;

/// These words mark a file as the input or output of the author's own tests.
const TEST_DATA_WORDS: [&str; 14] = [
    "in", "input", "out", "output", "ans", "test", "tests", "sample", "example", "stdin", "stdout",
    "cin", "cout", "freopen",
];
/// How many of the files near an entry are considered.
const MAX_FILES: usize = 500;

/// Whose the files around an entry are.
#[derive(Clone, Copy, PartialEq)]
pub enum Neighbours {
    /// They were handed in together with it.
    SameAuthor,
    /// They only happen to be in its folder, so one is taken only if the code names it.
    AnyAuthor,
}

/// The files that are programs in their own right. A script that another file imports is a module
/// instead, unless it has a guard such as `if __name__ == "__main__"`.
pub fn standalone_programs<'a, 'b>(candidates: &'a [Candidate<'b>]) -> Vec<&'a Candidate<'b>> {
    let imported = imported_modules(candidates);
    let is_module = |file: &Candidate<'_>| {
        let module = Module { language: &file.language.id, name: module_of(&file.name) };
        imported.contains(&module) && !has_main_guard(file.code())
    };
    candidates.iter().filter(|file| file.has_entry_point() && !is_module(file)).collect()
}

#[derive(PartialEq, Eq, Hash)]
struct Module<'a> {
    language: &'a str,
    name: &'a str,
}

/// What the scripts import. Tests do not count, because a test imports the solution itself.
fn imported_modules<'a>(candidates: &'a [Candidate<'_>]) -> HashSet<Module<'a>> {
    let mut imported = HashSet::new();
    for file in candidates {
        let is_script = file.language.recipe.entry.is_none();
        if !is_script || is_test_or_draft(&file.name) {
            continue;
        }
        for name in file.language.imports(file.code()).into_iter().flat_map(words) {
            if name != module_of(&file.name) {
                imported.insert(Module { language: &file.language.id, name });
            }
        }
    }
    imported
}

fn has_main_guard(code: &str) -> bool {
    code.contains("__main__") || code.contains("require.main")
}

/// The files among `others` that `entry` needs. All of them are read as being in its language.
pub fn needed_by<'a>(
    entry: &'a Candidate<'a>,
    others: &'a [Candidate<'a>],
    neighbours: Neighbours,
) -> Vec<&'a Candidate<'a>> {
    let mut remaining = nearest_first(entry, others);
    let mut program = Program::default();
    program.add(entry);

    if neighbours == Neighbours::SameAuthor {
        let project = project_file(entry, &remaining);
        for file in remaining.extract_if(.., |file| is_built_with(entry, project, file)) {
            program.add(file);
        }
    }

    // Each file that is added may need more.
    while let Some(index) = program.next_needed(&remaining, neighbours) {
        program.add(remaining.remove(index));
    }
    program.files.split_off(1)
}

/// Of two files with one name, the one that is nearer to the entry is meant.
pub fn nearest_first<'a>(
    entry: &Candidate<'_>,
    others: &'a [Candidate<'a>],
) -> Vec<&'a Candidate<'a>> {
    let mut files: Vec<&Candidate<'_>> =
        others.iter().filter(|file| file.name != entry.name).collect();
    files.sort_by_cached_key(|file| {
        let nearness = shared_folders(&file.name, &entry.name);
        (Reverse(nearness), is_test_or_draft(&file.name), folder_depth(&file.name))
    });
    files.truncate(MAX_FILES);
    files
}

/// The language's project file, such as `go.mod`, in the entry's folder or above it.
fn project_file<'a>(
    entry: &Candidate<'_>,
    files: &[&'a Candidate<'a>],
) -> Option<&'a Candidate<'a>> {
    let wanted = entry.language.recipe.project_file.as_deref()?;
    files
        .iter()
        .copied()
        .find(|file| base_name(&file.name) == wanted && entry.name.starts_with(file.folder()))
}

/// Whether the language builds `file` together with `entry`, even if nothing imports it.
fn is_built_with(
    entry: &Candidate<'_>,
    project: Option<&Candidate<'_>>,
    file: &Candidate<'_>,
) -> bool {
    if project.is_some_and(|project| project.name == file.name) {
        return true;
    }

    let is_in_project = project.is_some_and(|project| file.name.starts_with(project.folder()));
    let is_in_package = entry.language.recipe.joins_folder && file.folder() == entry.folder();
    (is_in_project || is_in_package)
        && entry.language.is_source(&file.name)
        && !is_test_or_draft(base_name(&file.name))
        && !file.has_entry_point()
}

/// The files that are taken so far, with what they use and what they define.
#[derive(Default)]
struct Program<'a> {
    files: Vec<&'a Candidate<'a>>,
    imports: Vec<&'a str>,
    used: HashSet<&'a str>,
    defined: HashSet<&'a str>,
    declared_variables: HashSet<&'a str>,
    defined_variables: HashSet<&'a str>,
}

impl<'a> Program<'a> {
    fn add(&mut self, file: &'a Candidate<'a>) {
        self.files.push(file);
        if file.language.is_code(&file.name) || self.includes(file) {
            self.imports.extend(file.language.imports(file.code()));
            self.used.extend(words(file.code()));
            self.defined.extend(file.definitions());
            self.declared_variables.extend(file.find(&file.language.recipe.declares_variable));
            self.defined_variables.extend(file.find(&file.language.recipe.defines_variable));
        }
    }

    /// The index of the next file to add. Files that the code names come first.
    fn next_needed(&self, files: &[&Candidate<'_>], neighbours: Neighbours) -> Option<usize> {
        let named =
            files.iter().position(|file| self.imports_or_opens(file) || self.uses_by_name(file));
        if named.is_some() || neighbours == Neighbours::AnyAuthor {
            return named;
        }
        files.iter().position(|file| self.needs_definition_from(file))
    }

    /// Whether `file` is taken in as text. That makes it code, whatever it is called.
    fn includes(&self, file: &Candidate<'_>) -> bool {
        let name = base_name(&file.name);
        file.language.recipe.defines.is_some()
            && self.imports.iter().any(|import| base_name(import.trim_matches('"')) == name)
    }

    fn imports_or_opens(&self, file: &Candidate<'_>) -> bool {
        let language = &file.language;
        let name = base_name(&file.name);
        let has_same_module = self.files.iter().any(|taken| {
            base_name(&taken.name) == name && module_of(&taken.name) == module_of(&file.name)
        });
        if has_same_module {
            return false;
        }

        let is_imported =
            self.imports.iter().any(|import| language.is_named_in(import, &file.name));
        if is_imported || self.includes(file) {
            return true;
        }
        let is_data = !language.is_code(name);
        let opens_it = |taken: &&Candidate<'_>| {
            language.is_code(&taken.name) && opens_data_file(taken.code(), name)
        };
        is_data && self.files.iter().any(opens_it)
    }

    /// Whether `file` is named after a class that is used, or after a header that is included.
    fn uses_by_name(&self, file: &Candidate<'_>) -> bool {
        if file.language.recipe.name_files_by_class {
            self.uses_class_of(file)
        } else {
            self.includes_header_of(file)
        }
    }

    /// `Board.java` is needed if `Board` is used.
    fn uses_class_of(&self, file: &Candidate<'_>) -> bool {
        let class = module_of(&file.name);
        if !self.used.contains(class) {
            return false;
        }

        // A class that is indented is not found among the definitions, so go by the name alone.
        if file.is_source() && file.definitions().next().is_none() {
            return !self.defined.contains(class) && !self.has_file_named_like(file);
        }
        self.needs_definition_from(file)
    }

    /// `board.c` is needed if `board.h` is included.
    fn includes_header_of(&self, file: &Candidate<'_>) -> bool {
        let module = module_of(&file.name);
        let is_its_header = |taken: &&Candidate<'_>| {
            taken.language.is_header(&taken.name) && module_of(&taken.name) == module
        };
        file.is_source()
            && self.files.iter().any(is_its_header)
            && !self.has_file_named_like(file)
            && !file.has_entry_point()
    }

    fn has_file_named_like(&self, file: &Candidate<'_>) -> bool {
        self.files.iter().any(|taken| base_name(&taken.name) == base_name(&file.name))
    }

    /// Whether `file` defines something that is used and not defined yet.
    fn needs_definition_from(&self, file: &Candidate<'_>) -> bool {
        let recipe = &file.language.recipe;
        if recipe.defines.is_none() || !file.is_source() || self.would_clash_with(file) {
            return false;
        }

        let is_missing = |name: &str| self.used.contains(name) && !self.defined.contains(name);
        let is_missing_variable = |name: &str| {
            self.declared_variables.contains(name) && !self.defined_variables.contains(name)
        };
        file.definitions().any(is_missing)
            || file.find(&recipe.defines_variable).into_iter().any(is_missing_variable)
    }

    /// A second `main` breaks the build. In a language like Java, where each class may have its
    /// own `main`, a second copy of a class does.
    fn would_clash_with(&self, file: &Candidate<'_>) -> bool {
        if file.language.recipe.name_files_by_class {
            file.definitions().any(|name| self.defined.contains(name))
        } else {
            file.has_entry_point()
        }
    }
}

/// Whether `code` opens `file` as data of its own, like `"primes.txt"`. A file that stands in for
/// standard input or output, like `"input.txt"`, does not count.
fn opens_data_file(code: &str, file: &str) -> bool {
    if !file.contains('.') || !code.contains(file) || has_test_data_word(file) {
        return false;
    }

    let with_closing_quote = [format!("{file}\""), format!("{file}'")];
    for line in code.lines() {
        let names_file = with_closing_quote.iter().any(|quoted| line.contains(quoted));
        // Python's keyword `in` says nothing about input.
        if names_file && !has_test_data_word(&line.replace(" in ", " ")) {
            return true;
        }
    }
    false
}

fn has_test_data_word(text: &str) -> bool {
    let mut words = text.split(|c: char| !c.is_alphabetic());
    words.any(|word| TEST_DATA_WORDS.iter().any(|known| known.eq_ignore_ascii_case(word)))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !is_word_character(c)).filter(|word| !word.is_empty())
}

/// How many folders a path has: 2 for `a/b/x.c`.
pub fn folder_depth(path: &str) -> usize {
    path.matches('/').count()
}

/// How many leading folders two paths share: 1 for `a/b/x.c` and `a/y.c`.
pub fn shared_folders(first: &str, second: &str) -> usize {
    let first_folders = first.split('/').take(folder_depth(first));
    let second_folders = second.split('/').take(folder_depth(second));
    first_folders.zip(second_folders).take_while(|(left, right)| left == right).count()
}
