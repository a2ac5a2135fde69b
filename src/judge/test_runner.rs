//! The one place that runs a test: a program's sandbox and a jury, reused from test to test.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::verdict::{self, Complaints};
use super::{Evidence, Excerpts, near_miss};
use crate::blame::Blame;
use crate::blob::Blob;
use crate::jury::{Interaction, Jury};
use crate::problem::{Problem, Test};
use crate::program::{Machine, Program, Run, Runner};
use crate::report::{Points, Slip, TestResult, Verdict};
use crate::ruling::Ruling;
use crate::sandbox::{CPU_GRACE, Ending, Limit, Limits, ulimit};
use crate::{fingerprint, text};

/// The share of the time limit from which a run is a close call.
const CLOSE_CALL: f64 = 0.9;
/// As many as a report shows.
const DIALOGUES: usize = 5;

pub struct TestRunner<'a> {
    machine: &'a Machine,
    problem: &'a Problem,
    runner: Runner,
    pub jury: Jury<'a>,
    pub limits: Limits,
    pub excerpts: Excerpts,
    dialogues: usize,
}

/// All that is kept of one run.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Record {
    /// Without the test's name, since the cache knows tests by content.
    pub result: TestResult,
    /// The fingerprint of its output, if it ended well and printed anything.
    pub printed: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Evidence>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub slip: Option<Slip>,
    /// The machine may be to blame, so it is not cached.
    #[serde(skip)]
    pub is_unreliable: bool,
}

impl Record {
    pub fn judge_error(error: &anyhow::Error) -> Self {
        let message = text::excerpt(format!("{error:#}"), 20, 2000);
        let result = TestResult { verdict: Verdict::Je, message, ..TestResult::default() };
        Self { result, is_unreliable: true, ..Self::default() }
    }
}

impl<'a> TestRunner<'a> {
    pub fn new(machine: &'a Machine, problem: &'a Problem, program: &Arc<Program>) -> Result<Self> {
        let (runner, jury) = (program.start(&machine.host, None)?, Jury::new(machine, problem));
        Ok(Self {
            machine,
            problem,
            runner,
            jury,
            limits: problem.limits,
            excerpts: Excerpts::Short,
            dialogues: 0,
        })
    }

    /// Other work can slow a program a little, so a close call runs again while all else waits,
    /// and the faster run decides. `on_idle` is called if the program stops using its core.
    /// After an error, the runner is not to be used again.
    pub fn judge(&mut self, test: &Test, on_idle: &mut dyn FnMut()) -> Result<(Record, Run)> {
        let machine = self.machine;
        let mut shared = Some(machine.share_cores());
        let mut on_idle = || {
            shared = None;
            on_idle();
        };
        let mut first = self.run(test, &mut on_idle)?;
        if first.0.is_unreliable {
            first = self.run(test, &mut on_idle)?;
        }
        drop(shared);
        let share = first.0.result.cpu_ms / milliseconds(self.limits.cpu);
        if !(CLOSE_CALL..=CPU_GRACE).contains(&share) {
            return Ok(first);
        }
        let _alone = machine.take_all_cores();
        let second = self.run(test, &mut || {})?;
        let mut faster =
            if second.0.result.cpu_ms < first.0.result.cpu_ms { second } else { first };
        faster.0.result.close_call = true;
        Ok(faster)
    }

    /// Runs it, and judges nothing.
    pub fn execute(&mut self, test: &Test, on_idle: &mut dyn FnMut()) -> Result<Interaction> {
        if self.problem.interactor.is_some() {
            return self.jury.interact(&mut self.runner, test, self.limits, on_idle);
        }
        let run = self.runner.run(
            &test.info.arguments,
            &test.input,
            self.limits,
            &self.problem.named_files,
            on_idle,
        )?;
        Ok(run.into())
    }

    /// With no answer to check against: AC only says that it ended well.
    pub fn run_unchecked(&mut self, test: &Test) -> Result<(Record, Run)> {
        let run = self.execute(test, &mut || {})?.run;
        let (verdict, message) = self.failure_of(&run)?.unwrap_or((Verdict::Ac, String::new()));
        Ok((
            Record { result: TestResult { verdict, message, ..usage(&run) }, ..Record::default() },
            run,
        ))
    }

    /// The verdict for how it ended, if that was not well.
    fn failure_of(&self, run: &Run) -> Result<Option<(Verdict, String)>> {
        if run.outcome.succeeded() {
            return Ok(None);
        }
        let (language, cause) = (&self.runner.program.language, run.outcome.describe(&self.limits));
        match run.outcome.ending {
            Ending::NotStarted(libc::EACCES) => {
                return Err(Blame::Judge.error(format!(
                    "{cause}; if the temporary folder is mounted noexec, set TMPDIR"
                )));
            }
            Ending::NotStarted(_) if !language.is_executable() => {
                return Err(Blame::Judge.error(format!("{} {cause}", language.recipe.name)));
            }
            _ => {}
        }
        if run.outcome.exceeded.is_none() {
            ulimit::rule_out(&run.outcome, &self.limits)?;
        }
        let failure = verdict::of_outcome(&run.outcome, &self.limits, self.complaints(run)?);
        if matches!(failure, Some((Verdict::Rte, _))) {
            self.runner.check_runtime(self.machine)?;
        }
        Ok(failure)
    }

