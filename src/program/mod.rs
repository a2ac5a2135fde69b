//! From source files to something that runs: the language table, toolchains and compilation.
//!
//! ```text
//! Source (paths) ──load──> BuildInput ──Machine::build──> Program ──start──> Runner
//! ```

mod build_input;
mod compile;
mod constants;
mod flag_files;
mod flags;
mod jar;
mod java;
mod language;
pub mod lexer;
mod machine;
mod messages;
mod prebuilt;
mod python_tool;
mod recipe;
mod runner;
mod table;
mod toolchain;

use std::path::PathBuf;
use std::sync::Arc;

pub use build_input::{BuildInput, Files};
pub use compile::{Build, CompileLimits};
pub use constants::add_constants;
pub use flags::{FlagLimit, StatedFlags};
pub use language::{Language, Languages, built_in_comments, module_of};
pub use machine::Machine;
pub use messages::first_error;
pub use recipe::Pattern;
pub use runner::{Program, Run, Runner};

/// A program as it was handed in.
#[derive(Clone)]
pub struct Source {
    pub language: Arc<Language>,
    /// The entry point comes first.
    pub files: Vec<SourceFile>,
    /// Files that the compiler can read, but is not asked to compile.
    pub surroundings: Vec<SourceFile>,
}

#[derive(Clone, Debug)]
pub struct SourceFile {
    /// Relative to the program's root, and inside it.
    pub name: String,
    pub path: PathBuf,
}
