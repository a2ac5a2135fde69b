//! The small working package that `verdikt new` writes.

use anyhow::{Context, Result};
use include_dir::{Dir, File, include_dir};

use crate::files;
use crate::program::Files;

static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/src/template/files");

/// Less than any number of the problem. The wrong solution starts from 0 instead.
const BELOW_ALL: &str = "-1000000001";

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    OneAnswer,
    Checker,
    Interactive,
}

pub fn languages() -> Vec<String> {
    FILES.dirs().map(|folder| files::name(folder.path())).collect()
}

/// The jury's own programs are in Python, where the template has none in `language`.
pub fn package(name: &str, uuid: uuid::Uuid, language: &str, kind: Kind) -> Result<Files> {
    let program = |language: &str, role: &str| {
        FILES
            .get_dir(language)?
            .files()
            .find(|it| it.path().file_stem().is_some_and(|stem| stem == role))
    };
    let tool = |role: &str| program(language, role).or_else(|| program("python", role));
    let style = if kind == Kind::Interactive { "interactive" } else { "batch" };
    let solution = program(language, style).with_context(|| {
        format!("there is no template in {language}; there are {}", languages().join(", "))
    })?;
    let extension = solution.path().extension().unwrap_or_default().to_string_lossy();
    let own_name =
        |file: Option<&File<'_>>| file.map(|file| files::name(file.path())).unwrap_or_default();
    let settings = [
        ("@TYPE@", if kind == Kind::Interactive { "interactive" } else { "pass-fail" }.to_owned()),
        ("@TIES@", if kind == Kind::Checker { "any" } else { "the first" }.to_owned()),
        ("@SOLUTION@", format!("solution.{extension}")),
        ("@GENERATOR@", own_name(tool("generate"))),
        ("@UUID@", uuid.to_string()),
        // JSON's strings are YAML's too.
        ("@NAME@", serde_json::to_string(name)?),
    ];
    let filled = |file: &File<'_>| {
        settings
            .iter()
            .fold(file.contents_utf8().unwrap_or_default().to_owned(), |text, (mark, value)| {
                text.replace(mark, value)
            })
    };
    let judge = match kind {
        Kind::OneAnswer => None,
        Kind::Checker => tool("check"),
        Kind::Interactive => tool("interact"),
    };
    let parts = [
        ("problem.yaml".to_owned(), FILES.get_file("problem.yaml")),
        ("statement/problem.en.md".to_owned(), FILES.get_file(format!("{style}.md"))),
        ("generators/generators.yaml".to_owned(), FILES.get_file("generators.yaml")),
        (format!("generators/{}", own_name(tool("generate"))), tool("generate")),
        (format!("input_validators/{}", own_name(tool("validate"))), tool("validate")),
        (format!("output_validator/{}", own_name(judge)), judge),
        (format!("submissions/accepted/solution.{extension}"), Some(solution)),
    ];
    let wrong = (
        format!("submissions/wrong_answer/starts_from_zero.{extension}"),
        filled(solution).replace(BELOW_ALL, "0"),
    );
    let parts = parts.into_iter().filter_map(|(path, file)| Some((path, filled(file?))));
    Ok(parts.chain([wrong]).map(|(path, text)| (path, text.into_bytes())).collect())
}
