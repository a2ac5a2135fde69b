//! What a file is: a program in some language, or something else.

use std::sync::Arc;

use super::candidate::Candidate;
use super::item::{Item, Origin};
use super::naming::Naming;
use super::reason::Reason;
use crate::program::{Language, Languages};
use crate::settings::{Attempts, Glob};
use crate::{files, text};

/// Text with any other extension may be a source in a language that is not in the table.
const NOT_SOURCES: &[&str] = &[
    "txt",
    "md",
    "rst",
    "rtf",
    "tex",
    "bib",
    "pdf",
    "html",
    "htm",
    "css",
    "svg",
    "csv",
    "tsv",
    "json",
    "xml",
    "yaml",
    "yml",
    "toml",
    "ini",
    "cfg",
    "conf",
    "properties",
    "lock",
    "log",
    "in",
    "out",
    "ans",
    "dat",
    "sh",
    "bat",
    "cmd",
    "ps1",
    "mk",
    "cmake",
    "gradle",
    "kts",
    "mod",
    "sum",
    "iml",
    "cbp",
    "layout",
    "depend",
    "dev",
    "sln",
    "csproj",
    "vcxproj",
    "filters",
    "user",
    "cabal",
    "lpi",
    "lps",
    "d",
    "url",
];

/// The judge builds by the language table, and runs none of these. One that starts with a dot is
/// an extension.
const BUILD_FILES: &[&str] = &[
    "makefile",
    "gnumakefile",
    "cmakelists.txt",
    "meson.build",
    "pom.xml",
    "build.xml",
    ".gradle",
    ".gradle.kts",
    "package.json",
    "requirements.txt",
    "pyproject.toml",
    ".csproj",
    ".vcxproj",
    ".cabal",
    "stack.yaml",
    "build.sh",
    "compile.sh",
    ".cbp",
];

/// The extensions of documents and other files that people hand in instead of a source.
const MAY_HOLD_CODE: &[&str] =
    &["", "txt", "rtf", "pdf", "doc", "docx", "odt", "html", "sh", "d", "jar", "exe"];

/// A document with one of these in its name goes with a solution, and is not one itself.
const SIDE_DOCUMENTS: &[&str] = &["readme", "licen", "notes", "report", "statement", "makefile"];

/// What the teacher has stated about the files for one problem.
#[derive(Clone, Default)]
pub struct Rules {
    pub attempts: Option<Attempts>,
    pub ignore: Vec<Glob>,
}

pub struct Classifier<'a> {
    pub languages: &'a Languages,
    pub naming: Naming,
    /// By the index of the graded problem. A problem past the end has none.
    pub rules: &'a [Rules],
}

