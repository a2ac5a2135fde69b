//! One layer of a problem's settings: the flags, a table of the course file, or a package's own.

use std::path::{Path, PathBuf};

use clap::{Arg, Args};
use serde::Deserialize;

use super::choice::{Attempts, Glob};
use super::compile_flags::{self, LanguageFlags};
use super::values::{self, Mebibytes, Protocol, Scheme, Seconds};
use crate::compare::{Compare, Extract};
use crate::tokens::NumberFormat;

const LIMITS: &str = "Limits";
const CHECKING: &str = "Checking";

// Each field is a flag, and a key of the course file.
#[derive(Args, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Options {
    /// CPU time for each test; the wall clock gets three times this and a second
    #[arg(long, value_name = "SECONDS", help_heading = LIMITS)]
    pub time_limit: Option<Seconds>,
    /// Resident memory for each test
    #[arg(long, value_name = "MIB", help_heading = LIMITS)]
    pub memory_limit: Option<Mebibytes>,
    /// What a test may print and write
    #[arg(long, value_name = "MIB", help_heading = LIMITS)]
    pub output_limit: Option<Mebibytes>,
    /// CPU time for compiling [default: 30, or the package's]
    #[arg(long, value_name = "SECONDS", help_heading = LIMITS)]
    pub compile_time_limit: Option<Seconds>,

    /// Accept numbers within this absolute or relative error
    #[arg(long, value_name = "ERROR", value_parser = values::tolerance, help_heading = CHECKING)]
    #[serde(deserialize_with = "values::read_tolerance")]
    pub float_tolerance: Option<f64>,
    /// How an output is compared with the answer [default: tokens]
    #[arg(long, value_name = "MODE", help_heading = CHECKING)]
    pub compare: Option<Compare>,
    /// Compare only what this matches in the output and in the answer: its groups, if it has any
    #[arg(long, value_name = "REGEX", allow_hyphen_values = true, help_heading = CHECKING)]
    pub extract: Option<Extract>,
    /// How the answers would write 1234.5 or -1234.5, such as '1.234,5' or '(1,234.5)'
    #[arg(long, value_name = "EXAMPLE", allow_hyphen_values = true, help_heading = CHECKING)]
    pub number_format: Option<NumberFormat>,
    /// A program that judges outputs, in place of comparing tokens
    #[arg(long, value_name = "FILE", help_heading = CHECKING)]
    pub checker: Option<PathBuf>,
    /// How the checker is called [default: told from its source]
    #[arg(long, value_name = "PROTOCOL", help_heading = CHECKING)]
    pub checker_protocol: Option<Protocol>,
    /// A right solution, which makes the answers that are missing
    #[arg(long, value_name = "FILE", help_heading = CHECKING)]
    pub reference: Option<PathBuf>,
    /// Says which inputs the problem allows [default: input.spec in its folder]
    #[arg(long, value_name = "FILE", help_heading = CHECKING)]
    pub spec: Option<PathBuf>,
    /// A program that reads an input, and exits with 0 or 42 if it is valid
    #[arg(long, value_name = "FILE", help_heading = CHECKING)]
    pub validator: Option<PathBuf>,
    /// Programs read this file, in place of standard input
    #[arg(long, value_name = "NAME", help_heading = CHECKING)]
    pub input_file: Option<String>,
    /// Programs write this file, in place of standard output
    #[arg(long, value_name = "NAME", help_heading = CHECKING)]
    pub output_file: Option<String>,
    /// Accept an output that differs from the answer only in letter case
    #[arg(long, switch = true, help_heading = CHECKING)]
    pub ignore_case: Option<bool>,
    /// Accept a right output whatever the exit code
    #[arg(long, switch = true, help_heading = CHECKING)]
    pub ignore_exit_code: Option<bool>,
    /// Use test data byte for byte, even text that was saved on Windows
    #[arg(long, switch = true, help_heading = CHECKING)]
    pub exact_data: Option<bool>,
    /// Use only the tests that a package has stored, with their answers
    #[arg(long, switch = true, help_heading = CHECKING)]
    pub no_generate: Option<bool>,

    // Only some commands have these, with flags of their own.
    #[arg(skip)]
    pub attempts: Option<Attempts>,
    #[arg(skip)]
    pub ignore: Option<Vec<Glob>>,
    #[arg(skip)]
    pub seed: Option<u64>,
    #[arg(skip)]
    pub scoring: Option<Scheme>,

    /// Compile submissions with these flags too, as in 'c=-ansi -Wall'; repeatable
    #[arg(long, value_name = "'ID=FLAG...'", help_heading = CHECKING)]
    #[serde(deserialize_with = "compile_flags::read")]
    pub compile_flags: Vec<LanguageFlags>,
}

impl Options {
    /// These options, and those of `weaker` where these say nothing.
    pub fn over(self, weaker: Self) -> Self {
        Self {
            time_limit: self.time_limit.or(weaker.time_limit),
            memory_limit: self.memory_limit.or(weaker.memory_limit),
            output_limit: self.output_limit.or(weaker.output_limit),
            compile_time_limit: self.compile_time_limit.or(weaker.compile_time_limit),
            float_tolerance: self.float_tolerance.or(weaker.float_tolerance),
            compare: self.compare.or(weaker.compare),
            extract: self.extract.or(weaker.extract),
            number_format: self.number_format.or(weaker.number_format),
            checker: self.checker.or(weaker.checker),
            checker_protocol: self.checker_protocol.or(weaker.checker_protocol),
            reference: self.reference.or(weaker.reference),
            spec: self.spec.or(weaker.spec),
            validator: self.validator.or(weaker.validator),
            input_file: self.input_file.or(weaker.input_file),
            output_file: self.output_file.or(weaker.output_file),
            ignore_case: self.ignore_case.or(weaker.ignore_case),
            ignore_exit_code: self.ignore_exit_code.or(weaker.ignore_exit_code),
            exact_data: self.exact_data.or(weaker.exact_data),
            no_generate: self.no_generate.or(weaker.no_generate),
            attempts: self.attempts.or(weaker.attempts),
            ignore: self.ignore.or(weaker.ignore),
            seed: self.seed.or(weaker.seed),
            scoring: self.scoring.or(weaker.scoring),
            compile_flags: compile_flags::over(self.compile_flags, weaker.compile_flags),
        }
    }

    /// The paths in a course file start at its folder.
    pub fn relative_to(self, folder: &Path) -> Self {
        Self {
            checker: self.checker.map(|path| folder.join(path)),
            reference: self.reference.map(|path| folder.join(path)),
            spec: self.spec.map(|path| folder.join(path)),
            validator: self.validator.map(|path| folder.join(path)),
            compile_flags: compile_flags::relative_to(self.compile_flags, folder),
            ..self
        }
    }

    /// The user's own files that these options name.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.checker, &self.reference, &self.spec, &self.validator].into_iter().flatten()
    }
}

trait Switch {
    /// The flag takes no value. It gives `Some(true)`, and its absence gives `None`.
    fn switch(self, value: bool) -> Self;
}

impl Switch for Arg {
    fn switch(self, value: bool) -> Self {
        self.num_args(0).default_missing_value(if value { "true" } else { "false" })
    }
}
