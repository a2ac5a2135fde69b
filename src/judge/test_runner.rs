//! The one place that runs a test. A program's sandbox and a jury are reused from test to test.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::verdict::{self, Decision, FailedRun, RuntimeErrors};
use super::{Evidence, Excerpts, Record, near_miss};
use crate::blame::Blame;
use crate::blob::Blob;
use crate::fingerprint;
use crate::jury::{Interaction, Jury};
use crate::problem::{Problem, Test};
use crate::program::{Machine, Program, Run, Runner};
use crate::report::{NearMiss, NearMissKind, Points, TestResult, Verdict};
use crate::sandbox::{CPU_GRACE, Ending, Limit, Limits, ulimit};

/// A run that uses at least this share of the time limit is a close call.
const CLOSE_CALL: f64 = 0.9;
/// A short report shows no more dialogues than this, so no more are recorded.
const MAX_DIALOGUES: usize = 5;
/// The least CPU time that a run gets when its dialogue is recorded.
const MIN_DIALOGUE_TIME: Duration = Duration::from_millis(100);

pub struct TestRunner<'a> {
    machine: &'a Machine,
    problem: &'a Problem,
    runner: Runner,
    pub jury: Jury<'a>,
    pub limits: Limits,
    pub excerpts: Excerpts,
    recorded_dialogues: usize,
}

impl<'a> TestRunner<'a> {
    pub fn new(machine: &'a Machine, problem: &'a Problem, program: &Arc<Program>) -> Result<Self> {
        Ok(Self {
            machine,
            problem,
            runner: program.start(&machine.host, None)?,
            jury: Jury::new(machine, problem),
            limits: problem.limits(),
            excerpts: Excerpts::Short,
            recorded_dialogues: 0,
        })
    }

    /// Runs and judges one test. `on_idle` is called if the program stops using its core.
    ///
    /// Other work on the machine can slow a program a little. So a close call runs again while all
    /// other runs wait, and the faster run counts.
    ///
    /// Do not use the runner again after an error.
    pub fn judge(&mut self, test: &Test, on_idle: &mut dyn FnMut()) -> Result<(Record, Run)> {
        let (mut record, mut run) = self.judge_beside_others(test, on_idle)?;

        let share_of_limit = record.result.cpu_ms / milliseconds(self.limits.cpu);
        if (CLOSE_CALL..=CPU_GRACE).contains(&share_of_limit) {
            let _all_cores = self.machine.take_all_cores();
            // The time of a fork includes an estimate, and must not decide a verdict.
            let may_fork = std::mem::replace(&mut self.runner.may_fork, false);
            let (second_record, second_run) = self.judge_once(test, &mut || {})?;
            self.runner.may_fork = may_fork;
            if second_record.result.cpu_ms < record.result.cpu_ms {
                record = second_record;
                run = second_run;
            }
            record.result.close_call = true;
        }
        Ok((record, run))
    }

    /// Judges while other workers run too. A run that the machine may have disturbed is repeated.
    fn judge_beside_others(
        &mut self,
        test: &Test,
        on_idle: &mut dyn FnMut(),
    ) -> Result<(Record, Run)> {
        let mut shared_cores = Some(self.machine.share_cores());
        let mut on_idle = || {
            // A close call need not wait for a program that uses no core.
            drop(shared_cores.take());
            on_idle();
        };

        let (record, run) = self.judge_once(test, &mut on_idle)?;
        if record.is_unreliable {
            return self.judge_once(test, &mut on_idle);
        }
        Ok((record, run))
    }

    /// Runs the program on a test, and gives no verdict.
    pub fn execute(&mut self, test: &Test, on_idle: &mut dyn FnMut()) -> Result<Interaction> {
        if self.is_interactive() {
            return self.jury.interact(&mut self.runner, test, self.limits, on_idle);
        }
        let run = self.runner.run(
            &test.info.arguments,
            &test.input,
            self.limits,
            &self.problem.settings.named_files(),
            on_idle,
        )?;
        Ok(run.into())
    }

