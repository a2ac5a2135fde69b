//! From source files to something that runs: the language table, toolchains and compilation.
//!
//! ```text
//! Source (paths) ──load──> Draft (the build copy) ──build──> Program ──start──> Runner
//! ```

mod build;
mod draft;
mod java;
mod language;
mod runner;
mod toolchain;

use std::path::PathBuf;
use std::sync::Arc;

pub use build::{Build, CompileLimits, build, check_health};
pub use draft::{Draft, Files};
pub use language::{Language, Languages};
pub use runner::{Program, Run, Runner};

/// A program as it was handed in.
#[derive(Clone)]
pub struct Source {
    pub language: Arc<Language>,
    /// The entry point comes first.
    pub files: Vec<SourceFile>,
}

#[derive(Clone, Debug)]
pub struct SourceFile {
    /// Relative to the program's root, and inside it.
    pub name: String,
    pub path: PathBuf,
}
