//! Tries a program on inputs that are no tests, on all workers.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::blob::Blob;
use crate::judge::{Excerpts, TestRunner};
use crate::jury::Generated;
use crate::problem::{GeneratorCall, INPUT, Problem, Test, TestInfo};
use crate::program::{Machine, Program};
use crate::progress::Progress;
use crate::report::{TestDetail, Verdict};
use crate::{interrupt, pool, tokens};

/// In tokens. Up to this size any method is quick, so exceeding a limit is a bug.
const TRIVIAL: usize = 30;

#[derive(Clone)]
pub enum Candidate<'a> {
    /// With its answer.
    Test(&'a Test),
    Input(&'a TestInfo, Blob),
    Generated(&'a TestInfo, &'a GeneratorCall, Vec<String>),
}

pub enum Trial {
    /// With the input's size.
    Passed(usize),
    /// There is no valid input, or no answer to it; says why.
    Unusable(String),
    /// For the program or the reference; says which.
    TooLarge(&'static str),
    /// Not in the way that is looked for.
    FailedOtherwise,
    /// It was not tried, being no smaller than the best so far.
    NoSmaller,
    Failed(Box<Found>),
    OutOfTime,
}

#[derive(Clone)]
pub struct Found {
    pub test: Test,
    pub size: usize,
    pub failure: TestDetail,
}

/// What a failure must be like.
#[derive(Clone, Copy, Default)]
pub struct Wanted {
    pub verdict: Option<Verdict>,
    pub fewer_bytes_than: Option<u64>,
}

pub struct Trials<'a> {
    problem: &'a Problem,
    runners: Vec<TestRunner<'a>>,
    progress: &'a dyn Progress,
}

impl<'a> Trials<'a> {
    /// The reference gets `patience` for one input.
    pub fn new(
        machine: &'a Machine,
        problem: &'a Problem,
        program: &Arc<Program>,
        patience: Duration,
        progress: &'a dyn Progress,
    ) -> Result<Self> {
        let runner = |_| {
            let mut runner = TestRunner::new(machine, problem, program)?;
            runner.jury.reference_time = patience;
            Ok(runner)
        };
        Ok(Self {
            problem,
            runners: (0..machine.jobs).map(runner).collect::<Result<_>>()?,
            progress,
        })
    }

    pub fn workers(&self) -> usize {
        self.runners.len()
    }

    /// The trials in order, up to and including the first that fails or finds the time gone.
    pub fn run(
        &mut self,
        batch: &[Candidate<'_>],
        wanted: Wanted,
        deadline: Instant,
        stops_if_large: bool,
    ) -> Result<Vec<Trial>> {
        let (problem, progress) = (self.problem, self.progress);
        let work = |runner: &mut TestRunner<'a>, candidate: &Candidate<'_>| {
            interrupt::check()?;
            if Instant::now() >= deadline {
                return Ok(Trial::OutOfTime);
            }
            try_one(runner, problem, candidate, wanted).inspect(|_| progress.advance(1))
        };
        let is_last = |trial: &Trial| {
            matches!(trial, Trial::Failed(_) | Trial::OutOfTime)
                || (stops_if_large && matches!(trial, Trial::TooLarge(_)))
        };
        pool::map_until(&mut self.runners, batch, work, is_last)
    }

    pub fn fails_again(&mut self, found: &Found) -> Result<bool> {
        Ok(self.runners[0].judge(&found.test, &mut || {})?.0.result.verdict
            == found.failure.verdict)
    }
}

fn try_one(
    runner: &mut TestRunner<'_>,
    problem: &Problem,
    candidate: &Candidate<'_>,
    wanted: Wanted,
) -> Result<Trial> {
    let jury = &mut runner.jury;
    let (info, input) = match candidate {
        Candidate::Test(test) => (&test.info, test.input.clone()),
        Candidate::Input(info, input) => (*info, input.clone()),
        Candidate::Generated(info, call, arguments) => match jury.generate(call, arguments)? {
            Generated::Files(files) => (*info, files[INPUT].clone()),
            Generated::Failed(cause) => {
                return Ok(Trial::Unusable(format!(
                    "`{}` failed: {cause}",
                    call.command(arguments)
                )));
            }
        },
    };
    if wanted.fewer_bytes_than.is_some_and(|bytes| input.len() >= bytes) {
        return Ok(Trial::NoSmaller);
    }
    let test = if let Candidate::Test(test) = candidate {
        (*test).clone()
    } else {
        if let Some(cause) = jury.rejection(info, &input)? {
            return Ok(Trial::Unusable(format!("the input is invalid: {cause}")));
        }
        let start = Instant::now();
        match jury.try_solve(jury.reference()?, info, &input)? {
            Ok(answer) => Test::new(
                TestInfo { name: String::new(), is_sample: false, ..info.clone() },
                input,
                Some(answer),
            )?,
            Err(_) if start.elapsed() >= jury.reference_time => {
                return Ok(Trial::TooLarge("the reference"));
            }
            Err(cause) => return Ok(Trial::Unusable(cause)),
        }
    };
    // A checker fails on an input that breaks a promise which the validator does not check.
    let is_answer_rejected = |runner: &mut TestRunner<'_>| {
        !matches!(candidate, Candidate::Test(_))
            && !runner.jury.check(&test, &test.answer).is_ok_and(|ruling| ruling.accepted)
    };
    let record = runner.judge(&test, &mut || {}).map(|(record, _)| record);
    if !record.as_ref().is_ok_and(|it| it.result.verdict == Verdict::Ac)
        && is_answer_rejected(runner)
    {
        interrupt::check()?;
        let cause = record.err().map(|error| format!(": {error:#}")).unwrap_or_default();
        return Ok(Trial::Unusable(format!(
            "the checker does not accept the reference's own output{cause}"
        )));
    }
    let (record, size) = (record?, size_of(problem, &test.input)?);
    Ok(match record.result.verdict {
        Verdict::Ac => Trial::Passed(size),
        Verdict::Tle | Verdict::Mle
            if size > problem.extras().map_or(TRIVIAL, |it| it.trivial_size())
                || test.input.len() > 1000 =>
        {
            Trial::TooLarge("the program")
        }
        verdict if wanted.verdict.is_some_and(|wanted| wanted != verdict) => Trial::FailedOtherwise,
        _ => Trial::Failed(Box::new(Found {
            failure: record.detail(&test, Excerpts::Short),
            test,
            size,
        })),
    })
}

/// In the problem's own unit, or else in tokens.
fn size_of(problem: &Problem, input: &Blob) -> Result<usize> {
    if let Some(extras) = problem.extras() {
        return Ok(extras.size(&input.read_text()?));
    }
    let (mut count, mut in_token) = (0, false);
    input.for_each_chunk(|chunk| {
        for is_token in chunk.iter().map(|byte| !tokens::is_space(byte)) {
            count += usize::from(is_token && !in_token);
            in_token = is_token;
        }
        Ok(true)
    })?;
    Ok(count)
}
