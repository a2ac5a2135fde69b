//! Checks a problem against its own validators and sample submissions.

use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::validator::ACCEPT;
use super::{Entry, Judge, Progress, Skipping, Task, verdict};
use crate::problem::Problem;
use crate::problem::icpc::{Example, InputValidator, Jury, TimeRole};
use crate::program::Draft;
use crate::puzzle::Budget;
use crate::report::{Submission, Verdict};
use crate::sandbox::{Ending, Limits, MIB};
use crate::{interrupt, text};

#[derive(Default)]
pub struct Verification {
    /// The input validators that ran.
    pub validators: Vec<String>,
    /// What is wrong with the tests.
    pub faults: Vec<String>,
    pub trials: Vec<Trial>,
    /// Programs that were not tried, each with the reason.
    pub skipped: Vec<(String, String)>,
    /// The slowest run that has to be in time, in milliseconds, and whose it is.
    pub slowest: Option<(f64, String)>,
}

pub struct Trial {
    pub submission: Submission,
    /// Whether its folder, or submissions.yaml, expects anything of it.
    pub is_expected: bool,
    pub fault: Option<String>,
}

impl Verification {
    pub fn is_undecided(&self) -> bool {
        self.trials.iter().any(|trial| trial.submission.has_judge_error())
    }

    pub fn fault_count(&self) -> usize {
        self.faults.len() + self.trials.iter().filter(|trial| trial.fault.is_some()).count()
    }
}

impl Judge<'_> {
    pub fn verify(
        &self,
        problem: &Problem,
        jury: &Jury,
        validators: &[InputValidator],
        examples: &[Example],
        progress: Progress<'_>,
    ) -> Result<Verification> {
        let mut verification = Verification::default();
        for InputValidator { name, draft } in validators {
            match draft {
                Ok(draft) => {
                    verification.faults.extend(self.invalid_inputs(problem, jury, name, draft)?);
                    verification.validators.push(name.clone());
                }
                Err(reason) => {
                    verification.skipped.push((format!("input validator {name}"), reason.clone()))
                }
            }
        }
        let task = Task::new(problem);
        for test in &problem.tests {
            interrupt::check()?;
            verification.faults.extend(problem.doubt(test, &Budget::default())?);
        }
        self.try_examples(&task, examples, progress, &mut verification);
        interrupt::check()?;
        Ok(verification)
    }

    fn invalid_inputs(
        &self,
        problem: &Problem,
        jury: &Jury,
        name: &str,
        draft: &Draft,
    ) -> Result<Vec<String>> {
        let program = self
            .build_for_jury(draft, problem.compile_limits)
            .with_context(|| format!("the input validator {name} is broken"))?;
        let mut runner = program.start(&self.host, None)?;
        let limits = Limits::new(Duration::from_secs(60), 2048 * MIB, 64 * MIB);
        let mut faults = Vec::new();
        for (index, test) in problem.tests.iter().enumerate() {
            let arguments = [jury.input_arguments(name, index), test.arguments.clone()].concat();
            let run = runner.run(&arguments, &test.input.read()?, limits)?;
            if let (Some(_), Some((_, cause))) =
                (run.outcome.passed, verdict::of_outcome(&run.outcome, &limits, false))
            {
                bail!("the input validator {name} failed on test {}: {cause}", test.name);
            }
            if run.outcome.ending != Ending::Exited(ACCEPT) {
                let said = [run.stdout.tail(200)?, run.stderr.tail(200)?].concat();
                let said = text::one_line(said.trim_ascii(), 200);
                faults.push(format!(
                    "{name} rejects the input of test {} ({}) {said}",
                    test.name,
                    verdict::describe(run.outcome.ending)
                ));
            }
        }
        Ok(faults)
    }

    fn try_examples(
        &self,
        task: &Task<'_>,
        examples: &[Example],
        progress: Progress<'_>,
        verification: &mut Verification,
    ) {
        let skipped = examples
            .iter()
            .filter_map(|it| Some((it.name.clone(), it.draft.as_ref().err()?.clone())));
        verification.skipped.extend(skipped);
        let runnable: Vec<&Example> =
            examples.iter().filter(|example| example.draft.is_ok()).collect();
        let skipping =
            |example: &Example| match example.expectation.is_settled_by_a_timeout(task.problem) {
                true => Skipping::GroupAfterTimeout,
                false => Skipping::Nothing,
            };
        let entries: Vec<Entry<'_>> =
            runnable.iter().filter_map(|it| Entry::of_example(task, it, skipping(it))).collect();
        for (Example { expectation, name, .. }, submission) in
            runnable.into_iter().zip(self.grade(&entries, progress))
        {
            for test in submission.tests.iter().filter(|test| test.verdict != Verdict::Skip) {
                let is_slowest =
                    verification.slowest.as_ref().is_none_or(|(time, _)| test.cpu_ms > *time);
                if is_slowest && expectation.time_role(&test.name) == TimeRole::MustBeInTime {
                    verification.slowest = Some((test.cpu_ms, name.clone()));
                }
            }
            let is_judged = expectation.is_stated() && !submission.has_judge_error();
            let fault =
                is_judged.then(|| expectation.fault(&submission, &task.problem.scoring)).flatten();
            verification.trials.push(Trial {
                is_expected: expectation.is_stated(),
                fault,
                submission,
            });
        }
    }
}
