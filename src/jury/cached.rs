//! Generating, validating and solving through the cache. A program's failure is never cached.
//!
//! This is for the tests of a test set. Inputs that are used only once, as in stress testing,
//! would only fill the cache.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};

use super::{Generated, Jury, Role};
use crate::blob::Blob;
use crate::cache::{Cache, Key};
use crate::problem::{GeneratorCall, InputValidator, Protocol, Test, TestFiles, TestInfo, Tool};

impl Jury<'_> {
    /// [`Jury::generate`], cached.
    pub fn generate_cached(
        &mut self,
        call: &GeneratorCall,
        arguments: &[String],
    ) -> Result<Generated> {
        let generator = self.generator(call)?;
        // A native generator caches all the tests of a seed together.
        if matches!(generator, Tool::Native(_)) {
            return self.generate(call, arguments);
        }

        let tool = self.fingerprint(generator, Role::Generator)?;
        let key = Key::new("generated", &(tool, generator.name(), arguments, &call.output_file));
        if let Some(files) = recall_files(&self.machine.cache, &key) {
            return Ok(Generated::Files(files));
        }

        let generated = self
            .generate(call, arguments)
            .with_context(|| format!("`{}` failed", call.command(arguments)))?;
        if let Generated::Files(files) = &generated {
            store_files(&self.machine.cache, &key, files)?;
        }
        Ok(generated)
    }

    /// [`Jury::rejection`], cached.
    pub fn rejection_cached(&mut self, test: &TestInfo, input: &Blob) -> Result<Option<String>> {
        self.first_rejection(test, input, Self::validate_cached)
    }

    /// Why this validator rejects the input, if it does.
    pub fn validate_cached(
        &mut self,
        validator: &InputValidator,
        test: &TestInfo,
        input: &Blob,
    ) -> Result<Option<String>> {
        // A native validator starts no process, so the cache would save little.
        if !matches!(validator.tool, Tool::Program(_)) {
            return self.validate(validator, test, input);
        }

        let tool = self.fingerprint(&validator.tool, Role::InputValidator)?;
        let arguments = test.arguments_of_validator(validator.tool.name());
        let key = Key::new("validity", &(tool, validator.accepts, arguments, input.digest()?));
        self.machine.cache.remember(&key, || self.validate(validator, test, input))
    }

    /// Why this validator rejects the test's answer, if it does.
    pub fn validate_answer_cached(
        &mut self,
        validator: &Tool,
        test: &Test,
    ) -> Result<Option<String>> {
        let Tool::Program(program) = validator else {
            bail!("{} is no answer validator", validator.name());
        };

        let tool = self.fingerprint(validator, Role::AnswerValidator)?;
        let arguments = test.info.arguments_of_answer_validator(&program.name);
        let files = [test.input.digest()?, test.answer.digest()?];
        let key = Key::new("answer-validity", &(tool, arguments, files));
        self.machine.cache.remember(&key, || self.validate_answer(program, test))
    }

    /// Of [`Jury::check`]: whether the output is accepted, and any points from the checker.
    pub fn check_cached(&mut self, test: &Test, output: &Blob) -> Result<(bool, Option<f64>)> {
        let check = |jury: &mut Self| {
            let ruling = jury.check(test, output)?;
            Ok((ruling.accepted, ruling.points))
        };
        if self.problem.checker.tools().iter().all(|tool| matches!(tool, Tool::Native(_))) {
            return check(self);
        }

        let parts = (self.verdict_fingerprint()?, test.cache_key(), output.digest()?);
        self.machine.cache.remember(&Key::new("ruling", &parts), || check(self))
    }

    /// [`Jury::solve`], cached.
    pub fn solve_cached(&mut self, solution: &Tool, test: &TestInfo, input: &Blob) -> Result<Blob> {
        // No checker has a part in an answer. A testlib interactor writes it.
        let interactor = match &self.problem.interactor {
            Some((tool, Protocol::Testlib)) => Some(self.fingerprint(tool, Role::Checker)?),
            Some(_) => Some(String::new()),
            None => None,
        };
        let tools = (
            self.fingerprint(solution, Role::Reference)?,
            interactor,
            self.problem.settings.record().for_answers(),
        );
        let key = Key::new("answer", &(tools, &test.arguments, input.digest()?));
        if let Some(files) = recall_files(&self.machine.cache, &key)
            && let Some(answer) = files.into_values().next()
        {
            return Ok(answer);
        }

        let answer = self.solve(solution, test, input)?;
        let files = TestFiles::from([(String::new(), answer.clone())]);
        store_files(&self.machine.cache, &key, &files)?;
        Ok(answer)
    }
}

/// None unless the cache still has every one of the files.
fn recall_files(cache: &Cache, key: &Key) -> Option<TestFiles> {
    let digests: BTreeMap<String, String> = cache.recall(key)?;
    let mut files = TestFiles::new();
    for (name, digest) in digests {
        files.insert(name, cache.blob(&digest)?);
    }
    Some(files)
}

fn store_files(cache: &Cache, key: &Key, files: &TestFiles) -> Result<()> {
    let mut digests = BTreeMap::new();
    for (name, file) in files {
        digests.insert(name, cache.keep_blob(file)?);
    }
    cache.store(key, &digests);
    Ok(())
}
