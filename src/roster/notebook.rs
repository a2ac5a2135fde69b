//! The code cells of a Jupyter notebook, as one source.

use serde::Deserialize;
use serde_json::Value;

use crate::text;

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
        // A cell magic puts the cell in another language, unless it only times or saves it.
        let is_code = !source.starts_with("%%")
            || ["%%time", "%%writefile"].iter().any(|it| source.starts_with(it));
        for line in source.lines().filter(|_| is_code) {
            let command = line.strip_prefix(['%', '!']).map(|it| it.trim_start_matches('%'));
            code += if command.is_some_and(|it| it.starts_with(char::is_alphabetic)) {
                ""
            } else {
                line
            };
            code.push('\n');
        }
    }
    let is_plain = extension.strip_prefix('.').is_some_and(|it| !it.contains(['/', '.']));
    (is_plain && !code.trim().is_empty()).then(|| (code, extension.to_owned()))
}
