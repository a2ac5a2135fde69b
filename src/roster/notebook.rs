//! A Jupyter notebook as plain files: its code cells as one script, and the files that it writes.

use serde::Deserialize;
use serde_json::Value;

use super::naming::{Mention, Naming};
use super::vocabulary::is_test_or_draft;
use crate::program::{Language, Languages, lexer};
use crate::{files, text};

pub struct Notebook {
    /// The code cells, in order.
    pub script: String,
    /// The extension of the script's language, with the dot.
    pub extension: String,
    /// What its `%%writefile` cells leave behind. The file that was written last comes last.
    pub files: Vec<WrittenFile>,
    /// The lines that only IPython can run. A whole cell is here by its first line.
    pub dropped: Vec<String>,
}

pub struct WrittenFile {
    pub name: String,
    pub text: String,
}

#[derive(Deserialize)]
struct Stored {
    cells: Vec<Cell>,
    #[serde(default)]
    metadata: Value,
}

#[derive(Deserialize)]
struct Cell {
    cell_type: String,
    source: Lines,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Lines {
    Joined(String),
    Separate(Vec<String>),
}

/// Whether a file that starts with these bytes looks like a notebook.
pub fn starts_like_one(head: &[u8]) -> bool {
    let head = String::from_utf8_lossy(head);
    let first_key = head.strip_prefix('{').unwrap_or_default().trim_start();
    first_key.starts_with("\"cells\"") || first_key.starts_with("\"nbformat\"")
}

impl Notebook {
    /// None if the file is not a notebook, or does not say what its language is.
    pub fn parse(file: &[u8]) -> Option<Self> {
        let Stored { cells, metadata } = serde_json::from_str(&text::decode(file)).ok()?;
        let extension = language_extension(&metadata)?.to_owned();
        if !is_safe_extension(&extension) {
            return None;
        }

        let mut notebook =
            Self { script: String::new(), extension, files: Vec::new(), dropped: Vec::new() };
        for cell in cells {
            match cell.source {
                _ if cell.cell_type != "code" => {}
                Lines::Joined(text) => notebook.add_cell(&text),
                Lines::Separate(lines) => notebook.add_cell(&lines.concat()),
            }
        }
        Some(notebook)
    }

    fn add_cell(&mut self, cell: &str) {
        let trimmed = cell.trim_start();
        let (first_line, body) = trimmed.split_once('\n').unwrap_or((trimmed, ""));
        let magic = first_line.strip_prefix("%%").unwrap_or_default();
        let words = shlex::split(magic).unwrap_or_else(|| vec![magic.to_owned()]);
        let words: Vec<&str> = words.iter().map(String::as_str).collect();

        match words[..] {
            [] => self.add_code(cell),
            ["writefile" | "file", name] => self.write(name, body, false),
            ["writefile" | "file", "-a" | "--append", name]
            | ["writefile" | "file", name, "-a" | "--append"] => self.write(name, body, true),
            ["time" | "timeit" | "capture" | "prun", ..] => {
                self.dropped.push(first_line.to_owned());
                self.add_code(body);
            }
            // Any other magic, such as `%%bash`, puts the cell in another language.
            _ => self.dropped.push(first_line.to_owned()),
        }
    }

    fn add_code(&mut self, code: &str) {
        if self.extension == ".py" {
            self.script += &without_commands(code, &mut self.dropped);
        } else {
            self.script += code;
            self.script.push('\n');
        }
    }

    fn write(&mut self, name: &str, body: &str, appends: bool) {
        // A path such as `/content/sum.c` is of the author's machine.
        let name = name.trim_start_matches("./");
        let name = if files::stays_inside(name) { name } else { files::base_name(name) };
        if !files::stays_inside(name) {
            return;
        }

        let mut text = String::new();
        if let Some(index) = self.files.iter().position(|file| file.name == name) {
            let earlier = self.files.remove(index);
            if appends {
                text = earlier.text;
            }
        }
        text += body;
        if !text.ends_with('\n') {
            text.push('\n');
        }
        self.files.push(WrittenFile { name: name.to_owned(), text });
    }

    /// The written file that is the program. None if the script is.
    pub fn written_entry(&self, languages: &Languages, naming: &Naming) -> Option<&WrittenFile> {
        let script_language = languages.of_submitted_file(&self.extension);
        let has_script = script_language.is_some_and(|language| self.has_script(&language));
        let is_named_for_problem = |file: &WrittenFile| {
            let mention = naming.mention_in(&file.name);
            mention.is_some_and(|mention| matches!(mention.problem, Mention::Graded(_)))
        };

        let mut programs = Vec::new();
        for file in &self.files {
            let Some(language) = languages.of_submitted_file(&file.name) else { continue };
            let has_main = language.recipe.entry.is_none() || language.looks_like_entry(&file.text);
            if !has_main || self.imports(&language, file) {
                continue;
            }

            let is_run = self.dropped.iter().any(|command| command.contains(&file.name));
            let is_in_other_language = !language.is_source(&self.extension);
            let outranks_script = !is_test_or_draft(&file.name)
                && (is_run || is_in_other_language || is_named_for_problem(file));
            if outranks_script || !has_script {
                programs.push(file);
            }
        }
        // Of equals, this takes the last.
        programs
            .into_iter()
            .max_by_key(|file| (!is_test_or_draft(&file.name), is_named_for_problem(file)))
    }

