//! A submission and an interactor, each reading what the other prints.
//!
//! Who failed first must not depend on who exits first. So the interactor's input stays open after
//! the submission has gone, until the interactor has read it all and waits for more. If it rejects
//! before that, it rejected what it was sent, and that outranks what the submission did next.
//! The judge keeps the reading end of both pipes, so neither side ever meets SIGPIPE.
//!
//! The time that the interactor takes, while the submission has nothing to read, is taken off the
//! submission's wall clock.

use std::io::{self, PipeReader, PipeWriter, Read};
use std::os::fd::AsFd;
use std::time::Duration;

use anyhow::{Result, bail};
use rustix::event::{PollFd, PollFlags};
use rustix::fs::Mode;

use super::checker::{self, OUTPUT_FILE};
use super::dialogue::Dialogue;
use super::finished::Finished;
use super::{Jury, Role};
use crate::blame::{Blame, Blaming};
use crate::blob::Blob;
use crate::interrupt;
use crate::problem::{Protocol, Test, Tool};
use crate::program::{Run, Runner};
use crate::ruling::Ruling;
use crate::sandbox::{Ending, Event, Limit, Limits, Outcome, Sandbox, Sink, Stream};

/// How long the interactor may go on after the submission has failed, or has ended normally.
const AFTER_FAILURE: Duration = Duration::from_secs(1);
const AFTER_SUCCESS: Duration = Duration::from_secs(10);

pub struct Interaction {
    pub run: Run,
    /// None if the submission failed, and the interactor had not decided yet.
    pub ruling: Option<Ruling>,
    /// The interactor rejected what it was sent, whatever the submission did afterwards.
    pub rejected_first: bool,
    /// The submission did not read all that it was sent.
    pub has_unread_input: bool,
    /// The interactor exited with 0. With any other code, such as that of `quitp`, it has decided.
    leaves_it_to_checker: bool,
    /// What a testlib interactor wrote for the checker.
    transcript: Blob,
}

/// Of a problem with no interactor.
impl From<Run> for Interaction {
    fn from(run: Run) -> Self {
        Self {
            run,
            ruling: None,
            rejected_first: false,
            has_unread_input: false,
            leaves_it_to_checker: false,
            transcript: Blob::default(),
        }
    }
}

impl Jury<'_> {
    pub fn interact(
        &mut self,
        runner: &mut Runner,
        test: &Test,
        limits: Limits,
        on_idle: &mut dyn FnMut(),
    ) -> Result<Interaction> {
        let mut interaction =
            self.converse(runner, test, limits, None, on_idle).blame(Blame::Judge)?;
        let is_accepted = interaction.ruling.as_ref().is_some_and(|ruling| ruling.accepted);
        if !is_accepted || !interaction.leaves_it_to_checker {
            return Ok(interaction);
        }

        let outcome = interaction.run.outcome;
        if outcome.succeeded() {
            interaction.ruling = Some(self.check(test, &interaction.transcript)?);
        } else if matches!(outcome.ending, Ending::Exited(_)) {
            // The exit code may be forgiven, but only if the checker accepts too.
            interaction.ruling = self.check(test, &interaction.transcript).ok();
        }
        Ok(interaction)
    }

    /// What the interactor writes for the checker, if it accepts or gives points.
    pub(super) fn transcript(
        &mut self,
        runner: &mut Runner,
        test: &Test,
        limits: Limits,
    ) -> Result<(Run, Option<Blob>)> {
        let Interaction { run, ruling, transcript, .. } =
            self.converse(runner, test, limits, None, &mut || {}).blame(Blame::Judge)?;
        let is_usable = ruling.is_none_or(|ruling| ruling.accepted || ruling.points.is_some());
        Ok((run, is_usable.then_some(transcript)))
    }

    /// Runs it again, and records the dialogue. That slows both sides, so no verdict rests on it.
    pub fn record_dialogue(
        &mut self,
        runner: &mut Runner,
        test: &Test,
        limits: Limits,
    ) -> Dialogue {
        let dialogue = Dialogue::default();
        let _ = self.converse(runner, test, limits, Some(&dialogue), &mut || {});
        dialogue.wait();
        dialogue
    }

    fn converse(
        &mut self,
        runner: &mut Runner,
        test: &Test,
        limits: Limits,
        dialogue: Option<&Dialogue>,
        on_idle: &mut dyn FnMut(),
    ) -> Result<Interaction> {
        let Some((Tool::Program(program), protocol)) = &self.problem.interactor else {
            bail!("the problem is not interactive")
        };
        let own_limits = self.problem.checker_limits;
        let own_limits =
            Limits { wall: own_limits.cpu + limits.wall + AFTER_SUCCESS, ..own_limits };
        let interactor = self.runner(program, Role::Checker)?;
        let (questions, ask) = pipe()?;
        let (replies, reply) = pipe()?;
        let own_stderr = Stream::output()?;
        let stderr = Stream::output()?;
        let [asks_into, replies_into] = match dialogue {
            Some(dialogue) => {
                dialogue.intercept([(pipe()?, ask.try_clone()?), (pipe()?, reply)])?
            }
            None => [ask.try_clone()?, reply],
        };
        let mut arguments = interactor.prepare(*protocol, test)?;
        // testlib's interactors fail if they get the checker's `--group`.
        if *protocol == Protocol::Icpc {
            arguments.extend_from_slice(&test.info.checker_arguments);
        }
        let command = interactor.runner.command(&arguments, own_limits)?;
        let streams = [questions.as_fd(), replies_into.as_fd(), own_stderr.as_fd(), ask.as_fd()];
        interactor.runner.sandbox.begin(&command, &streams)?;
        let command = runner.command(&test.info.arguments, limits)?;
        runner.sandbox.begin(&command, &[replies.as_fd(), asks_into.as_fd(), stderr.as_fd()])?;
        drop((ask, asks_into, replies_into));

        let sides = [
            Side::new(&mut runner.sandbox, replies),
            Side::new(&mut interactor.runner.sandbox, questions),
        ];
        let ([outcome, own_outcome], has_unread_input) = follow(sides, *protocol, limits, on_idle)?;
        let own_stderr = own_stderr.into_blob()?;
        let finished = Finished {
            outcome: &own_outcome,
            stdout: &Blob::default(),
            stderr: &own_stderr,
            limits: own_limits,
        };
        let was_cut_off =
            own_outcome.exceeded == Some(Limit::Wall) && own_outcome.wall < own_limits.wall;
        let ruling = match (was_cut_off, outcome.succeeded()) {
            (true, false) => None,
            (true, true) => bail!(
                "the output validator went on for {} s after the submission had ended",
                AFTER_SUCCESS.as_secs()
            ),
            (false, _) => Some(interactor.ruling(*protocol, test, &finished)?),
        };

        // Points are earned only by a run that ends well, unless the judge itself has stopped it.
        let has_stopped_it = checker::is_rejecting(*protocol, own_outcome.ending);
        let is_rejected = ruling
            .as_ref()
            .is_some_and(|ruling| !ruling.accepted && (ruling.points.is_none() || has_stopped_it));
        Ok(Interaction {
            rejected_first: is_rejected && !own_outcome.saw_end_of_input,
            leaves_it_to_checker: own_outcome.ending == Ending::Exited(0),
            run: Run {
                outcome,
                stdout: Blob::default(),
                stderr: stderr.into_blob()?,
                written: None,
            },
            transcript: interactor.work.read(OUTPUT_FILE).unwrap_or_default(),
            ruling,
            has_unread_input,
        })
    }
}

