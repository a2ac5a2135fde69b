//! Searches for an input on which a program fails, and makes it as small as it can be.
//!
//! A built-in problem lists its small inputs in order of size, so a failure among them is the
//! smallest there is. For other problems the tests come first, smallest first. Then come random
//! inputs, small ones first, and whatever has failed is shrunk.

mod commands;
mod shrink;
mod trial;

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;

pub use commands::Command;

use self::shrink::Outcome;
use self::trial::{Candidate, Found, Trial, Trials, Wanted};
use crate::blame::Blame;
use crate::blob::Blob;
use crate::cache::Key;
use crate::judge::Entry;
use crate::jury::{Jury, Role};
use crate::problem::{Problem, Test, TestInfo};
use crate::program::{Machine, Program};
use crate::progress::Progress;
use crate::puzzles::{Budget, Extras};
use crate::report::{Shrunk, Submission, Verdict};
use crate::rng::Rng;
use crate::{interrupt, text};

/// Inputs for each worker between two meetings of them all.
const BATCH: usize = 32;
/// Random inputs are drawn this many at a time, each round at the next scale.
const ROUND: usize = 8;
/// Of a built-in problem's random inputs, in hundredths of its largest tests.
const SCALES: [usize; 12] = [5, 10, 20, 15, 30, 25, 45, 10, 60, 35, 80, 100];
/// How far above their least a generator's numbers may lie, as powers of two.
const REACHES: [usize; 16] = [1, 2, 2, 3, 3, 4, 5, 6, 7, 10, 13, 17, 20, 30, 40, 63];
/// In bytes. A larger input is not taken apart.
const MAX_SHRUNK: u64 = 32 << 20;
/// In bytes. For a larger failure, a smaller one from the generators is worth a search.
const QUICK_TO_SHRINK: u64 = 4 << 10;

pub const SHRINKING: Duration = Duration::from_secs(30);
const SHRINKING_BUILT_IN: Duration = Duration::from_secs(6);

/// What a search tried.
#[derive(Default)]
pub struct Coverage {
    /// Every input of a smaller size passed.
    pub complete_below: usize,
    pub small: usize,
    pub tests: usize,
    pub random: usize,
    /// The size of the largest input that passed.
    pub largest: usize,
    /// Inputs too large for the limits, which is no bug.
    pub too_slow: usize,
    /// Inputs that were invalid or got no answer, and why the first was.
    pub unusable: Option<(usize, String)>,
    passed: usize,
    /// Runs that neither passed nor failed in the way that was looked for.
    undecided: usize,
}

pub struct Finding {
    pub input: Blob,
    pub shrunk: Shrunk,
}

pub struct Stress<'a> {
    problem: &'a Problem,
    commands: &'a [Command],
    trials: Trials<'a>,
    has_validator: bool,
    seed: u64,
    progress: &'a dyn Progress,
    pub coverage: Coverage,
    best: Option<Found>,
    is_smallest: bool,
    is_finished: bool,
    /// Whether every input below `coverage.complete_below` was really seen to pass.
    can_enumerate: bool,
}

#[derive(PartialEq)]
enum Ending {
    Found,
    Exhausted,
    OutOfTime,
}

#[derive(Debug, thiserror::Error)]
#[error("out of time")]
struct OutOfTime;

/// Why no input but the problem's tests can be tried.
pub fn obstacle(problem: &Problem) -> Option<String> {
    if problem.interactor.is_some() {
        return Some(
            "it is interactive, so a changed input has no answer to compare with".to_owned(),
        );
    }
    let has_reference = problem.references.iter().any(|tool| tool.check_runnable().is_ok());
    (!has_reference)
        .then(|| "it has no reference solution that runs here; --reference gives one".to_owned())
}

/// Says so if a failing test is all that there can be.
pub fn lacks_means(machine: &Machine, problem: &Problem) -> Option<String> {
    let has_means = !Jury::new(machine, problem).validators().is_empty()
        || !Command::of_problem(problem).is_empty();
    (!has_means).then(|| "it has no input validator to tell a smaller input from an invalid one, and no generator".to_owned())
}

