//! Recognises by their names the files that tools leave behind, such as backups and object files.

use super::item::Item;
use super::reason::Reason;
use crate::files::base_name;

const BACKUP_EXTENSIONS: &[&str] = &["bak", "swp", "swo", "orig", "save"];
const BUILD_EXTENSIONS: &[&str] =
    &["o", "obj", "class", "pyc", "hi", "ppu", "so", "a", "dll", "pdb", "qlf"];
const BUILD_FOLDERS: &[&str] = &["__pycache__", "node_modules", "CMakeFiles", "site-packages"];
/// The endings of files that are made from a source.
const TRACE_ENDINGS: &[&str] = &["~", ".bak", ".orig", ".save", ".class", ".pyc", ".o"];

impl Item {
    /// What kind of clutter it is, if its name shows that it is any.
    pub fn clutter(&self) -> Option<Reason> {
        let kind = if self.is_folder() {
            clutter_by_path(&self.name)
        } else {
            clutter_of_file(&self.name)
        };
        kind.map(Reason::Clutter)
    }

    /// Whether it is clutter that shows that there was a source, as `sum.c~` and `Sum.class` do.
    pub fn is_trace_of_source(&self) -> bool {
        let (folder, mut file) = self.name.rsplit_once('/').unwrap_or_default();
        if file.is_empty() {
            file = &self.name;
        }

        let is_macos_metadata = file.starts_with("._");
        let outer_folder =
            folder.trim_end_matches(".ipynb_checkpoints").trim_end_matches("__pycache__");
        if is_macos_metadata || clutter_by_path(outer_folder).is_some() {
            return false;
        }

        let has_trace_ending = TRACE_ENDINGS.iter().any(|ending| file.ends_with(ending));
        // As `.sum.c.swp`, but not `.gitignore`.
        let is_hidden_copy = file.strip_prefix('.').is_some_and(|rest| rest.contains('.'));
        let is_notebook_checkpoint = folder.ends_with(".ipynb_checkpoints");
        has_trace_ending || is_hidden_copy || is_notebook_checkpoint
    }
}

const BUILD_PRODUCT: &str = "a build product";

fn clutter_of_file(path: &str) -> Option<&'static str> {
    let file = base_name(path).to_lowercase();
    if is_backup(&file) && !is_macos_metadata(path) {
        return Some("an editor's backup");
    }
    if let Some(kind) = clutter_by_path(path) {
        return Some(kind);
    }
    if has_extension(&file, BUILD_EXTENSIONS) { Some(BUILD_PRODUCT) } else { None }
}

/// The rules that apply to files and folders alike.
fn clutter_by_path(path: &str) -> Option<&'static str> {
    if is_macos_metadata(path) {
        Some("macOS metadata")
    } else if is_hidden(path) {
        Some("hidden")
    } else if is_in_build_folder(path) {
        Some(BUILD_PRODUCT)
    } else {
        None
    }
}

fn is_macos_metadata(path: &str) -> bool {
    path.split('/').any(|part| part == "__MACOSX" || part == ".DS_Store" || part.starts_with("._"))
}

fn is_hidden(path: &str) -> bool {
    path.split('/').any(|part| part.starts_with('.') && part != "..")
}

fn is_in_build_folder(path: &str) -> bool {
    path.split('/').any(|part| BUILD_FOLDERS.contains(&part) || part.ends_with(".dSYM"))
        || path.contains("target/debug/")
        || path.contains("target/release/")
}

fn is_backup(file: &str) -> bool {
    let is_emacs_autosave = file.starts_with('#') && file.ends_with('#');
    file.ends_with('~') || is_emacs_autosave || has_extension(file, BACKUP_EXTENSIONS)
}

fn has_extension(file: &str, extensions: &[&str]) -> bool {
    file.rsplit_once('.').is_some_and(|(_, extension)| extensions.contains(&extension))
}