    /// Whether the cells hold more than comments and what stands in for commands.
    pub fn has_script(&self, language: &Language) -> bool {
        language.without_comments(&self.script).split_whitespace().any(|word| word != "pass")
    }

    /// Whether the script or another written file imports `file`. Tests do not count.
    fn imports(&self, language: &Language, file: &WrittenFile) -> bool {
        let mut texts = Vec::new();
        if language.is_source(&self.extension) {
            texts.push(&self.script);
        }
        for other in &self.files {
            if other.name != file.name && !is_test_or_draft(&other.name) {
                texts.push(&other.text);
            }
        }

        let mut imports = texts.into_iter().flat_map(|text| language.imports(text));
        imports.any(|import| language.is_named_in(import, &file.name))
    }
}

/// A notebook that names no language is taken to be Python.
fn language_extension(metadata: &Value) -> Option<&str> {
    if let Some(extension) = metadata["language_info"]["file_extension"].as_str() {
        return Some(extension);
    }
    let language = metadata["kernelspec"]["language"].as_str().unwrap_or("python");
    if language.eq_ignore_ascii_case("python") { Some(".py") } else { None }
}

/// The extension comes from the notebook, and becomes part of a file name.
fn is_safe_extension(extension: &str) -> bool {
    extension.strip_prefix('.').is_some_and(|rest| !rest.contains(['/', '.']))
}

/// Python, without IPython's shell commands, line magics and requests for help. Those are added
/// to `dropped`.
fn without_commands(cell: &str, dropped: &mut Vec<String>) -> String {
    let mut code = String::new();
    let mut scanner = LineScanner::default();
    for line in cell.lines() {
        let (indent, statement) = line.split_at(line.len() - line.trim_start().len());
        let statement = if scanner.is_inside_statement() {
            statement.to_owned()
        } else {
            as_plain_python(statement)
        };
        if statement != line.trim_start() {
            dropped.push(line.trim().to_owned());
        }
        scanner.read(&statement);
        code += &format!("{indent}{statement}\n");
    }
    code
}

/// A command is replaced and not dropped, because it may be the only line of a block.
fn as_plain_python(statement: &str) -> String {
    if let Some(timed) = statement.strip_prefix("%time ") {
        return timed.trim_start().to_owned();
    }

    // As in `len?`.
    let asks_for_help = statement.ends_with('?') && !statement.contains([' ', '#']);
    if is_command(statement) || asks_for_help {
        return "pass".to_owned();
    }

    // As in `files = !ls`.
    if let Some((variable, value)) = statement.split_once('=')
        && is_command(value.trim_start())
        && variable.trim().chars().all(lexer::is_word_character)
    {
        return format!("{variable}= []");
    }
    statement.to_owned()
}

fn is_command(text: &str) -> bool {
    text.starts_with(['!', '%', '?'])
}

/// Tracks whether the next line continues a statement. There, a leading `%` or `!` is Python.
#[derive(Default)]
struct LineScanner {
    open_brackets: i32,
    is_in_long_string: bool,
    ends_with_backslash: bool,
}

impl LineScanner {
    fn is_inside_statement(&self) -> bool {
        self.open_brackets > 0 || self.is_in_long_string || self.ends_with_backslash
    }

    fn read(&mut self, line: &str) {
        self.ends_with_backslash = line.ends_with('\\');

        let triple_quotes = line.matches("\"\"\"").count() + line.matches("'''").count();
        if triple_quotes % 2 == 1 {
            self.is_in_long_string = !self.is_in_long_string;
        } else if !self.is_in_long_string {
            self.count_brackets(line);
        }
    }

    fn count_brackets(&mut self, line: &str) {
        for (_, token) in lexer::tokens(line, &["#".to_owned()]) {
            match token {
                "(" | "[" | "{" => self.open_brackets += 1,
                ")" | "]" | "}" => self.open_brackets -= 1,
                _ => {}
            }
        }
        self.open_brackets = self.open_brackets.max(0);
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_ipythons_own_lines_are_dropped() {
        for (cell, code) in [
            ("! pip install x\nlen?\nfiles = !ls", "pass\npass\nfiles = []\n"),
            ("try: 1\nexcept:\n  !pip install x", "try: 1\nexcept:\n  pass\n"),
            ("%time print(a)", "print(a)\n"),
            ("print((a + b)\n%M)\nx = a \\\n!= b", "print((a + b)\n%M)\nx = a \\\n!= b\n"),
            ("s = '''\n%d\n'''", "s = '''\n%d\n'''\n"),
        ] {
            assert_eq!(super::without_commands(cell, &mut Vec::new()), code);
        }
    }
}
