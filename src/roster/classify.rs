//! What a file is: a program in some language, or something else.

use std::sync::Arc;

use super::companions::Candidate;
use super::item::{Item, Origin};
use super::naming::Naming;
use super::reason::Reason;
use crate::program::{Language, Languages};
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
/// The judge builds by the language table, and runs none of these.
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

pub struct Classifier<'a> {
    pub languages: &'a Languages,
    pub naming: Naming,
}

impl Classifier<'_> {
    /// The name without what mail programs and browsers add: `chomp.c.txt`, `chomp.c (1)`.
    pub fn source_name(&self, name: &str) -> String {
        let without_txt = name
            .split_at_checked(name.len().saturating_sub(4))
            .filter(|(_, end)| end.eq_ignore_ascii_case(".txt"));
        let without_number = name.strip_suffix(')').and_then(|rest| rest.rsplit_once(" ("));
        let shorter = without_txt.or(without_number).map(|(start, _)| start);
        text::composed(
            shorter
                .filter(|it| self.languages.iter().any(|language| language.is_code(it)))
                .unwrap_or(name),
        )
    }

    /// With the name that its compiler needs.
    pub fn language_of(&self, item: &Item) -> Option<(String, Arc<Language>)> {
        if matches!(item.origin, Origin::Folder | Origin::Refused(_)) {
            return None;
        }
        let name = match item.is_notebook() {
            true => format!("{}{}", item.name.rsplit_once('.')?.0, item.notebook()?.extension),
            false => self.source_name(&item.name),
        };
        let language = self.languages.of_file(files::base_name(&name));
        Some((name, language.or_else(|| self.languages.of_executable(&item.head(32)))?))
    }

    /// Those of `items` that are programs.
    pub fn candidates<'a>(&self, items: impl IntoIterator<Item = &'a Item>) -> Vec<Candidate<'a>> {
        items
            .into_iter()
            .filter_map(|item| Some(Candidate::new(item, self.language_of(item)?)))
            .collect()
    }

    /// All of `items` that can be read, as if they were in `language`.
    pub fn as_files_of<'a>(
        &self,
        language: &Arc<Language>,
        items: impl IntoIterator<Item = &'a Item>,
    ) -> Vec<Candidate<'a>> {
        let readable = items
            .into_iter()
            .filter(|it| !matches!(it.origin, Origin::Refused(_) | Origin::Folder));
        readable
            .map(|item| Candidate::new(item, (self.source_name(&item.name), Arc::clone(language))))
            .collect()
    }

    /// Or something that may be one, or hold one.
    pub fn may_be_program(&self, item: &Item) -> bool {
        item.is_archive()
            || self.language_of(item).is_some()
            || self.why_not_a_program(item).could_be_work()
    }

    /// For a file that is in none of the languages.
    pub fn why_not_a_program(&self, item: &Item) -> Reason {
        let name = files::base_name(&item.name).to_lowercase();
        let extension = name.rsplit_once('.').map(|(_, extension)| extension);
        let is_unknown =
            |it: &str| !NOT_SOURCES.contains(&it) && it.starts_with(char::is_alphabetic);
        match &item.origin {
            Origin::Refused(reason) => reason.clone(),
            Origin::Folder => Reason::NotAProgram,
            _ if item.is_notebook() => Reason::UnreadableNotebook,
            _ if self.languages.iter().any(|language| language.is_header(&name)) => {
                Reason::UnusedHeader
            }
            _ if extension == Some("exe") => Reason::WindowsProgram,
            _ if extension.is_some_and(is_unknown)
                && !text::decode(&item.head(512)).contains('\0') =>
            {
                Reason::UnknownLanguage
            }
            _ => Reason::NotAProgram,
        }
    }

    /// Whether it is a document or the like, of a kind that people hand code in as.
    pub fn could_hold_code(&self, item: &Item) -> bool {
        let name = files::base_name(&item.name).to_lowercase();
        let kinds =
            ["", "txt", "rtf", "pdf", "doc", "docx", "odt", "html", "sh", "d", "jar", "exe"];
        let is_usual = ["readme", "licen", "notes", "report", "statement", "makefile"]
            .iter()
            .any(|it| name.contains(it));
        kinds.contains(&name.rsplit_once('.').map_or("", |(_, extension)| extension)) && !is_usual
    }

    pub fn is_build_file(&self, item: &Item) -> bool {
        let name = files::base_name(&item.name).to_lowercase();
        BUILD_FILES.iter().any(|it| name == *it || (it.starts_with('.') && name.ends_with(it)))
    }
}
