//! Who performs a role: the judge's own code, or a program in the sandbox.

use std::sync::Arc;

use anyhow::Result;

use crate::blame::{self, Blamed};
use crate::program::{BuildInput, Language};
use crate::puzzles::Puzzle;
use crate::settings::Protocol;
use crate::spec::Spec;

#[derive(Clone)]
pub enum Tool {
    Native(&'static dyn Puzzle),
    Program(Arc<JuryProgram>),
    /// It can only validate inputs, and make them.
    Spec(Arc<SpecFile>),
}

pub struct SpecFile {
    pub name: String,
    pub text: String,
    pub spec: Spec,
}

pub struct JuryProgram {
    pub name: String,
    /// The source, or why it cannot be used. That matters only once it is needed.
    pub source: Result<BuildInput, Blamed>,
    /// Runs the source instead of its own language, if it is installed.
    pub preferred: Option<Arc<Language>>,
}

#[derive(Clone)]
pub enum Checker {
    /// The ICPC default output validator.
    Tokens,
    /// They must all accept.
    Tools(Vec<Tool>, Protocol),
}

#[derive(Clone)]
pub struct InputValidator {
    pub tool: Tool,
    /// The exit codes that mean valid.
    pub accepts: &'static [i32],
    /// It only repeats what another validator does, or is there only to be named as skipped.
    pub is_only_for_verify: bool,
}

impl InputValidator {
    /// One that is no part of a package, and so follows no format's rule for its exit code.
    pub fn of_user(tool: Tool) -> Self {
        Self { tool, accepts: &[0, 42], is_only_for_verify: false }
    }
}

impl JuryProgram {
    pub fn new(name: String, source: Result<BuildInput>) -> Arc<Self> {
        Arc::new(Self { name, source: source.map_err(Into::into), preferred: None })
    }

    /// An error for any reason why it cannot run here, a missing compiler included.
    pub fn runnable(&self) -> Result<BuildInput> {
        let mut input = blame::shared(&self.source)?.clone();
        if let Some(preferred) = self.preferred.as_ref().filter(|it| it.toolchain().is_ok()) {
            input.language = Arc::clone(preferred);
        }
        input.language.toolchain()?;
        Ok(input)
    }
}

impl Tool {
    pub fn name(&self) -> &str {
        match self {
            Self::Native(puzzle) => puzzle.name(),
            Self::Program(program) => &program.name,
            Self::Spec(file) => &file.name,
        }
    }

    pub fn check_runnable(&self) -> Result<()> {
        let Self::Program(program) = self else { return Ok(()) };
        let language = &blame::shared(&program.source)?.language;
        let has_preferred = program.preferred.as_ref().is_some_and(|it| it.toolchain().is_ok());
        if has_preferred { Ok(()) } else { language.toolchain().map(drop) }
    }

    pub fn text_fingerprint(&self) -> &str {
        match self {
            Self::Native(puzzle) => puzzle.name(),
            Self::Program(program) => program.source.as_ref().map_or("", |it| &it.text_fingerprint),
            Self::Spec(file) => &file.text,
        }
    }
}

impl Checker {
    pub fn tools(&self) -> &[Tool] {
        match self {
            Self::Tokens => &[],
            Self::Tools(tools, _) => tools,
        }
    }

    /// Only then does a comparison with the jury's answer mean anything.
    pub fn has_one_right_answer(&self) -> bool {
        match self {
            Self::Tokens => true,
            Self::Tools(tools, _) => {
                matches!(tools[..], [Tool::Native(it)] if it.has_one_right_answer())
            }
        }
    }
}
