//! A submission and a validator, each reading what the other prints.
//!
//! Who failed first must not depend on who exits first. So the validator's input stays open after
//! the submission has gone, until the validator has read it all and waits for more. If it rejects
//! before that, it rejected what it was sent, and that outranks what the submission did next.
//! The judge keeps the reading end of both pipes, so neither side ever meets SIGPIPE.

use std::io::{self, PipeReader, PipeWriter, Read};
use std::os::fd::AsFd;

use anyhow::{Result, ensure};
use rustix::event::{PollFd, PollFlags};
use rustix::fs::Mode;

use super::validator::{ACCEPT, Ruling, Validator};
use crate::interrupt;
use crate::problem::Test;
use crate::program::{Run, Runner};
use crate::sandbox::{Ending, Limit, Limits, Outcome, Sandbox, Stream};

pub fn run(
    runner: &mut Runner<'_>,
    validator: &mut Validator<'_>,
    test: &Test,
    limits: Limits,
) -> Result<(Run, Ruling)> {
    let (questions, ask) = pipe()?;
    let (replies, reply) = pipe()?;
    let (stderr, validator_stderr) = (Stream::output()?, Stream::output()?);
    let command = validator.runner.command(&validator.prepare(test)?, validator.limits)?;
    validator.runner.sandbox.begin(
        &command,
        &[questions.as_fd(), reply.as_fd(), validator_stderr.as_fd(), ask.as_fd()],
    )?;
    let command = runner.command(&test.arguments, limits)?;
    runner.sandbox.begin(&command, &[replies.as_fd(), ask.as_fd(), stderr.as_fd()])?;
    drop((ask, reply));

    let mut submission = Side::new(&mut runner.sandbox, replies);
    let mut jury = Side::new(&mut validator.runner.sandbox, questions);
    let (mut outcome, validator_outcome) = loop {
        if let Some(both) = submission.outcome.zip(jury.outcome) {
            break both;
        }
        let [submission_is_ready, jury_is_ready] = wait([&submission, &jury])?;
        if submission_is_ready && submission.advance()? {
            jury.sandbox.end_input()?;
        }
        let has_ended = jury_is_ready && jury.advance()?;
        let has_accepted = jury.outcome.is_some_and(|it| it.ending == Ending::Exited(ACCEPT));
        if (has_ended && !has_accepted) || jury.unread > limits.output {
            submission.sandbox.stop()?;
        }
    };
    if jury.unread > limits.output {
        outcome.passed = outcome.passed.or(Some(Limit::Output));
    }
    let mut ruling = validator.ruling(test, &validator_outcome, &validator_stderr)?;
    ruling.came_first = !ruling.accepted && !validator_outcome.saw_end_of_input;
    let was_kept_waiting =
        outcome.passed == Some(Limit::Wall) && validator_outcome.cpu > limits.wall / 2;
    ensure!(
        !was_kept_waiting,
        "the output validator used up the submission's wall-clock time: raise --time-limit"
    );
    Ok((Run { outcome, stdout: Stream::output()?, stderr }, ruling))
}

/// Open to all, as a program that runs as another user may open /dev/stdin.
fn pipe() -> io::Result<(PipeReader, PipeWriter)> {
    let (reader, writer) = io::pipe()?;
    rustix::fs::fchmod(&reader, Mode::from_raw_mode(0o666))?;
    Ok((reader, writer))
}

struct Side<'a> {
    sandbox: &'a mut Sandbox,
    outcome: Option<Outcome>,
    /// Drained once this side has ended, until the other closes it.
    input: Option<PipeReader>,
    unread: u64,
}

impl<'a> Side<'a> {
    fn new(sandbox: &'a mut Sandbox, input: PipeReader) -> Self {
        Self { sandbox, outcome: None, input: Some(input), unread: 0 }
    }

    /// Takes what is ready. Says whether that was this side's end.
    fn advance(&mut self) -> Result<bool> {
        if self.outcome.is_none() {
            self.outcome = Some(self.sandbox.finish()?);
            return Ok(true);
        }
        match self.input.as_mut().map(|input| input.read(&mut [0; 1 << 16])).transpose()? {
            Some(0) | None => self.input = None,
            Some(bytes) => self.unread += bytes as u64,
        }
        Ok(false)
    }
}

fn wait(sides: [&Side<'_>; 2]) -> Result<[bool; 2]> {
    let sources = sides.map(|side| match side.outcome {
        None => Some(side.sandbox.as_fd()),
        Some(_) => side.input.as_ref().map(AsFd::as_fd),
    });
    let mut polled: Vec<PollFd<'_>> =
        sources.iter().flatten().map(|source| PollFd::new(source, PollFlags::IN)).collect();
    interrupt::wait_for(&mut polled)?;
    let mut ready = polled.iter().map(|source| !source.revents().is_empty());
    Ok(sources.map(|source| source.is_some() && ready.next() == Some(true)))
}
