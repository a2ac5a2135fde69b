//! Validating an input or an answer.

use std::sync::Arc;

use anyhow::Result;

use super::finished::ICPC_ACCEPT;
use super::{Jury, Role};
use crate::blame::{Blame, Blaming};
use crate::blob::Blob;
use crate::problem::{InputValidator, JuryProgram, Test, TestInfo, Tool};
use crate::sandbox::{Ending, NamedFiles, empty_folder, ulimit};
use crate::text;

/// [`Jury::validate`], or its cached form.
type Validate<'a> = fn(&mut Jury<'a>, &InputValidator, &TestInfo, &Blob) -> Result<Option<String>>;

impl<'a> Jury<'a> {
    /// The validators that decide whether an input may be used, and that can run here.
    pub fn validators(&self) -> Vec<&'a InputValidator> {
        let mut usable = Vec::new();
        for validator in &self.problem.input_validators {
            if !validator.is_only_for_verify && validator.tool.check_runnable().is_ok() {
                usable.push(validator);
            }
        }
        // A spec starts no process, and says most about what is wrong.
        usable.sort_by_key(|validator| !matches!(validator.tool, Tool::Spec(_)));
        usable
    }

    /// Why the input is invalid, according to the first of [`Jury::validators`] that rejects it.
    pub fn rejection(&mut self, test: &TestInfo, input: &Blob) -> Result<Option<String>> {
        self.first_rejection(test, input, Self::validate)
    }

    pub(super) fn first_rejection(
        &mut self,
        test: &TestInfo,
        input: &Blob,
        validate: Validate<'a>,
    ) -> Result<Option<String>> {
        for validator in self.validators() {
            if let Some(cause) = validate(self, validator, test, input)? {
                return Ok(Some(format!("{} rejects it {cause}", validator.tool.name())));
            }
        }
        Ok(None)
    }

    /// Why the validator rejects the input, if it does.
    pub(super) fn validate(
        &mut self,
        validator: &InputValidator,
        test: &TestInfo,
        input: &Blob,
    ) -> Result<Option<String>> {
        match &validator.tool {
            Tool::Native(puzzle) => match puzzle.tidy(&input.read_text()?) {
                Ok(_) => Ok(None),
                Err(error) => Ok(Some(format!("at {error}"))),
            },
            Tool::Spec(file) => {
                Ok(file.spec.check(&input.read()?).err().map(|invalid| format!("at {invalid}")))
            }
            Tool::Program(program) => {
                let arguments = test.arguments_of_validator(&program.name);
                let role = Role::InputValidator;
                self.run_validator(program, role, validator.accepts, &arguments, input)
            }
        }
    }

    /// Why the validator rejects the answer, if it does. As in BAPCtools, the call is
    /// `validator INPUT [ARGUMENTS] < ANSWER`.
    pub(super) fn validate_answer(
        &mut self,
        program: &Arc<JuryProgram>,
        test: &Test,
    ) -> Result<Option<String>> {
        let role = Role::AnswerValidator;
        let validator = self.runner(program, role)?;
        empty_folder(validator.work.path())?;
        validator.work.write("test.in", &test.input)?;

        let work = validator.runner.sandbox.paths().work;
        let mut arguments = vec![format!("{}/test.in", work.display())];
        arguments.extend_from_slice(test.info.arguments_of_answer_validator(&program.name));
        self.run_validator(program, role, &[ICPC_ACCEPT], &arguments, &test.answer)
    }

    fn run_validator(
        &mut self,
        program: &Arc<JuryProgram>,
        role: Role,
        accepting_codes: &[i32],
        arguments: &[String],
        input: &Blob,
    ) -> Result<Option<String>> {
        let limits = self.problem.generator_limits.with_cpu(self.patience);
        let runner = &mut self.runner(program, role)?.runner;
        let run = runner.run(arguments, input, limits, &NamedFiles::default(), &mut || {})?;

        if run.outcome.exceeded.is_some() || run.outcome.may_be_disturbed() {
            let cause = run.outcome.describe(&limits);
            let message = format!("the {} {} failed: {cause}", role.noun(), program.name);
            return Err(Blame::Judge.error(message));
        }
        if matches!(run.outcome.ending, Ending::Exited(code) if accepting_codes.contains(&code)) {
            return Ok(None);
        }
        ulimit::rule_out(&run.outcome, &limits)?;

        let printed = [run.stdout.tail(200)?, run.stderr.tail(200)?].concat();
        let printed = text::one_line(printed.trim_ascii(), 200);
        let ending = run.outcome.describe(&limits);
        let advice = if run.outcome.succeeded() { ", where 42 means valid" } else { "" };
        Ok(Some(format!("({ending}{advice}) {printed}").trim_end().to_owned()))
    }

    /// Rewrites a typed input in the strict format that contestants are promised. None if the
    /// problem's validator cannot do that.
    pub fn tidy(&self, input: &Blob) -> Result<Option<Blob>> {
        let Some(InputValidator { tool: Tool::Native(puzzle), .. }) =
            self.problem.input_validators.first()
        else {
            return Ok(None);
        };
        let tidy = puzzle.tidy(&input.read_text()?).blame(Blame::User)?;
        Ok(Some(tidy.into_bytes().into()))
    }
}