    fn complaints(&self, run: &Run) -> Result<Complaints> {
        Ok(Complaints {
            out_of_memory: self.runner.says_out_of_memory(&run.stderr)?,
            uncaught_exception: self.runner.says_uncaught(&run.stderr)?,
        })
    }

    fn run(&mut self, test: &Test, on_idle: &mut dyn FnMut()) -> Result<(Record, Run)> {
        let Interaction { run, ruling, came_first, has_unread, .. } =
            self.execute(test, on_idle)?;
        let (output, is_batch) =
            (run.output(&self.problem.named_files), self.problem.interactor.is_none());
        let failure = if came_first { None } else { self.failure_of(&run)? };
        let mut slip = None;
        let (verdict, ruling) = match failure {
            Some((verdict, cause)) => {
                let has_exited =
                    verdict == Verdict::Rte && matches!(run.outcome.ending, Ending::Exited(_));
                let may_be_right = has_exited && (!output.is_empty() || test.answer.is_empty());
                let ruling = if is_batch && may_be_right {
                    self.jury.check(test, &output).ok()
                } else {
                    ruling
                };
                match ruling.filter(|ruling| has_exited && ruling.accepted) {
                    Some(ruling) if self.problem.strictness.ignores_exit_code => (
                        Verdict::Ac,
                        Ruling {
                            message: format!("{cause}, which is forgiven"),
                            is_for_judges: false,
                            ..ruling
                        },
                    ),
                    right => {
                        slip = right.map(|_| Slip::ExitCode);
                        (verdict, Ruling::rejected(cause))
                    }
                }
            }
            None => match ruling.map_or_else(|| self.jury.check(test, &output), Ok)? {
                ruling if ruling.accepted => (Verdict::Ac, ruling),
                ruling if came_first => (Verdict::Wa, ruling),
                ruling => {
                    // A program may have caught the failure of an allocation, and gone on.
                    ulimit::rule_out(&run.outcome, &self.limits)?;
                    match verdict::of_rejection(
                        &run.outcome,
                        &self.limits,
                        self.complaints(&run)?,
                        ruling.message.clone(),
                    ) {
                        (Verdict::Wa, _) => (Verdict::Wa, ruling),
                        (verdict, cause) => (verdict, Ruling::rejected(cause)),
                    }
                }
            },
        };
        let has_exited = verdict == Verdict::Rte
            && matches!(run.outcome.ending, Ending::Exited(_))
            && !output.is_empty();
        if (verdict == Verdict::Wa || has_exited) && is_batch && slip.is_none() {
            slip = near_miss::find(&mut self.jury, self.problem, test, &run)?;
        }
        let Ruling { message, is_for_judges, team_message, points, .. } = ruling;
        let mut result = TestResult {
            verdict,
            message,
            is_for_judges,
            team_message,
            score: points.map(Points),
            ..usage(&run)
        };
        let is_shown = match self.excerpts {
            Excerpts::Nothing => false,
            Excerpts::Short => verdict.is_failure(),
            Excerpts::Full => true,
        };
        let mut evidence = is_shown
            .then(|| Evidence::of(&self.jury, self.problem, test, &run, verdict, self.excerpts))
            .transpose()?;
        if let Some(evidence) = evidence.as_mut().filter(|_| !is_batch) {
            let is_awaited = self.add_dialogue(test, &run, evidence);
            result.message += match (run.outcome.exceeded, has_unread) {
                (Some(Limit::Wall), true) => ". It has not read what it was sent",
                (Some(Limit::Wall), false) if is_awaited => {
                    ". It has sent nothing that awaits a reply: flush the output after each line, and read no more than is sent"
                }
                _ => "",
            };
        }
        let printed =
            run.outcome.succeeded().then(|| fingerprint_of(&output)).transpose()?.flatten();
        Ok((
            Record { result, printed, evidence, slip, is_unreliable: run.outcome.may_be_disturbed() },
            run,
        ))
    }

    /// Says whether it was the submission's turn at the end.
    fn add_dialogue(&mut self, test: &Test, run: &Run, evidence: &mut Evidence) -> bool {
        self.dialogues += 1;
        if self.dialogues > DIALOGUES && self.excerpts == Excerpts::Short {
            return true;
        }
        // Long enough to get as far again, but not to wait out a deadlock.
        let cpu = (run.outcome.cpu * 2)
            .clamp(Duration::from_millis(100), self.limits.cpu.max(Duration::from_millis(100)));
        let dialogue = self.jury.record_dialogue(&mut self.runner, test, self.limits.with_cpu(cpu));
        evidence.dialogue = dialogue.shown();
        dialogue.awaits_submission()
    }
}

/// Enough to tell whether a program always prints the same.
fn fingerprint_of(output: &Blob) -> Result<Option<String>> {
    let head = output.head(1 << 12)?;
    let rest = output.len() - head.len() as u64;
    Ok(Some(head.trim_ascii())
        .filter(|it| !it.is_empty())
        .map(|it| fingerprint::of_parts([it, &rest.to_le_bytes()])))
}

fn usage(run: &Run) -> TestResult {
    let (cpu_ms, wall_ms) = (milliseconds(run.outcome.cpu), milliseconds(run.outcome.wall));
    TestResult { cpu_ms, wall_ms, memory_kib: run.outcome.memory / 1024, ..TestResult::default() }
}

fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1e3
}