    /// Runs a test that has no answer. AC means only that the program ended normally.
    pub fn run_unchecked(&mut self, test: &Test) -> Result<(Record, Run)> {
        let run = self.execute(test, &mut || {})?.run;
        let result = match self.failure_of(&run)? {
            Some(FailedRun { verdict, cause }) => {
                TestResult { verdict, message: cause, ..resources_used(&run) }
            }
            None => TestResult { verdict: Verdict::Ac, ..resources_used(&run) },
        };
        Ok((Record { result, ..Record::default() }, run))
    }

    fn is_interactive(&self) -> bool {
        self.problem.interactor.is_some()
    }

    fn judge_once(&mut self, test: &Test, on_idle: &mut dyn FnMut()) -> Result<(Record, Run)> {
        let interaction = self.execute(test, on_idle)?;
        let run = &interaction.run;
        let output = run.output(&self.problem.settings.named_files());

        let Decision { verdict, ruling, near_miss } = self.decide(test, &interaction, &output)?;
        let mut record = Record {
            result: TestResult {
                verdict,
                message: ruling.message,
                is_for_judges: ruling.is_for_judges,
                team_message: ruling.team_message,
                score: ruling.points.map(Points),
                signal: match run.outcome.ending {
                    Ending::Signalled(signal) if verdict == Verdict::Rte => Some(signal),
                    _ => None,
                },
                ..resources_used(run)
            },
            is_inexact: ruling.is_inexact,
            is_unreliable: run.outcome.may_be_disturbed(),
            ..Record::default()
        };

        record.near_miss = self.find_near_miss(test, run, &output, verdict, near_miss)?;
        if verdict == Verdict::Wa
            && record.near_miss.is_some_and(|found| found.kind == NearMissKind::WhiteSpace)
            && let Some(message) =
                self.problem.comparison(test)?.describe_spacing(&test.answer, &output)?
        {
            record.result.message = message;
        }
        if self.excerpts.shows(verdict) {
            self.add_evidence(test, &interaction, &mut record)?;
        }
        if run.outcome.succeeded() {
            record.printed = output_fingerprint(&output)?;
        }
        Ok((record, interaction.run))
    }

    /// Collects the facts that [`verdict`] needs. The checker runs only if its ruling matters.
    fn decide(
        &mut self,
        test: &Test,
        interaction: &Interaction,
        output: &Blob,
    ) -> Result<Decision> {
        let Interaction { run, rejected_first, .. } = interaction;
        let mut ruling = interaction.ruling.clone();

        if !rejected_first && let Some(failed) = self.failure_of(run)? {
            let may_be_right = verdict::is_error_exit(failed.verdict, &run.outcome)
                && (!output.is_empty() || test.answer.is_empty());
            if may_be_right && !self.is_interactive() {
                // The run has failed anyway, so an error of the checker does not make it JE.
                ruling = self.jury.check(test, output).ok();
            }
            let ignores_exit_code = self.problem.settings.ignore_exit_code;
            return Ok(verdict::of_failed_run(failed, &run.outcome, ruling, ignores_exit_code));
        }

        let ruling = match ruling {
            Some(ruling) => ruling,
            None => self.jury.check(test, output)?,
        };
        let mut errors = RuntimeErrors::default();
        if !ruling.accepted && !rejected_first {
            // The shell's limits may have made an allocation fail, which the program then caught.
            ulimit::rule_out(&run.outcome, &self.limits)?;
            errors = self.runtime_errors(run)?;
        }
        Ok(verdict::of_ruling(ruling, *rejected_first, &run.outcome, &self.limits, errors))
    }

    /// How the run failed, if it did. It is an error if the machine may have caused the failure.
    fn failure_of(&self, run: &Run) -> Result<Option<FailedRun>> {
        if run.outcome.succeeded() {
            return Ok(None);
        }

        self.check_started(run)?;
        if run.outcome.exceeded.is_none() {
            ulimit::rule_out(&run.outcome, &self.limits)?;
        }

        let failed = verdict::of_outcome(&run.outcome, &self.limits, self.runtime_errors(run)?);
        if failed.as_ref().is_some_and(|failed| failed.verdict == Verdict::Rte) {
            self.machine.check_runtime(&self.runner.program)?;
        }
        Ok(failed)
    }

