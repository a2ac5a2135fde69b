//! The ways to come by inputs: tests, all small ones in order, and random ones.

use std::time::Instant;

use anyhow::Result;

use super::Command;
use super::shrink::Outcome;
use super::trial::{Candidate, Found, Trial, Trials, Wanted};
use crate::problem::{Problem, TestInfo};
use crate::rng::Rng;

/// Inputs for each worker between two meetings of them all.
const BATCH: usize = 32;
/// Random inputs are drawn this many at a time, each round at the next scale.
const ROUND: usize = 8;
/// Of a built-in problem's random inputs, in hundredths of its largest tests.
const SCALES: [usize; 12] = [5, 10, 20, 15, 30, 25, 45, 10, 60, 35, 80, 100];
/// How far above their least a generator's numbers may lie, as powers of two.
const REACHES: [usize; 16] = [1, 2, 2, 3, 3, 4, 5, 6, 7, 10, 13, 17, 20, 30, 40, 63];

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
    /// Who was too slow on the last of them.
    pub slow_one: &'static str,
    /// Inputs that were invalid or got no answer, and why the first was.
    pub unusable: Option<(usize, String)>,
    pub(super) passed: usize,
    /// Runs that neither passed nor failed in the way that was looked for.
    undecided: usize,
}

pub struct Search<'a> {
    problem: &'a Problem,
    pub commands: &'a [Command],
    pub trials: Trials<'a>,
    pub seed: u64,
    pub coverage: Coverage,
    /// The latest failure. Each has the verdict of the one before.
    pub best: Option<Found>,
    pub is_smallest: bool,
    /// Whether every input below `coverage.complete_below` was really seen to pass.
    can_enumerate: bool,
}

#[derive(PartialEq)]
pub enum Ending {
    Found,
    Exhausted,
    OutOfTime,
}

impl<'a> Search<'a> {
    pub fn new(
        problem: &'a Problem,
        commands: &'a [Command],
        trials: Trials<'a>,
        seed: u64,
    ) -> Self {
        Self {
            problem,
            commands,
            trials,
            seed,
            coverage: Coverage::default(),
            best: None,
            is_smallest: false,
            can_enumerate: true,
        }
    }

    /// The last group usually has the loosest limits.
    pub fn usual_test(&self) -> TestInfo {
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
                if let Trial::TooLarge(whose) = trial {
                    (coverage.too_slow, coverage.slow_one) = (coverage.too_slow + 1, whose);
                }
                coverage.undecided += usize::from(matches!(
                    trial,
                    Trial::TooLarge(_) | Trial::FailedOtherwise | Trial::Unusable(_)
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
                    Trial::TooLarge(_) | Trial::FailedOtherwise | Trial::NoSmaller => {
                        Outcome::Passes
                    }
                });
            }
            if is_over {
                return Ok((Ending::Exhausted, outcomes));
            }
        }
    }

    pub fn try_texts(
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

    pub fn try_tests(&mut self, tests: &[Candidate<'_>], deadline: Instant) -> Result<()> {
        self.coverage.tests +=
            self.try_all(&mut tests.iter().cloned(), None, deadline, false)?.1.len();
        Ok(())
    }

    /// Goes on through a built-in problem's inputs in order, up to the size of the best.
    pub fn try_small(&mut self, deadline: Instant) -> Result<()> {
        let Some(extras) = self.problem.extras() else { return Ok(()) };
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
    pub fn try_random(&mut self, deadline: Instant) -> Result<Ending> {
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
            if self.problem.is_built_in() { (&SCALES[..], 100) } else { (&REACHES[..], widest) };
        let rounds =
            if self.problem.is_built_in() || !commands.is_empty() { usize::MAX } else { 0 };
        for (round, scale) in scales.iter().cycle().enumerate().take(rounds) {
            let label = bytes
                .map_or(format!("stress {round}"), |bytes| format!("stress {round} below {bytes}"));
            let (mut rng, too_slow) = (Rng::new(self.seed, &label), self.coverage.too_slow);
            let scale = if self.problem.is_built_in() {
                scale * ceiling / 100
            } else {
                ceiling.min(*scale)
            };
            let (ending, outcomes) = match self.problem.extras() {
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
}
