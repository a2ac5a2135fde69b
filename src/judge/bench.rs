//! One worker's place to try a program: its sandbox and its validators', reused from test to test.

use std::sync::PoisonError;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::validator::{Ruling, Validator};
use super::{Judge, Task, interactive, verdict};
use crate::explanation::Explanation;
use crate::problem::{Checker, Problem, Test, TokenRules};
use crate::program::{self, Program, Run, Runner};
use crate::puzzle::Judgement;
use crate::report::{Points, TestResult, Verdict};
use crate::sandbox::{CPU_GRACE, Ending, Limit, Outcome, Stream};
use crate::{diff, fingerprint, text};

/// The share of the time limit from which a run is a close call.
const CLOSE_CALL: f64 = 0.9;

pub struct Bench<'a> {
    judge: &'a Judge<'a>,
    problem: &'a Problem,
    runner: Runner<'a>,
    checking: Checking<'a>,
}

/// A problem's checker, ready to use.
pub struct Checking<'a> {
    problem: &'a Problem,
    validators: Vec<Validator<'a>>,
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
    /// The machine may be to blame, so it is not cached.
    #[serde(skip)]
    pub is_doubtful: bool,
}

/// Excerpts of a failed run, safe to print.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Evidence {
    pub got: String,
    pub diff: String,
    pub stderr: String,
    pub explanation: Explanation,
}

impl Record {
    pub fn judge_error(error: &anyhow::Error) -> Self {
        let message = text::excerpt(format!("{error:#}"), 20, 2000);
        let result = TestResult { verdict: Verdict::Je, message, ..TestResult::default() };
        Self { result, is_doubtful: true, ..Self::default() }
    }
}

impl<'a> Checking<'a> {
    pub fn new(judge: &'a Judge<'a>, task: &'a Task<'a>) -> Result<Self> {
        let problem = task.problem;
        let validators = match problem.checker {
            Checker::Validators { limits, .. } => task
                .validators(judge)?
                .iter()
                .map(|program| Validator::new(&judge.host, program, limits))
                .collect::<Result<_>>()?,
            _ => Vec::new(),
        };
        Ok(Self { problem, validators })
    }

    pub fn check(&mut self, test: &Test, output: &[u8]) -> Result<Ruling> {
        let judgement = match self.problem.checker {
            Checker::Puzzle(puzzle) => {
                let (input, answer) = (test.input.read()?, test.answer.read()?);
                let judgement = puzzle.check(
                    &String::from_utf8_lossy(&input),
                    &String::from_utf8_lossy(&answer),
                    output,
                );
                judgement.context("the test's answer file is wrong")?
            }
            Checker::Tokens => {
                TokenRules::parse(&test.checker_arguments)?.check(&test.answer.read()?, output)
            }
            Checker::Validators { .. } => {
                let mut ruling = Ruling::default();
                for validator in &mut self.validators {
                    let next = validator.check(test, output)?;
                    if !next.accepted {
                        return Ok(next);
                    }
                    ruling = Ruling { points: next.points.or(ruling.points), ..next };
                }
                return Ok(ruling);
            }
        };
        Ok(match judgement {
            Judgement::Accepted => Ruling { accepted: true, ..Ruling::default() },
            Judgement::Rejected(message) => Ruling { message, ..Ruling::default() },
        })
    }
}

impl<'a> Bench<'a> {
    pub fn new(judge: &'a Judge<'a>, task: &'a Task<'a>, program: &'a Program) -> Result<Self> {
        let checking = Checking::new(judge, task)?;
        Ok(Self {
            judge,
            problem: task.problem,
            runner: program.start(&judge.host, None)?,
            checking,
        })
    }

    /// Other work can slow a program a little, so a close call runs again while all else waits,
    /// and the faster run decides. After an error, the bench is not to be used again.
    pub fn try_test(&mut self, test: &Test) -> Result<Record> {
        let machine = &self.judge.machine;
        let first = {
            let _shared = machine.read().unwrap_or_else(PoisonError::into_inner);
            self.run(test)?
        };
        let share = first.result.cpu_ms / milliseconds(self.problem.limits.cpu);
        if !(CLOSE_CALL..=CPU_GRACE).contains(&share) {
            return Ok(first);
        }
        let _alone = machine.write().unwrap_or_else(PoisonError::into_inner);
        let second = self.run(test)?;
        let mut faster = if second.result.cpu_ms < first.result.cpu_ms { second } else { first };
        faster.result.close_call = true;
        Ok(faster)
    }

