//! The jury's programs, from a file or a folder of them.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use super::constants::Constants;
use super::python2;
use crate::problem::{JuryProgram, Protocol, Tool};
use crate::program::{BuildInput, Language, Languages};
use crate::{files, text};

/// A program's files, by relative name.
pub type Originals = Vec<(String, Vec<u8>)>;

/// What a package may say of a program.
#[derive(Default)]
pub struct Hints<'a> {
    pub constants: Option<&'a Constants>,
    /// The package format's code.
    pub language: Option<&'a str>,
    pub entry: Option<&'a str>,
    /// It is a submission, which brings all that it needs and has no scripts.
    pub is_submission: bool,
    /// It only checks a file's format, which is all that some languages can do.
    pub is_validator: bool,
}

pub fn at(name: String, path: &Path, hints: &Hints<'_>, languages: &Languages) -> Arc<JuryProgram> {
    let load = || {
        ensure!(!files::name(path).ends_with(".disabled"), "disabled");
        let mut originals = read(path, hints.constants)?;
        let own_name = files::name(path);
        let is_alone = path.is_dir() || hints.is_submission;
        if let Some(language) = languages.of_file(&own_name).filter(|_| !is_alone) {
            add_imported(&mut originals, files::parent(path), &language, hints.constants)?;
        }
        let entry = hints.entry.or((!path.is_dir()).then_some(&own_name));
        of_files(originals, &Hints { entry, ..*hints }, languages)
    };
    JuryProgram::new(name, load())
}

/// A file or a folder of them, with the problem's constants filled in.
pub fn read(path: &Path, constants: Option<&Constants>) -> Result<Originals> {
    let mut originals = match path.is_dir() {
        true => files::read_tree(path)?,
        false => vec![(files::name(path), files::read(path)?)],
    };
    originals
        .retain(|(name, _)| !name.split('/').any(|it| it.starts_with('.') || it == "__pycache__"));
    for (_, content) in &mut originals {
        if let Some((constants, text)) = constants.zip(str::from_utf8(content).ok()) {
            *content = constants.fill(text).into_bytes();
        }
    }
    Ok(originals)
}

/// Adds the headers and modules in `folder` that the program takes in, such as testlib.h.
pub fn add_imported(
    originals: &mut Originals,
    folder: &Path,
    language: &Language,
    constants: Option<&Constants>,
) -> Result<()> {
    let mut beside = files::list(folder)?;
    beside.retain(|path| path.is_file() && language.is_code(&files::name(path)));
    beside.retain(|path| originals.iter().all(|(name, _)| *name != files::name(path)));
    let mut next = 0;
    while let Some((_, content)) = originals.get(next) {
        let code = language.without_comments(&String::from_utf8_lossy(content));
        let imports = language.imports(&code);
        let is_imported = |name: &str| {
            // Juries include testlib.h as if it were the system's.
            code.contains(&format!("<{name}>"))
                || imports.iter().any(|it| language.is_named_in(it, name))
        };
        for path in beside.extract_if(.., |path| is_imported(&files::name(path))) {
            originals.extend(read(&path, constants)?);
        }
        next += 1;
    }
    Ok(())
}

pub fn of_files(
    mut originals: Originals,
    hints: &Hints<'_>,
    languages: &Languages,
) -> Result<BuildInput> {
    let has_scripts = originals.iter().any(|(name, _)| name == "build" || name == "run");
    if has_scripts && !hints.is_submission {
        return BuildInput::new(&languages.named("scripted")?, originals);
    }
    let language = match hints.language {
        None => language_of(&originals, hints, languages)?,
        Some(code) => match languages.iter().find(|language| language.has_code(code)) {
            Some(language) => Arc::clone(language),
            None => bail!("{code} is not among the languages"),
        },
    };
    originals.sort_by_cached_key(|(name, content)| {
        let stem = files::stem(name);
        let is_named = hints.entry.is_some_and(|entry| entry == name || entry == stem);
        let has_main = language.looks_like_entry(&String::from_utf8_lossy(content));
        let is_usual = matches!(stem, "main" | "Main" | "__main__");
        std::cmp::Reverse((is_named, language.is_source(name), has_main, is_usual))
    });
    let is_python_2 = originals.first().is_some_and(|(name, content)| {
        python2::is_python_2(&text::decode(content), name.ends_with(".py"))
    });
    ensure!(!is_python_2, "Python 2 is not among the languages");
    BuildInput::new(&language, originals)
}

fn language_of(
    originals: &Originals,
    hints: &Hints<'_>,
    languages: &Languages,
) -> Result<Arc<Language>> {
    let mut found: Vec<Arc<Language>> =
        originals.iter().filter_map(|(name, _)| languages.of_file(name)).collect();
    found.sort_by(|a, b| a.id.cmp(&b.id));
    found.dedup_by(|a, b| a.id == b.id);
    if !hints.is_validator || found.len() > 1 {
        found.retain(|language| !language.recipe.for_validators);
    }
    match (&found[..], &originals[..]) {
        ([language], _) => Ok(Arc::clone(language)),
        ([], [(_, content)]) => match languages.of_executable(content) {
            Some(ready) if !hints.is_submission => Ok(ready),
            _ if content.contains(&0) => bail!("a build product"),
            _ => bail!("not in any of the languages"),
        },
        ([], _) => bail!("not in any of the languages"),
        _ => bail!("in several languages"),
    }
}

/// Of a checker that the user brings, and whether that is sure.
pub fn protocol_of(tool: &Tool) -> (Protocol, bool) {
    let Tool::Program(program) = tool else { return (Protocol::Testlib, true) };
    let entry = program.source.as_ref().ok().and_then(|source| source.own_code().next());
    let text = entry.map(|(_, text)| text).unwrap_or_default();
    let has_word = |word: &str| text.split(|c: char| !c.is_alphanumeric()).any(|it| it == word);
    if text.contains("registerTestlibCmd") {
        (Protocol::Testlib, true)
    } else if has_word("42") && has_word("43") || text.contains("judgemessage.txt") {
        (Protocol::Icpc, false)
    } else if text.contains("translate:") {
        (Protocol::Cms, false)
    } else {
        (Protocol::Testlib, false)
    }
}
