//! The code cells of a Jupyter notebook, as one source.

use serde::Deserialize;
use serde_json::Value;

use crate::program::lexer;
use crate::text;

/// If a notebook saves a file of such a kind, that file is the program. The other cells only
/// compile and run it.
const COMPILED_EXTENSIONS: [&str; 6] = [".c", ".cpp", ".cc", ".java", ".rs", ".go"];

pub struct Code {
    pub text: String,
    /// The extension of its language, with the dot.
    pub extension: String,
}

#[derive(Deserialize)]
struct Notebook {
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

/// None if the file is not a notebook, has no code, or does not say what its language is.
pub fn code(file: &[u8]) -> Option<Code> {
    let Notebook { cells, metadata } = serde_json::from_str(&text::decode(file)).ok()?;
    let extension = language_extension(&metadata)?;

    let mut code = String::new();
    for cell in cells {
        if cell.cell_type != "code" {
            continue;
        }
        let source = match cell.source {
            Lines::Joined(text) => text,
            Lines::Separate(lines) => lines.concat(),
        };
        let trimmed = source.trim_start();
        let (first_line, body) = trimmed.split_once('\n').unwrap_or((trimmed, ""));
        let cell_magic: Vec<&str> =
            first_line.strip_prefix("%%").unwrap_or_default().split_whitespace().collect();

        match cell_magic[..] {
            [] if extension == ".py" => code += &without_commands(&source),
            [] => {
                code += &source;
                code.push('\n');
            }
            ["time" | "timeit" | "capture" | "prun", ..] => code += &without_commands(body),
            ["writefile" | "file", .., file_name] => {
                let Some(dot) = file_name.rfind('.') else { continue };
                let saved_as = &file_name[dot..];
                if saved_as == extension {
                    code += &without_commands(body);
                } else if COMPILED_EXTENSIONS.contains(&saved_as) {
                    return Some(Code { text: body.to_owned(), extension: saved_as.to_owned() });
                }
            }
            // Any other magic, such as `%%bash`, puts the cell in another language.
            _ => {}
        }
    }

    if code.trim().is_empty() || !is_safe_extension(extension) {
        return None;
    }
    Some(Code { text: code, extension: extension.to_owned() })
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

/// Python, without IPython's shell commands, line magics and requests for help.
fn without_commands(cell: &str) -> String {
    let mut code = String::new();
    let mut scanner = LineScanner::default();
    for line in cell.lines() {
        let (indent, statement) = line.split_at(line.len() - line.trim_start().len());
        let statement = if scanner.is_inside_statement() {
            statement.to_owned()
        } else {
            as_plain_python(statement)
        };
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
            assert_eq!(super::without_commands(cell), code);
        }
    }
}