    fn run(&mut self, test: &Test) -> Result<Record> {
        let limits = self.problem.limits;
        let (run, ruling) =
            match self.checking.validators.first_mut().filter(|_| self.problem.is_interactive()) {
                Some(validator) => {
                    let (run, ruling) =
                        interactive::run(&mut self.runner, validator, test, limits)?;
                    (run, Some(ruling))
                }
                None => (self.runner.run(&test.arguments, &test.input.read()?, limits)?, None),
            };
        let Run { outcome, stdout, stderr } = run;
        let failure = match &ruling {
            Some(ruling) if ruling.came_first => None,
            _ => self.failure_of(&outcome, &stderr)?,
        };
        let output = stdout.head(if failure.is_some() { 1 << 16 } else { limits.output })?;
        let printed = Some(output.trim_ascii())
            .filter(|it| failure.is_none() && !it.is_empty())
            .map(fingerprint::of);
        let (verdict, message, points) = match failure {
            Some((verdict, message)) => (verdict, message, None),
            None => {
                let ruling = ruling.map_or_else(|| self.checking.check(test, &output), Ok)?;
                let (verdict, message) = match ruling.accepted {
                    true => (Verdict::Ac, ruling.message),
                    false => verdict::want_of_memory(
                        &outcome,
                        &limits,
                        self.said_out_of_memory(&stderr)?,
                    )
                    .filter(|_| !ruling.came_first)
                    .unwrap_or((Verdict::Wa, ruling.message)),
                };
                (verdict, message, ruling.points)
            }
        };
        let result = TestResult {
            verdict,
            message,
            cpu_ms: milliseconds(outcome.cpu),
            wall_ms: milliseconds(outcome.wall),
            memory_kib: outcome.memory / 1024,
            score: points.map(Points),
            ..TestResult::default()
        };
        let evidence = verdict
            .is_failure()
            .then(|| self.evidence(test, verdict, &output, &stderr))
            .transpose()?;
        let is_doubtful = outcome.ending == Ending::Signalled(libc::SIGKILL)
            && outcome.passed != Some(Limit::Memory);
        Ok(Record { result, printed, evidence, is_doubtful })
    }

    fn failure_of(&self, outcome: &Outcome, stderr: &Stream) -> Result<Option<(Verdict, String)>> {
        if outcome.succeeded() {
            return Ok(None);
        }
        let language = &self.runner.program.language;
        if let Ending::NotStarted(error) = outcome.ending {
            let cause = verdict::describe(outcome.ending);
            ensure!(
                error != libc::EACCES,
                "{cause}; if the temporary folder is mounted noexec, set TMPDIR"
            );
            ensure!(language.is_executable(), "{} {cause}", language.recipe.name);
        }
        let failure =
            verdict::of_outcome(outcome, &self.problem.limits, self.said_out_of_memory(stderr)?);
        if matches!(failure, Some((Verdict::Rte, _))) {
            program::check_health(&self.judge.host, language)?;
        }
        Ok(failure)
    }

    fn said_out_of_memory(&self, stderr: &Stream) -> Result<bool> {
        let said = [b"\n".to_vec(), stderr.head(4096)?, stderr.tail(4096)?].concat();
        let said = String::from_utf8_lossy(&said);
        Ok(self.runner.program.language.recipe.out_of_memory.iter().any(|it| said.contains(it)))
    }

    fn evidence(
        &self,
        test: &Test,
        verdict: Verdict,
        output: &[u8],
        stderr: &Stream,
    ) -> Result<Evidence> {
        let mut evidence =
            Evidence { got: excerpt(output), stderr: both_ends(stderr)?, ..Evidence::default() };
        if verdict == Verdict::Wa {
            if let Some(puzzle) = self.problem.puzzle() {
                evidence.explanation =
                    puzzle.explain_rejection(&String::from_utf8_lossy(&test.input.read()?), output);
            }
            if self.problem.has_one_right_answer() {
                evidence.diff = diff::bounded(&test.answer.read()?, output);
            }
        }
        Ok(evidence)
    }
}

/// As much of an input or output as a report shows.
pub fn excerpt(content: &[u8]) -> String {
    text::excerpt(content, 24, 1000)
}

/// Some runtimes name the error first, and others last.
fn both_ends(stderr: &Stream) -> Result<String> {
    const LINES: usize = 5;
    let (head, tail) = (stderr.head(1 << 14)?, stderr.tail(1 << 14)?);
    let lines = |said: &[u8]| -> Vec<String> {
        said.trim_ascii()
            .split(|&byte| byte == b'\n')
            .map(|line| text::one_line(line, 200))
            .collect()
    };
    let (mut first, last) = (lines(&head), lines(&tail));
    if head != tail || first.len() > 2 * LINES + 1 {
        first.truncate(LINES);
        first.push("…".to_owned());
        first.extend_from_slice(&last[last.len().saturating_sub(LINES)..]);
    }
    Ok(first.join("\n"))
}

fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1e3
}