    /// An error if the program did not start, and the contestant is not to blame for that.
    fn check_started(&self, run: &Run) -> Result<()> {
        let Ending::NotStarted(error_number) = run.outcome.ending else { return Ok(()) };
        let language = &self.runner.program.language;
        let cause = run.outcome.describe(&self.limits);

        if error_number == libc::EACCES {
            let message = format!("{cause}; if the temporary folder is mounted noexec, set TMPDIR");
            return Err(Blame::Judge.error(message));
        }
        if !language.is_executable() {
            return Err(Blame::Judge.error(format!("{} {cause}", language.recipe.name)));
        }
        Ok(())
    }

    fn runtime_errors(&self, run: &Run) -> Result<RuntimeErrors> {
        Ok(RuntimeErrors {
            out_of_memory: self.runner.says_out_of_memory(&run.stderr)?,
            uncaught_exception: self.runner.says_uncaught(&run.stderr)?,
        })
    }

    /// `known` is the near miss that deciding the verdict has already shown.
    fn find_near_miss(
        &mut self,
        test: &Test,
        run: &Run,
        output: &Blob,
        verdict: Verdict,
        known: Option<NearMissKind>,
    ) -> Result<Option<NearMiss>> {
        let is_error_exit = verdict::is_error_exit(verdict, &run.outcome);
        let may_be_near = verdict == Verdict::Wa || (is_error_exit && !output.is_empty());

        let mut kind = known;
        if kind.is_none() && may_be_near && !self.is_interactive() {
            kind = near_miss::find(&mut self.jury, self.problem, test, run)?;
        }
        kind.map(|kind| near_miss::with_remedy(kind, self.problem, test, run)).transpose()
    }

    fn add_evidence(
        &mut self,
        test: &Test,
        interaction: &Interaction,
        record: &mut Record,
    ) -> Result<()> {
        let run = &interaction.run;
        let result = &mut record.result;
        let mut evidence = Evidence::of(self.problem, test, run, result.verdict, self.excerpts)?;

        if self.is_interactive() {
            let was_submissions_turn = self.add_dialogue(test, run, &mut evidence);
            let has_waited = run.outcome.exceeded == Some(Limit::Wall);
            if has_waited && interaction.has_unread_input {
                result.message += ". It has not read what it was sent";
            } else if has_waited && was_submissions_turn {
                result.message += ". It has sent nothing that awaits a reply: \
                    flush the output after each line, and read no more than is sent";
            }
        }

        record.evidence = Some(evidence);
        Ok(())
    }

    /// Runs the test again to record its dialogue. Returns whether it was the submission's turn at
    /// the end, which is assumed if no dialogue is recorded.
    fn add_dialogue(&mut self, test: &Test, run: &Run, evidence: &mut Evidence) -> bool {
        self.recorded_dialogues += 1;
        if self.recorded_dialogues > MAX_DIALOGUES && self.excerpts == Excerpts::Short {
            return true;
        }

        // This is enough time to get as far again, without a long wait in a deadlock.
        let cpu = (run.outcome.cpu * 2).min(self.limits.cpu).max(MIN_DIALOGUE_TIME);
        let dialogue = self.jury.record_dialogue(&mut self.runner, test, self.limits.with_cpu(cpu));
        evidence.dialogue = dialogue.shown();
        dialogue.awaits_submission()
    }
}

/// Covers the start and the length of the output, which is enough to tell whether a program always
/// prints the same. None if the start is blank.
fn output_fingerprint(output: &Blob) -> Result<Option<String>> {
    let head = output.head(4096)?;
    let text = head.trim_ascii();
    if text.is_empty() {
        return Ok(None);
    }
    let bytes_after_head = output.len() - head.len() as u64;
    Ok(Some(fingerprint::of_parts([text, &bytes_after_head.to_le_bytes()])))
}

/// A result that holds only the time and the memory of the run.
fn resources_used(run: &Run) -> TestResult {
    TestResult {
        cpu_ms: milliseconds(run.outcome.cpu),
        wall_ms: milliseconds(run.outcome.wall),
        memory_kib: run.outcome.memory / 1024,
        ..TestResult::default()
    }
}

fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1e3
}