/// For a contestant's feedback: from the smallest test with a wrong answer, or else with a crash.
pub fn shrink_failure(
    machine: &Machine,
    entry: &Entry<'_>,
    submission: &Submission,
) -> Result<Option<Shrunk>> {
    let (problem, jury) = (&entry.task.problem, Jury::new(machine, &entry.task.problem));
    let smallest = |verdict: Verdict| {
        let failed = submission
            .tests
            .iter()
            .zip(&entry.task.tests)
            .filter(|(result, _)| result.verdict == verdict);
        failed.map(|(_, test)| test).min_by_key(|test| test.input.len())
    };
    let Some(test) = smallest(Verdict::Wa).or_else(|| smallest(Verdict::Rte)) else {
        return Ok(None);
    };
    let input = entry.build_input()?;
    let validators = jury
        .validators()
        .into_iter()
        .map(|it| jury.fingerprint(&it.tool, Role::InputValidator))
        .collect::<Result<Vec<_>>>()?;
    let tools = (
        validators,
        jury.checking_fingerprint()?,
        jury.fingerprint(jury.reference()?, Role::Reference)?,
        problem.generation_fingerprint(),
    );
    let key = Key::new(
        "shrunk",
        &(
            machine.fingerprint(&input, problem.compile_limits)?,
            tools,
            problem.limits,
            test.cache_key(),
            &test.info.validator_arguments,
        ),
    );
    machine.cache.remember(&key, || {
        let program = machine
            .build(&input, problem.compile_limits)?
            .into_program(entry.source, Blame::Contestant)?;
        let (commands, time) = (
            Command::of_problem(problem),
            if problem.extras.is_some() { SHRINKING_BUILT_IN } else { SHRINKING },
        );
        let mut stress = Stress::new(machine, problem, &program, &commands, 1, &())?;
        let outcome = stress
            .try_tests(&[Candidate::Test(test)], Instant::now() + time)
            .and_then(|()| stress.minimise(Instant::now() + time));
        interrupt::check()?;
        Ok(stress.finding(outcome)?.map(|finding| finding.shrunk))
    })
}

impl<'a> Stress<'a> {
    pub fn new(
        machine: &'a Machine,
        problem: &'a Problem,
        program: &Arc<Program>,
        commands: &'a [Command],
        seed: u64,
        progress: &'a dyn Progress,
    ) -> Result<Self> {
        let jury = Jury::new(machine, problem);
        let generators = commands
            .iter()
            .filter_map(|it| jury.generator(&it.call).ok())
            .map(|it| (it.clone(), Role::Generator));
        let validators =
            jury.validators().into_iter().map(|it| (it.tool.clone(), Role::InputValidator));
        let checkers = problem.checker.tools().iter().map(|it| (it.clone(), Role::Checker));
        jury.build_all(
            &generators
                .chain(validators)
                .chain(checkers)
                .chain([(jury.reference()?.clone(), Role::Reference)])
                .collect::<Vec<_>>(),
        );
        Ok(Self {
            problem,
            commands,
            trials: Trials::new(
                machine,
                problem,
                program,
                (problem.limits.cpu * 2).max(Duration::from_secs(5)),
                progress,
            )?,
            has_validator: !jury.validators().is_empty(),
            seed,
            progress,
            coverage: Coverage::default(),
            best: None,
            is_smallest: false,
            is_finished: false,
            can_enumerate: true,
        })
    }

    /// `start` is tried before `tests`. Shrinking goes on to the end of `budget`, and for at least
    /// `shrinking`. After Ctrl-C, this is the best so far.
    pub fn search(
        &mut self,
        start: Option<Blob>,
        tests: &[Test],
        budget: Duration,
        shrinking: Duration,
    ) -> Result<Option<Finding>> {
        let (begun, usual) = (Instant::now(), self.usual_test());
        self.progress.start("Searching", "inputs", 0);
        let search = || {
            if let Some(input) = start {
                self.try_tests(&[Candidate::Input(&usual, input)], begun + budget + shrinking)?;
                if let Some((_, cause)) = &self.coverage.unusable {
                    return Err(Blame::User.error(format!("--start cannot be used: {cause}")));
                }
            }
            let mut tests: Vec<&Test> = tests.iter().filter(|_| self.best.is_none()).collect();
            tests.sort_by_key(|test| test.input.len());
            let share = if self.commands.is_empty() { budget } else { budget / 2 };
            self.try_tests(
                &tests.into_iter().map(Candidate::Test).collect::<Vec<_>>(),
                begun + share,
            )?;
            if self.best.is_none() {
                self.try_small(begun + budget / 2)?;
            }
            if self.best.is_none() {
                self.try_random(begun + budget)?;
            }
            self.minimise((begun + budget).max(Instant::now() + shrinking))
        };
        let outcome = { search }();
        match (&self.best, &self.coverage.unusable) {
            (None, Some((_, cause))) if outcome.is_ok() && self.coverage.passed == 0 => {
                Err(Blame::Judge.error(format!("no input could be tried: {cause}")))
            }
            _ => self.finding(outcome),
        }
    }

    /// The last group usually has the loosest limits.
    fn usual_test(&self) -> TestInfo {
        self.problem.tests.last().map(|test| test.info.clone()).unwrap_or_default()
    }

