//! From source files to something that runs: the language table, toolchains and compilation.
//!
//! ```text
//! Source (paths) ──load──> BuildInput ──Machine::build──> Program ──start──> Runner
//! ```

mod ask;
mod build;
mod build_input;
mod compile;
mod compile_server;
mod constants;
mod flag_files;
mod flags;
mod health;
mod jar;
mod java;
mod language;
pub mod lexer;
mod limits;
mod machine;
mod messages;
mod prebuilt;
mod python_tool;
mod recipe;
mod runner;
mod steps;
mod table;
mod toolchain;

pub use build_input::{BuildInput, Files, Source, SourceFile};
pub use constants::{add_constants, string_literals};
pub use flags::StatedFlags;
pub use health::FlagLimit;
pub use language::{Language, Languages, built_in_comments, module_of};
pub use limits::CompileLimits;
pub use machine::Machine;
pub use messages::first_error;
pub use recipe::Pattern;
pub use runner::{Build, Program, Run, Runner};
