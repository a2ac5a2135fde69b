//! The files and folders that the user's compiler flags name, such as `-I lib` or `driver.o`.
//!
//! They are read once, and each build gets a copy. So the sandbox shows nothing more of the machine,
//! and a changed file gives a new fingerprint.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use super::{Files, Language, StatedFlags, language};
use crate::sandbox::{Host, MIB, is_system_path};
use crate::{files, fingerprint};

/// Where the copies are, in a program's folder.
pub(super) const FOLDER: &str = "verdikt.flags";
const MAX_BYTES: u64 = 32 * MIB;

#[derive(Default)]
pub(super) struct FlagFiles {
    /// The flags, with each path leading to its copy.
    pub words: Vec<String>,
    /// By their names in the program's folder.
    pub files: Files,
    /// The paths in `words`, which a program may need when it runs too.
    pub paths: Vec<String>,
    /// The folder of each path that is a file, and each other path.
    pub folders: Vec<String>,
    /// The folders of which only headers and libraries were copied, as the user wrote them.
    pub partly_copied: Vec<String>,
    /// Of the words and the files.
    pub fingerprint: String,
}

struct Reader<'a> {
    language: &'a Language,
    host: &'a Host,
    /// The real folder at which relative paths start.
    start: PathBuf,
    bytes: u64,
    found: FlagFiles,
}

impl FlagFiles {
    pub fn read(stated: &StatedFlags, language: &Language, host: &Host) -> Result<Self> {
        if stated.is_empty() {
            return Ok(Self::default());
        }
        let start = fs_err::canonicalize(Path::new(".").join(&stated.folder))?;
        let mut reader = Reader { language, host, start, bytes: 0, found: Self::default() };

        let mut previous = "";
        for word in &stated.words {
            let context =
                || format!("cannot use `{word}` in the compile flags for {}", language.id);
            let new_word = reader.read_word(previous, word).with_context(context)?;
            reader.found.words.push(new_word);
            previous = word;
        }

        let mut found = reader.found;
        let contents = found.files.iter().flat_map(|(name, content)| [name.as_bytes(), content]);
        found.fingerprint = fingerprint::of_value(&(&found.words, fingerprint::of_parts(contents)));
        Ok(found)
    }
}