    /// Stops at the first failure of the kind that has been found, if one has.
    fn try_all<'b>(
        &mut self,
        candidates: &mut dyn Iterator<Item = Candidate<'b>>,
        fewer_bytes_than: Option<u64>,
        deadline: Instant,
        stops_if_large: bool,
    ) -> Result<(Ending, Vec<Outcome>)> {
        let wanted = Wanted {
            verdict: self.best.as_ref().map(|best| best.failure.verdict),
            fewer_bytes_than,
        };
        let mut outcomes = Vec::new();
        loop {
            let batch: Vec<Candidate<'_>> =
                candidates.take(BATCH * self.trials.workers()).collect();
            let (trials, coverage) =
                (self.trials.run(&batch, wanted, deadline, stops_if_large)?, &mut self.coverage);
            let is_over = batch.is_empty() || trials.len() < batch.len();
            for trial in trials {
                coverage.too_slow += usize::from(matches!(trial, Trial::TooLarge));
                coverage.undecided += usize::from(matches!(
                    trial,
                    Trial::TooLarge | Trial::FailedOtherwise | Trial::Unusable(_)
                ));
                outcomes.push(match trial {
                    Trial::OutOfTime => return Ok((Ending::OutOfTime, outcomes)),
                    Trial::Failed(found) => {
                        self.best = Some(*found);
                        outcomes.push(Outcome::Fails);
                        return Ok((Ending::Found, outcomes));
                    }
                    Trial::Unusable(cause) => {
                        coverage.unusable.get_or_insert((0, cause)).0 += 1;
                        Outcome::Invalid
                    }
                    Trial::Passed(size) => {
                        (coverage.largest, coverage.passed) =
                            (coverage.largest.max(size), coverage.passed + 1);
                        Outcome::Passes
                    }
                    Trial::TooLarge | Trial::FailedOtherwise | Trial::NoSmaller => Outcome::Passes,
                });
            }
            if is_over {
                return Ok((Ending::Exhausted, outcomes));
            }
        }
    }

    fn try_texts(
        &mut self,
        texts: impl Iterator<Item = String>,
        deadline: Instant,
        stops_if_large: bool,
    ) -> Result<(Ending, Vec<Outcome>)> {
        let info =
            self.best.as_ref().map_or_else(|| self.usual_test(), |best| best.test.info.clone());
        self.try_all(
            &mut texts.map(|text| Candidate::Input(&info, text.into_bytes().into())),
            None,
            deadline,
            stops_if_large,
        )
    }

    fn try_tests(&mut self, tests: &[Candidate<'_>], deadline: Instant) -> Result<()> {
        self.coverage.tests +=
            self.try_all(&mut tests.iter().cloned(), None, deadline, false)?.1.len();
        Ok(())
    }

    /// Goes on through a built-in problem's inputs in order, up to the size of the best.
    fn try_small(&mut self, deadline: Instant) -> Result<()> {
        let Some(extras) = self.problem.extras else { return Ok(()) };
        while self.can_enumerate
            && self.best.as_ref().is_none_or(|best| self.coverage.complete_below <= best.size)
        {
            let undecided = self.coverage.undecided;
            let (ending, outcomes) =
                self.try_texts(extras.all_of_size(self.coverage.complete_below), deadline, false)?;
            self.coverage.small += outcomes.len();
            self.can_enumerate = self.coverage.undecided == undecided && ending != Ending::Found;
            self.is_smallest = ending == Ending::Found;
            if ending == Ending::OutOfTime {
                break;
            }
            self.coverage.complete_below += usize::from(self.can_enumerate);
        }
        Ok(())
    }

    /// Until the deadline or a failure. If there is one already, only smaller inputs are tried.
    fn try_random(&mut self, deadline: Instant) -> Result<Ending> {
        let (commands, bytes) =
            (self.commands, self.best.as_ref().map(|best| best.test.input.len()));
        let widest = commands
            .iter()
            .map(Command::widest)
            .max()
            .unwrap_or(0)
            .checked_ilog2()
            .map_or(0, |bits| bits as usize + 1);
        let (scales, mut ceiling) =
            if self.problem.extras.is_some() { (&SCALES[..], 100) } else { (&REACHES[..], widest) };
        let rounds =
            if self.problem.extras.is_some() || !commands.is_empty() { usize::MAX } else { 0 };
        for (round, scale) in scales.iter().cycle().enumerate().take(rounds) {
            let label = bytes
                .map_or(format!("stress {round}"), |bytes| format!("stress {round} below {bytes}"));
            let (mut rng, too_slow) = (Rng::new(self.seed, &label), self.coverage.too_slow);
            let scale = if self.problem.extras.is_some() {
                scale * ceiling / 100
            } else {
                ceiling.min(*scale)
            };
            let (ending, outcomes) = match self.problem.extras {
                Some(extras) => self.try_texts(
                    (0..ROUND).map(|_| extras.random(&mut rng, scale)),
                    deadline,
                    true,
                )?,
                None => {
                    // Later, each number has a size of its own: few items, but large values.
                    let is_mixed = round >= scales.len() && round % 2 == 1;
                    let reach = |rng: &mut Rng| {
                        (1u64
                            << if is_mixed {
                                REACHES[rng.below(REACHES.len())].min(ceiling)
                            } else {
                                scale
                            }
                            .min(63))
                            - 1
                    };
                    let mut drawn = (0..ROUND).map(|place| {
                        let command = &commands[(round * ROUND + place) % commands.len()];
                        Candidate::Generated(
                            &command.test,
                            &command.call,
                            command.draw(&mut rng, &reach),
                        )
                    });
                    self.try_all(&mut drawn, bytes, deadline, true)?
                }
            };
            self.coverage.random += outcomes.len();
            if ending != Ending::Exhausted {
                return Ok(ending);
            }
            // Each slow run costs the whole time limit, so stay well below it from now on.
            if self.coverage.too_slow > too_slow {
                ceiling = scale * 2 / 3;
            }
        }
        Ok(Ending::Exhausted)
    }

    fn minimise(&mut self, deadline: Instant) -> Result<()> {
        let Some(bytes) =
            self.best.as_ref().map(|best| best.test.input.len()).filter(|_| !self.is_smallest)
        else {
            return Ok(());
        };
        self.progress.start("Shrinking", "inputs", 0);
        let quarter = || Instant::now() + deadline.saturating_duration_since(Instant::now()) / 4;
        if let Some(extras) = self.problem.extras {
            self.try_small(quarter())?;
            return if self.is_smallest { Ok(()) } else { self.simplify(extras, deadline) };
        }
        if !self.has_validator || bytes > QUICK_TO_SHRINK {
            let pause = Duration::from_secs(if self.has_validator { 2 } else { 3 });
            let end = if self.has_validator { quarter() } else { deadline };
            while self.try_random(end.min(Instant::now() + pause))? == Ending::Found {}
        }
        let input = self
            .best
            .as_ref()
            .map(|best| best.test.input.clone())
            .filter(|it| self.has_validator && it.len() <= MAX_SHRUNK);
        let Some(Ok(text)) = input.map(|input| input.read()).transpose()?.map(String::from_utf8)
        else {
            return Ok(());
        };
        let seed = self.seed;
        shrink::shrink(&text, seed, &mut |inputs| match self.try_texts(
            inputs.into_iter(),
            deadline,
            false,
        )? {
            (Ending::OutOfTime, _) => Err(OutOfTime.into()),
            (_, outcomes) => Ok(outcomes),
        })?;
        self.is_finished = true;
        Ok(())
    }

    /// By a built-in problem's own steps. The time left closes the gap to the sizes tried in full.
    fn simplify(&mut self, extras: &dyn Extras, deadline: Instant) -> Result<()> {
        while let Some(best) = &self.best {
            match self.try_texts(extras.simpler(&best.test.input.read_text()?), deadline, false)?.0
            {
                Ending::Found => {}
                Ending::Exhausted => break,
                Ending::OutOfTime => return Ok(()),
            }
        }
        self.is_finished = true;
        self.try_small(deadline)?;
        // It may fail only as it is written, in which case the inputs in order prove nothing.
        let size = self.best.as_ref().map_or(0, |best| best.size);
        self.is_smallest |= (0..size).all(|size| extras.all_of_size(size).next().is_none());
        Ok(())
    }

    /// `outcome` is how the search ended.
    fn finding(&mut self, outcome: Result<()>) -> Result<Option<Finding>> {
        let is_cut_short = |error: &anyhow::Error| {
            self.best.is_some() && (error.is::<OutOfTime>() || interrupt::requested())
        };
        outcome.or_else(|error| if is_cut_short(&error) { Ok(()) } else { Err(error) })?;
        let Some(found) = self.best.take() else { return Ok(None) };
        let is_steady = interrupt::requested() || self.trials.fails_again(&found)?;
        let Found { test: Test { input, .. }, size, mut failure } = found;
        if !is_steady {
            failure.message +=
                " (but not on a second run: the program does not always do the same)";
        }
        if let Some(extras) = self.problem.extras.filter(|_| !interrupt::requested()) {
            failure.explanation.extend(extras.explain(&input.read_text()?, &Budget::default())?);
        }
        let shrunk = Shrunk {
            size: text::count(size, self.problem.extras.map_or("token", |extras| extras.unit())),
            is_smallest: self.is_smallest,
            is_unfinished: !self.is_smallest && !self.is_finished,
            is_unvalidated: !self.has_validator,
            failure,
        };
        Ok(Some(Finding { input, shrunk }))
    }
}
