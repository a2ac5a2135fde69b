//! The code cells of a Jupyter notebook, as one source.

use serde::Deserialize;
use serde_json::Value;

use crate::program::lexer;
use crate::text;

/// A Python notebook that saves such a file only serves to compile and run it.
const COMPILED: [&str; 6] = [".c", ".cpp", ".cc", ".java", ".rs", ".go"];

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
    Apart(Vec<String>),
}

/// The code, and the extension of its language.
pub fn code(file: &[u8]) -> Option<(String, String)> {
    let Notebook { cells, metadata } = serde_json::from_str(&text::decode(file)).ok()?;
    let is_python = metadata["kernelspec"]["language"]
        .as_str()
        .is_none_or(|it| it.eq_ignore_ascii_case("python"));
    let extension =
        metadata["language_info"]["file_extension"].as_str().or(is_python.then_some(".py"))?;
    let mut code = String::new();
    for cell in cells.into_iter().filter(|cell| cell.cell_type == "code") {
        let source = match cell.source {
            Lines::Joined(text) => text,
            Lines::Apart(lines) => lines.concat(),
        };
        let (first, body) =
            source.trim_start().split_once('\n').unwrap_or((source.trim_start(), ""));
        let magic: Vec<&str> =
            first.strip_prefix("%%").unwrap_or_default().split_whitespace().collect();
        // A cell magic puts the cell in another language, unless it only times, silences or saves it.
        match magic[..] {
            [] if extension == ".py" => code += &without_commands(&source),
            [] => code += &(source.clone() + "\n"),
            ["time" | "timeit" | "capture" | "prun", ..] => code += &without_commands(body),
            ["writefile" | "file", .., name] => match name.rfind('.').map(|dot| &name[dot..]) {
                Some(own) if own == extension => code += &without_commands(body),
                Some(own) if COMPILED.contains(&own) => {
                    return Some((body.to_owned(), own.to_owned()));
                }
                _ => {}
            },
            _ => {}
        }
    }
    let is_plain = extension.strip_prefix('.').is_some_and(|it| !it.contains(['/', '.']));
    (is_plain && !code.trim().is_empty()).then(|| (code, extension.to_owned()))
}

/// Python, without IPython's shell commands, line magics and requests for help.
fn without_commands(cell: &str) -> String {
    let (mut code, mut depth, mut in_string, mut continues) = (String::new(), 0, false, false);
    for line in cell.lines() {
        let (indent, statement) = line.split_at(line.len() - line.trim_start().len());
        let is_command = |text: &str| text.starts_with(['!', '%', '?']);
        let assigned = statement
            .split_once('=')
            .filter(|(_, value)| is_command(value.trim_start()) && !value.starts_with('='));
        let is_help = statement.ends_with('?') && !statement.contains([' ', '#']);
        let statement = match (statement.strip_prefix("%time "), assigned) {
            _ if depth > 0 || in_string || continues => statement.to_owned(),
            (Some(timed), _) => timed.trim_start().to_owned(),
            _ if is_command(statement) || is_help => "pass".to_owned(),
            (_, Some((name, _))) if name.trim().chars().all(lexer::is_word_character) => {
                format!("{name}= []")
            }
            _ => statement.to_owned(),
        };
        let toggles =
            (statement.matches("\"\"\"").count() + statement.matches("'''").count()) % 2 == 1;
        for (_, token) in lexer::tokens(&statement, &["#".to_owned()])
            .into_iter()
            .filter(|_| !in_string && !toggles)
        {
            depth += i32::from(["(", "[", "{"].contains(&token))
                - i32::from([")", "]", "}"].contains(&token));
        }
        (in_string, continues, depth) =
            (in_string ^ toggles, statement.ends_with('\\'), depth.max(0));
        code += &format!("{indent}{statement}\n");
    }
    code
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
