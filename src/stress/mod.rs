//! Searches for an input on which a program fails, and makes it as small as it can be.
//!
//! All small inputs come first, in order of size, so a failure among them is the smallest there
//! is. Larger ones are random; a failure among those is shrunk, and the time left goes to closing
//! the gap between it and the sizes that were tried in full.

mod probe;

use std::time::{Duration, Instant};

use anyhow::Result;

use self::probe::{Found, Probe, Search};
use crate::cache::Key;
use crate::judge::{Entry, Judge, Task};
use crate::program::Program;
use crate::puzzle::{Budget, Puzzle, SearchSpace};
use crate::report::{Shrunk, Submission, Verdict};
use crate::rng::Rng;
use crate::text;

/// Random inputs are drawn this many at a time, each round at the next scale.
const ROUND: usize = 8;
const SCALES: [usize; 12] = [5, 10, 20, 15, 30, 25, 45, 10, 60, 35, 80, 100];

/// For each submission of a class.
const SHRINKING: Duration = Duration::from_secs(6);

/// What a search tried.
#[derive(Default)]
pub struct Coverage {
    /// Every input of a smaller size passed.
    pub complete_below: usize,
    pub small: usize,
    pub random: usize,
    /// The size of the largest input that passed.
    pub largest: usize,
    /// Inputs too large for the program's limits, which is no bug.
    pub too_slow: usize,
}

pub struct Finding {
    pub input: String,
    pub shrunk: Shrunk,
}

pub struct Stress<'a> {
    puzzle: &'static dyn Puzzle,
    space: &'static dyn SearchSpace,
    probe: Probe<'a>,
    pub coverage: Coverage,
    /// What is left of the inputs of size `coverage.complete_below`; none after a slow one.
    small_inputs: Option<Box<dyn Iterator<Item = String>>>,
}

/// For a contestant's feedback. Nothing, unless a built-in problem's test got a wrong answer.
pub fn shrink_first_wrong_answer(
    judge: &Judge<'_>,
    entry: &Entry<'_>,
    submission: &Submission,
) -> Result<Option<Shrunk>> {
    let problem = entry.task.problem;
    let wrong = submission
        .tests
        .iter()
        .zip(&problem.tests)
        .find(|(result, _)| result.verdict == Verdict::Wa);
    let Some((puzzle, (_, test))) = problem.puzzle().zip(wrong) else { return Ok(None) };
    let mut draft = (entry.load)()?;
    problem.complete(&mut draft);
    let key =
        Key::new("shrunk", &[&judge.fingerprint(entry.task, &draft)?, test.input.fingerprint()]);
    judge.cache.remember(&key, || {
        let program =
            judge.build(&draft, problem.compile_limits)?.program.map_err(anyhow::Error::msg)?;
        let input = String::from_utf8_lossy(&test.input.read()?).into_owned();
        let finding =
            Stress::new(judge, entry.task, puzzle, &program, &|| {})?.shrink(input, SHRINKING)?;
        Ok(finding.map(|finding| finding.shrunk))
    })
}

impl<'a> Stress<'a> {
    /// `progress` is told of every run.
    pub fn new(
        judge: &'a Judge<'a>,
        task: &'a Task<'a>,
        puzzle: &'static dyn Puzzle,
        program: &'a Program,
        progress: &'a (dyn Fn() + Sync),
    ) -> Result<Self> {
        let space = puzzle.search_space();
        let probe = Probe::new(judge, task, puzzle, program, progress)?;
        Ok(Self {
            puzzle,
            space,
            probe,
            coverage: Coverage::default(),
            small_inputs: Some(space.all_of_size(0)),
        })
    }

    pub fn search(&mut self, seed: u64, budget: Duration) -> Result<Option<Finding>> {
        let start = Instant::now();
        if let Some(smallest) = self.try_small(usize::MAX, None, start + budget / 2)? {
            return self.finding(smallest, true).map(Some);
        }
        let found = self.try_random(seed, start + budget)?;
        // Shrinking is what the user came for, so it gets time even at the end of the budget.
        let deadline = (start + budget).max(Instant::now() + budget / 2);
        found.map(|found| self.minimise(found, deadline)).transpose()
    }