impl Classifier<'_> {
    /// Removes what mail programs and browsers add to the name of a source: `chomp.c.txt` and
    /// `chomp.c (1)` both give `chomp.c`.
    pub fn source_name(&self, name: &str) -> String {
        if let Some(shorter) = without_txt(name).or_else(|| without_copy_number(name))
            && self.languages.for_submissions().any(|language| language.is_code(shorter))
        {
            return text::composed(shorter);
        }
        text::composed(name)
    }

    /// None unless the item is a source in a known language, or an executable.
    pub fn as_program<'a>(&self, item: &'a Item) -> Option<Candidate<'a>> {
        if !has_contents(item) {
            return None;
        }
        if item.is_notebook() {
            return self.notebook_as_program(item);
        }

        let name = self.source_name(&item.name);
        let by_name = self.languages.of_submitted_file(files::base_name(&name));
        let language = by_name.or_else(|| self.languages.of_executable(&item.head(32)))?;
        Some(Candidate::new(item, name, language))
    }

    /// It keeps the notebook's name, with the extension of the entry that is in it.
    fn notebook_as_program<'a>(&self, item: &'a Item) -> Option<Candidate<'a>> {
        let notebook = item.notebook()?;
        let written = notebook.written_entry(self.languages, &self.naming);
        let file_name = written.map_or(&notebook.extension, |file| &file.name);
        let language = self.languages.of_submitted_file(file_name)?;
        if written.is_none() && !notebook.has_script(&language) {
            return None;
        }

        let (without_extension, _) = item.name.rsplit_once('.')?;
        let name = format!("{without_extension}.{}", extension(file_name));
        let text = written.map_or(&notebook.script, |file| &file.text);
        Some(Candidate::extracted(item, name, language, text))
    }

    pub fn has_source_name(&self, item: &Item) -> bool {
        let name = self.source_name(&item.name);
        self.languages.of_submitted_file(&name).is_some() || name.ends_with(".ipynb")
    }

    /// Whether an archive was renamed to get past a filter, as `sum.c` or `work.zip.txt`.
    pub fn is_misnamed_archive(&self, item: &Item) -> bool {
        let is_named_as_text = self.has_source_name(item) || without_txt(&item.name).is_some();
        is_named_as_text && item.has_archive_content()
    }

    /// Whether its name alone shows that it holds no program, as `run.log` and `1.in` do.
    pub fn is_named_as_data(&self, item: &Item) -> bool {
        let name = files::base_name(&item.name).to_lowercase();
        let extension = extension(&name);
        NOT_SOURCES.contains(&extension) && !MAY_HOLD_CODE.contains(&extension)
    }

    /// Whether text with an unknown extension is plainly what a compiler or a program printed.
    fn is_output(&self, text: &str) -> bool {
        // As in `sum.c:3:1: warning`.
        let is_diagnostic = |line: &str| {
            let Some((file, _)) = line.split_once(':') else { return false };
            let is_path = !file.starts_with("//") && !file.contains([' ', '\t', '#', '"', '(']);
            is_path && self.languages.for_submissions().any(|language| language.is_code(file))
        };
        if text.lines().any(is_diagnostic) {
            return true;
        }

        // A line or two of bare words can be a program, as `puts gets` is.
        let is_code_mark = |mark: char| mark.is_ascii_punctuation() && !".,:-_/!?".contains(mark);
        let is_long = text.lines().filter(|line| !line.trim().is_empty()).count() > 2;
        !text.contains(is_code_mark) && (is_long || !text.contains(char::is_alphabetic))
    }

    pub fn is_program(&self, item: &Item) -> bool {
        self.as_program(item).is_some()
    }

    /// Those of `items` that are programs.
    pub fn candidates<'a>(&self, items: impl IntoIterator<Item = &'a Item>) -> Vec<Candidate<'a>> {
        items.into_iter().filter_map(|item| self.as_program(item)).collect()
    }

    /// All of `items` that can be read, as if they were in `language`.
    pub fn as_files_of<'a>(
        &self,
        language: &Arc<Language>,
        items: impl IntoIterator<Item = &'a Item>,
    ) -> Vec<Candidate<'a>> {
        items
            .into_iter()
            .filter(|item| has_contents(item))
            .map(|item| Candidate::new(item, self.source_name(&item.name), Arc::clone(language)))
            .collect()
    }

    /// Whether it is a program, an archive, or a file that may be a program but cannot be judged.
    pub fn may_be_program(&self, item: &Item) -> bool {
        item.is_archive() || self.is_program(item) || self.why_not_a_program(item).could_be_work()
    }

    /// Why a file that is in none of the languages is not judged.
    pub fn why_not_a_program(&self, item: &Item) -> Reason {
        if let Origin::Refused(reason) = &item.origin {
            return reason.clone();
        }

        let name = files::base_name(&item.name).to_lowercase();
        if item.is_folder() {
            Reason::NotAProgram
        } else if item.is_notebook() {
            Reason::UnreadableNotebook
        } else if self.languages.for_submissions().any(|language| language.is_header(&name)) {
            Reason::UnusedHeader
        } else if extension(&name) == "exe" {
            Reason::WindowsProgram
        } else if extension(&name) == "log" {
            Reason::Output
        } else if may_be_source_extension(extension(&name)) {
            match text::decode(&item.head(4096)) {
                start if start.contains('\0') => Reason::NotAProgram,
                start if self.is_output(&start) => Reason::Output,
                _ => Reason::UnknownLanguage,
            }
        } else {
            Reason::NotAProgram
        }
    }

    /// Whether it is a kind of file that people hand in instead of a source, such as `task1.pdf`.
    pub fn could_hold_code(&self, item: &Item) -> bool {
        let name = files::base_name(&item.name).to_lowercase();
        let is_side_document = SIDE_DOCUMENTS.iter().any(|word| name.contains(word));
        MAY_HOLD_CODE.contains(&extension(&name)) && !is_side_document
    }

    pub fn is_build_file(&self, item: &Item) -> bool {
        let name = files::base_name(&item.name).to_lowercase();
        BUILD_FILES
            .iter()
            .any(|known| name == *known || (known.starts_with('.') && name.ends_with(known)))
    }
}

fn has_contents(item: &Item) -> bool {
    !matches!(item.origin, Origin::Folder | Origin::Refused(_))
}

/// Empty if the name has no dot.
fn extension(name: &str) -> &str {
    name.rsplit_once('.').map_or("", |(_, extension)| extension)
}

fn may_be_source_extension(extension: &str) -> bool {
    extension.starts_with(char::is_alphabetic) && !NOT_SOURCES.contains(&extension)
}

fn without_txt(name: &str) -> Option<&str> {
    let (start, extension) = name.rsplit_once('.')?;
    if extension.eq_ignore_ascii_case("txt") { Some(start) } else { None }
}

/// `chomp.c (1)` gives `chomp.c`.
fn without_copy_number(name: &str) -> Option<&str> {
    let (start, _) = name.strip_suffix(')')?.rsplit_once(" (")?;
    Some(start)
}
