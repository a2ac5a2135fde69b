//! Running a generator.

use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::{Jury, Role, ToolRunner, describe_failure};
use crate::blame::{Blame, Blaming};
use crate::blob::Blob;
use crate::cache::Key;
use crate::problem::{ANSWER, GeneratorCall, INPUT, JuryProgram, TestFiles, Tool};
use crate::puzzles::{GeneratedTest, Puzzle};
use crate::sandbox::{Folder, NamedFiles, empty_folder};
use crate::{files, text};

/// The result of a generator's run.
pub enum Generated {
    Files(TestFiles),
    /// It crashed or made no input. It may work with another seed.
    Failed(String),
}

impl<'a> Jury<'a> {
    pub fn generator(&self, call: &GeneratorCall) -> Result<&'a Tool> {
        let generators = &self.problem.generators;
        let name = &call.generator;
        generators.get(name).with_context(|| {
            let suggestion = text::suggestion(name, generators.keys().map(String::as_str));
            format!("there is no generator {name}{suggestion}")
        })
    }

    /// Whether this generator makes all the tests of a seed in one call. If so, a second jury
    /// would only repeat the work.
    pub fn makes_all_tests_at_once(generator: &Tool) -> bool {
        matches!(generator, Tool::Native(_))
    }

    pub fn generate(&mut self, call: &GeneratorCall, arguments: &[String]) -> Result<Generated> {
        match self.generator(call)? {
            Tool::Native(puzzle) => self.generate_natively(*puzzle, arguments),
            Tool::Spec(file) => bail!("{} is no generator", file.name),
            Tool::Program(program) => self.run_generator(program, call, arguments),
        }
    }

    fn generate_natively(
        &mut self,
        puzzle: &dyn Puzzle,
        arguments: &[String],
    ) -> Result<Generated> {
        let [seed, index] = arguments else {
            bail!("a built-in generator takes a seed and an index")
        };
        let seed: u64 = seed.parse()?;
        let index: usize = index.parse()?;

        if self.native_tests.as_ref().is_none_or(|(known_seed, _)| *known_seed != seed) {
            let key = Key::new("tests", &(puzzle.name(), seed));
            let tests = self.machine.cache.remember(&key, || puzzle.generate(seed));
            self.native_tests = Some((seed, tests.blame(Blame::Judge)?));
        }
        let test = self.native_tests.as_ref().and_then(|(_, tests)| tests.get(index));
        let GeneratedTest { input, answer } = test.context("there is no such test")?.clone();

        Ok(Generated::Files(TestFiles::from([
            (INPUT.to_owned(), input.into_bytes().into()),
            (ANSWER.to_owned(), answer.into_bytes().into()),
        ])))
    }

    fn run_generator(
        &mut self,
        program: &Arc<JuryProgram>,
        call: &GeneratorCall,
        arguments: &[String],
    ) -> Result<Generated> {
        let limits = self.problem.generator_limits.with_cpu(self.patience);
        let ToolRunner { runner, work } = self.runner(program, Role::Generator)?;
        empty_folder(work.path()).blame(Blame::Judge)?;

        let (environment, arguments) = GeneratorCall::split(arguments);
        runner.environment = environment.to_vec();
        let run =
            runner.run(arguments, &Blob::default(), limits, &NamedFiles::default(), &mut || {})?;
        if !run.outcome.succeeded() {
            let failure = describe_failure(&run, &limits)?;
            if run.outcome.exceeded.is_some() {
                return Err(Blame::Judge.error(failure));
            }
            return Ok(Generated::Failed(failure));
        }

        let mut files = written_files(work, call)?;
        if !files.contains_key(INPUT) {
            if call.output_file.is_some() || run.stdout.is_empty() {
                return Ok(Generated::Failed("it made no input".to_owned()));
            }
            files.insert(INPUT.to_owned(), Blob::collect(run.stdout.reader()?)?);
        }
        Ok(Generated::Files(files))
    }
}

/// The test files in a generator's working folder. They are copied, because the folder is emptied
/// for the next run, and because a small copy keeps no file open.
fn written_files(work: &Folder, call: &GeneratorCall) -> Result<TestFiles> {
    let mut written = TestFiles::new();
    for path in files::list(work.path())? {
        let name = files::name(&path);
        let extension = match name.strip_prefix("testcase.") {
            Some(extension) => extension,
            None if call.output_file.as_ref() == Some(&name) => INPUT,
            None => continue,
        };
        if let Some(file) = work.read(&name) {
            written.insert(extension.to_owned(), Blob::collect(file.reader()?)?);
        }
    }
    Ok(written)
}
