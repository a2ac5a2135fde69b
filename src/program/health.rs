//! Whether a language works here, and with the user's flags. If not, no contestant is to blame.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::compile::compile;
use super::flags::reason_for;
use super::{BuildInput, CompileLimits, Language, Machine, Program, StatedFlags, messages};
use crate::blame::{self, Blame, Blaming};
use crate::blob::Blob;
use crate::cache::Key;
use crate::sandbox::{Ending, Limits, MIB, NamedFiles};

/// The exit code with which a validator accepts its input.
const VALID: i32 = 42;

/// A way in which the flags do less here than they do outside verdikt.
#[derive(Clone, Debug)]
pub enum FlagLimit {
    Flag { flag: String, reason: String },
    PrivateFolder { path: String },
}

impl Machine {
    /// Compiles and runs the language's test program, once for each set of the user's flags.
    pub fn check_toolchain(&self, language: &Arc<Language>, flags: &StatedFlags) -> Result<()> {
        language.toolchain()?;
        let check = || {
            let name = &language.recipe.name;
            let context = format!("{name} does not work here, not even for a trivial program");
            let result = self.run_test_program(language, flags).blame(Blame::Judge);
            Ok(result.map_err(|error| error.context(context))?)
        };
        blame::shared(self.under(language, flags).health.get_or_init(check)).copied()
    }

    /// An error if no program like this one could have run here.
    pub fn check_runtime(&self, program: &Program) -> Result<()> {
        if program.has_any_run.load(Ordering::Relaxed) {
            return Ok(());
        }
        self.check_toolchain(&program.language, &program.compile_flags)
    }

    /// An error if the language works here, but not with these flags. A missing or broken compiler
    /// is no fault of the flags, and gives JE to the submissions that need it.
    pub fn try_compile_flags(
        &self,
        language: &Arc<Language>,
        flags: &StatedFlags,
    ) -> Result<Vec<FlagLimit>> {
        if flags.is_empty() {
            return Ok(Vec::new());
        }
        let Ok(fingerprint) = language.fingerprint() else { return Ok(Vec::new()) };
        let files = self.flag_files(language, flags)?;
        let key = Key::new("working flags", &(fingerprint, &files.fingerprint));
        let trial = self.cache.remember(&key, || self.check_toolchain(language, flags));

        if let Err(error) = trial
            && self.check_toolchain(language, &StatedFlags::default()).is_ok()
        {
            return Err(Blame::User.error(format!(
                "cannot use the compile flags `{}` for {}: a correct program fails with them\n{}",
                flags.join(" "),
                language.id,
                error.root_cause()
            )));
        }

        let mut limits = Vec::new();
        for flag in &flags.words {
            if let Some(reason) = reason_for(flag, &language.recipe.limited_flags) {
                limits.push(FlagLimit::Flag { flag: flag.clone(), reason: reason.to_owned() });
            }
        }
        for path in &files.partly_copied {
            limits.push(FlagLimit::PrivateFolder { path: path.clone() });
        }
        Ok(limits)
    }

    /// The first greeting that compiles, if the language has any.
    ///
    /// It is built just as a submission is, with the same flags. Only that shows that a submission
    /// could have compiled: with warnings turned off, a wrong flag might go unnoticed.
    fn build_greeting(
        &self,
        language: &Arc<Language>,
        flags: &StatedFlags,
    ) -> Result<Option<Arc<Program>>> {
        let Some(extension) = language.recipe.extensions.first() else { return Ok(None) };
        let name = format!("hello.{extension}");

        let mut first_failure = None;
        for source in language.recipe.greeting.sources() {
            let mut input = BuildInput::new(language, vec![(name.clone(), source.clone().into())])?;
            input.compile_flags = flags.clone();
            let build = compile(self, &input, CompileLimits::default())?;
            // The flags may bring the course's own `main`, which calls a contestant's functions.
            if !flags.is_empty() && messages::has_second_main(&build.output) {
                return Ok(None);
            }
            match build.into_program(&name, Blame::Judge) {
                Ok(program) => return Ok(Some(program)),
                Err(error) => _ = first_failure.get_or_insert(error),
            }
        }
        first_failure.map_or(Ok(None), Err)
    }

    fn run_test_program(&self, language: &Arc<Language>, flags: &StatedFlags) -> Result<()> {
        let Some(program) = self.build_greeting(language, flags)? else { return Ok(()) };
        let limits = Limits::new(Duration::from_secs(10), 256 * MIB, MIB);
        let mut runner = program.start(&self.host, None)?;
        let run = runner.run(&[], &Blob::default(), limits, &NamedFiles::default(), &mut || {})?;
        let errors = run.stderr.excerpt(10, 1000)?;
        if language.recipe.for_validators {
            let accepts = matches!(run.outcome.ending, Ending::Exited(VALID));
            ensure!(accepts, "{}\n{errors}", run.outcome.describe(&limits));
            return Ok(());
        }
        ensure!(run.outcome.succeeded(), "{}\n{errors}", run.outcome.describe(&limits));
        ensure!(!run.stdout.is_empty(), "it printed nothing\n{errors}");
        Ok(())
    }
}
