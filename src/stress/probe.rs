//! Runs a program on many inputs, on all workers, and finds the first in order that it fails.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Instant;

use anyhow::{Result, anyhow};

use crate::judge::{Bench, Judge, Task};
use crate::problem::{Data, Test};
use crate::program::Program;
use crate::puzzle::{Budget, Puzzle};
use crate::report::{Failure, Verdict};

/// Inputs for each worker between two meetings of them all.
const BATCH: usize = 32;

pub struct Probe<'a> {
    puzzle: &'static dyn Puzzle,
    benches: Vec<Bench<'a>>,
    progress: &'a (dyn Fn() + Sync),
    pub tally: Tally,
}

#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub runs: usize,
    pub too_slow: usize,
    /// Runs that neither passed nor failed in the way that was looked for.
    pub undecided: usize,
    pub largest: usize,
}

pub struct Found {
    pub input: String,
    pub failure: Failure,
}

pub enum Search {
    Found(Box<Found>),
    Exhausted,
    OutOfTime,
}

enum Trial {
    Passed,
    TooSlow,
    FailedOtherwise,
    Failed(Box<Failure>),
}

impl Found {
    pub fn verdict(&self) -> Verdict {
        self.failure.verdict
    }
}

impl<'a> Probe<'a> {
    pub fn new(
        judge: &'a Judge<'a>,
        task: &'a Task<'a>,
        puzzle: &'static dyn Puzzle,
        program: &'a Program,
        progress: &'a (dyn Fn() + Sync),
    ) -> Result<Self> {
        let benches =
            (0..judge.jobs).map(|_| Bench::new(judge, task, program)).collect::<Result<_>>()?;
        Ok(Self { puzzle, benches, progress, tally: Tally::default() })
    }

    /// With a `kind`, failures of other kinds are passed over.
    pub fn first_failure(
        &mut self,
        inputs: &mut dyn Iterator<Item = String>,
        kind: Option<Verdict>,
        deadline: Instant,
    ) -> Result<Search> {
        self.search(inputs, kind, deadline, |trial| matches!(trial, Trial::Failed(_)))
    }

    /// Gives up on the inputs, as if they were exhausted, once one is too slow.
    pub fn first_failure_or_slowness(
        &mut self,
        inputs: &mut dyn Iterator<Item = String>,
        deadline: Instant,
    ) -> Result<Search> {
        self.search(inputs, None, deadline, |trial| !matches!(trial, Trial::Passed))
    }

    fn search(
        &mut self,
        inputs: &mut dyn Iterator<Item = String>,
        kind: Option<Verdict>,
        deadline: Instant,
        ends: fn(&Trial) -> bool,
    ) -> Result<Search> {
        loop {
            let batch: Vec<String> = inputs.take(BATCH * self.benches.len()).collect();
            if batch.is_empty() {
                return Ok(Search::Exhausted);
            }
            let trials = self.run_batch(&batch, kind, deadline, ends)?;
            let (is_cut_short, has_ended) = (trials.len() < batch.len(), trials.iter().any(ends));
            for (input, trial) in batch.into_iter().zip(trials) {
                self.tally.runs += 1;
                self.tally.too_slow += usize::from(matches!(trial, Trial::TooSlow));
                match trial {
                    Trial::Passed => {
                        self.tally.largest =
                            self.tally.largest.max(self.puzzle.search_space().size(&input))
                    }
                    Trial::TooSlow | Trial::FailedOtherwise => self.tally.undecided += 1,
                    Trial::Failed(failure) => {
                        return Ok(Search::Found(Box::new(Found { input, failure: *failure })));
                    }
                }
            }
            if has_ended || is_cut_short {
                return Ok(if has_ended { Search::Exhausted } else { Search::OutOfTime });
            }
        }
    }

    /// The trials of the first inputs, with none left out.
    fn run_batch(
        &mut self,
        batch: &[String],
        kind: Option<Verdict>,
        deadline: Instant,
        ends: fn(&Trial) -> bool,
    ) -> Result<Vec<Trial>> {
        let (next, puzzle, progress) = (AtomicUsize::new(0), self.puzzle, self.progress);
        let work = |bench: &mut Bench<'a>| -> Result<Vec<(usize, Trial)>> {
            let mut trials = Vec::new();
            while Instant::now() < deadline {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some(input) = batch.get(index) else { break };
                let trial = try_input(bench, puzzle, input, kind)?;
                if ends(&trial) {
                    next.store(batch.len(), Ordering::Relaxed);
                }
                trials.push((index, trial));
                progress();
            }
            Ok(trials)
        };
        let mut trials = thread::scope(|scope| -> Result<Vec<(usize, Trial)>> {
            let spawn = |bench| thread::Builder::new().spawn_scoped(scope, || work(bench));
            let workers = self.benches.iter_mut().map(spawn).collect::<Result<Vec<_>, _>>()?;
            let mut trials = Vec::new();
            for worker in workers {
                trials.extend(worker.join().map_err(|_| anyhow!("a worker failed"))??);
            }
            Ok(trials)
        })?;
        trials.sort_by_key(|(index, _)| *index);
        Ok(trials.into_iter().map(|(_, trial)| trial).collect())
    }
}

fn try_input(
    bench: &mut Bench<'_>,
    puzzle: &dyn Puzzle,
    input: &str,
    kind: Option<Verdict>,
) -> Result<Trial> {
    let answer = puzzle.solve(input, &Budget::default())?;
    let test = Test::new(
        String::new(),
        "",
        Data::new(input.as_bytes().to_vec()),
        Data::new(answer.into_bytes()),
    );
    let record = bench.try_test(&test)?;
    let space = puzzle.search_space();
    Ok(match record.result.verdict {
        Verdict::Ac => Trial::Passed,
        Verdict::Tle | Verdict::Mle if space.size(input) > space.trivial_size() => Trial::TooSlow,
        verdict if kind.is_some_and(|kind| kind != verdict) => Trial::FailedOtherwise,
        _ => Trial::Failed(Box::new(record.failure(&test))),
    })
}
