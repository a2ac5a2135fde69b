//! Settings, from layers of options.
//!
//! ```text
//! flags > the course file's table for a problem > its top > the package > the defaults
//! ```
//!
//! Each layer is an [`Options`], in which every field is optional. [`Options::over`] combines two
//! layers, and [`Settings::resolve`] fills in the defaults. The [`Record`] of the result is what the
//! cache keys on, and what `report` compares.
//!
//! To add a setting for a problem, add a field to [`Options`] and to [`Settings`]. The compiler
//! then asks for the rest. It becomes a flag, a key of the course file, and part of the record.

mod choice;
mod class;
mod compile_flags;
mod options;
mod record;
mod stress;
mod values;

use std::time::Duration;

use serde::Serialize;

pub use choice::{Attempts, Glob};
pub use class::{ClassOptions, ClassSettings, FailFast, Layout};
pub use compile_flags::CompileFlags;
pub use options::Options;
pub use record::Record;
pub use stress::{Limits as StressLimits, Stress};
pub use values::{Mebibytes, Protocol, Scheme, Seconds, UserFile, positive, read_number};

use crate::compare::{Compare, Extract};
use crate::sandbox::{Limits, NamedFiles};
use crate::tokens::NumberFormat;

/// How one problem is judged. Each field has the name of its key in the course file.
#[derive(Clone, Serialize)]
pub struct Settings {
    pub time_limit: Seconds,
    pub memory_limit: Mebibytes,
    pub output_limit: Mebibytes,
    pub compile_time_limit: Seconds,
    pub float_tolerance: Option<f64>,
    /// None if the user has not stated it. Tokens are then compared, unless there is a checker.
    pub compare: Option<Compare>,
    pub extract: Option<Extract>,
    /// None if the user has not stated it. The answers must then leave no doubt.
    pub number_format: Option<NumberFormat>,
    pub checker: Option<UserFile>,
    pub checker_protocol: Option<Protocol>,
    pub reference: Option<UserFile>,
    pub spec: Option<UserFile>,
    pub validator: Option<UserFile>,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    pub ignore_case: bool,
    pub ignore_exit_code: bool,
    /// Text that was saved on Windows is not converted.
    pub exact_data: bool,
    pub no_generate: bool,
    /// None if the teacher has stated no rule.
    pub attempts: Option<Attempts>,
    /// Files that are nobody's work.
    pub ignore: Vec<Glob>,
    /// None for the author's own tests.
    pub seed: Option<u64>,
    /// None for the problem's own way.
    pub scoring: Option<Scheme>,
    /// For submissions, and not for the programs of the jury.
    pub compile_flags: CompileFlags,
}

impl Settings {
    pub fn resolve(options: Options) -> Self {
        // Every field is named, so that a new option cannot be left out.
        let Options {
            time_limit,
            memory_limit,
            output_limit,
            compile_time_limit,
            float_tolerance,
            compare,
            extract,
            number_format,
            checker,
            checker_protocol,
            reference,
            spec,
            validator,
            input_file,
            output_file,
            ignore_case,
            ignore_exit_code,
            exact_data,
            no_generate,
            attempts,
            ignore,
            seed,
            scoring,
            compile_flags,
        } = options;
        Self {
            time_limit: time_limit.unwrap_or(Seconds(Duration::from_secs(2))),
            memory_limit: memory_limit.unwrap_or(Mebibytes(256)),
            output_limit: output_limit.unwrap_or(Mebibytes(64)),
            compile_time_limit: compile_time_limit.unwrap_or(Seconds(Duration::from_secs(30))),
            float_tolerance,
            compare,
            extract,
            number_format,
            checker: checker.map(UserFile::at),
            checker_protocol,
            reference: reference.map(UserFile::at),
            spec: spec.map(UserFile::at),
            validator: validator.map(UserFile::at),
            input_file,
            output_file,
            ignore_case: ignore_case.unwrap_or(false),
            ignore_exit_code: ignore_exit_code.unwrap_or(false),
            exact_data: exact_data.unwrap_or(false),
            no_generate: no_generate.unwrap_or(false),
            attempts,
            ignore: ignore.unwrap_or_default(),
            seed,
            scoring,
            compile_flags: compile_flags::resolve(compile_flags),
        }
    }

    /// For one run of a submission.
    pub fn limits(&self) -> Limits {
        Limits::new(self.time_limit.0, self.memory_limit.bytes(), self.output_limit.bytes())
    }

    pub fn named_files(&self) -> NamedFiles {
        NamedFiles { input: self.input_file.clone(), output: self.output_file.clone() }
    }

    pub fn record(&self) -> Record {
        Record::of(self)
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self::resolve(Options::default())
    }
}

#[cfg(test)]
mod tests {
    use serde_aux::serde_introspection::serde_introspect;

    use super::*;

    fn layer(text: &str) -> Options {
        toml::from_str(text).unwrap()
    }

    #[test]
    fn a_stronger_layer_wins_even_with_false() {
        let problem = layer("ignore_exit_code = false\ntime_limit = 0.5");
        let top = layer("ignore_exit_code = true\nignore_case = true\ntime_limit = 3");
        let settings = Settings::resolve(problem.over(top));

        assert!(!settings.ignore_exit_code);
        assert!(settings.ignore_case);
        assert_eq!(settings.limits().cpu, Duration::from_millis(500));
        assert_eq!(settings.memory_limit, Mebibytes(256));
    }

    #[test]
    fn the_record_has_every_key_of_the_course_file() {
        let records = [
            (Settings::default().record(), serde_introspect::<Options>()),
            (ClassSettings::default().record(), serde_introspect::<ClassOptions>()),
        ];
        for (record, keys) in records {
            for key in keys {
                assert!(record.get(key).is_some(), "{key}");
            }
        }
    }

    #[test]
    fn only_what_can_change_a_verdict_parts_cached_results() {
        let key = |text: &str| Settings::resolve(layer(text)).record().for_verdicts();

        assert_eq!(key(""), key("seed = 7\nscoring = 'group'\nignore_case = false"));
        assert_eq!(key(""), key("attempts = 'best'\nignore = ['*.log']"));
        assert_ne!(key(""), key("exact_data = true"));
    }
}