    /// Starts from an input that is known to fail. Finds nothing if it passes after all.
    fn shrink(&mut self, input: String, budget: Duration) -> Result<Option<Finding>> {
        let deadline = Instant::now() + budget;
        let Search::Found(found) =
            self.probe.first_failure(&mut std::iter::once(input), None, deadline)?
        else {
            return Ok(None);
        };
        let (size, kind) = (self.space.size(&found.input), Some(found.verdict()));
        match self.try_small(size, kind, deadline - budget * 3 / 4)? {
            Some(smallest) => self.finding(smallest, true).map(Some),
            None => self.minimise(*found, deadline).map(Some),
        }
    }

    /// Goes on through the sizes up to `bound`.
    fn try_small(
        &mut self,
        bound: usize,
        kind: Option<Verdict>,
        deadline: Instant,
    ) -> Result<Option<Found>> {
        while let Some(inputs) =
            self.small_inputs.as_mut().filter(|_| self.coverage.complete_below <= bound)
        {
            let before = self.probe.tally;
            let search = self.probe.first_failure(inputs, kind, deadline)?;
            self.note_runs(self.probe.tally.runs - before.runs, 0);
            // A size is complete only if the program was really seen to pass all of it.
            let has_gaps = self.probe.tally.undecided > before.undecided;
            match search {
                Search::Found(found) => {
                    self.small_inputs = None;
                    return Ok(Some(*found));
                }
                Search::OutOfTime => {
                    self.small_inputs =
                        (!has_gaps).then(|| self.space.all_of_size(self.coverage.complete_below));
                    break;
                }
                Search::Exhausted if has_gaps => self.small_inputs = None,
                Search::Exhausted => {
                    self.coverage.complete_below += 1;
                    self.small_inputs = Some(self.space.all_of_size(self.coverage.complete_below));
                }
            }
        }
        Ok(None)
    }

    fn try_random(&mut self, seed: u64, deadline: Instant) -> Result<Option<Found>> {
        let mut ceiling = 100;
        for (round, scale) in SCALES.into_iter().cycle().enumerate() {
            let (mut rng, scale) =
                (Rng::new(seed, &format!("stress {round}")), scale * ceiling / 100);
            let before = self.probe.tally;
            let mut inputs = (0..ROUND).map(|_| self.space.random(&mut rng, scale));
            let search = self.probe.first_failure_or_slowness(&mut inputs, deadline)?;
            self.note_runs(0, self.probe.tally.runs - before.runs);
            match search {
                Search::Found(found) => return Ok(Some(*found)),
                Search::OutOfTime => break,
                // Each slow run costs the whole time limit, so stay well below it from now on.
                Search::Exhausted if self.probe.tally.undecided > before.undecided => {
                    ceiling = scale * 2 / 3
                }
                Search::Exhausted => {}
            }
        }
        Ok(None)
    }

    fn minimise(&mut self, mut found: Found, deadline: Instant) -> Result<Finding> {
        let kind = Some(found.verdict());
        while let Search::Found(simpler) =
            self.probe.first_failure(&mut self.space.simpler(&found.input), kind, deadline)?
        {
            found = *simpler;
        }
        let size = self.space.size(&found.input);
        if let Some(smallest) = self.try_small(size, kind, deadline)? {
            return self.finding(smallest, true);
        }
        // It may fail only as it is written, in which case the inputs in order prove nothing.
        let has_no_smaller = (0..size).all(|size| self.space.all_of_size(size).next().is_none());
        self.finding(found, has_no_smaller)
    }

    fn finding(&self, found: Found, is_smallest: bool) -> Result<Finding> {
        let size = self.space.size(&found.input);
        let mut failure = found.failure;
        failure.explanation.extend(self.puzzle.explain(&found.input, &Budget::default())?);
        let shrunk = Shrunk { size: text::count(size, self.space.unit()), is_smallest, failure };
        Ok(Finding { input: found.input, shrunk })
    }

    fn note_runs(&mut self, small: usize, random: usize) {
        self.coverage.small += small;
        self.coverage.random += random;
        self.coverage.largest = self.probe.tally.largest;
        self.coverage.too_slow = self.probe.tally.too_slow;
    }
}