/// Until both sides have ended. Also says whether the submission left any of its input unread.
fn follow(
    sides: [Side<'_>; 2],
    protocol: Protocol,
    limits: Limits,
    on_idle: &mut dyn FnMut(),
) -> Result<([Outcome; 2], bool)> {
    let [mut submission, mut jury] = sides;
    let mut jury_was_busy = false;
    loop {
        if let Some((mut outcome, own)) = submission.outcome.zip(jury.outcome) {
            let flooded =
                (jury.unread > limits.output).then_some(Limit::Output(Sink::StandardOutput));
            outcome.exceeded = outcome.exceeded.or(flooded);
            return Ok((
                [outcome, own],
                submission.unread > 0 || (submission.input.is_some() && !submission.has_read_all()),
            ));
        }
        let [submission_is_ready, jury_is_ready] = wait([&submission, &jury])?;
        match submission_is_ready.then(|| submission.advance()).transpose()?.flatten() {
            Some(Event::Ended(outcome)) => jury.sandbox.end_input(if outcome.succeeded() {
                AFTER_SUCCESS
            } else {
                AFTER_FAILURE
            })?,
            Some(Event::Idle) if !jury_was_busy => on_idle(),
            _ => {}
        }
        match jury_is_ready.then(|| jury.advance()).transpose()?.flatten() {
            Some(Event::Busy(time)) if submission.has_read_all() => {
                jury_was_busy = true;
                submission.sandbox.excuse(time)?;
            }
            Some(Event::Ended(own)) if checker::is_rejecting(protocol, own.ending) => {
                submission.sandbox.stop()?
            }
            _ if jury.unread > limits.output => submission.sandbox.stop()?,
            _ => {}
        }
    }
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

    fn has_read_all(&self) -> bool {
        self.input.as_ref().is_some_and(|input| rustix::io::ioctl_fionread(input) == Ok(0))
    }

    /// Takes what is ready.
    fn advance(&mut self) -> Result<Option<Event<Outcome>>> {
        if self.outcome.is_none() {
            return Ok(Some(match self.sandbox.next_event()? {
                Event::Ended(ended) => Event::Ended(*self.outcome.insert(ended.outcome)),
                Event::Busy(time) => Event::Busy(time),
                Event::Idle => Event::Idle,
            }));
        }
        match self.input.as_mut().map(|input| input.read(&mut [0; 1 << 16])).transpose()? {
            Some(0) | None => self.input = None,
            Some(bytes) => self.unread += bytes as u64,
        }
        Ok(None)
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
