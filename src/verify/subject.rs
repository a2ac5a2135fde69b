//! What the checks work on: the tests, and the validators that can run here.

use anyhow::Result;

use super::finding::Finding;
use crate::judge::Task;
use crate::jury::Jury;
use crate::notice::Skipped;
use crate::problem::{InputValidator, Problem, Purpose, Test, Tool};
use crate::program::Machine;
use crate::progress::Progress;
use crate::testset::{MadeTest, Maker, Mode};
use crate::{interrupt, pool};

pub struct Subject<'a> {
    pub machine: &'a Machine,
    pub task: &'a Task,
    pub problem: &'a Problem,
    pub progress: &'a dyn Progress,
    pub input_validators: Vec<&'a InputValidator>,
    pub answer_validators: Vec<&'a Tool>,
    /// The tests that earn no points, and that can be checked here.
    pub other_tests: Vec<MadeTest>,
}

impl<'a> Subject<'a> {
    /// What cannot be checked is added to `findings`.
    pub fn new(
        machine: &'a Machine,
        task: &'a Task,
        progress: &'a dyn Progress,
        findings: &mut Vec<Finding>,
    ) -> Result<Self> {
        let problem = &task.problem;
        let mut skip = |skipped: Skipped| findings.push(skipped.into());
        let obstacle = |tool: &Tool| tool.check_runnable().err().map(|error| format!("{error:#}"));

        let mut input_validators = Vec::new();
        for validator in &problem.input_validators {
            let name = validator.tool.name().to_owned();
            match obstacle(&validator.tool) {
                Some(cause) => skip(Skipped::InputValidator { name, cause }),
                None => input_validators.push(validator),
            }
        }
        let mut answer_validators = Vec::new();
        for validator in &problem.answer_validators {
            let name = validator.name().to_owned();
            match obstacle(validator) {
                _ if problem.interactor.is_some() => {
                    skip(Skipped::AnswerValidatorOfInteractive { name })
                }
                Some(cause) => skip(Skipped::AnswerValidator { name, cause }),
                None => answer_validators.push(validator),
            }
        }

        // All that might reject an invalid answer must be able to run.
        let checks_answers = problem.answers_are_outputs && !problem.checker.tools().is_empty();
        let can_check_answers = (checks_answers || !answer_validators.is_empty())
            && answer_validators.len() == problem.answer_validators.len()
            && problem.interactor.is_none();
        let (checkable, mut others): (Vec<_>, Vec<_>) =
            problem.other_tests.iter().cloned().partition(|spec| match spec.info.purpose {
                Purpose::Judging => true,
                Purpose::InvalidInput => !input_validators.is_empty(),
                Purpose::InvalidAnswer => can_check_answers,
                Purpose::InvalidOutput | Purpose::ValidOutput => problem.interactor.is_none(),
                Purpose::Other => false,
            });
        others.dedup_by(|a, b| a.info.group == b.info.group);
        for spec in others {
            skip(Skipped::Group { name: spec.info.group });
        }

        let maker = Maker { machine, problem, seed: problem.seed, mode: Mode::Verify };
        let other_tests = maker.make(&checkable, progress)?.tests;
        let trials = checkable.iter().filter(|spec| spec.info.purpose != Purpose::Judging);
        findings.push(Finding::Trials(trials.count()));
        Ok(Self {
            machine,
            task,
            problem,
            progress,
            input_validators,
            answer_validators,
            other_tests,
        })
    }

    pub fn tests(&self, is_wanted: impl Fn(Purpose) -> bool) -> Vec<&Test> {
        let all = self.task.tests.iter().chain(self.other_tests.iter().map(|made| &made.test));
        all.filter(|test| is_wanted(test.info.purpose)).collect()
    }

    /// What `check` finds in each of `items`, on all cores.
    pub fn in_each<T: Sync, F: IntoIterator<Item: Into<Finding>> + Send>(
        &self,
        juries: &mut [Jury<'_>],
        items: &[T],
        check: impl Fn(&mut Jury<'_>, &T) -> Result<F> + Sync,
    ) -> Result<Vec<Finding>> {
        self.progress.start("Validating", "tests", items.len());
        let found = pool::map(juries, items, |jury, item| {
            let found = check(jury, item);
            interrupt::check()?;
            self.progress.advance(1);
            found
        })?;
        Ok(found.into_iter().flatten().map(Into::into).collect())
    }
}