impl Reader<'_> {
    /// Copies what the word names, and returns the word that the compiler gets.
    fn read_word(&mut self, previous: &str, word: &str) -> Result<String> {
        let path_flags = &self.language.recipe.path_flags;
        if word.starts_with('-') {
            let matching = path_flags.iter().filter(|flag| word.starts_with(*flag));
            return match matching.max_by_key(|flag| flag.len()) {
                Some(flag) => Ok(flag.clone() + &self.read_value(&word[flag.len()..])?),
                None => Ok(word.to_owned()),
            };
        }
        if path_flags.iter().any(|flag| flag == previous) {
            return self.read_value(word);
        }
        // With no extension it is the value of some other flag, as in `--release 17`.
        if !language::extension(word).is_empty() && self.start.join(word).is_file() {
            return self.read_path(word);
        }
        Ok(word.to_owned())
    }

    /// A value is `PATH` or `PATH:PATH`, and may have `=` or `NAME=` in front.
    fn read_value(&mut self, value: &str) -> Result<String> {
        if self.start.join(value).exists() {
            return self.read_path(value);
        }
        let (name, list) = value.split_at(value.find('=').map_or(0, |equals| equals + 1));
        let mut paths = Vec::new();
        for path in list.split(':') {
            paths.push(self.read_path(path)?);
        }
        Ok(format!("{name}{}", paths.join(":")))
    }

    /// A path that leads nowhere is left as it is, because it may be a part of each submission.
    fn read_path(&mut self, stated: &str) -> Result<String> {
        if stated.is_empty() {
            return Ok(String::new());
        }
        // In a class path, `lib/*` stands for all the jars in `lib`.
        let (path, star) = stated.strip_suffix('*').map_or((stated, ""), |folder| (folder, "/*"));
        let path = self.start.join(path);
        let Ok(real) = path.canonicalize() else { return Ok(stated.to_owned()) };

        let toolchain = self.language.toolchain()?;
        let is_visible =
            is_system_path(&real) || toolchain.readable.iter().any(|it| real.starts_with(it));
        let name = if is_visible {
            real.display().to_string()
        } else if real.is_dir() {
            self.copy_folder(stated, &real)?;
            format!("./{}", self.name_of(&real))
        } else {
            // A link keeps its name, whose extension tells the compiler what the file is.
            let file = files::parent(&path).canonicalize()?.join(files::name(&path));
            self.copy_with_headers(&file)?;
            format!("./{}", self.name_of(&file))
        };

        let folder = if real.is_dir() { Path::new(&name) } else { files::parent(Path::new(&name)) };
        self.found.folders.push(folder.display().to_string());
        self.found.paths.push(format!("{name}{star}"));
        Ok(format!("{name}{star}"))
    }

    /// Next to the tests, the class or the course file there may be other secrets, such as next
    /// week's solutions. So from such a folder, only what is surely for the compiler is copied.
    fn copy_folder(&mut self, stated: &str, folder: &Path) -> Result<()> {
        let is_private = self.is_private(folder);
        let mut has_left_out = false;

        let mut entries = WalkDir::new(folder).min_depth(1).follow_links(true).into_iter();
        while let Some(entry) = entries.next() {
            // A link may lead nowhere, or round in a circle.
            let Ok(entry) = entry else { continue };
            let (path, kind) = (entry.path(), entry.file_type());
            let is_for_compiler = kind.is_file() && self.is_header_or_library(path);
            let may_be_secret = is_private || self.is_private(&path.canonicalize()?);

            let is_hidden_file = files::name(path).starts_with('.');
            if is_hidden_file || (may_be_secret && !is_for_compiler) {
                has_left_out |= !is_hidden_file;
                if kind.is_dir() {
                    entries.skip_current_dir();
                }
            } else if kind.is_file() {
                self.copy_file(path)?;
            }
        }
        if has_left_out {
            self.found.partly_copied.push(stated.to_owned());
        }
        Ok(())
    }

    /// A source or a header may include the headers next to it.
    fn copy_with_headers(&mut self, file: &Path) -> Result<()> {
        ensure!(file.is_file(), "it is neither a file nor a folder");
        self.copy_file(file)?;
        if self.language.is_code(&files::name(file)) {
            for other in files::list(files::parent(file))? {
                if other.is_file() && self.language.is_header(&files::name(&other)) {
                    self.copy_file(&other)?;
                }
            }
        }
        Ok(())
    }

    fn copy_file(&mut self, path: &Path) -> Result<()> {
        let name = self.name_of(path);
        if self.found.files.contains_key(&name) {
            return Ok(());
        }
        self.bytes = self.bytes.saturating_add(fs_err::metadata(path)?.len());
        ensure!(
            self.bytes <= MAX_BYTES,
            "the flags name more than {} MiB of files. Add a large library's folder to `readable` \
             in the language table",
            MAX_BYTES / MIB
        );
        self.found.files.insert(name, files::read(path)?);
        Ok(())
    }

    fn is_private(&self, real: &Path) -> bool {
        self.start.starts_with(real) || self.host.is_private(real)
    }

    fn is_header_or_library(&self, path: &Path) -> bool {
        let name = files::name(path);
        // A version may follow, as in `libcourse.so.1`.
        let unversioned = name.trim_end_matches(|c: char| c == '.' || c.is_ascii_digit());
        self.language.is_header(&name)
            || self.language.recipe.libraries.contains(&language::extension(unversioned))
    }

    /// The copies keep their places among each other, so that `#include "../other.h"` works.
    fn name_of(&self, path: &Path) -> String {
        match path.strip_prefix(&self.start) {
            Ok(inside) => format!("{FOLDER}/here/{}", inside.display()),
            Err(_) => format!("{FOLDER}/root{}", path.display()),
        }
    }
}
